"""One open cell: the steps of function.h."""

from __future__ import annotations

import math
import time
import zlib
from typing import Any, Optional

from . import frameworks, library, threads, undo, values
from .arrays import Array, coarsest
from .compare import Comparison, Mismatch, Rule, differing_input
from .draws import Draw, Drawer, draws_of_baseline
from .errors import CellError, WrongResult, describe
from .level import Arguments, Description, Level

# Small results get further draws for this long.
MOST_DRAWING_S = 0.5


class Cell:
    def __init__(self, request: dict[str, Any]) -> None:
        self.own = Description(**request["level"])
        self.baseline = Description(**request["baseline"]) if request["baseline"] else self.own
        self.is_checked: bool = request["is_checked"]
        tolerance = math.nan if request["tolerance"] is None else request["tolerance"]
        self.rule = Rule(tolerance, coarsest(self.own.rounds_to, self.baseline.rounds_to))
        self.seed: int = request["seed"] % 2**31
        # Its further seeds are its own, so no freed memory holds another level's results for them.
        self.last_seed = self.seed + zlib.crc32(self.own.key().encode())
        self.conditions: dict[str, str] = {}
        self.warnings: dict[str, str] = {}

        self.level = Level.of(self.own)
        self.timed = self.arguments = Arguments((), {})  # the latter are those of the next call
        self.result: Any = None  # kept, so that freeing it is not timed
        self.undos: list[undo.Undo] = []
        self.remakes = False  # it changes more than can be undone
        self.awaits_jax = False

    def _new_seed(self) -> int:
        self.last_seed += 1
        return self.last_seed % 2**31

    def _call_first(self) -> None:
        """Finds out what has to be undone between calls."""
        arguments = self.level.make_inputs(self.seed)
        before, places = arguments.fingerprints(), undo.places(arguments)
        self.awaits_jax = bool(values.jax_arrays(self.level.call(arguments, self.seed)))
        after = arguments.fingerprints()
        changed = {name for name in {**before, **after} if before.get(name) != after.get(name)}
        self.remakes = not undo.can_undo(changed, places, undo.places(arguments))
        if self.remakes and any(undo.has_opaque(value) for _, value in arguments.items()):
            self.warnings["remade"] = (
                "it changes its arguments beyond their values, so each call gets new ones, and what an "
                "object among them does at its first use is timed every time"
            )
        if changed and not self.remakes:
            del arguments
            arguments = self.level.make_inputs(self.seed)
            self.undos = undo.prepare(arguments, changed)
        self.timed = arguments

    def _check_variable(self) -> None:
        """The scenario's reader sees only that some function of the source names it."""
        own, baseline = self.own, self.baseline
        names = {name for name, value in own.variables.items() if baseline.variables.get(name) != value}
        taken = {name.lower() for name in (*self.level.for_inputs, *(self.level.for_function or ()))}
        is_same_code = (own.function, own.inputs, own.on_gpu) == (
            baseline.function,
            baseline.inputs,
            baseline.on_gpu,
        )
        if names and not names & taken and is_same_code and own.shares_process(baseline):
            raise CellError(
                f"the variable '{min(names)}' has no effect: neither '{own.function}' nor the function of "
                "its inputs has a free parameter of that name"
            )

    def _restore_and_call(self) -> float:
        times = library.CallTimes()
        self.restore()
        self.call(times)
        return float(times.wall_s)

    def open(self) -> dict[str, Any]:
        self._call_first()
        self._check_variable()
        self.conditions.update(frameworks.versions())
        if self.is_checked:
            threads.check(self._restore_and_call)
        if self.is_checked and hasattr(self.level.function, "cache_info"):
            raise WrongResult("the function is cached, so its repetitions reuse the first result")
        return {
            "changes_arguments": self.remakes or bool(self.undos),
            "first_call_s": self.level.first_call_s,
            "cupti": frameworks.cupti_file() if self.own.on_gpu else None,
            "stream": frameworks.current_stream() if self.own.on_gpu else 0,
        }

    def restore(self) -> None:
        self.level.activate()
        self.result = None
        if self.remakes:
            self.timed = self.arguments = Arguments((), {})
            self.timed = self.level.make_inputs(self.seed)
        for step in self.undos:
            step()
        self.arguments = self.timed

    def renew(self) -> None:
        self.restore()
        old, new = self.timed, self.level.make_inputs(self._new_seed())
        new = Arguments(*undo.with_old_objects((old.positional, old.named), (new.positional, new.named)))
        for _, leaf in new.leaves():
            if isinstance(leaf, Array) and leaf.is_writable and not leaf.on_gpu:
                leaf.fill_from(leaf.copy())  # the first write to a page is slow
        self.arguments = new

    def feign(self) -> None:
        self.renew()
        self.arguments = self.timed

    def call(self, times: library.CallTimes) -> None:
        function, clock = self.level.function, time.monotonic
        positional, keywords = self.arguments.positional, self.level.keywords(self.arguments)
        start_s = clock()
        result = function(*positional, **keywords)
        end_s = returned_s = clock()
        if self.awaits_jax:
            for array in values.jax_arrays(result):
                array.block_until_ready()
            end_s = clock()
        times.start_s, times.launch_s, times.wall_s = start_s, returned_s - start_s, end_s - start_s
        self.result = result

    def _draw(self) -> tuple[list[int], list[Draw]]:
        """The last draw is on the very arguments of the repetitions."""
        drawer, start_s = Drawer(self.level), time.monotonic()
        self.result = None
        seeds = [self._new_seed()]
        draws = [drawer.draw(seeds[0])]
        leaves = (*draws[0].results.values(), *draws[0].changed.values())
        counts = [leaf.count for leaf in leaves if isinstance(leaf, Array)]
        wanted = library.draws(min(counts), self.rule.tolerance) if counts else 1
        while len(draws) + 1 < wanted and time.monotonic() - start_s < MOST_DRAWING_S:
            seeds.append(self._new_seed())
            draws.append(drawer.draw(seeds[-1]))
        self.restore()
        return [*seeds, self.seed], [*draws, drawer.draw(self.seed, self.timed)]

    def _explain(self, mismatch: Mismatch, actual: list[Draw], expected: list[Draw]) -> Optional[Comparison]:
        """Raises WrongResult unless something else than the function is to blame."""
        name = differing_input(actual[0], expected[0])
        if name and actual[0].recipe == expected[0].recipe and self.own.shares_process(self.baseline):
            raise WrongResult(
                f"{mismatch}. But {name} differs between two calls of '{self.own.inputs}' with one seed; "
                "give that function a parameter `seed`, and seed its generators with it"
            )
        if name:
            self.conditions["not_compared"] = f"{name} differs from the baseline's"
            return None
        try:
            on_new_inputs = Comparison(actual[:-1], expected[:-1], self.rule)
        except Mismatch:
            on_new_inputs = None
        if on_new_inputs and values.OPTIMIZER in actual[0].before.values():
            return on_new_inputs  # its moments are meant to move on
        if on_new_inputs and any(isinstance(value, values.Opaque) for value in actual[0].before.values()):
            self.warnings["drift"] = "its results drift over the repetitions, with the state of an argument"
            return on_new_inputs
        if self.baseline == self.own:
            raise WrongResult(
                f"two calls on equal inputs disagree, so the function keeps state or draws unseeded random "
                f"numbers, and needs `compare: false` if it is meant to: {mismatch}"
            )
        raise WrongResult(str(mismatch))

    def _warn_if_constant(self) -> None:
        """Where the inputs never change, only this tells of a result that is kept."""
        self._restore_and_call()
        first = self.result
        self._restore_and_call()
        is_argument = any(first is value for _, value in self.timed.items())
        is_shared = first is None or (isinstance(first, int) and -5 <= first <= 256)
        if first is self.result and not is_argument and not is_shared:
            self.warnings["same_result"] = (
                "each call returns the same object, and the inputs do not follow the seed, so it may be "
                "reusing its first result"
            )

    def verify(self) -> None:
        if self.baseline.on_gpu and not self.own.on_gpu:
            self.conditions["not_compared"] = "the baseline needs a GPU, and this cell has none"
            return
        seeds, actual = self._draw()
        try:
            expected = draws_of_baseline(self.baseline, self.own, seeds)
        except BaseException as error:
            if self.baseline == self.own:
                raise
            self.conditions["not_compared"] = f"the baseline failed: {describe(error)}"
            return
        try:
            comparison: Optional[Comparison] = Comparison(actual, expected, self.rule)
        except Mismatch as mismatch:
            comparison = self._explain(mismatch, actual, expected)
        if not comparison:
            return
        self.warnings.update(comparison.warnings)
        if self.baseline != self.own and (comparison.unread or not comparison.compares_anything):
            self.conditions["not_compared"] = min(
                comparison.unread, default="it neither returns nor changes an array"
            )
        if actual[0].before == actual[-1].before:
            self._warn_if_constant()
