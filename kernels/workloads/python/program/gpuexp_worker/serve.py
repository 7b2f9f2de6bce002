"""Hands the process to the library's loop, and answers its calls."""

from __future__ import annotations

import ctypes
import gc
import json
import os
from typing import Any, Optional

from . import frameworks, library
from .cell import Cell
from .draws import answer_draws
from .errors import WrongResult, describe
from .library import Step

_QUIET_STEPS = {Step.RESTORE: Cell.restore, Step.RENEW: Cell.renew, Step.FEIGN: Cell.feign}


class Server:
    def __init__(self) -> None:
        self.cells: dict[int, Cell] = {}
        self.reply = ctypes.create_string_buffer(0)  # it must outlast the call

    def _take(self, step: Step, key: int, request: bytes) -> Optional[dict[str, Any]]:
        if step in _QUIET_STEPS:
            _QUIET_STEPS[step](self.cells[key])
            return None
        if step == Step.CLOSE:
            self.cells.pop(key, None)
            gc.collect()
            frameworks.release_memory()
            return None
        reply: dict[str, Any] = {}
        if step == Step.OPEN:
            self.cells[key] = Cell(json.loads(request))
            reply["opened"] = self.cells[key].open()
        else:
            self.cells[key].verify()
        warnings = [{"code": code, "message": text} for code, text in self.cells[key].warnings.items()]
        return {**reply, "conditions": self.cells[key].conditions, "warnings": warnings}

    def answer(self, step: int, key: int, request: bytes, times: Any) -> Optional[int]:
        try:
            if step == Step.CALL:
                self.cells[key].call(times.contents)
                return None
            reply = self._take(Step(step), key, request)
        except BaseException as error:  # also sys.exit, which must end no more than its cell
            reply = {"error": describe(error), "wrong_result": isinstance(error, WrongResult)}
        if reply is None:
            return None
        self.reply = ctypes.create_string_buffer(
            json.dumps(reply, ensure_ascii=False).encode(errors="replace")
        )
        return ctypes.addressof(self.reply)


def _leave_channel() -> None:
    """A forked child that held it open would hide a crash of this process."""
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), library.MESSAGE_FD, inheritable=False)


def main(arguments: list[str]) -> int:
    frameworks.prepare_environment()
    if arguments[:1] == ["draw"]:
        answer_draws(int(arguments[1]))
        return 0
    os.register_at_fork(after_in_child=_leave_channel)
    callback = library.Callback(Server().answer)
    library.attach(callback)
    return int(library.worker_main("".join(arguments).encode()))
