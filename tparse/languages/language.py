"""What the reader of text has to be told about a language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum


class Pull(IntEnum):
    """How strongly the end of a line of prose calls for more of the same sentence."""

    NONE = 0
    ABBREVIATION = 1
    """Its stop may be the sentence's too: "Apple Inc." """
    WEAK = 2
    """A sentence seldom ends so: "we went to" """
    STRONG = 3
    """A sentence never ends so: "we saw the" """


def _no_pull(line: str, following: str) -> Pull:
    return Pull.STRONG if line.endswith(",") else Pull.NONE


def _never_opens(text: str) -> bool:
    return False


def _stays_broken(left: str, right: str) -> str | None:
    return None


def _as_given(forms: Sequence[str], quotes: bool) -> list[str]:
    return list(forms)


def _never_joined(previous: str, form: str) -> bool:
    return False


@dataclass(frozen=True, repr=False)
class Language:
    """The first four fields are enough to read text; the others refine it.

    Sentences take their language to a cluster's workers, so every field must pickle.
    """

    code: str
    tokenize: Callable[[str], list[str]]
    """The tokens of one sentence. Joined, they are its text without the white space."""
    stops: str
    """The characters at which a sentence may end."""
    sentence_end: Callable[[str, int, int, bool], int | None]
    """Given (text, where a sentence begins, where one of `stops` is, whether a sentence may cross a line
    break), the offset at which the sentence ends there. None if it goes on, and also for as long as the
    answer depends on text that has yet to arrive. It looks at no more than 500 characters on either side."""
    pull: Callable[[str, str], Pull] = _no_pull
    """Given a line and the next, how the first ends."""
    opens: Callable[[str], bool] = _never_opens
    """Whether a text begins with a word that has its capital only at the start of a sentence."""
    rejoin: Callable[[str, str], str | None] = _stays_broken
    """Given the letters on each side of a hyphen that ends a line, what stands between them in the whole
    word: "" or "-". None if they are two words."""
    possessor_endings: tuple[str, ...] = ()
    """After a word that ends in one of these, an apostrophe may be a word and not a quote."""
    marks: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The forms of quotes and brackets that English lacks, or uses another way."""
    spaced: bool = True
    """Whether words have spaces between them. If not, a line may end inside any word."""
    written: Callable[[Sequence[str], bool], list[str]] = _as_given
    """Forms as an encoder is to see them. Unless quotes are wanted, each is an empty string."""
    joined: Callable[[str, str], bool] = _never_joined
    """Whether no space comes between two written forms."""

    def __repr__(self) -> str:
        return f"<Language {self.code}>"
