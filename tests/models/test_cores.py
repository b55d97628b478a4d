import psutil
import pytest

from tparse import cores


@pytest.fixture
def container(tmp_path, monkeypatch):
    def enter(membership, files):
        for name, text in {**files, "membership": membership}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text + "\n")
        monkeypatch.setattr(cores, "_CGROUPS", tmp_path)
        monkeypatch.setattr(cores, "_MEMBERSHIP", tmp_path / "membership")

    return enter


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"memory.max": "max"}, psutil.virtual_memory().total),
        ("0::/pod/job", {"pod/memory.max": "4096", "pod/job/memory.max": "8192"}, 4096),
        ("2:memory:/\n1:cpu:/", {"memory/memory.limit_in_bytes": "8192"}, 8192),
    ],
)
def test_a_limit_on_memory_counts(container, membership, files, expected):
    container(membership, files)
    assert cores.usable_memory() == expected


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 8),
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/pod/job", {"pod/cpu.max": "300000 100000", "pod/job/cpu.max": "max 100000"}, 3),
        ("0::/outside/the/container", {"cpu.max": "20000 100000"}, 1),
        ("2:memory:/\n1:cpu:/", {"cpu/cpu.cfs_quota_us": "400000", "cpu/cpu.cfs_period_us": "100000"}, 4),
        ("1:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
    ],
)
def test_a_quota_counts(container, monkeypatch, membership, files, expected):
    container(membership, files)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(8), raising=False)
    assert cores.usable_cores() == expected
