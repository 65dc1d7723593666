"""What `take` prints: enough for a subagent with no role and no history."""

from typing import Any, NamedTuple

from coding_agents.measure.contents import Contents
from coding_agents.measure.left_out import measure_left_out
from coding_agents.messages import lines, outline, proof
from coding_agents.messages.gaps.doubts import accept_flag
from coding_agents.messages.spelling import Spelling, resolve_flag, spelling_for
from coding_agents.task import diffs
from coding_agents.task.assignment import Assignment
from coding_agents.task.doubts import open_groups
from coding_agents.task.facts import Facts
from coding_agents.task.review import Finding, Review, concern_of
from coding_agents.task.roles import COMMON_RULES, CONCERNS, EVIDENCE_RULES, ROLES
from coding_agents.task.rules.checks import TestsWeakened
from coding_agents.task.rules.doubts import answers_for_doubts
from coding_agents.task.rules.reviews import review_gaps
from coding_agents.task.rules.workers import faults_to_repair, is_only_writer
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import clip, counted, indented, printable, some, tidy
from control_plane_schema.documents.tree import Changes
from control_plane_schema.journal.files import replace
from control_plane_schema.journal.journal import Journal

# Cut (bytes): A packet. The rest is in a file that the packet names.
PRINTED_AT_MOST = 6000


class Packet(NamedTuple):
    """`rules` are the role's, and `closing` the command with which the work is handed in."""

    name: str
    body: list[str]
    rules: str
    closing: str
    data: dict[str, Any] = {}


def for_assignment(call: Call, journal: Journal[Task], facts: Facts, assignment: Assignment) -> Packet:
    task, command = journal.state, spelling_for(call, journal)
    runs_checks = bool(task.terms.checks) and assignment.writes and is_only_writer(task, assignment)
    body = [f"Task: {task.terms.goal}"]
    if assignment.goal:
        body.append(f"Your part: {tidy(assignment.goal)}")
    if assignment.role == "repairer":
        for fault in _to_repair(call, task, facts):
            body.append(f"Mend {fault}")
    body += _files_for(task, assignment)
    body += lines.labelled_terms(task.terms, assignment.covers)
    body += outline.for_packet(call, journal)
    body += _checks_for(task, assignment, runs_checks)
    body += lines.background(task)
    body += _earlier_work(task, assignment)

    collect = f"collect {assignment.name} --summary TEXT (or --blocked WHY)"
    if assignment.role == "evidence":
        closing = f"{command('check')}; {command(f'{collect} --attach FILE')}"
        return Packet(assignment.name, body, EVIDENCE_RULES, closing)
    if task.terms.kind == "fix" and assignment.writes:
        body += _how_to_prove_fix(task, command)
        collect += " --cause TEXT"
    closing = command(collect)
    if runs_checks:
        closing = f"{command('check')} && {closing}"
    return Packet(assignment.name, body, ROLES[assignment.role].rules, closing)


def for_review(call: Call, journal: Journal[Task], facts: Facts, slot: str) -> Packet:
    task = journal.state
    to_answer = _doubts_to_answer(task, facts, slot)
    has_passed = bool(task.required_reviews()) and not review_gaps(task, facts)
    if to_answer and has_passed:
        body = _late_doubts(call, journal, facts)
        verdict = f"review {accept_flag(to_answer)} (or --finding TEXT)"
    else:
        body = _whole_review(call, journal, facts, slot, to_answer)
        verdict = _verdict_command(task, slot, to_answer)
    closing = spelling_for(call, journal)(verdict)
    return Packet(slot, body, ROLES["reviewer"].rules, closing, proof.as_data(facts.proof, facts.doubts))


