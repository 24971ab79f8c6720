"""Times Operon on a JSON list of problems, each with `columns` and a `target`.

Prints one line of JSON: for each problem, the CPU seconds and every model on Operon's Pareto
front, over the variables X1, X2, ...
"""

import argparse
import json
import time
from pathlib import Path

import numpy as np
from pyoperon.sklearn import SymbolicRegressor


def solve(columns: list[list[float]], target: list[float]) -> dict[str, float | list[str]]:
    """NSGA-II on fit and length, with a population of 1,000 and 600,000 evaluations."""
    x, y = np.array(columns).T, np.array(target)
    regressor = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,sqrt,square,exp,log,sin,cos,constant,variable",
        objectives=["r2", "length"],
        population_size=1000,
        max_length=30,
        max_evaluations=600_000,
        optimizer_iterations=5,
        n_threads=1,
        random_state=0,
    )
    started = time.process_time()
    regressor.fit(x, y)
    seconds = time.process_time() - started
    names = [f"X{place + 1}" for place in range(len(columns))]
    trees = [member["tree"] for member in regressor.pareto_front_]
    return {"seconds": seconds, "front": [regressor.get_model_string(t, 12, names) for t in trees]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    problems = json.loads(parser.parse_args().file.read_text(encoding="utf-8"))
    print(json.dumps([solve(problem["columns"], problem["target"]) for problem in problems]))


if __name__ == "__main__":
    main()
