"""What earns a done task the warning sign: a waiver, a net loosening, or a change that is not proved."""

from coding_agents.messages import lines
from coding_agents.messages.proof import NOT_RUN
from coding_agents.source.paths import is_source
from coding_agents.task.facts import Facts
from coding_agents.task.loosening import net_loosening
from coding_agents.task.rules.checks import none_can_fail
from coding_agents.task.state import Task
from control_plane_schema.documents.text import some


def warnings(task: Task, facts: Facts) -> list[str]:
    return [*lines.waivers(task), *net_loosening(task).lowered, *task.unsorted_notices, *_unproved(task, facts)]


def _unproved(task: Task, facts: Facts) -> list[str]:
    if task.terms.is_audit or not facts.changes:
        return []
    if facts.runs and none_can_fail(facts):
        return ["Not proved: no check can fail"]
    proof = facts.proof or NOT_RUN
    needs_proof = task.terms.kind == "fix" or any(map(is_source, facts.changes))
    if needs_proof and proof.state == "not-measured":
        return [f"Not proved: {proof.why}"]
    untested = []
    for _, doubt, answer in facts.doubts:
        if answer and doubt.kind == "untested" and doubt.path not in untested:
            untested.append(doubt.path)
    if untested:
        return [f"Not proved: no test notices part of the change to {some(untested)}"]
    return []
