"""The ways in which any receipt can contradict itself. Each is in words that follow "the receipt"."""

from collections.abc import Iterator

from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.receipt import Evidence
from control_plane_schema.documents.text import some


def contradictions(evidence: Evidence) -> Iterator[str]:
    if not evidence.summary.startswith(evidence.outcome):
        yield f"is {evidence.outcome}, but its summary says otherwise"
    if evidence.outcome != "done":
        return
    if evidence.gaps:
        yield f"says done, but lists {some(dict.fromkeys(gap.code for gap in evidence.gaps))}"
    for run in evidence.runs:
        if not _is_consistent(run):
            yield f"has a run whose outcome, exit status and counts disagree: {run.command}"
    for path, change in evidence.files.items():
        if change.before == change.after:
            yield f"lists a change that changes nothing: {path}"


def _is_consistent(run: Run) -> bool:
    counts = run.counts
    if counts and min(counts.passed, counts.failed, counts.skipped) < 0:
        return False
    if run.outcome == "passed":
        return run.exit == 0 and (counts is None or (counts.passed > 0 and not counts.failed and not counts.failing))
    if run.outcome == "no-tests":
        return counts is None or not counts.failed
    return True
