"""The report for the person who decides: what waits for them, the risks, and then each branch."""

import posixpath
from collections.abc import Iterator
from urllib.parse import quote

from agentic_runner.receipt.evidence import Attestation, BranchEvidence, JobEvidence
from agentic_runner.receipt.graph import draw
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.markup import cell_code, code, fenced, folded, paragraph, section, table
from control_plane_schema.documents.text import clip, counted, markdown, some
from control_plane_schema.documents.tree import Change

_FILES_OPEN, _FILES_LISTED, _MOST_WAITING = 20, 1000, 50
_HEADLINES = {"done": "✅ Done", "open": "⏳ Open, not done", "blocked": "❌ Blocked", "cancelled": "❌ Cancelled"}
_TOLD_ELSEWHERE = ("branch-open", "branch-stale", "approval-missing", "review-missing", "check-missing")
_LEFT_OUT_AS = {
    "brief": "the plan or a brief",
    "input": "inputs that were edited",
    "earlier": "edits from before the job began",
    "user": "the user's own",
    "neighbour": "another task's or job's",
}
_LEGEND = "Measured: the tool observed it. Judged: a reviewer's verdict. Attested: someone's own word."


def render(evidence: JobEvidence, changed_since: list[str], logs: dict[str, str], root: str = ".") -> str:
    """`changed_since` have moved since a closed job's receipt. `logs` go by check id. `root` is where links start."""
    blocks = [*_outcome(evidence, changed_since), *_waiting(evidence, root), *_risks(evidence)]
    blocks += ["### Branches (measured)", *draw(evidence.branches), _branch_table(evidence)]
    approvals = {approval.branch: approval for approval in evidence.approvals}
    for branch in evidence.branches:
        blocks += section(markdown(branch.name), _account(branch, approvals.get(branch.name)), level=4)
    blocks += [*_checks(evidence), *_files(evidence)]
    blocks += section("Constraints", map(markdown, evidence.contract.constraints))
    blocks += section("Notes", map(markdown, evidence.notes))
    for check, log in logs.items():
        blocks += [f"### Log: {check}", folded("Output", fenced(log))]
    return "\n\n".join([*blocks, "---", f"{_LEGEND} Tree {code(evidence.tree[:12])}, {markdown(evidence.producer)}."])


def _outcome(evidence: JobEvidence, changed_since: list[str]) -> Iterator[str]:
    headline = _HEADLINES[evidence.outcome]
    if evidence.outcome == "done" and changed_since:
        headline = "⚠️ Done, but files have changed since"
    elif evidence.outcome == "done" and evidence.notices:
        headline = f"⚠️ Done, with {counted(len(evidence.notices), 'notice')}"
    yield f"## {headline}"
    yield f"**{markdown(evidence.id)}:** {paragraph(evidence.contract.goal)}"
    yield markdown(evidence.summary)
    if changed_since:
        yield f"Changed since the receipt: {_paths(changed_since)}"


def _waiting(evidence: JobEvidence, root: str) -> Iterator[str]:
    if evidence.waiting:
        yield "### Waiting for you"
    for each in evidence.waiting[:_MOST_WAITING]:
        yield f"**{markdown(each.what)}**"
        if each.files:
            yield f"Look at {some([_link(path, root) for path in each.files], 30)}"
        if each.diff:
            yield f"Changed since the rejection: {_link(each.diff, root)}"
        for command in each.commands:
            yield fenced(command, "sh")
    if len(evidence.waiting) > _MOST_WAITING:
        yield f"And {len(evidence.waiting) - _MOST_WAITING} more."


def _link(path: str, root: str) -> str:
    return f"[{markdown(path)}]({quote(posixpath.normpath(f'{root}/{path}'), errors='surrogateescape')})"


def _risks(evidence: JobEvidence) -> Iterator[str]:
    yield from section("Waivers and loosened terms", map(markdown, evidence.notices))
    unmet = []
    for gap in evidence.gaps:
        if gap.code not in _TOLD_ELSEWHERE:
            unmet.append(f"{code(gap.code)} {markdown(gap.subject)}: {markdown(gap.message)}")
    yield from section("Not met", unmet)