def hand_over(call: Call, journal: Journal[Task], packet: Packet) -> Reply:
    """Writes the whole packet to a file, and replies with as much as may be printed."""
    rules = f"{packet.rules} {COMMON_RULES}"
    path = journal.folder / "packets" / f"{packet.name}.md"
    whole = "\n".join([*map(indented, packet.body), rules, f"Next: {packet.closing}\n"])
    replace(path, printable(call.secrets.mask(whole)).encode(), sync=False)
    shown = packet.body
    if len(printable("\n".join(shown)).encode()) >= PRINTED_AT_MOST:
        shown = [clip(line, 300) for line in shown[:8]]
        shown.append(f"Cut here. Before you start, read all of {call.printed(path)}")
    data = {"task": journal.id, "packet": call.shown(path)} | packet.data
    return Reply(lines=[*shown, rules], next=packet.closing, data=data)


def _files_for(task: Task, assignment: Assignment) -> list[str]:
    if not assignment.writes:
        return lines.scope("Look at", assignment.scope, [])
    return lines.scope("Edit only", task.scope_of(assignment), task.terms.forbid)


def _checks_for(task: Task, assignment: Assignment, runs_checks: bool) -> list[str]:
    """A run by hand counts for nothing, and one beside another writer soon goes stale."""
    if not task.terms.checks:
        return []
    if runs_checks or assignment.role == "evidence":
        heading = "Checks (run by `check`, not by hand):"
    elif assignment.writes:
        heading = "Run only your own tests. The parent runs:"
    else:
        heading = "The parent runs these checks:"
    return [heading, *lines.checks(task.terms)]


def _how_to_prove_fix(task: Task, command: Spelling) -> list[str]:
    if task.terms.proof != 0:
        return ["Add a test that fails without the fix."]
    if any(run.outcome == "failed" for run in task.ledger.runs):
        return []
    return [f"Before the fix, add a test that shows the fault and run `{command('check')}`."]


def _to_repair(call: Call, task: Task, facts: Facts) -> list[str]:
    faults = lines.objections(task)
    for gap in faults_to_repair(task, facts):
        if isinstance(gap, TestsWeakened):
            faults.append(f"{gap.subject} {gap.what_happened}")
        else:
            faults.append(f"{gap.id} {gap.run.describe()}; log: {call.printed(call.root / gap.run.log)}")
    return faults


def _earlier_work(task: Task, assignment: Assignment) -> list[str]:
    told = []
    for name in assignment.after:
        if task.assignments[name].summary:
            told.append(f"From {name}: {tidy(task.assignments[name].summary)}")
    if assignment.summary:
        told.append(f"Was blocked: {tidy(assignment.summary)}")
    if assignment.replaced:
        told.append("An earlier worker may have left edits; go on from them.")
    return told


def _doubts_to_answer(task: Task, facts: Facts, slot: str) -> list[str]:
    if not answers_for_doubts(task, slot):
        return []
    return [group.id for group in open_groups(facts.doubts)]


def _whole_review(call: Call, journal: Journal[Task], facts: Facts, slot: str, to_answer: list[str]) -> list[str]:
    task, terms = journal.state, journal.state.terms
    body = [f"Task: {terms.goal}", *_concern(slot)]
    if terms.is_audit:
        body += lines.scope("Audit", terms.scope, [])
    body += lines.labelled_terms(terms)
    body += outline.for_packet(call, journal)
    body += _check_results(task, facts)
    body += lines.background(task)
    for label, changes in _diffs(journal, facts, slot).items():
        body.append(f"{label}, {counted(len(changes), 'file')}: {_write_diff(call, journal, facts, changes)}")
    body += _worth_knowing(task, facts)
    body += lines.left_out(*measure_left_out(call.root, task, facts))
    for assignment in task.assignments.values():
        for name in assignment.attachments:
            body.append(f"Attached: {call.printed(journal.folder / name)}")
    for objection in [*lines.objections(task), *map(lines.finding, _minor_findings(task, slot))]:
        body.append(f"Earlier {objection}")
    if to_answer or terms.is_audit:
        body += _doubts(call, journal, facts)
    body.append(f"`all` is {some(terms.judged_ids(), 12)}{'; it answers no doubt' if to_answer else ''}.")
    return body


