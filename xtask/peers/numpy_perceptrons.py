"""Prints NumPy's perceptron evaluations a second, at the batch size that suits it best.

Usage: numpy_perceptrons.py INPUTS ROWS
"""

import sys
import time

import numpy as np

PERCEPTRONS = 8192


def rate(inputs: int, rows: int, batch: int) -> float:
    """A float32 matrix product and a comparison, into buffers that are reused."""
    rng = np.random.default_rng(0)
    columns = rng.integers(-315, 316, (inputs, rows)).astype(np.float32)
    batches = rng.integers(-9, 10, (PERCEPTRONS // batch, batch, inputs)).astype(np.float32)
    sums, fires = np.empty((batch, rows), np.float32), np.empty((batch, rows), np.bool_)
    started = time.perf_counter()
    for weights in batches:
        np.matmul(weights, columns, out=sums)
        np.greater(sums, 0, out=fires)
    return PERCEPTRONS * rows / (time.perf_counter() - started)


if __name__ == "__main__":
    inputs, rows = map(int, sys.argv[1:])
    print(max(rate(inputs, rows, batch) for batch in (1, 4, 16, 64, 256)))
