"""Count raw English text, and print the word list that tparse/languages/en/words.txt holds."""

import argparse
import re
from collections import Counter

from tparse.text.files import read_blocks

_WORD = re.compile(r"(?:([a-z,]) |[a-z]{3}[.?!] )(?=([A-Za-z][a-z]++)(?![\w'’-]))")
_FEWEST = 20
_SMALL_PER_CAPITAL = 8


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE", help="prose, not tokenized")
    inner: Counter[str] = Counter()
    first: Counter[str] = Counter()
    for name in parser.parse_args().files:
        for block in read_blocks(name, "utf-8"):
            for before, word in _WORD.findall(block):
                (inner if before else first)[word] += 1
    for word in sorted(word for word, count in inner.items() if count >= _FEWEST and word.islower()):
        capital = word.title()
        opens = inner[word] >= _SMALL_PER_CAPITAL * inner[capital] and 2 * first[capital] >= inner[capital]
        print(capital if opens else word)


if __name__ == "__main__":
    main()
