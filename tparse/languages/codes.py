"""The languages that XLM-RoBERTa was pretrained on, by their ISO 639-1 codes."""

KNOWN = frozenset(
    "af am ar as az be bg bn br bs ca cs cy da de el en eo es et eu fa fi fr fy ga gd gl gu ha he hi hr "  # noqa: SIM905
    "hu hy id is it ja jv ka kk km kn ko ku ky la lo lt lv mg mk ml mn mr ms my nb ne nl nn no om or pa "
    "pl ps pt ro ru sa sd si sk sl so sq sr su sv sw ta te th tl tr ug uk ur uz vi xh yi zh".split()
)
UNSPACED = frozenset({"ja", "km", "lo", "my", "th", "zh"})
"""Those that are written with no space between words."""
ANY = "mul"
"""The language of a model that takes them all."""
