"""What `take` prints: enough for a subagent with no role and no history."""

from coding_agents.messages import lines as describing
from coding_agents.task.judge import resolving
from coding_agents.task.parts import Assignment
from coding_agents.task.roles import COMMON_RULES, CONCERNS, EVIDENCE_RULES, ROLES
from coding_agents.task.state import Task
from coding_agents.work import Work
from control_plane_schema.documents.base import digest, digest_of
from control_plane_schema.documents.reply import Reply
from control_plane_schema.documents.text import clip, counted, one_line, printable
from control_plane_schema.documents.tree import ABSENT, Changes
from control_plane_schema.journal.files import replace

PRINTED_AT_MOST = 6000


def terms_digest(task: Task, work: Assignment) -> str:
    """A result is superseded when this changes. A wider scope or another check leaves it alone."""
    terms = task.terms.model_copy(update={"questions": [], "commit_policy": ""})
    writable = terms.writable()
    return digest_of(
        [terms.goal, describing.binding(terms, work.covers), all(map(writable.covers, work.scope)) or not work.writes]
    )[:12]


def for_assignment(work: Work, assignment: Assignment) -> Reply:
    task, terms, name = work.task, work.task.terms, assignment.name
    lines = [f"Task: {terms.goal}"]
    if assignment.goal:
        lines.append(f"Your part: {one_line(assignment.goal)}")
    if assignment.role == "repairer":
        lines += [f"Mend {line}" for line in to_repair(work)]
    if assignment.writes:
        lines += describing.scope("Edit only", assignment.scope or terms.scope, terms.forbid)
    else:
        lines += describing.scope("Look at", assignment.scope, [])
    lines += describing.binding(terms, assignment.covers) + describing.checks(terms)
    earlier = [task.assignments[each] for each in assignment.after]
    lines += [f"From {each.name}: {one_line(each.summary)}" for each in earlier if each.summary]
    if assignment.summary:
        lines.append(f"Was blocked: {one_line(assignment.summary)}")
    if assignment.replaced:
        lines.append("An earlier worker may have left edits; go on from them.")

    closing = f"collect {name} --summary TEXT (or --blocked WHY)"
    if assignment.role == "evidence":
        return _packet(
            work, name, lines, EVIDENCE_RULES, f"{work.command('check')}; {work.command(f'{closing} --attach FILE')}"
        )
    if terms.kind == "fix" and assignment.writes:
        closing += " --cause TEXT"
        if not any(run.outcome == "failed" for run in task.runs):
            lines.append(f"Before the fix, add a test that shows the fault and run `{work.command('check')}`.")
    return _packet(work, name, lines, ROLES[assignment.role].rules, work.command(closing))


def to_repair(work: Work) -> list[str]:
    failed = [f"{gap.subject} {gap.message}" for gap in work.gaps if gap.code == "tests-weakened"]
    for gap in work.gaps:
        if gap.code in ("check-failed", "no-tests") and (run := work.facts.runs[gap.subject]).outcome != "sandbox":
            failed.append(f"{gap.subject} {gap.message}; log: {work.call.printed(work.call.root / run.log)}")
    return describing.objections(work.task) + failed


def for_review(work: Work, slot: str) -> Reply:
    task, terms = work.task, work.task.terms
    lines = [f"Task: {terms.goal}"]
    if concern := slot.partition("-")[2]:
        lines.append(f"Your concern: {concern}" + (f" ({CONCERNS[concern]})" if concern in CONCERNS else ""))
    if terms.kind == "audit":
        lines += describing.scope("Audit", terms.scope, [])
    lines += describing.binding(terms) + describing.checks(terms, work.facts) + _diffs(work, slot)
    if proof := work.facts.proof:
        failing = describing.files(proof.counts.failing) if proof.counts and proof.counts.failing else proof.describe()
        lines.append(f"Failed before the fix: {failing}")
    if task.sources.order and task.sources.order.again:
        lines.append(f"Delivered before; ordered again: {task.sources.order.again}")
    if unseen := work.by_products_in_scope():
        lines.append(f"Not in the diff, since they appeared during a check: {describing.files(unseen)}")
    lines += [f"Look at: {line}" for line in work.facts.flagged]
    lines += [f"Waived {each.code}: {describing.files(each.subjects)}" for each in task.waivers]
    attached = [name for each in task.assignments.values() for name in each.attachments]
    lines += [f"Attached: {work.call.printed(work.journal.folder / name)}" for name in attached]
    lines += [f"Earlier {line}" for line in describing.objections(task)]
    resolve = resolving(task, slot)
    closing = work.command(f"review --pass IDS|all [--fail|--unknown 'ID: why'] [--finding|--minor TEXT]{resolve}")
    return _packet(work, slot, lines, ROLES["reviewer"].rules, closing)


def _diffs(work: Work, slot: str) -> list[str]:
    task = work.task
    whole = task.audited(work.is_ours) or work.changes
    lines = [_diff_line(work, "Diff", whole)] if whole else []
    earlier = next((review for review in reversed(task.reviews) if review.slot == slot), None)
    if not earlier or not (then := work.recall(earlier.seen)) or not (moved := work.moved_since(earlier.seen)):
        return lines
    since = {}
    for path in moved:
        before = then.files[path][1] if path in then.files else work.changes[path][0]
        since[path] = (before, work.changes[path][1] if path in work.changes else then.files.get(path, (ABSENT,))[0])
    passed = not earlier.rejects and set(task.terms.judged_digests()) <= set(earlier.terms)
    if passed and all(item.id in earlier.verdicts for item in task.terms.judged_items()):
        return [_diff_line(work, "Passed before; changed since", since)]
    return [*lines, _diff_line(work, "Since the last review", since)]


def _diff_line(work: Work, label: str, changes: Changes) -> str:
    patch = work.contents.diff(changes)
    path = work.journal.folder / f"{digest(patch)[:6]}.diff"
    replace(path, patch, mode=0o600, sync=False)
    return f"{label}, {counted(len(changes), 'file')}: {work.call.printed(path)}"


def _packet(work: Work, name: str, lines: list[str], rules: str, closing: str) -> Reply:
    rules = f"{rules} {COMMON_RULES}"
    path = work.journal.folder / "packets" / f"{name}.md"
    replace(path, printable("\n".join([*lines, rules, f"Next: {closing}\n"])).encode(), sync=False)
    if sum(len(line) + 1 for line in printable("\n".join(lines)).encode().split(b"\n")) > PRINTED_AT_MOST:
        lines = [clip(line, 300) for line in lines[:8]]
        lines.append(f"Cut here. Before you start, read all of {work.call.printed(path)}")
    return Reply(lines=[*lines, rules], next=closing, data={"task": work.journal.id, "packet": work.call.shown(path)})
