"""What a user gets from pip: a package that works with no checkout, network, extra or writable folder."""

import os
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

from tparse.models.folder import NAMES, ModelFolder

ROOT = Path(__file__).parents[1]
PACKAGES = ("tparse", "evalb")
# Python runs this at start-up.
SITECUSTOMIZE = """
import os, sys

sys.modules.update(dict.fromkeys(["torch", "transformers", "peft", "onnx", "spacy", "distributed"]))

def audit(event, arguments):
    if event.startswith("socket."):
        sys.exit(f"tried the network: {event}")
    if event == "import" and arguments[0] == "onnxruntime" and os.getenv("ORT_DISABLE_TELEMETRY") != "1":
        sys.exit("ONNX Runtime's telemetry, whose sockets Python does not see, is on")

sys.addaudithook(audit)
"""


def install(what, target):
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--no-cache-dir"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, "--target", target, what], check=True)


def contents(root):
    files = (path for package in PACKAGES for path in (root / package).rglob("*") if path.is_file())
    return {path.relative_to(root): path.read_bytes() for path in files if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT], check=True
    )
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def site(wheel, tmp_path_factory):
    """The installed wheel. Files stand where caches would go, which stops root too."""
    site = tmp_path_factory.mktemp("site")
    install(wheel, site)
    (site / "sitecustomize.py").write_text(SITECUSTOMIZE)
    folders = [site, *(path for path in site.rglob("*") if path.is_dir())]
    for folder in folders:
        (folder / "__pycache__").touch()
        folder.chmod(0o555)
    yield site
    for folder in folders:
        folder.chmod(0o755)


def run(site, *command, text=""):
    nowhere = dict.fromkeys(
        ["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "TMPDIR"], str(site / "__pycache__")
    )
    env = {**os.environ, **nowhere, "PYTHONPATH": str(site)}
    env.pop("ORT_DISABLE_TELEMETRY", None)
    done = subprocess.run(
        [sys.executable, *command], input=text, cwd=site / "bin", env=env, capture_output=True, text=True
    )
    return done.returncode, done.stdout, done.stderr


def test_the_wheel_has_every_file_of_the_packages_and_its_weights_are_small(wheel, site):
    assert contents(site).keys() == contents(ROOT).keys()
    with ZipFile(wheel) as archive:
        assert sum(entry.file_size for entry in archive.infolist() if "/weights/" in entry.filename) < 50e6


@pytest.mark.parametrize("name", NAMES)
def test_each_shipped_model_is_whole(site, name):
    folder = ModelFolder.open(site / "tparse/models/weights" / name)
    assert all(map(folder.read, folder.manifest["files"]))


def test_a_git_url_installs_the_same_bytes_as_the_wheel(site, tmp_path):
    clone = tmp_path / "clone"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, clone / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes"):
        shutil.copy(ROOT / name, clone)
    settings = ["user.name=test", "user.email=test@example.org", "commit.gpgsign=false", "core.compression=0"]
    git = ["git", "-C", clone, *(word for setting in settings for word in ("-c", setting))]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Snapshot"]):
        subprocess.run([*git, *step], check=True)
    install(f"git+{clone.as_uri()}", tmp_path / "site")
    from_git, from_wheel = contents(tmp_path / "site"), contents(site)
    assert [name for name in from_git | from_wheel if from_git.get(name) != from_wheel.get(name)] == []


def test_it_parses_and_scores(site):
    assert run(site, "-c", "import tparse; print(tparse.__path__[0])")[1] == f"{site / 'tparse'}\n"
    tree = "(X (X (T Dogs) (T bark)) (T .))\n"
    assert run(site, "tparse", "parse", text="Dogs bark.") == (0, tree, "")
    gold = "(S (NP (DT The) (NN dog)) (VBD barked))"
    assert run(site, "evalb", "-", "--baseline", "left", text=gold)[1].split()[:2] == ["F1", "100.00"]


@pytest.mark.parametrize(
    ("extra", "arguments"),
    [
        ("torch", ["parse", "--model", "judges"]),
        ("torch", ["parse", "--device", "cuda"]),
        ("torch", ["train", "parser", "-", "-o", "model"]),
        ("cluster", ["parse", "--scheduler", "unused"]),
    ],
)
def test_a_missing_extra_is_named_in_one_line(site, extra, arguments):
    status, out, err = run(site, "tparse", *arguments)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert f'".[{extra}]"' in err


def test_every_dependency_is_bounded_and_pinned_within_its_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if line[0] != "#"]
    assert not [line for line in lines if "/" in line or "+" in line]
    pins = [line.partition(" ")[0].split("==") for line in lines]
    for group in project["dependencies"], *project["optional-dependencies"].values():
        for needed in map(Requirement, group):
            if needed.name != "tparse":
                assert {bound.operator for bound in needed.specifier} in ({">=", "<"}, {"=="}), needed
                assert {version in needed.specifier for name, version in pins if name == needed.name} == {
                    True
                }


@pytest.mark.parametrize(
    ("line", "extras"),
    [
        ("parse --labels --format tree", ""),
        ("parse train paper -o large --language en --model default", ""),
        ("parse --model=large", "torch"),
        ("evaluate gold --model judges", "torch"),
        ("parse --model multilingual", "spacy torch"),
        ("parse --language=is", "spacy torch"),
        ("parse --device cuda", "torch"),
        ("parse --scheduler=unused", "cluster"),
        ("parse --model tparse/models/weights/large", "torch"),
        ("parse --model tparse/models/weights/default", ""),
        ("explain text", "torch"),
        ("parse --language ja", "languages spacy torch"),
        ("test -q", "cluster dev languages spacy torch"),
    ],
)
def test_run_py_picks_the_extras(line, extras, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert sorted(runpy.run_path("run.py")["extras_for"](line.split())) == extras.split()
