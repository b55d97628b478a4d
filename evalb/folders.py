"""Refuse a folder that holds predictions, or a second copy, beside its treebank."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from evalb.errors import EvalbError
from evalb.tags import WRAPPERS
from evalb.tree import NO_TAG, Tree

_ADVICE = "if it holds predictions or a copy, move it out of the folder, or name the files to read"


@dataclass
class _File:
    path: Path
    sentences: set[int] = field(default_factory=set)
    tagged: bool = False
    wrapped: bool = False

    @property
    def form(self) -> tuple[str, bool]:
        return Path(self.path.name.lower().removesuffix(".gz")).suffix, self.wrapped


class FolderCheck:
    """Watches the files of one folder as they are read.

    Treebanks do repeat sentences, and even articles. So a file that repeats others is refused only if it
    is written in another form than they are, or if it repeats all of them.
    """

    def __init__(self) -> None:
        self._files: list[_File] = []

    def watch(self, path: Path, trees: Iterator[Tree]) -> Iterator[Tree]:
        file = _File(path)
        for tree in trees:
            if tree.tokens:
                file.sentences.add(hash(tuple(tree.tokens)))
            file.tagged = file.tagged or any(tag != NO_TAG for tag in tree.tags)
            file.wrapped = file.wrapped or any(span[2] in WRAPPERS or not span[2] for span in tree.spans[:1])
            yield tree
        if file.sentences:
            self._files.append(file)

    def finish(self) -> None:
        tagged = [file for file in self._files if file.tagged]
        for file in self._files:
            if tagged and not file.tagged:
                raise EvalbError(f"{file.path} has no tags, unlike {tagged[0].path}; {_ADVICE}")
        forms: dict[tuple[str, bool], dict[int, _File]] = {}
        for file in self._files:
            forms.setdefault(file.form, {}).update(dict.fromkeys(file.sentences, file))
        for file in sorted(self._files, key=lambda file: file.wrapped):  # tparse writes no wrapper
            for form, owners in forms.items():
                repeated = [owners[key] for key in file.sentences if key in owners]
                if form != file.form and 2 * len(repeated) > len(file.sentences):
                    raise _copy(file, repeated[0])
        copies = Counter(key for file in self._files for key in file.sentences)
        whole = [file for file in self._files if len(file.sentences) == len(copies)]
        if whole and min(copies.values()) > 1:
            raise _copy(whole[-1], next(file for file in self._files if file is not whole[-1]))


def _copy(file: _File, original: _File) -> EvalbError:
    return EvalbError(f"{file.path} repeats the sentences of {original.path}; {_ADVICE}")
