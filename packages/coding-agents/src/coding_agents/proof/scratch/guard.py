"""Linux's Landlock, which confines the writes of one thread, and of all that it starts, to some folders."""

import contextlib
import ctypes
import os
import struct
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

# From linux/landlock.h and linux/prctl.h. The calls have the same numbers on every architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION, _PATH_BENEATH, _NO_NEW_PRIVILEGES = 1, 1, 38
_WRITE_FILE, _TRUNCATE = 1 << 1, 1 << 14
_CHANGE_FOLDER = 0b11_1111_1111 << 4  # Removing, making and moving entries of every type.
_TRUNCATE_SINCE_VERSION = 3

_TOOL_FOLDERS = (".cache", ".npm", ".cargo", ".m2", ".gradle", ".nuget", ".dotnet", "go")
_TOOL_VARIABLES = ("XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "GOCACHE", "GOPATH", "CARGO_HOME", "UV_CACHE_DIR")


def is_available() -> bool:
    return sys.platform == "linux" and _call(_CREATE_RULESET, None, 0, _ASK_VERSION) >= _TRUNCATE_SINCE_VERSION


def usual_places() -> list[Path]:
    """Where tests and their tools write, apart from the project: devices, temporary folders and caches."""
    places = ["/dev", "/tmp", "/var/tmp"]
    places += [os.path.expanduser(f"~/{name}") for name in _TOOL_FOLDERS]
    places += [os.environ[name] for name in _TOOL_VARIABLES if name in os.environ]
    return [Path(place).resolve() for place in places]


def confine_this_thread(writable: Sequence[Path], protected: Sequence[Path]) -> None:
    handled = struct.pack("Q", _WRITE_FILE | _TRUNCATE | _CHANGE_FOLDER)
    ruleset = _checked(_call(_CREATE_RULESET, handled, len(handled), 0))
    try:
        for place in _around(writable, protected):
            with contextlib.suppress(OSError):
                _allow(ruleset, place)
        _checked(ctypes.CDLL(None, use_errno=True).prctl(_NO_NEW_PRIVILEGES, 1, 0, 0, 0))
        _checked(_call(_RESTRICT_SELF, ruleset, 0))
    finally:
        os.close(ruleset)


def _around(places: Iterable[Path], protected: Sequence[Path]) -> Iterator[Path]:
    """Landlock has no exceptions, so a folder that holds a protected one is allowed entry by entry."""
    for place in places:
        if place.is_symlink() or any(place.is_relative_to(folder) for folder in protected):
            continue
        if not any(folder.is_relative_to(place) for folder in protected):
            yield place
        elif os.access(place, os.R_OK):
            yield from _around(place.iterdir(), protected)


def _allow(ruleset: int, place: Path) -> None:
    rights = _WRITE_FILE | _TRUNCATE
    if place.is_dir():
        rights |= _CHANGE_FOLDER
    descriptor = os.open(place, getattr(os, "O_PATH", os.O_RDONLY))
    try:
        _call(_ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", rights, descriptor), 0)
    finally:
        os.close(descriptor)


def _call(number: int, *arguments: int | bytes | None) -> int:
    words = map(_as_word, (number, *arguments))
    return int(ctypes.CDLL(None, use_errno=True).syscall(*words))


def _as_word(argument: int | bytes | None) -> ctypes.c_long | bytes | None:
    return ctypes.c_long(argument) if isinstance(argument, int) else argument


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), "Landlock refused to confine the copy")
    return result
