"""Times generated and hand-written code in turns: timer.py INPUTS FUNCTION NAME=FILE..."""

from __future__ import annotations

import json
import runpy
import sys
import time
from collections.abc import Callable
from pathlib import Path

ROUND_NANOS = 30_000_000
ROUNDS = 9


def nanos_per_call(ask: Callable[[object], object], inputs: list[object]) -> float:
    calls, start = 0, time.process_time_ns()
    while (spent := time.process_time_ns() - start) < ROUND_NANOS:
        for given in inputs:
            ask(given)
        calls += len(inputs)
    return spent / calls


def main(inputs_file: str, function: str, *contenders: str) -> None:
    inputs = json.loads(Path(inputs_file).read_text())
    asks = {name: runpy.run_path(file)[function] for name, file in (each.split("=", 1) for each in contenders)}
    timings: dict[str, dict[str, list[object]]] = {
        name: {"answers": [ask(given) for given in inputs], "nanos": []} for name, ask in asks.items()
    }
    for _ in range(ROUNDS):
        for name, ask in asks.items():
            timings[name]["nanos"].append(nanos_per_call(ask, inputs))
    print(json.dumps(timings))


if __name__ == "__main__":
    main(*sys.argv[1:])