def _branch_table(evidence: JobEvidence) -> str:
    rows = []
    for branch in evidence.branches:
        standing = _joined(branch.standing, branch.reason)
        owner = f"{branch.owner} ({branch.why})" if branch.why else branch.owner
        texts = (branch.name, standing, owner, clip(branch.goal, 300), some(branch.needs))
        rows.append((*map(markdown, texts), some(list(map(cell_code, branch.files)), 3)))
    return table(("Branch", "Standing", "Owner", "Goal", "Needs", "Files"), rows)


def _account(branch: BranchEvidence, approval: Attestation | None) -> list[str]:
    """What was said of one branch, and by whom."""
    lines = []
    if branch.summary:
        lines.append(f"Summary (attested): {branch.summary}")
    if branch.task:
        lines.append(f"Coding task (measured and judged): {branch.task}")
    for doubt in branch.doubts:
        lines.append(
            f"Doubt at {doubt.path}:{doubt.line}: {doubt.text}. Its {doubt.answered_as} answered: {doubt.answer}"
        )
    for rejection in branch.rejections:
        lines.append(f"Rejected by {rejection.by}: {rejection.why}")
    lines += _review(branch)
    if approval and approval.given:
        lines.append(_joined(f"Approved by {approval.approver} (attested; {approval.how})", approval.note))
    elif approval:
        lines.append(_joined(f"Not approved by {approval.approver}", approval.how))
    if branch.touched_up:
        lines.append(f"Touched up by its approver: {some(branch.touched_up, 20)}")
    return [paragraph(line) for line in lines]


def _review(branch: BranchEvidence) -> list[str]:
    review = branch.review
    if review is None:
        return [f"Not judged met: {criterion}" for criterion in branch.criteria]
    reviewer = "an independent reviewer" if review.independence == "independent" else "independence unknown"
    met = [f"Met (judged): {criterion}" for criterion in branch.criteria]
    return [*met, _joined(f"Reviewed by {review.by} ({reviewer})", review.note)]


def _joined(statement: str, remark: str) -> str:
    if remark:
        return f"{statement}: {remark}"
    return statement


def _checks(evidence: JobEvidence) -> Iterator[str]:
    runs, rows = {run.command: run for run in evidence.runs}, []
    for check in evidence.contract.checks:
        result, seconds = "⏳ not run on this tree", ""
        run = runs.get(check.command)
        if run:
            result, seconds = _result(run), f"{run.seconds:.1f} s"
        rows.append((check.id, cell_code(check.command), result, seconds))
    if rows:
        yield from ("### Checks (measured)", table(("Id", "Command", "Result", "Time"), rows))


def _result(run: Run) -> str:
    told = run.describe()
    if run.cause not in told:
        told += f"; {run.cause}"
    if run.cannot_fail:
        return f"⚪ {markdown(told)}"
    if run.outcome == "passed":
        return f"✅ {markdown(told)}"
    return f"❌ {markdown(told)}"


def _files(evidence: JobEvidence) -> Iterator[str]:
    ignored, lines = set(evidence.ignored), []
    for path, change in evidence.files.items():
        line = f"- {code(path)} {_kind_of(change)}"
        if path in ignored:
            line += ", git-ignored"
        lines.append(line)
    listed = some(lines, _FILES_LISTED, "\n") or "None."
    yield "### Files changed (measured)"
    if len(lines) > _FILES_OPEN:
        listed = folded(counted(len(lines), "file"), listed)
    yield listed
    yield from _left_out(evidence)


def _left_out(evidence: JobEvidence) -> Iterator[str]:
    if evidence.by_products:
        yield f"Left out, as written by a check or a report: {_paths(evidence.by_products)}"
    for reason, words in _LEFT_OUT_AS.items():
        paths = [path for path, left_out in evidence.left_out.items() if left_out.reason == reason]
        if paths:
            yield f"Left out, as {words}: {_paths(paths)}"


def _kind_of(change: Change) -> str:
    if not change.after:
        return "deleted"
    if not change.before:
        return "added"
    return "modified"


def _paths(paths: list[str]) -> str:
    return some(list(map(code, paths)), 20)
