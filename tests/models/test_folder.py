import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import safetensors.torch
import torch

import tparse
from tparse import TparseError
from tparse.models import load_scorer
from tparse.models.folder import MANIFEST, SHIPPED, ModelFolder, steps_after, write_folder
from tparse.models.small.network import SmallNetwork

FIXTURE = Path(__file__).parents[1] / "fixtures" / "model-format-1"


def test_a_folder_of_format_1_loads_and_gives_its_trees():
    """The fixture stands for users' stored models: never regenerate it."""
    stored = (FIXTURE.parent / "model-format-1.txt").read_text().splitlines()
    expected = [line.replace("(S (S ", "(X (S ", 1) for line in stored]  # the root only adds the stop
    text = "The cat sat on the mat. A dog saw the cat and ran."
    assert list(map(str, tparse.load(FIXTURE).parse(text, labels=True))) == expected
    assert SmallNetwork.load(ModelFolder.open(FIXTURE)).size.layers == 1


@pytest.mark.parametrize("fault", ["missing", "unknown", "size mismatch"])
def test_a_wrong_tensor_is_refused_even_with_a_right_checksum(tmp_path, fault):
    source = ModelFolder.open("large")
    tensors = safetensors.torch.load(source.read("heads.safetensors"))
    name = min(tensors)
    if fault == "missing":
        del tensors[name]
    else:
        tensors["stray" if fault == "unknown" else name] = torch.zeros(3)
    settings = {key: value for key, value in source.manifest.items() if key != "files"}
    write_folder(tmp_path / "m", "large", settings, {"heads.safetensors": safetensors.torch.save(tensors)})
    with pytest.raises(TparseError, match=f"broken model folder.*{fault}"):
        tparse.load(tmp_path / "m")


@pytest.mark.parametrize("manifest", ["", "[]", "{}", '{"format": "one"}', '{"format": 1, "files": {}}'])
def test_a_broken_manifest_is_refused(tmp_path, manifest):
    (tmp_path / MANIFEST).write_text(manifest)
    with pytest.raises(TparseError, match="broken model folder"):
        tparse.load(tmp_path)


def test_format_1_is_english_with_eight_labels_and_format_2_says_what_it_is(tmp_path):
    old = ModelFolder.open(FIXTURE)
    assert (old.language, " ".join(old.labels), old.tags) == ("en", "NP VP PP S SBAR ADJP ADVP QP", ())
    settings = old.manifest | {"language": "is", "labels": list("ABCDEFGH"), "tags": ["N"]}
    write_folder(tmp_path / "m", "small", settings, {name: old.read(name) for name in old.manifest["files"]})
    new = ModelFolder.open(tmp_path / "m")
    assert (new.manifest["format"], new.labels[0], new.tags) == (2, "A", ("N",))
    assert load_scorer(new.path).language == "is"


def test_a_model_inherits_each_step_once(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    write_folder(first, "small", {"steps": steps_after([FIXTURE], "teach", seed=1)}, {})
    write_folder(second, "small", {"steps": steps_after([FIXTURE, None, first], "finish")}, {})
    assert ModelFolder.open(second).steps == [
        {"step": "small", "model": ModelFolder.open(FIXTURE).fingerprint},
        {"step": "teach", "seed": 1},
        {"step": "finish"},
    ]


@pytest.mark.parametrize("name", ModelFolder.open(FIXTURE).manifest["files"])
def test_any_changed_file_is_refused(tmp_path, name):
    copy = shutil.copytree(FIXTURE, tmp_path / "copy")
    (copy / name).write_bytes((copy / name).read_bytes() + b" ")
    with pytest.raises(TparseError, match=f"broken model folder: {name} is truncated or changed"):
        tparse.load(copy)


@pytest.mark.parametrize(
    "change",
    [
        {"calibration": [float("nan"), 0]},
        {"calibration": [1, float("inf")]},
        {"calibration": ["1", 0]},
        {"calibration": [1]},
        {"inventory": {"calibration": [1, float("nan")]}},
        {"labels": "NP"},
        {"labels": [1]},
        {"format": 2},
    ],
    ids=str,
)
def test_a_manifest_with_a_senseless_value_is_refused(tmp_path, change):
    copy = shutil.copytree(FIXTURE, tmp_path / "copy")
    (copy / MANIFEST).write_text(json.dumps(ModelFolder.open(FIXTURE).manifest | change))
    with pytest.raises(TparseError, match="broken model folder"):
        tparse.load(copy)


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (AttributeError("no attribute 'from_buffer'"), r"from_buffer.*a library.* tokenizers \d"),
        (ValueError("numpy.dtype size changed"), "a library"),
        (ImportError("undefined symbol"), "a library"),
        (torch.OutOfMemoryError("CUDA out of memory."), "GPU has too little.*--device cpu"),
        (MemoryError(), "too little free memory"),
        (PermissionError(13, "Permission denied", "scores.onnx"), "cannot read scores.onnx: Permission"),
    ],
)
def test_a_whole_folder_is_not_blamed(monkeypatch, error, cause):
    def fail(*args, **options):
        raise error

    monkeypatch.setattr("onnxruntime.InferenceSession", fail)
    with pytest.raises(TparseError, match=cause) as caught:
        tparse.load(FIXTURE)
    assert "broken" not in str(caught.value).removeprefix(str(FIXTURE))


@pytest.mark.parametrize("error", [RuntimeError("peer closed connection"), OSError(28, "No space left")])
def test_a_failed_download_names_its_cause(monkeypatch, error):
    def download(name, local_files_only=False, **options):
        raise FileNotFoundError if local_files_only else error

    monkeypatch.setattr("tparse.models.encoder.hf_hub_download", download)
    with pytest.raises(TparseError, match=r"^cannot download the base model .*(peer closed|No space)"):
        tparse.load("judges")


def test_writing_replaces_a_model_and_nothing_else(tmp_path):
    model = tmp_path / "model"
    write_folder(model, "small", {}, {"a": b"1"})
    write_folder(model, "small", {}, {"b": b"2"})
    assert sorted(os.listdir(model)) == ["b", MANIFEST] and os.listdir(tmp_path) == ["model"]
    (model / "notes.txt").write_text("mine")
    with pytest.raises(TparseError, match=r"notes\.txt"):
        write_folder(model, "small", {}, {})
    assert (model / "notes.txt").read_text() == "mine"


def test_a_failed_write_leaves_the_old_model(tmp_path, monkeypatch):
    write_folder(tmp_path / "model", "small", {}, {"a": b"old"})

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError):
        write_folder(tmp_path / "model", "small", {}, {"a": b"new"})
    assert ModelFolder.open(tmp_path / "model").read("a") == b"old" and os.listdir(tmp_path) == ["model"]


def test_a_base_model_that_cannot_be_had_gets_one_line(tmp_path):
    offline = {**os.environ, "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-m", "tparse", "parse", "--model", "judges"]
    done = subprocess.run(command, input="It rains.", capture_output=True, text=True, env=offline)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "FacebookAI/roberta-base" in done.stderr and "huggingface.co" in done.stderr


def test_a_copied_folder_is_the_same_model(tmp_path):
    copy = shutil.copytree(SHIPPED / "default", tmp_path / "copy")
    assert ModelFolder.open(copy).fingerprint == ModelFolder.open("default").fingerprint
    assert json.loads((copy / MANIFEST).read_text())["int8_agreement"] > 97
