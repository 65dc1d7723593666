"""A check's command and environment as the copy needs them: aimed at the copy, and naming each test that runs."""

import os
import re
import shlex
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from coding_agents.proof.scratch.node_modules import STOP_VARIABLE

_TIED_TO_THE_WORK_TREE = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "PYTHONPYCACHEPREFIX")
_NO_INSTALLING = {
    "UV_NO_SYNC": "1",  # `uv run` would point the user's environment at the copy.
    "PIP_DRY_RUN": "1",  # So would `pip install -e .`
    "npm_config_verify_deps_before_run": "false",
    "pnpm_config_verify_deps_before_run": "false",
}
_PYTEST_REPORT = re.compile(r"(\bpytest\b[^;&|\n]*? -r[a-zA-Z]+)\b")
_PYTHON_PATH = re.compile(r"\bPYTHONPATH=(?=[\w./:-]*(?:\s|$))")
_UNITTEST = re.compile(r"-m unittest(?: discover)?(?=\s|$)")
_GO_TEST = re.compile(r"\bgo test(?! -C)(?=\s|$)")
_SHARED_CARGO_TARGET = re.compile(r"(CARGO_TARGET_DIR=|--target-dir[= ])(?:\"[^\"]*\"|'[^']*'|[^\s;&|]+)")


@dataclass(frozen=True)
class Launcher:
    root: Path
    copy: Path
    folder: Path  # Holds the copy, and whatever else its commands write.
    cargo_target: Path

    @property
    def _startup(self) -> Path:
        return self.folder / "startup"

    def prepare(self) -> None:
        (self.folder / "tmp").mkdir(exist_ok=True)
        self._startup.mkdir(exist_ok=True)
        name = "sitecustomize.py"
        (self._startup / name).write_bytes((resources.files(__package__) / name).read_bytes())

    def command(self, command: str, stops_at_failure: bool) -> str:
        command = self._aimed_at_copy(command)
        command = _PYTEST_REPORT.sub(r"\1fEp", command)
        command = _UNITTEST.sub(r"\g<0> -v", command)
        if stops_at_failure:
            command = _UNITTEST.sub(r"\g<0> -f", command)
            command = _GO_TEST.sub(r"\g<0> -failfast", command)
        command = _PYTHON_PATH.sub(rf"\g<0>{_as_replacement(shlex.quote(str(self._startup)))}:", command)
        return _SHARED_CARGO_TARGET.sub(rf"\g<1>{_as_replacement(shlex.quote(str(self.cargo_target)))}", command)

    def variables(self, stops_at_failure: bool, is_guarded: bool) -> dict[str, str]:
        variables = {name: self._aimed_at_copy(value) for name, value in os.environ.items()}
        for name in _TIED_TO_THE_WORK_TREE:
            variables.pop(name, None)
        variables |= _NO_INSTALLING
        variables |= {
            "PWD": str(self.copy),
            "TMPDIR": str(self.folder / "tmp"),
            "CODING_AGENTS_WORK_TREE": str(self.root),
            "CODING_AGENTS_COPY": str(self.copy),
            "CARGO_TARGET_DIR": str(self.cargo_target),
            "CARGO_BUILD_BUILD_DIR": str(self.cargo_target),
        }
        _prepend(variables, "PYTHONPATH", str(self._startup), os.pathsep)
        _prepend(variables, "PYTEST_ADDOPTS", "-rfEp --continue-on-collection-errors")
        if stops_at_failure:
            _prepend(variables, "PYTEST_ADDOPTS", "-x --tb=no")
            variables[STOP_VARIABLE] = "1"
        if not is_guarded:  # Bytecode would be written through the link to the environment.
            variables["PYTHONDONTWRITEBYTECODE"] = "1"
        return variables

    def _aimed_at_copy(self, text: str) -> str:
        if str(self.root) not in text:
            return text
        root = rf"(?<![\w.-]){re.escape(str(self.root))}(?![\w.-])"
        return re.sub(root, _as_replacement(str(self.copy)), text)


def _as_replacement(text: str) -> str:
    """For `re.sub`, which gives a meaning to backslashes."""
    return text.replace("\\", r"\\")


def _prepend(variables: dict[str, str], name: str, value: str, separator: str = " ") -> None:
    variables[name] = value + separator + variables[name] if variables.get(name) else value
