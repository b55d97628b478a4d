from threading import Event

import pytest

from tparse.jobs.pipes import bursts


def test_a_burst_ends_where_the_source_waits():
    go_on = Event()

    def source():
        yield 1
        go_on.wait()
        yield from range(2, 2000)

    runs = bursts(source())
    assert list(next(runs)) == [1]
    go_on.set()
    assert [item for run in runs for item in run] == list(range(2, 2000))


def test_an_error_comes_after_the_items_before_it():
    seen = []
    with pytest.raises(ZeroDivisionError):
        for run in bursts(6 // k for k in (3, 2, 0)):
            seen.extend(run)
    assert seen == [2, 3]
