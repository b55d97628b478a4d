"""What a model that draws Penn-style trees calls things, as its manifest has it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tparse.batches import in_rows, padded
from tparse.memo import Memo
from tparse.models.folder import ModelFolder
from tparse.scoring import Inventory, Phrases
from tparse.text import Sentence
from tparse.text.punctuation import leads_word

SIGN, SYMBOL = "$", "SYM"
"""The tags of a currency sign, and of a mark that no table lists."""


def mark_tag(form: str, marks: Mapping[str, str]) -> str:
    """The tag of a token that is no word. A run such as ?! has that of its first character."""
    return marks.get(form) or (
        SIGN if leads_word(form) else marks.get(form[:1] * (form[-1:] in "?!"), SYMBOL)
    )


class Naming:
    """An inventory, whose first `word_tags` tags a network chooses among; a mark's tag is looked up."""

    def __init__(self, inventory: Inventory, marks: Mapping[str, str]) -> None:
        self.inventory, self.marks = inventory, dict(marks)
        self.word_tags = len(inventory.tags) - len({*marks.values(), SIGN, SYMBOL})
        number = {tag: k for k, tag in enumerate(inventory.tags)}
        self._tag = Memo(lambda form: number[mark_tag(form, marks)]).__getitem__

    @classmethod
    def of(cls, folder: ModelFolder) -> Self | None:
        if not (table := folder.manifest.get("inventory")):
            return None
        chains = tuple(tuple(labels.split()) for labels in table["chains"])
        rest = (tuple(table[key]) for key in ("coarse", "enclosing", "calibration"))
        return cls(Inventory(folder.tags, chains, *rest), table["marks"])

    def manifest(self) -> dict[str, Any]:
        table = self.inventory._asdict() | {"chains": list(map(" ".join, self.inventory.chains))}
        return {"tags": table.pop("tags"), "inventory": {**table, "marks": self.marks}}

    def phrases(
        self,
        sentences: Sequence[Sentence],
        word_tags: NDArray[np.uint8],
        chains: Callable[[NDArray[np.int64]], NDArray[np.float32]],
    ) -> Phrases:
        """With the tags of a batch's words, (sentences, words), put among those of its marks."""
        forms = [sentence.forms for sentence in sentences]
        marks = np.frombuffer(bytes(map(self._tag, chain.from_iterable(forms))), np.uint8)
        tags = in_rows(marks, list(map(len, forms)))
        words = padded([sentence.words for sentence in sentences], -1)
        rows, places = np.nonzero(words >= 0)
        tags[rows, words[rows, places]] = word_tags[rows, places]
        return Phrases(tags, chains)
