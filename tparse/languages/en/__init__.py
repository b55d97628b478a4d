"""English, with tokens as the original Penn Treebank cuts them."""

from tparse.languages.en.boundaries import opens, pull, sentence_end
from tparse.languages.en.lexicon import rejoin
from tparse.languages.en.spelling import joined, written
from tparse.languages.en.tokenizer import tokenize
from tparse.languages.language import Language

ENGLISH = Language(
    code="en",
    tokenize=tokenize,
    stops=".!?…",
    sentence_end=sentence_end,
    pull=pull,
    opens=opens,
    rejoin=rejoin,
    possessor_endings=("s", "S", "x", "z", "s."),
    written=written,
    joined=joined,
)
