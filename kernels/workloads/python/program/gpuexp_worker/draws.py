"""A draw is one untimed call on one set of inputs, with copies of all that it produced."""

from __future__ import annotations

import dataclasses
import os
import pickle
import subprocess
import sys
import tempfile
from typing import Optional

from . import library, values
from .arrays import Array, coarsest
from .errors import CellError, describe
from .level import SCENARIO_FOLDER, Arguments, Description, Level

_ENVIRONMENT = dict(os.environ)


@dataclasses.dataclass
class Draw:
    recipe: object  # equal where the inputs were made in the same way
    before: dict[str, object]  # the fingerprints of the arguments
    after: dict[str, object]
    results: dict[str, values.Leaf]
    changed: dict[str, values.Leaf]  # those of the arguments that the function writes to
    returned: set[str]  # those that it also returns, or has donated
    input_count: int  # of elements
    input_precision: Optional[str]


class Drawer:
    """Makes the draws of one level."""

    def __init__(self, level: Level, to_host: bool = False) -> None:
        self.level = level
        self.to_host = to_host
        # A buffer from `empty` may already hold the right values, so one change counts for all later draws.
        self.written: set[str] = set()

    def draw(self, seed: int, arguments: Optional[Arguments] = None) -> Draw:
        arguments = arguments or self.level.make_inputs(seed)
        draw = Draw(self.level.recipe, arguments.fingerprints(), {}, {}, {}, set(), 0, None)
        for name, leaf in values.leaves(self.level.call(arguments, seed), "result"):
            draw.results[name] = values.keep(leaf, self.to_host)
        for name, leaf in arguments.leaves():
            draw.after[name] = values.fingerprint(leaf)
            if name in self.written or draw.after[name] != draw.before.get(name):
                self.written.add(name)
                draw.changed[name] = values.keep(leaf, self.to_host)
            if isinstance(leaf, Array):
                draw.input_count += leaf.count
                draw.input_precision = coarsest(draw.input_precision, leaf.precision)
        kept = [values.fingerprint(leaf) for leaf in draw.results.values()] if draw.changed else []
        draw.returned = {name for name in draw.changed if draw.after[name] in (*kept, values.DONATED)}
        return draw


def _draws_elsewhere(baseline: Description, own: Description, seeds: list[int]) -> list[Draw]:
    wanted: dict[str, Optional[str]] = {**_ENVIRONMENT}
    wanted.update(dict.fromkeys(own.environment), **baseline.environment)
    environment = {name: text for name, text in wanted.items() if text is not None}
    with tempfile.TemporaryFile() as answer:
        status = subprocess.run(
            [baseline.interpreter, library.ARCHIVE, "draw", str(answer.fileno())],
            input=pickle.dumps((baseline, seeds), 4),
            cwd=SCENARIO_FOLDER,
            env=environment,
            pass_fds=[answer.fileno()],
        ).returncode
        if status != 0:
            raise CellError(f"its interpreter ended with status {status}")
        answer.seek(0)
        draws = pickle.load(answer)
    if isinstance(draws, str):
        raise CellError(draws)
    return list(draws)


def draws_of_baseline(baseline: Description, own: Description, seeds: list[int]) -> list[Draw]:
    """A baseline with another source, interpreter or environment runs in a process of its own."""
    if not baseline.shares_process(own):
        return _draws_elsewhere(baseline, own, seeds)
    return list(map(Drawer(Level.of(baseline)).draw, seeds))


def answer_draws(descriptor: int) -> None:
    """That process."""
    answer: object
    baseline, seeds = pickle.load(sys.stdin.buffer)
    try:
        answer = list(map(Drawer(Level.of(baseline), to_host=True).draw, seeds))
    except BaseException as error:
        answer = describe(error)
    with open(descriptor, "wb") as file:
        pickle.dump(answer, file, 4)
