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
from tparse.models.folder import MANIFEST, SHIPPED, ModelFolder, write_folder
from tparse.models.small.network import SmallNetwork

FIXTURE = Path(__file__).parents[1] / "fixtures" / "model-format-1"


def test_a_folder_of_format_1_loads_and_gives_its_trees():
    """The fixture stands for users' stored models: never regenerate it."""
    expected = (FIXTURE.parent / "model-format-1.txt").read_text().splitlines()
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
