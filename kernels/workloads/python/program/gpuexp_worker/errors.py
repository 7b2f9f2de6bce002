"""Why a cell fails, in one line for the report."""

import os
import traceback

MOST_FRAMES = 6
MOST_MESSAGE_CHARACTERS = 900


class CellError(Exception):
    """Its message is the whole reason."""


class WrongResult(CellError):
    """The function ran, and did not pass a check."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"verification failed: {reason}")


def _is_shown(frame: traceback.FrameSummary) -> bool:
    return os.path.dirname(frame.filename) != os.path.dirname(__file__) and "<frozen" not in frame.filename


def _is_installed(frame: traceback.FrameSummary) -> bool:
    return "-packages/" in frame.filename or frame.filename.startswith(os.path.dirname(os.__file__))


def _place(frame: traceback.FrameSummary) -> str:
    line = f": `{frame.line[:100]}`" if frame.line and not _is_installed(frame) else ""
    return f"{os.path.basename(frame.filename)}:{frame.lineno} in {frame.name}{line}"


def _message(error: BaseException) -> str:
    text = " ".join("".join(traceback.format_exception_only(type(error), error)).split())
    return text if len(text) <= MOST_MESSAGE_CHARACTERS else text[:MOST_MESSAGE_CHARACTERS] + "..."


def describe(error: BaseException) -> str:
    """The exception, then its traceback from the inside out. Of installed code, only where it was raised."""
    if isinstance(error, CellError):
        text = str(error)
    else:
        frames = [frame for frame in reversed(traceback.extract_tb(error.__traceback__)) if _is_shown(frame)]
        frames = frames[:1] + [frame for frame in frames[1:] if not _is_installed(frame)]
        places = ", called from ".join(map(_place, frames[:MOST_FRAMES]))
        text = _message(error) + (f" (at {places})" if places else "")
        text += f"; caused by {_message(error.__cause__)}" if error.__cause__ else ""
    return text.replace("\0", "?").encode(errors="replace").decode()