def _late_doubts(call: Call, journal: Journal[Task], facts: Facts) -> list[str]:
    """For doubts that arose after a passing review."""
    return [
        f"Task: {journal.state.goal}",
        "It has passed its review, and needs no new verdicts.",
        f"Diff: {_write_diff(call, journal, facts, facts.changes)}",
        *_doubts(call, journal, facts),
    ]


def _verdict_command(task: Task, slot: str, to_answer: list[str]) -> str:
    words = "review --pass IDS|all [--fail|--unknown 'ID: why'] [--finding|--minor TEXT]"
    minor_ids = [finding.id for finding in _minor_findings(task, slot)]
    words += resolve_flag(task.blocking_ids(slot) + minor_ids)
    if to_answer:
        words += f" {accept_flag(to_answer)}"
    return words


def _concern(slot: str) -> list[str]:
    concern = concern_of(slot)
    if not concern:
        return []
    if concern in CONCERNS:
        return [f"Your concern: {concern} ({CONCERNS[concern]})"]
    return [f"Your concern: {concern}"]


def _check_results(task: Task, facts: Facts) -> list[str]:
    if not task.terms.checks:
        return []
    have_all_run = all(check.id in facts.runs for check in task.terms.checks)
    heading = "Checks, already run on this tree:" if have_all_run else "Checks:"
    return [heading, *lines.checks(task.terms, facts.runs)]


def _minor_findings(task: Task, slot: str) -> list[Finding]:
    return [finding for finding in task.findings_for(slot) if finding.minor]


def _doubts(call: Call, journal: Journal[Task], facts: Facts) -> list[str]:
    heading = "Doubts (accept each that is fine, with why):"
    if journal.state.terms.is_audit:
        heading = "Doubts:"
    return proof.listed_doubts(call, journal.folder, facts.doubts, heading)


def _worth_knowing(task: Task, facts: Facts) -> list[str]:
    """What a reviewer cannot see in the diff."""
    told = proof.for_reviewer(facts.proof)
    failed = facts.failing_run
    if failed and failed.counts and failed.counts.failing:
        told.append(f"Failed before the fix: {lines.files(failed.counts.failing)}")
    elif failed:
        told.append(f"Failed before the fix: {failed.describe()}")
    if task.sources.order and task.sources.order.again:
        told.append(f"Delivered before; ordered again: {task.sources.order.again}")
    earlier = diffs.edited_before_intake(task, facts)
    if earlier:
        told.append(f"In the diff, though edited before intake: {lines.files(earlier)}")
    for waiver in task.waivers:
        told.append(f"Waived {waiver.code}: {lines.files(waiver.subjects)}")
    return told


def _diffs(journal: Journal[Task], facts: Facts, slot: str) -> dict[str, Changes]:
    """Each diff that the reviewer should read, by its label."""
    task = journal.state
    whole = diffs.examined_changes(task, facts)
    labelled = {"Diff": whole} if whole else {}
    earlier = task.latest_review(slot)
    if earlier is None:
        return labelled
    seen = journal.recall(earlier.seen)
    if seen is None:
        return labelled
    since = diffs.changes_since(seen, facts.moved_since(earlier.seen), facts)
    if not since:
        return labelled
    if _passed_everything(task, earlier):
        return {"Passed before; changed since": since}
    return labelled | {"Since the last review": since}


def _passed_everything(task: Task, review: Review) -> bool:
    has_same_terms = set(task.terms.judged_digests()) <= set(review.terms)
    return not review.rejects and has_same_terms and review.verdicts.keys() >= set(task.terms.judged_ids())


def _write_diff(call: Call, journal: Journal[Task], facts: Facts, changes: Changes) -> str:
    patch = Contents(call.store, facts.tree).diff(changes)
    path = journal.folder / f"{digest(patch)[:6]}.diff"
    replace(path, patch, mode=0o600, sync=False)
    return call.printed(path)
