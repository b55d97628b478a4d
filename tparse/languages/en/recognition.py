"""Whether text is plainly not English.

Only running text counts against it: names, numbers, lists and tables say nothing either way.
"""

from collections.abc import Sequence

import regex

from tparse.languages.en.lexicon import is_common

Words = Sequence[str]

_TELLING = frozenset(
    "the The and of with that this you from have it they were which what when where would could should "  # noqa: SIM905
    "there their been about into your his she not n't how who after between during these than idk".split()
)
"""Common in English, and rare in any other language."""
_FEWEST_FOREIGN_WORDS = 150
_SHORTEST_SENTENCE = 5
_LETTERS_A_WORD = 4  # so that a script with no spaces can be weighed


def is_surely_english(sentences: Sequence[Words]) -> bool:
    """A quick test, which most English passes."""
    telling = sum(sum(map(_TELLING.__contains__, forms)) for forms in sentences)
    return 25 * telling > sum(map(len, sentences))


def is_plainly_foreign(sentences: Sequence[Words]) -> bool:
    """Whether most of the text is sentences in another language, and hardly any is in English."""
    if sum(len(form) for forms in sentences for form in forms) < 2 * _FEWEST_FOREIGN_WORDS:
        return False
    other_script = regex.compile(r"[^\p{Latin}\P{L}]|\p{M}").findall
    english = foreign = rest = 0
    spelt: list[str] = []
    for forms in sentences:
        words = [form for form in forms if any(map(str.isalpha, form))]
        small = [word for word in words if word.isalpha() and word.islower()]
        letters = "".join(words)
        if 15 * sum(map(_TELLING.__contains__, words)) > len(words) or _is_mostly_common(small):
            english += len(words)
        elif 2 * (others := len(other_script(letters))) > len(letters) >= 2 * _SHORTEST_SENTENCE:
            foreign += max(len(words), others // _LETTERS_A_WORD)
        elif _is_prose(forms, small):
            foreign += len(words)
            spelt += small
        else:
            rest += len(words)
    if len(set(spelt)) > 0.95 * len(spelt):  # a language repeats its function words, and a list has none
        foreign -= len(spelt)
    return foreign >= max(_FEWEST_FOREIGN_WORDS, 3 * english, rest / 2)


def _is_mostly_common(small: Words) -> bool:
    """Only the longer words count: most short strings are English words too."""
    long = [word for word in small if len(word) > 3]
    common = sum(map(is_common, long))
    return common >= 2 and 5 * common >= 2 * len(long)


def _is_prose(forms: Words, small: Words) -> bool:
    """Whether it is mostly words in lower case, with few marks, and has a stop or short words."""
    if len(set(small)) < _SHORTEST_SENTENCE - 1 or 5 * len(small) < 2 * len(forms):
        return False
    if 5 * forms.count(",") > len(small) or 3 * sum(not form[:1].isalnum() for form in forms) > len(forms):
        return False
    return any(form in (".", "?", "!") for form in forms[-2:]) or 5 * sum(len(w) < 4 for w in small) > len(
        small
    )
