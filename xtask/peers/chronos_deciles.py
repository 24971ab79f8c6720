"""Times Chronos-2 on the tasks of `working_data.py`, with the same inputs.

Prints one line of JSON: for each task, the CPU seconds of its forecasts, and the deciles of each
step from each origin. Loading the model is not timed.
"""

import json
import time
from typing import Any

import numpy as np
import torch
from chronos import Chronos2Pipeline

from working_data import Task, tasks

DECILES = [tenths / 10 for tenths in range(1, 10)]


def deciles(model: Any, task: Task, known: int) -> Any:
    def inputs(rows: slice) -> dict[str, Any]:
        return {name: np.array(cells[rows]) for name, cells in task["inputs"].items()}

    series = {
        "target": np.array(task["values"][:known]),
        "past_covariates": inputs(slice(known)),
        "future_covariates": inputs(slice(known, known + task["horizon"])),
    }
    quantiles, _ = model.predict_quantiles([series], task["horizon"], DECILES)
    return quantiles[0][0].tolist()


def main() -> None:
    torch.set_num_threads(1)
    model = Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")
    everything, runs = tasks(), []
    # The first call pays for lazy imports, which are no part of forecasting.
    deciles(model, everything[-1], everything[-1]["origins"][0])
    for task in everything:
        started = time.process_time()
        forecasts = [deciles(model, task, known) for known in task["origins"]]
        runs.append({"seconds": time.process_time() - started, "forecasts": forecasts})
    print(json.dumps(runs))


if __name__ == "__main__":
    main()
