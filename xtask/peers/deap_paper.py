"""Times the decision-machine paper's protocol on DEAP, with each pass vectorised by NumPy.

Prints one line of JSON: the wall time of the runs, the number of fitness evaluations and the mean
size of the trees evaluated.
"""

import argparse
import json
import random
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from deap import algorithms, base, creator, gp, tools
from numpy.typing import NDArray

Reals = NDArray[np.float64]
# One 2×2 matrix, or a stack with one for each step.
Matrices = NDArray[np.complex128]

POPULATION = 300
GENERATIONS = 80
TOURNAMENT = 3
CROSSOVER = 0.7
MUTATION = 0.05
MAX_NODES = 63
# These depths keep the mean size of a tree near 40 nodes.
INITIAL_DEPTH = 5
GRAFT_DEPTHS = 0, 2
MIN_SD = 0.8
MIN_EOL = 0.3

HALF_ROOT = 0.5**0.5
GATES: dict[str, Matrices] = {
    name: np.array(entries, dtype=np.complex128).reshape(2, 2)
    for name, entries in (
        ("H", (HALF_ROOT, HALF_ROOT, HALF_ROOT, -HALF_ROOT)),
        ("X", (0, 1, 1, 0)),
        ("Y", (0, -1j, 1j, 0)),
        ("Z", (1, 0, 0, -1)),
        ("S", (1, 0, 0, 1j)),
        ("D", (0, 1, -1, 0)),
        ("T", (1, 0, 0, HALF_ROOT * (1 + 1j))),
        ("I", (1, 0, 0, 1)),
    )
}


def belief_in_up(matrices: Matrices) -> Reals:
    """The squared share of the eigenvalue nearer the top-left entry, or ½ if neither is nearer."""
    a, b, c, d = entries = matrices.reshape(-1, 4).T
    root = np.sqrt((a - d) ** 2 + 4 * b * c)
    lean = (root * (a - d).conj()).real
    root *= np.sign(lean)
    up, down = np.abs(a + d + root) ** 2, np.abs(a + d - root) ** 2
    decided = np.abs(lean) > 1e-6 * np.maximum((np.abs(entries) ** 2).sum(axis=0), 1)
    belief: Reals = np.divide(up, up + down, out=np.full_like(up, 0.5), where=decided)
    return belief


class Training:
    """Scores trees on the training positions, and counts the work done."""

    def __init__(self, positions: Reals) -> None:
        moves = np.diff(positions)
        self.start, self.observed = positions[0], positions[1:]
        self.directed = np.count_nonzero(moves)
        # Each move times the frequency of its direction: what a sure guess of up earns (eq. 15).
        alike = np.where(moves > 0, (moves > 0).sum(), (moves < 0).sum())
        self.stakes = moves * alike / self.directed
        self.max_return = np.abs(self.stakes).sum()
        # The first- and second-order terms of eq. 11.
        self.strides = [np.abs(positions[k:] - positions[:-k]).mean() / k for k in (1, 2)]
        self.mean_error = np.abs(self.observed - self.observed.mean()).sum()
        self.rng = np.random.default_rng(0)
        self.trees = self.nodes = 0

    def coins(self) -> NDArray[np.bool_]:
        """A fair coin for each step."""
        return self.rng.random(len(self.observed)) < 0.5

    def strategies(self, nodes: Iterator[Any]) -> Matrices:
        """A strategy for each step, from nodes in prefix order. This spares `gp.compile`."""
        name = next(nodes).name
        if name in GATES:
            return GATES[name]
        left, right = self.strategies(nodes), self.strategies(nodes)
        if name == "either":
            return np.where(self.coins()[:, None, None], left, right)
        return left + right if name == "add" else left @ right

    def fitness(self, tree: Any) -> tuple[float, float]:
        """The shortfall from the three rules and the return, on one sampled pass."""
        self.trees += 1
        self.nodes += len(tree)
        up = belief_in_up(self.strategies(iter(tree)))
        says_up = self.rng.random(len(self.observed)) < up
        signs = np.where(says_up, 1.0, -1.0)
        steps = signs * self.strides[0] + np.where(self.coins(), self.strides[1], -self.strides[1])
        error = np.abs(self.start + steps.cumsum() - self.observed).sum()
        earned = float(np.where(says_up, up, up - 1) @ self.stakes)
        sd = np.count_nonzero(signs * self.stakes > 0) / self.directed
        misses = MIN_SD - sd, MIN_EOL - earned / self.max_return, error / self.mean_error - 1
        return sum(max(float(miss), 0.0) for miss in misses), earned


def within_limit(vary: Callable[..., Any], *parents: Any, **options: Any) -> list[Any]:
    """Keeps the parent of a child that is too large: `gp.staticLimit` without its deep copies."""
    children = vary(*map(creator.Individual, parents), **options)
    pairs = zip(children, parents, strict=True)
    return [child if len(child) <= MAX_NODES else parent for child, parent in pairs]


def make_toolbox() -> Any:
    """DEAP's operators for the protocol."""
    symbols = gp.PrimitiveSet("operator", 0)
    for name in ("add", "multiply", "either"):
        symbols.addPrimitive(None, 2, name=name)
    for name, gate in GATES.items():
        symbols.addTerminal(gate, name=name)

    # DEAP compares fitnesses lexicographically.
    creator.create("Fitness", base.Fitness, weights=(-1.0, 1.0))
    creator.create("Individual", gp.PrimitiveTree, fitness=creator.Fitness)

    toolbox = base.Toolbox()
    toolbox.register("tree", gp.genFull, symbols, INITIAL_DEPTH, INITIAL_DEPTH)
    toolbox.register("individual", tools.initIterate, creator.Individual, toolbox.tree)
    toolbox.register("graft", gp.genFull, min_=GRAFT_DEPTHS[0], max_=GRAFT_DEPTHS[1])
    toolbox.register("mate", within_limit, gp.cxOnePoint)
    toolbox.register("mutate", within_limit, gp.mutUniform, expr=toolbox.graft, pset=symbols)
    # Nodes never change, so a shallow copy is enough and far cheaper than the default deep one.
    toolbox.register("clone", creator.Individual)
    return toolbox


def evolve(toolbox: Any, training: Training) -> None:
    """One run. Unlike `algorithms.eaSimple`, it scores unchanged trees afresh each generation."""
    population = [toolbox.individual() for _ in range(POPULATION)]
    for generation in range(GENERATIONS):
        if generation > 0:
            parents = tools.selTournament(population, POPULATION, TOURNAMENT)
            population = algorithms.varAnd(parents, toolbox, CROSSOVER, MUTATION)
        for tree in population:
            tree.fitness.values = training.fitness(tree)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=int, help="how many times to evolve")
    parser.add_argument("positions", help="the training positions, separated by commas")
    arguments = parser.parse_args()
    positions = np.array(arguments.positions.split(","), dtype=np.float64)
    if arguments.runs < 1 or len(set(positions[1:])) < 2:
        parser.error("there must be a run, and the positions after the first must vary")
    training, toolbox = Training(positions), make_toolbox()

    random.seed(0)
    start = time.perf_counter()
    for _ in range(arguments.runs):
        evolve(toolbox, training)
    seconds = time.perf_counter() - start

    mean_nodes = training.nodes / training.trees
    print(json.dumps({"seconds": seconds, "trees": training.trees, "mean_nodes": mean_nodes}))


if __name__ == "__main__":
    main()
