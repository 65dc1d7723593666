"""How a run ended, by what it printed, where the exit status alone would mislead."""

import os
from pathlib import Path

from coding_agents.measure.output import junit
from coding_agents.measure.output.counts import distinct, fails_beyond_tests, read_counts
from coding_agents.measure.output.names import Ran, read_names
from coding_agents.measure.output.summaries import read_summaries
from coding_agents.measure.output.trouble import in_sandbox, is_missing_program, sandbox_cause
from control_plane_schema.console.codex_home import codex_home
from control_plane_schema.documents.contract import Counts, Run
from control_plane_schema.secrets.known import known_secrets


def executed(counts: Counts | None) -> int:
    return counts.executed if counts else 0


def judged(run: Run, output: str, root: Path | None = None) -> Run:
    """The same run, with its counts and its outcome filled in. Given the folder it ran in, JUnit XML is read too."""
    run.counts = read_counts(output)
    if run.outcome == "timed-out":
        return run
    if root and (run.junit or run.counts is None):
        _count_from_junit(run, output, root)
    if run.counts is None and not run.junit:
        run.counts = read_summaries(output)
    counts = run.counts
    cause = _denied_by_sandbox(output) if run.exit else None
    if cause:
        run.outcome, run.cause = "sandbox", cause
    elif counts and counts.failed:
        run.outcome = "failed"
    elif run.exit and not executed(counts) and is_missing_program(run.exit, output):
        run.outcome = "missing"
    elif counts and not executed(counts):
        # Runners that say so by their exit status use 5 (pytest, unittest); any other is a failure of its own.
        run.outcome = "no-tests" if run.exit in (0, 5) else "failed"
    return run


def names_run(run: Run, output: str, root: Path) -> list[Ran]:
    """The tests that a judged run executed, as it printed them or else as its JUnit XML has them."""
    printed = read_names(output)
    if printed and not run.junit:
        return printed
    try:
        results = junit.read_results(root, run)
    except junit.UnknownResultsError:
        return printed
    if results is None:
        return printed
    mask = known_secrets(root).mask
    return [Ran(mask(ran.name), mask(ran.title)) for ran in results.names]


def _count_from_junit(run: Run, output: str, root: Path) -> None:
    try:
        results = junit.read_results(root, run)
    except junit.UnknownResultsError as error:
        if run.outcome == "passed":
            run.outcome, run.cause = "no-tests", str(error)
        return
    printed = run.counts
    if results is None or (printed and printed.failed > results.counts.failed):
        return
    run.counts = known_secrets(root).mask_fields(results.counts)
    if run.counts.failing != results.counts.failing:  # Masking can make namesakes.
        run.counts.failing = distinct(run.counts.failing)
    if fails_beyond_tests(output) or (printed and not printed.complete):
        run.counts.complete = False


def _denied_by_sandbox(output: str) -> str | None:
    if in_sandbox(os.environ):
        return sandbox_cause(output, is_seatbelt=os.environ.get("CODEX_SANDBOX") == "seatbelt")
    # On Linux, a sandbox that allows the network sets no variable, but it still guards Codex's own folder.
    home = codex_home()
    if "CODEX_THREAD_ID" not in os.environ or not home.exists() or os.access(home, os.W_OK):
        return None
    cause = sandbox_cause(output)
    return None if cause == "no network" else cause
