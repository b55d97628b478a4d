"""Smileys, which are one token and no word in any language."""

SMILEY = (
    r">?[:;][-^']?(?:\)++|\(++)|\^_*+\^|-_++-"
    r"|(?<!\w)(?:[:;=]-?[DPpOo]|=[()]|:-?[][|*]|:-?/(?!/)|</?3|[oO]_[oO]|>_<|¯\\_\(ツ\)_/¯)"
)
