"""Runs commands in the copy: within the budget, and once for any one content."""

import contextlib
import os
import re
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath

from pydantic import Field

from coding_agents.measure.output.names import Ran
from coding_agents.measure.output.outcome import judged, names_run
from coding_agents.measure.output.trouble import in_sandbox
from coding_agents.proof.running.memory import Memory
from coding_agents.proof.scratch.copy import Copy, open_copy
from coding_agents.proof.scratch.overlay import Files, Version
from coding_agents.proof.scratch.place import NoCopyError
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.contract import Counts, RunOutcome
from control_plane_schema.tree.git import GitFailed

Progress = Callable[[str], None]

_COMPILED_TO_JAVASCRIPT = re.compile(r"\.[cm]?[jt]sx?$")


class NotMeasuredError(Exception):
    """Why the copy can tell nothing."""


class OutOfTimeError(Exception):
    """The step that the budget did not allow."""


class Result(Document):
    outcome: RunOutcome
    counts: Counts | None = None
    names: list[Ran] = []
    seconds: float = 0
    output: str = Field(default="", exclude=True)  # Empty once it has been kept on disk.

    @property
    def is_lasting(self) -> bool:
        """Any other outcome may be the machine's doing, and so may a failure in which no test ran."""
        return self.outcome == "passed" or (self.outcome == "failed" and self.counts is not None)


@contextlib.contextmanager
def open_lab(root: Path, budget: float, memory: Path | None, progress: Progress | None) -> Iterator["Lab"]:
    """Raises `NotMeasuredError` if there can be no copy, or if it fails meanwhile, as on a full disk."""
    if os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED") and not in_sandbox(os.environ):
        raise NotMeasuredError("the checks were approved to run outside the sandbox, where no other code is tried")
    deadline = time.monotonic() + budget
    results = Memory(memory)
    if progress:
        progress("copying the work tree")
    try:
        with open_copy(root, deadline) as copy:
            yield Lab(copy, deadline, results, progress)
    except NoCopyError as error:
        raise NotMeasuredError(str(error)) from None
    except (OSError, GitFailed) as error:
        raise NotMeasuredError(f"the copy failed: {error}") from None
    finally:
        results.forget_the_oldest()


class Lab:
    def __init__(self, copy: Copy, deadline: float, memory: Memory, progress: Progress | None) -> None:
        self.copy, self.memory = copy, memory
        self._deadline, self._progress = deadline, progress
        self._step = ""
        self.junit: dict[str, list[str]] = {}  # By command: where it writes its results.

    def begin(self, step: str) -> None:
        self._step = step
        if self._progress:
            self._progress(step)

    def run(self, command: str, files: Files, timeout: float, stops_at_failure: bool = False) -> Result:
        """What is known of this content, or else a new run."""
        fingerprint = self.copy.fingerprint(files)
        known = self.memory.recall(Result, [command, fingerprint, False])
        if known is None and stops_at_failure:
            known = self.memory.recall(Result, [command, fingerprint, True])
        return known or self.run_anew(command, files, timeout, stops_at_failure)

    def run_again(self, command: str, files: Files, timeout: float) -> Result:
        """A second run of this content. It is kept too, so that a proof that ran out of time can get past it."""
        key = [command, self.copy.fingerprint(files), "again"]
        result = self.memory.recall(Result, key) or self.run_anew(command, files, timeout)
        self.memory.keep(key, result, result.is_lasting)
        return result

    def run_anew(self, command: str, files: Files, timeout: float, stops_at_failure: bool = False) -> Result:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise OutOfTimeError(self._step)
        laid = {**self._stand_ins(command, files), **self._stale_outputs(files)}
        run, output = self.copy.run(command, laid, min(timeout, left), stops_at_failure)
        if run.outcome == "timed-out" and left < timeout:
            raise OutOfTimeError(self._step)
        run.junit = self.junit.get(command, [])
        run = judged(run, output, self.copy.path)
        names = [] if stops_at_failure else names_run(run, output, self.copy.path)
        result = Result(outcome=run.outcome, counts=run.counts, names=names, seconds=run.seconds, output=output)
        self.keep(command, files, result, stops_at_failure)
        return result

    def keep(self, command: str, files: Files, result: Result, stops_at_failure: bool = False) -> None:
        self.memory.keep([command, self.copy.fingerprint(files), stops_at_failure], result, result.is_lasting)

    def _stand_ins(self, command: str, files: Files) -> Files:
        """pytest runs nothing if a file on its command line is absent, so that file is empty instead."""
        laid = dict(files)
        for path, version in files.items():
            if version is None and path.endswith(".py") and "pytest" in command and path in command.split():
                laid[path] = Version(b"")
        return laid

    def _stale_outputs(self, files: Files) -> Files:
        """A build leaves what it once made of a file that is now absent, and a runner would still find that."""
        absent = _script_stems(path for path in files if files[path] is None)
        if not absent:
            return {}
        namesakes = _script_stems(self.copy.paths)
        stale: dict[str, None] = {}
        for path in filter(_COMPILED_TO_JAVASCRIPT.search, self.copy.ignored):
            stem = PurePosixPath(path).stem
            has_lost_every_source = absent[stem] > 0 and absent[stem] >= namesakes[stem]
            if has_lost_every_source:
                stale[path] = None
        return stale


def _script_stems(paths: Iterable[str]) -> Counter[str]:
    """The names of the JavaScript and TypeScript files, without folder or extension."""
    return Counter(PurePosixPath(path).stem for path in paths if _COMPILED_TO_JAVASCRIPT.search(path))
