#!/usr/bin/env python3
"""Run tparse from a fresh clone, after setting it up in .venv with the versions in constraints.txt.

python3 run.py parse [FILE ...]    any tparse command
python3 run.py test [ARGS ...]     the tests, with pytest's arguments
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RECORD = HOME / "installed"
"""A digest of the requirements, and then the extras that were installed for them."""
_SEGMENTED = ("ja", "zh")  # their words are found with large dictionaries


def extras_for(arguments: list[str]) -> set[str]:
    """The extras that a command line needs."""
    if arguments[:1] == ["test"]:
        return {"dev", "torch", "spacy", "languages", "cluster"}
    parser = argparse.ArgumentParser(prog="run.py", add_help=False)
    for option in "--model", "--device", "--language", "--scheduler":
        parser.add_argument(option, nargs="?")
    args = parser.parse_known_args(arguments)[0]
    extras = {"cluster"} if args.scheduler else set()
    if args.language not in (None, "en") or args.model == "multilingual":
        extras |= {"torch", "spacy"}
    if args.language in _SEGMENTED:
        extras.add("languages")
    if arguments[:1] in (["explain"], ["train"]) or args.device in ("cuda", "mps"):
        extras.add("torch")
    return extras | _extras_of_model(args.model or "default")


def _extras_of_model(model: str) -> set[str]:
    for folder in ROOT / "tparse/models/weights" / model, Path(model):
        try:
            manifest = json.loads((folder / "manifest.json").read_bytes())
            extras = set() if manifest["kind"] == "small" else {"torch"}
            language = manifest.get("language", "en")
            return (
                extras if language == "en" else extras | {"languages" if language in _SEGMENTED else "spacy"}
            )
        except (OSError, ValueError, LookupError, TypeError):
            continue
    return set()  # tparse will say what is wrong with the model


def install(extras: set[str]) -> None:
    """Install the checkout, unless that was done for these requirements. Earlier extras are kept."""
    requirements = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(requirements + os.fsencode(ROOT)).hexdigest()
    recorded = RECORD.read_text().split() if RECORD.exists() and PYTHON.exists() else []
    if recorded[:1] == [digest] and extras <= set(recorded):
        return
    names = sorted(extras.union(recorded[1:]))
    print(f"Setting up {HOME} (once) ...", file=sys.stderr)
    if not recorded:
        venv.create(HOME, with_pip=True)
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    command += ["--constraint", "constraints.txt", "--editable", f".[{','.join(names)}]" if names else "."]
    if subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        sys.exit("run.py: pip could not install tparse; its message is above")
    RECORD.write_text(" ".join([digest, *names]))


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("run.py: tparse needs Python 3.11 or later")
    install(extras_for(arguments))
    if arguments[:1] == ["test"]:
        return subprocess.call([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([PYTHON, "-m", "tparse", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
