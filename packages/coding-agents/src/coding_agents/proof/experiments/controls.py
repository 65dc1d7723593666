"""The two controls: the tests pass in the untouched copy, and they fail once its source is broken."""

from posixpath import dirname

from coding_agents.measure.output.outcome import executed
from coding_agents.measure.output.trouble import failure_tail
from coding_agents.proof.patch import Patch
from coding_agents.proof.running.lab import Lab, NotMeasuredError, Result
from coding_agents.proof.running.suite import Suite, is_like, run_control
from coding_agents.proof.scratch.overlay import Files, Version
from coding_agents.source.paths import is_product, is_script, is_source
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.text import one_line, some

# Fixed (seconds): A check that takes this long is narrowed, in the proof, to the tests near the change.
_WORTH_NARROWING_SECONDS = 1
# Appended to a file. Each is valid code that no linter minds, so that only running or building it fails.
_BREAKING = {
    ".py": '\n\nraise RuntimeError("broken on purpose")\n',
    ".go": '\nfunc init() { panic("broken on purpose") }\n',
    ".rs": '\ncompile_error!("broken on purpose");\n',
}
_BREAKING_OTHERWISE = '\nthrow new Error("broken on purpose");\n'  # JavaScript, and an error in any other language.


def passing_suite(lab: Lab, real: Run, far_tests: list[str]) -> Suite:
    """The check, narrowed if it passes so. Raises `NotMeasuredError` if it does not pass in the copy at all."""
    left_out = dict.fromkeys(path for path in far_tests if path not in real.command)
    if left_out and executed(real.counts) and real.seconds >= _WORTH_NARROWING_SECONDS:
        control = run_control(lab, real, left_out)
        if is_like(control, real):
            return Suite(lab, real, control, left_out)
    control = run_control(lab, real, {})
    if not is_like(control, real):
        raise NotMeasuredError(f"`{real.command}` fails in a copy of the work tree ({_failure(control)})")
    return Suite(lab, real, control, {})


def require_that_the_copy_runs(suites: list[Suite], patch: Patch) -> None:
    """Raises `NotMeasuredError` unless a test notices the changed package broken, or else every source file."""
    lab = suites[0].lab
    lab.begin("making sure that the tests run the copy")
    commands = " ".join(suite.command for suite in suites)
    changed_packages = set(map(dirname, filter(is_source, patch.source_paths)))
    sources, nearby_sources = [], []
    for path in lab.copy.paths:
        if _is_under_test(path) and path not in commands:
            sources.append(path)
            if dirname(path) in changed_packages:
                nearby_sources.append(path)
    for paths in nearby_sources, sources:
        broken = _broken(patch, paths)
        if broken and any(_notices(suite, broken) for suite in suites):
            return
    raise NotMeasuredError("the tests pass in a copy whose source is broken, so they do not run the copy's source")


def _is_under_test(path: str) -> bool:
    """A broken script or setting would stop the tests wherever they import the source from."""
    return is_source(path) and is_product(path) and not is_script(path)


def _notices(suite: Suite, broken: Files) -> bool:
    result = suite.run_whole(broken, stops_at_failure=True)
    if suite.real.outcome == "passed":
        return result.outcome != "passed"
    return result.counts != suite.real.counts and suite.verdict(result) != "passed"


def _broken(patch: Patch, paths: list[str]) -> Files:
    files = {}
    for path in paths:
        file = patch.root / path
        ending = _BREAKING.get(file.suffix, _BREAKING_OTHERWISE)
        files[path] = Version(file.read_bytes() + ending.encode(), f"{file.stat().st_mode:o}")
    return files


def _failure(result: Result) -> str:
    if result.counts and result.counts.failing:
        return some(result.counts.failing, 2)
    return one_line(failure_tail(result.output, 160)) or result.outcome
