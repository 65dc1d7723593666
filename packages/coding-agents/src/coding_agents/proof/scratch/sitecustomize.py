"""Python runs this at start-up in the copy, where it sends imports from the work tree to the copy.

An editable install would otherwise import the original. This runs in the project's Python, which may be as old as 3.7.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location

_ROOT = os.environ.get("CODING_AGENTS_WORK_TREE", "")
_COPY = os.environ.get("CODING_AGENTS_COPY", "")


def _in_copy(path: str) -> str:
    if "site-packages" in path or not os.path.isabs(path):
        return path
    real = os.path.realpath(path)
    return _COPY + real[len(_ROOT) :] if (real + "/").startswith(_ROOT + "/") else path


class _Redirect:
    """For installs that find their modules by themselves, and not through `sys.path`."""

    def find_spec(self, name: str, path: list[str] | None = None, target: None = None) -> ModuleSpec | None:
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]  # type: ignore[arg-type]
        for finder in later:
            spec = finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            if spec is not None:
                return _redirected(spec)
        return None


def _redirected(spec: ModuleSpec) -> ModuleSpec | None:
    if not spec.has_location or not spec.origin or not spec.origin.startswith(_ROOT + "/"):
        return spec
    origin = _in_copy(spec.origin)
    if origin == spec.origin:
        return spec
    if not os.path.exists(origin):
        raise ModuleNotFoundError("No module named " + repr(spec.name), name=spec.name)
    return spec_from_file_location(spec.name, origin)


def _run_the_hidden_sitecustomize() -> None:
    later = sys.path[sys.path.index(os.path.dirname(__file__)) + 1 :]
    spec = PathFinder.find_spec("sitecustomize", later)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize":
    # What the command itself put on PYTHONPATH is its own choice.
    chosen = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    sys.path[:] = [entry if entry in chosen else _in_copy(entry) for entry in sys.path]
    sys.meta_path.insert(0, _Redirect())  # type: ignore[arg-type]
    _run_the_hidden_sitecustomize()
