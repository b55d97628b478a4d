"""The best derivation of a sentence under a grammar's automaton, by CKY. Arrays in, arrays out."""

import numpy as np
from numpy.typing import NDArray

from tparse.chart.jit import kernel
from tparse.training.teachers.grammar import Automaton

NEVER = np.float32(-1e9)
_POSSIBLE = -1e8


def best_derivations(
    automaton: Automaton,
    words: NDArray[np.float32],
    drawn: NDArray[np.bool_],
    spans: NDArray[np.float32],
    openings: NDArray[np.float32],
) -> tuple[NDArray[np.float32], NDArray[np.int32], NDArray[np.int32]]:
    """Fill the chart from `words`, each token's score as each symbol of a word.

    Tokens i to j gain spans[i, j] once if they are any symbol that is `drawn`, and openings[i, symbol] for
    each symbol that they are. The results are indexed [i, j]: each
    symbol's best score; the state in which its rule ended; and for each state, the split, the state and
    the symbol by which it was reached. The state before a rule's first item is -1.
    """
    size, states = len(words) + 1, len(automaton.completes)
    best = np.full((size, size, len(drawn)), NEVER)
    best[np.arange(size - 1), np.arange(1, size), : words.shape[1]] = words
    ends = np.empty(best.shape, np.int32)
    back = np.empty((size, size, states, 3), np.int32)
    _fill(*automaton, drawn, spans, openings, best, ends, back)
    return best, ends, back


@kernel
def _fill(
    moves: NDArray[np.int32],
    move_costs: NDArray[np.float32],
    first_move: NDArray[np.int32],
    completes: NDArray[np.int32],
    rule_costs: NDArray[np.float32],
    drawn: NDArray[np.bool_],
    spans: NDArray[np.float32],
    openings: NDArray[np.float32],
    best: NDArray[np.float32],
    ends: NDArray[np.int32],
    back: NDArray[np.int32],
) -> None:
    size, states = len(best), len(completes)
    # For the spans that begin at i: the states that can go on, and their scores.
    waiting, scores = np.empty((size, states), np.int32), np.empty((size, states), np.float32)
    counts = np.zeros(size, np.int32)
    reached, changed = np.empty(states, np.float32), np.zeros(len(drawn), np.bool_)
    paid = np.empty(len(drawn), np.bool_)  # whether a symbol's score has its span's own gain in it
    for i in range(size - 2, -1, -1):
        for j in range(i + 1, size):
            cell, trail = best[i, j], back[i, j]
            reached[:] = NEVER
            for k in range(i + 1, j):
                right = best[k, j]
                for w in range(counts[k]):
                    state = waiting[k, w]
                    for m in range(first_move[state], first_move[state + 1]):
                        symbol, target = moves[m, 0], moves[m, 1]
                        score = scores[k, w] + right[symbol] - move_costs[m]
                        if score > reached[target]:
                            reached[target] = score
                            trail[target, 0], trail[target, 1], trail[target, 2] = k, state, symbol
            # Rules that end here make symbols, which open rules, of which those of one item end here too.
            changed[:] = cell > _POSSIBLE
            paid[:] = False
            again = True
            while again:
                again = False
                for symbol in range(len(drawn)):
                    if changed[symbol]:
                        changed[symbol] = False
                        for m in range(first_move[states + symbol], first_move[states + symbol + 1]):
                            target, score = moves[m, 1], cell[symbol] - move_costs[m]
                            if score > reached[target]:
                                reached[target] = score
                                trail[target, 0], trail[target, 1], trail[target, 2] = i, -1, symbol
                for state in range(states):
                    made = completes[state]
                    if reached[state] > _POSSIBLE and made >= 0:
                        score = reached[state] - rule_costs[state] + openings[i, made]
                        counted = trail[state, 1] < 0 and paid[trail[state, 2]]
                        if drawn[made] and not counted:
                            score += spans[i, j]
                        if score > _POSSIBLE and score > np.float64(cell[made]) + 1e-4:
                            cell[made], ends[i, j, made] = score, state
                            paid[made] = counted or drawn[made]
                            changed[made] = again = True
            counts[j] = 0
            for state in range(states):
                if reached[state] > _POSSIBLE and first_move[state] < first_move[state + 1]:
                    waiting[j, counts[j]], scores[j, counts[j]] = state, reached[state]
                    counts[j] += 1
