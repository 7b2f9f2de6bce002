"""Sets a level's draws against the baseline's. The rule for each array is that of kernels/worker/match.h."""

from __future__ import annotations

import collections
import ctypes
import dataclasses
import math
from typing import Optional

from . import library
from .arrays import FLOATS, Array, coarsest
from .draws import Draw
from .errors import CellError, WrongResult
from .values import Leaf, Opaque, Plain


@dataclasses.dataclass
class Rule:
    tolerance: float  # NaN for the type's own
    rounds_to: Optional[str]  # by the levels' `arithmetic`


class Mismatch(Exception):
    pass


def _in_words(leaf: Optional[Leaf]) -> str:
    if isinstance(leaf, Array):
        return f"an array of {leaf.dtype} with the shape {leaf.shape}" if leaf.shape else "a number"
    if isinstance(leaf, Plain):
        return leaf.text if len(leaf.text) <= 60 else leaf.text[:60] + "..."
    return f"an object of type {leaf.type_name}" if leaf else "missing"


def _have_one_form(actual: Array, expected: Array) -> bool:
    return actual.count == expected.count and (actual.shape == expected.shape or actual.count == 1)


class Comparison:
    """Making one raises Mismatch at the first difference."""

    def __init__(self, actual: list[Draw], expected: list[Draw], rule: Rule) -> None:
        self.rule = rule
        self.first = actual[0]
        self.inputs_vary = any(draw.before != self.first.before for draw in actual)
        self.warnings: dict[str, str] = {}
        self.unread: set[str] = set()
        self.compares_anything = False
        # The arrays of one name and size, from each draw. A size may depend on the data.
        self.arrays: dict[tuple[str, int], list[tuple[Array, Array]]] = collections.defaultdict(list)
        for own, other in zip(actual, expected):
            for name in {**other.results, **own.results}:
                self._pair(name, own.results.get(name), other.results.get(name))
            self._pair_arguments(own, other)
        self._warn_if_blind({name: self._judge(name, pairs) for (name, _), pairs in self.arrays.items()})

    def _pair(self, name: str, actual: Optional[Leaf], expected: Optional[Leaf]) -> None:
        if isinstance(actual, Array) and isinstance(expected, Array) and _have_one_form(actual, expected):
            self.arrays[name, actual.count].append((actual, expected))
        elif isinstance(actual, Opaque) and isinstance(expected, Opaque):
            self.unread.add(f"{name} is {_in_words(actual)}, which cannot be read")
            return
        elif not isinstance(actual, Plain) or actual != expected:
            raise Mismatch(f"{name} is {_in_words(actual)}, and the baseline's is {_in_words(expected)}")
        self.compares_anything |= not isinstance(actual, Plain) or actual.text != "None"

    def _pair_arguments(self, own: Draw, other: Draw) -> None:
        for name in {**other.changed, **own.changed}:
            if own.recipe != other.recipe and not (name in own.after and name in other.after):
                continue
            if name in own.changed and name in other.changed:
                self._pair(name, own.changed[name], other.changed[name])
            elif name in own.changed and name in own.returned:
                self.warnings["in_place"] = f"it overwrites {name}, which the baseline leaves as it is"
            elif own.after.get(name) == other.after.get(name) or name in other.returned:
                continue
            elif name in own.changed:
                raise Mismatch(f"the function changes {name}, which the baseline leaves as it is")
            else:
                raise Mismatch(f"the function leaves {name} as it is, which the baseline changes")

    def _precision(self, name: str, actual: Array, expected: Array) -> Optional[str]:
        own, other = actual.precision, expected.precision
        if own and other and not expected.is_builtin and FLOATS.index(own) < FLOATS.index(other):
            self.warnings["coarser_type"] = f"{name} is {own}, and the baseline's is {other}"
        of_inputs = self.first.input_precision if actual.is_builtin or expected.is_builtin else None
        return coarsest(own, other, of_inputs, self.rule.rounds_to)

    def _judge(self, name: str, pairs: list[tuple[Array, Array]]) -> library.Judgement:
        precision = self._precision(name, *pairs[0])
        arrays = [array for pair in pairs for array in pair]
        if len({array.type for array in arrays}) > 1:
            arrays = [array.widened(any(each.precision for each in arrays)) for array in arrays]
        elif not all(array.on_gpu for array in arrays):
            arrays = [array.on_host() for array in arrays]
        first = arrays[0]
        pair = library.ResultPair(
            name=name.encode(errors="replace"),
            type=first.type.encode(),
            rounds_to=precision.encode() if precision else None,
            count=first.count,
            tolerance=self.rule.tolerance,
            terms=max(1, self.first.input_count / first.count),
            inputs_vary=self.inputs_vary and len(pairs) > 1,
            draws=len(pairs),
            actual=tuple(array.address for array in arrays[0::2]),
            expected=tuple(array.address for array in arrays[1::2]),
            measure=ctypes.cast(library.gpu_distance, ctypes.c_void_p) if first.on_gpu else None,
        )
        judgement = library.Judgement()
        if not library.judge(pair, judgement):
            raise CellError(str(judgement.reason))
        if judgement.is_wrong and judgement.is_void:
            raise WrongResult(f"the baseline's {name} has no finite element, so nothing can be told from it")
        if judgement.is_wrong:
            raise Mismatch(str(judgement.reason))
        if judgement.is_dwarfed:
            self.warnings["dwarfed"] = str(judgement.reason)
        return judgement

    def _warn_if_blind(self, judgements: dict[str, library.Judgement]) -> None:
        """The proof that the check can fail: the baseline's results for other inputs must not pass it."""
        any_tells = any(judgement.tells for judgement in judgements.values())
        for name, judgement in judgements.items():
            if not judgement.tells and (judgement.moves or not any_tells):
                advice = "" if math.isnan(self.rule.tolerance) else ", or a smaller tolerance under `compare`"
                self.warnings["blind"] = (
                    f"the check of {name} is blind: the baseline's results for other inputs would pass too. "
                    f"Choose inputs on which results vary more{advice}"
                )


def differing_input(own: Draw, other: Draw) -> Optional[str]:
    """The name of an input that tells the two apart. One that only one of them has, does not."""
    if own.recipe == other.recipe:
        written = {**own.changed, **other.changed}  # they may come from `empty`
        names = [name for name, value in own.before.items() if value != other.before.get(name)]
        return next((name for name in names if name not in written), None)
    theirs = set(other.before.values())
    if theirs <= set(own.before.values()):
        return None
    return next((name for name, value in own.before.items() if value not in theirs), None)
