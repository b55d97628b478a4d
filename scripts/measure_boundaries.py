"""Count the sentence splitter's errors on a treebank's sentences, turned back into prose."""

import argparse
import re
import textwrap
from collections.abc import Callable, Iterable
from itertools import accumulate, groupby

from nltk.tokenize.treebank import TreebankWordDetokenizer

import evalb
from tparse.text import split

LAYOUTS: dict[str, Callable[[list[str]], str]] = {
    "one line": " ".join,
    "one line, in lower case": lambda sentences: " ".join(sentences).lower(),
    "wrapped at 72": lambda sentences: textwrap.fill(" ".join(sentences), 72),
    "wrapped at 40": lambda sentences: textwrap.fill(" ".join(sentences), 40),
    "a sentence a line": "\n".join,
    "a sentence a line, with no final stops": lambda sentences: "\n".join(s.rstrip(".") for s in sentences),
}


def prose(tokens: list[str]) -> str:
    """A sentence as it would have been typed."""
    text = TreebankWordDetokenizer().detokenize([evalb.unescape(token) for token in tokens])
    text = text.replace("-LCB- ", "{").replace(" -RCB-", "}").replace("\\", "")
    return re.sub(r"\. \.(?=\W*$)(?<!\. \. \.)", ".", text)


def ends(sentences: Iterable[str]) -> set[int]:
    """Each boundary inside a document, as the number of letters and digits before it."""
    return set(list(accumulate(sum(map(str.isalnum, sentence)) for sentence in sentences))[:-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", help="a folder with one file of trees for each document")
    trees = evalb.read_trees(parser.parse_args().treebank)
    documents = [
        [prose(tree.tokens) for tree in file] for _, file in groupby(trees, lambda tree: tree.source)
    ]
    print(f"{sum(len(ends(document)) for document in documents):,} boundaries")
    for name, lay_out in LAYOUTS.items():
        missed = added = 0
        for document in documents:
            gold, found = ends(document), ends(sentence.text for sentence in split(lay_out(document)))
            missed, added = missed + len(gold - found), added + len(found - gold)
        print(f"{name}: {missed + added} wrong ({missed} missed, {added} added)")


if __name__ == "__main__":
    main()
