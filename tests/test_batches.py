import numpy as np

from tparse.batches import by_length, padded, pasted


def test_batches_are_pasted_back_in_their_first_order():
    rows = [[1, 2, 3], [4], [5, 6, 7, 8, 9], [10, 11], [12]]
    batches = by_length(list(map(len, rows)), 4)
    assert batches == [[1, 4], [3], [0], [2]]
    whole = pasted(batches, [padded([rows[k] for k in batch]) for batch in batches])
    assert np.array_equal(whole, [row + [0] * (5 - len(row)) for row in rows])
