"""The input modes, and which of them a file's name stands for."""

from pathlib import PurePath

from evalb.treebank import SUFFIXES as TREEBANK_SUFFIXES
from tparse.errors import TparseError

MODES = ("text", "paragraphs", "lines", "tokens", "ptb", "markdown", "csv", "tsv", "jsonl")

_MODE_OF = {
    **dict.fromkeys(TREEBANK_SUFFIXES, "ptb"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    ".csv": "csv",
    ".tsv": "tsv",
}
_AS_TEXT = "save its text as .txt or .md"
_UNREAD = {
    suffix: kind
    for suffixes, kind in {
        ".html .htm .xhtml": ("HTML", _AS_TEXT),
        ".xml": ("XML", _AS_TEXT),
        ".srt .vtt": ("subtitles", _AS_TEXT),
        ".pdf": ("PDF", _AS_TEXT),
        ".docx .doc .odt .rtf": ("word processor documents", _AS_TEXT),
        ".pptx .odp": ("slides", _AS_TEXT),
        ".epub": ("e-books", _AS_TEXT),
        ".xlsx .xls .ods .parquet": ("spreadsheets or binary tables", "save it as .csv"),
        ".json": ("JSON", "save it as .jsonl, with one object a line"),
        ".zip .tar .tgz .bz2 .xz .zst .7z": ("archives other than .gz", "unpack it"),
    }.items()
    for suffix in suffixes.split()
}


def extension(path: str) -> str:
    """A name's last suffix in lower case, or the one before .gz."""
    return PurePath(path.lower().removesuffix(".gz")).suffix


def choose_mode(path: str, mode: str | None) -> str:
    """The mode that is given, or else the one that the file's extension stands for."""
    if mode is not None:
        if mode not in MODES:
            raise TparseError(f"unknown input mode {mode!r}; choose from {', '.join(MODES)}")
        return "tsv" if mode == "csv" and extension(path) == ".tsv" else mode
    if unread := _UNREAD.get(extension(path)):
        raise TparseError(
            f"{path}: tparse does not read {unread[0]}; {unread[1]}, or name a mode with --input "
            "to read it as it is"
        )
    return _MODE_OF.get(extension(path), "text")
