"""What a report says of the proof and its doubts."""

from collections.abc import Iterator

from coding_agents.messages import proof as words
from coding_agents.receipt.evidence import TaskEvidence
from coding_agents.receipt.reports.prose import code_list
from coding_agents.task.rules.checks import failing_tests
from control_plane_schema.documents.markup import code, section
from control_plane_schema.documents.receipt import StatedDoubt
from control_plane_schema.documents.text import markdown

_TESTS_NAMED, _DOUBTS_LISTED = 10, 100


def findings_of_proof(evidence: TaskEvidence) -> Iterator[tuple[str, list[str]]]:
    """Each thing that the proof found, with the tests or functions that it is about."""
    proof = evidence.proof
    if proof is None:
        return
    if proof.state != "measured":
        yield f"{proof.state.replace('-', ' ').capitalize()}: {proof.why}", []
    if words.test_counts(proof):
        yield words.test_counts(proof), []
    if proof.red:
        yield "Pass now, and fail without the change", proof.red
    if proof.noticed:
        yield "The tests noticed each alteration of", proof.noticed
    if proof.no_longer_run:
        yield "No longer run", proof.no_longer_run
    old_failures = failing_tests(proof.baselines)
    if old_failures:
        yield "Failed at the baseline", old_failures
    for note in proof.notes:
        yield note, []


def answer_to(doubt: StatedDoubt) -> str:
    return f"Accepted by the {doubt.answered_as}: {doubt.answer}" if doubt.answer else "Not answered"


def as_markdown(evidence: TaskEvidence) -> list[str]:
    found = []
    for text, tests in findings_of_proof(evidence):
        line = markdown(text)
        if tests:
            line += f": {code_list(tests, _TESTS_NAMED)}"
        found.append(line)
    doubts = list(map(_doubt, evidence.doubts[:_DOUBTS_LISTED]))
    if len(evidence.doubts) > _DOUBTS_LISTED:
        doubts.append(f"{len(evidence.doubts) - _DOUBTS_LISTED} more are in the receipt")
    return section("Proof (measured)", found) + section("Doubts (measured) and answers (judged)", doubts)


def _doubt(doubt: StatedDoubt) -> str:
    place = code(f"{doubt.path}:{doubt.line}") if doubt.path else "the checks"
    stated = f"**{markdown(doubt.id)}** {markdown(doubt.kind)}, {place}: {markdown(doubt.text)}"
    return f"{stated}\n  - {markdown(answer_to(doubt))}"
