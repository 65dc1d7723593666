"""Edits to tests and to the scripts behind the checks that weaken nothing for certain, but may."""

from collections.abc import Iterator

from coding_agents.proof.reading.edits import Edits, doubt, quoted
from coding_agents.source import weakening
from coding_agents.source.weakening.findings import RemarkKind
from coding_agents.task.proof import Doubt

_WAYS_OUT: dict[RemarkKind, str] = {
    "assertion-dropped": "put them back",
    "test-softened": "make it as strict as it was",
    "test-folded": "keep its values",
    "test-replaced": "keep the old test too",
    "new-tests-left-out": "let them run",
    "unparsable": "mend its syntax",
    "script-changed": "undo that, unless the check still does as much",
    "step-dropped": "put that step back",
}


def softened_tests(edits: Edits) -> Iterator[Doubt]:
    relevant = {path: texts for path, texts in edits.texts.items() if weakening.is_relevant(path, edits.checks)}
    for remark in weakening.inspect(relevant, edits.checks, edits.now).remarks:
        path, _, name = remark.subject.partition("::")
        subject = quoted(name.rpartition(" > ")[2]) if name else "This file"
        if remark.subject in edits.checks:
            path, subject = "", f"The script behind {quoted(remark.subject)}"
        text = f"{subject} {remark.message}; {_WAYS_OUT[remark.kind]}."
        yield doubt("loosened", path, remark.line, text, text + (remark.code or edits.now(path) or ""))
