"""Parse the tokens of a treebank, and score the trees against it."""

import argparse
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import evalb
import tparse
from evalb import command
from evalb.classic import report
from evalb.classic.bare import with_gold_deletions
from evalb.classic.parameters import Parameters
from evalb.treebank import read_treebanks
from tparse.cli.options import add_language_option, add_model_options, add_running_options, add_style_option

if TYPE_CHECKING:
    from tparse.text import Sentence


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD", nargs="+", help="files or folders of bracketed trees")
    add_model_options(parser)
    add_language_option(parser)
    add_style_option(parser)
    add_running_options(parser)
    add("--drop-punctuation", action="store_true", help="hide punctuation from the parser")
    command.add_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.baseline and (args.probes or args.drop_punctuation):
        raise tparse.TparseError("--baseline runs no parser: leave out --probes and --drop-punctuation")
    if parameters := command.chosen_parameters(args):
        return _run_as_c_program(args, parameters)
    if args.style == "penn" and not args.baseline:
        args.labelled = True
    convention = command.chosen_convention(args)

    def is_wanted(tree: evalb.Tree) -> bool:
        return args.max_length is None or convention.length(tree) <= args.max_length

    return command.evaluate(args, args.gold, lambda gold: _parse(args, filter(is_wanted, gold)))


def _parse(args: argparse.Namespace, gold: Iterable[evalb.Tree]) -> Iterator[evalb.Tree]:
    """The parser gets tokens only. All are read first, so that a malformed tree shows at once."""
    from tparse.models.choice import choose
    from tparse.text import Sentence
    from tparse.text.screening import screened

    model, language, assumed = choose(args.model, args.language)
    made = (Sentence.from_tokens(tree.tokens, tree.source, tree.line, language) for tree in gold)
    sentences = list(screened(made) if assumed else made)
    if not sentences:
        return
    parser = tparse.load(model, args.device, threads=args.threads, probes=args.probes)
    shown = map(_words_only, sentences) if args.drop_punctuation else sentences
    parses = parser.parse_sentences(shown, style=args.style, labels=bool(args.labelled))
    for sentence, parse in zip(sentences, parses, strict=True):
        yield _with_all_tokens(evalb.as_tree(parse), sentence)


def _words_only(sentence: "Sentence") -> "Sentence":
    """What is punctuation is the parser's own judgement, from the tokens alone."""
    words = [sentence.tokens[index] for index in sentence.words]
    return (
        sentence.from_tokens(words, sentence.source, sentence.line, sentence.language) if words else sentence
    )


def _with_all_tokens(tree: evalb.Tree, sentence: "Sentence") -> evalb.Tree:
    """Put hidden tokens back, since the treebank may count some of them as words."""
    if len(tree.tokens) == len(sentence.tokens):
        return tree
    tree = tree.spread(sentence.tokens, sentence.words)
    root = tree.spans[0][:2]
    tree.spans = [(0, len(tree.tokens), span[2]) if span[:2] == root else span for span in tree.spans]
    return tree


def _run_as_c_program(args: argparse.Namespace, parameters: Parameters) -> int:
    """EVALB deletes by each side's own tags, so the finished trees are lent the gold tags that it deletes."""
    if parameters.labeled and args.style != "penn":
        raise evalb.EvalbError(
            f"{args.parameters}: binary trees have no treebank labels; add --style penn, or set LABELED 0"
        )
    gold = list(read_treebanks(args.gold, args.sections))
    predicted = [
        with_gold_deletions(tree, prediction, parameters.delete_label)
        for tree, prediction in zip(gold, _parse(args, gold), strict=True)
    ]
    return report.run(gold, predicted, parameters, args.json)
