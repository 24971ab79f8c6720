"""Times statsforecast's AutoETS and DynamicOptimizedTheta on a long CSV of `unique_id,ds,y`.

Prints one line of JSON: the CPU seconds of the fits and forecasts, and the mean of the two
models' forecasts for each series, in the order of the file.
"""

import argparse
import csv
import json
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from statsforecast.models import AutoETS, DynamicOptimizedTheta
from threadpoolctl import threadpool_limits

Reals = NDArray[np.float64]


def read_series(path: Path) -> list[Reals]:
    """The values of each series, whose rows are in time order."""
    series: dict[str, list[float]] = {}
    with path.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            series.setdefault(row["unique_id"], []).append(float(row["y"]))
    return [np.array(values) for values in series.values()]


def forecast(values: Reals, season: int, horizon: int) -> list[float]:
    """The mean of the two models' forecasts."""
    models = AutoETS(season_length=season), DynamicOptimizedTheta(season_length=season)
    ets, theta = (model.forecast(y=values, h=horizon)["mean"] for model in models)
    return [float(value) for value in (ets + theta) / 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("season", type=int)
    parser.add_argument("horizon", type=int)
    args = parser.parse_args()
    series = read_series(args.file)

    with threadpool_limits(1):
        # The first call pays for lazy imports, which are no part of fitting.
        forecast(series[0], args.season, args.horizon)
        started = time.process_time()
        forecasts = [forecast(values, args.season, args.horizon) for values in series]
        seconds = time.process_time() - started
    print(json.dumps({"seconds": seconds, "forecasts": forecasts}))


if __name__ == "__main__":
    main()
