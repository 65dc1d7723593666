"""What `take` prints: enough for a subagent with no role and no history."""

from typing import Any, NamedTuple

from coding_agents.measure.contents import Contents
from coding_agents.measure.left_out import measure_left_out
from coding_agents.messages import lines, outline, proof
from coding_agents.messages.gaps.doubts import accept_flag
from coding_agents.messages.spelling import spelling_for
from coding_agents.task import diffs
from coding_agents.task.assignment import Assignment
from coding_agents.task.doubts import open_groups
from coding_agents.task.facts import Facts
from coding_agents.task.review import Review, concern_of
from coding_agents.task.roles import COMMON_RULES, CONCERNS, EVIDENCE_RULES, ROLES
from coding_agents.task.rules.checks import TestsWeakened
from coding_agents.task.rules.doubts import answers_for_doubts
from coding_agents.task.rules.reviews import reviews_passed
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
    task, command, name = journal.state, spelling_for(call, journal), assignment.name
    body = [f"Task: {task.terms.goal}"]
    if assignment.goal:
        body.append(f"Your part: {tidy(assignment.goal)}")
    if assignment.role == "repairer":
        body += [f"Mend {fault}" for fault in _to_repair(call, task, facts)]
    if assignment.writes:
        body += lines.scope("Edit only", task.scope_of(assignment), task.terms.forbid)
    else:
        body += lines.scope("Look at", assignment.scope, [])
    body += lines.labelled_terms(task.terms, assignment.covers) + outline.for_packet(call, journal)
    runs_checks = bool(task.terms.checks) and assignment.writes and is_only_writer(task, assignment)
    body += _checks_for(task, assignment, runs_checks) + lines.background(task) + _earlier_work(task, assignment)

    collect = f"collect {name} --summary TEXT (or --blocked WHY)"
    if assignment.role == "evidence":
        return Packet(name, body, EVIDENCE_RULES, f"{command('check')}; {command(f'{collect} --attach FILE')}")
    if task.terms.kind == "fix" and assignment.writes:
        collect += " --cause TEXT"
        if task.terms.proof != 0:
            body.append("Add a test that fails without the fix.")
        elif not any(run.outcome == "failed" for run in task.ledger.runs):
            body.append(f"Before the fix, add a test that shows the fault and run `{command('check')}`.")
    closing = f"{command('check')} && {command(collect)}" if runs_checks else command(collect)
    return Packet(name, body, ROLES[assignment.role].rules, closing)


def for_review(call: Call, journal: Journal[Task], facts: Facts, slot: str) -> Packet:
    task, terms = journal.state, journal.state.terms
    asked = open_groups(facts.doubts) if answers_for_doubts(task, slot) else []
    accept = f" {accept_flag([group.id for group in asked])}" if asked else ""
    if asked and not reviews_passed(task, facts) and task.required_reviews():
        return _for_late_doubts(call, journal, facts, slot, accept)
    body = [f"Task: {terms.goal}"]
    concern = concern_of(slot)
    if concern in CONCERNS:
        body.append(f"Your concern: {concern} ({CONCERNS[concern]})")
    elif concern:
        body.append(f"Your concern: {concern}")
    if terms.is_audit:
        body += lines.scope("Audit", terms.scope, [])
    body += lines.labelled_terms(terms) + outline.for_packet(call, journal)
    if terms.checks:
        is_measured = all(check.id in facts.runs for check in terms.checks)
        body.append("Checks, already run on this very tree:" if is_measured else "Checks:")
    body += lines.checks(terms, facts.runs) + lines.background(task)
    for label, changes in _diffs(journal, facts, slot).items():
        body.append(f"{label}, {counted(len(changes), 'file')}: {_write_diff(call, journal, facts, changes)}")
    body += _worth_knowing(task, facts) + lines.left_out(*measure_left_out(call.root, task, facts))
    for assignment in task.assignments.values():
        body += [f"Attached: {call.printed(journal.folder / name)}" for name in assignment.attachments]
    minor = [finding for finding in task.findings_for(slot) if finding.minor]
    body += [f"Earlier {objection}" for objection in [*lines.objections(task), *map(lines.finding, minor)]]
    if asked or terms.is_audit:
        body += _doubts(call, journal, facts)
    body.append(f"`all` covers {some(terms.judged_ids(), 12)}{', and no doubt' if accept else ''}.")

    verdict = "review --pass IDS|all [--fail|--unknown 'ID: why'] [--finding|--minor TEXT]"
    resolve = lines.resolve_flag(task.blocking_ids(slot) + [finding.id for finding in minor])
    closing = spelling_for(call, journal)(verdict + resolve + accept)
    return Packet(slot, body, ROLES["reviewer"].rules, closing, proof.as_data(facts.proof, facts.doubts))


def _for_late_doubts(call: Call, journal: Journal[Task], facts: Facts, slot: str, accept: str) -> Packet:
    body = [f"Task: {journal.state.goal}", "It has passed its review, and needs no new verdicts."]
    body += [f"Diff: {_write_diff(call, journal, facts, facts.changes)}", *_doubts(call, journal, facts)]
    closing = spelling_for(call, journal)(f"review{accept} (or --finding TEXT)")
    return Packet(slot, body, ROLES["reviewer"].rules, closing, proof.as_data(facts.proof, facts.doubts))


def _doubts(call: Call, journal: Journal[Task], facts: Facts) -> list[str]:
    told = proof.doubt_lines(facts.doubts)
    if told:
        told.insert(0, "Doubts:" if journal.state.terms.is_audit else "Doubts (accept each that is fine, with why):")
    whole = proof.whole_list(facts.doubts, journal.folder)
    return [*told, f"All of them: {call.printed(whole)}"] if whole else told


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


def _checks_for(task: Task, assignment: Assignment, runs_checks: bool) -> list[str]:
    """A run by hand counts for nothing, and one beside another writer soon goes stale."""
    if not task.terms.checks:
        return []
    if runs_checks or assignment.role == "evidence":
        return ["Checks (run by `check`, not by hand):", *lines.checks(task.terms)]
    advice = "; run only your own tests" if assignment.writes else ""
    return [f"Checks (the parent's{advice}):", *lines.checks(task.terms)]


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


def _worth_knowing(task: Task, facts: Facts) -> list[str]:
    """What a reviewer cannot see in the diff."""
    told = proof.lines(facts.proof, naming_red=True) if facts.proof else []
    failed = facts.failing_run
    if failed and failed.counts and failed.counts.failing:
        told.append(f"Failed before the fix: {lines.files(failed.counts.failing)}")
    elif failed:
        told.append(f"Failed before the fix: {failed.describe()}")
    if task.sources.order and task.sources.order.again:
        told.append(f"Delivered before; ordered again: {task.sources.order.again}")
    earlier = [path for path in facts.changes if path in task.earlier]
    if earlier:
        told.append(f"In the diff, though edited before intake: {lines.files(earlier)}")
    return told + [f"Waived {waiver.code}: {lines.files(waiver.subjects)}" for waiver in task.waivers]


def _diffs(journal: Journal[Task], facts: Facts, slot: str) -> dict[str, Changes]:
    """Each diff that the reviewer should read, by its label."""
    task = journal.state
    whole = diffs.examined_changes(task, facts)
    labelled = {"Diff": whole} if whole else {}
    earlier = task.latest_review(slot)
    seen = journal.recall(earlier.seen) if earlier else None
    since = diffs.changes_since(seen, facts.moved_since(earlier.seen), facts) if earlier and seen else {}
    if not earlier or not since:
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
