"""The report for a pull request. No I/O."""

import re
from collections.abc import Iterator

from agentic_runner.receipt.evidence import JobEvidence
from control_plane_schema.documents.markup import cell_code, code, fenced, folded, section, table
from control_plane_schema.documents.text import clip, counted, markdown, some

MOST_DRAWN, MOST_EDGES = 150, 450  # Mermaid draws no more than 500 edges or 50,000 characters.
_FILES_OPEN, _FILES_LISTED = 20, 1000
_HEADLINES = {"done": "✅ Done", "open": "⏳ Open, not done", "blocked": "❌ Blocked", "cancelled": "❌ Cancelled"}
_FILLS = {
    "delivered": "#1a7f37",
    "running": "#0969da",
    "ready": "#0b7285",
    "waiting": "#59636e",
    "paused": "#8250df",
    "stale": "#9a6700",
    "overdue": "#bc4c00",
    "blocked": "#cf222e",
    "cancelled": "#24292f",
}


def render(evidence: JobEvidence, changed_since: list[str], logs: dict[str, str]) -> str:
    """`changed_since` are the files that have moved since a closed job's receipt. `logs` go by check id."""
    blocks = [*_outcome(evidence, changed_since)]
    for part in (_caveats, _graph, _branches, _checks, _tasks, _approvals, _files):
        blocks += part(evidence)
    for id, log in logs.items():
        blocks += [f"### Log: {id}", folded("Output", fenced(log))]
    legend = "Measured: the tool observed it. Judged: a reviewer's verdict. Attested: someone's own word."
    return "\n\n".join([*blocks, "---", f"{legend} Tree {code(evidence.tree[:12])}, {markdown(evidence.producer)}."])


def _outcome(evidence: JobEvidence, changed_since: list[str]) -> Iterator[str]:
    headline = _HEADLINES[evidence.outcome]
    if evidence.outcome == "done" and changed_since:
        headline = "⚠️ Done, but files have changed since"
    elif evidence.outcome == "done" and evidence.notices:
        headline = f"⚠️ Done, with {counted(len(evidence.notices), 'notice')}"
    yield f"## {headline}"
    yield f"**{markdown(evidence.id)}:** {markdown(evidence.contract.goal)}"
    yield markdown(evidence.summary)
    if changed_since:
        yield f"Changed since the receipt: {some([code(path) for path in changed_since], 20)}"


def _caveats(evidence: JobEvidence) -> Iterator[str]:
    yield from section("Waivers and loosened terms", map(markdown, evidence.notices))
    gaps = [gap for gap in evidence.gaps if not gap.code.startswith("branch-")]  # The table has those.
    yield from section("Not met", (f"{code(gap.code)} {markdown(f'{gap.subject}: {gap.message}')}" for gap in gaps))
    yield from section("Constraints", map(markdown, evidence.contract.constraints))


def _graph(evidence: JobEvidence) -> Iterator[str]:
    drawn = sorted(evidence.branches, key=lambda each: each.standing == "delivered")[:MOST_DRAWN]
    names = {each.name for each in drawn}
    ids = {each.name: f"b{number}" for number, each in enumerate(evidence.branches) if each.name in names}
    lines = ["flowchart LR"]
    for each in (each for each in evidence.branches if each.name in ids):
        label = "<br>".join(map(_label, (each.name, each.owner, each.standing)))
        lines.append(f'  {ids[each.name]}["{label}"]:::{each.standing}')
    edges = [f"  {ids[need]} --> {ids[each.name]}" for each in drawn for need in each.needs if need in ids]
    used = {each.standing for each in drawn}
    styles = [f"  classDef {name} fill:{fill},color:#fff" for name, fill in _FILLS.items() if name in used]
    yield from ("### Branches (measured)", fenced("\n".join(lines + edges[:MOST_EDGES] + styles), "mermaid"))
    if len(drawn) < len(evidence.branches) or len(edges) > MOST_EDGES:
        yield "The graph is too large to draw whole; the table is complete."


def _label(text: str) -> str:
    """Mermaid reads #N; as that character, and never as syntax or HTML.

    Even in quotes, `direction TB` is a statement; and $$ begins a formula unless a zero-width space parts it.
    """
    parted = re.sub(r"(?<=\$)(?=\$)", "\u200b", clip(text, 40))
    return re.sub(r"[^\w .-]|_|(?<=direction) ", lambda found: f"#{ord(found[0])};", parted)


def _branches(evidence: JobEvidence) -> Iterator[str]:
    rows = (
        (
            markdown(each.name),
            markdown(f"{each.standing}: {each.reason}" if each.reason else each.standing),
            markdown(f"{each.owner} ({each.why})" if each.why else each.owner),
            markdown(clip(each.goal, 300)),
            markdown(some(each.needs)),
            some([cell_code(path) for path in each.files], 3),
        )
        for each in evidence.branches
    )
    yield table(("Branch", "Standing", "Owner", "Goal", "Needs", "Files"), rows)


def _checks(evidence: JobEvidence) -> Iterator[str]:
    runs, rows = {run.command: run for run in evidence.runs}, []
    for check in evidence.contract.checks:
        result, seconds = "⏳ not run on this tree", ""
        if run := runs.get(check.command):
            told = markdown("; ".join(filter(None, (run.describe(), run.cause))))
            result, seconds = f"{'✅' if run.outcome == 'passed' else '❌'} {told}", f"{run.seconds:.1f} s"
        rows.append((check.id, cell_code(check.command), result, seconds))
    if rows:
        yield from ("### Checks (measured)", table(("Id", "Command", "Result", "Time"), rows))


def _tasks(evidence: JobEvidence) -> list[str]:
    told = (markdown(f"{each.name}: {each.task}") for each in evidence.branches if each.task)
    return section("Coding tasks (measured and judged, by their receipts)", told)


def _approvals(evidence: JobEvidence) -> list[str]:
    told = (
        f"{each.branch}: {'' if each.given else 'not '}approved by {each.approver}{f'; {each.how}' * bool(each.how)}"
        for each in evidence.approvals
    )
    return section("Approvals (attested)", map(markdown, told))


def _files(evidence: JobEvidence) -> Iterator[str]:
    ignored = set(evidence.ignored)
    lines = [
        f"- {code(path)} {'modified' if before and after else 'added' if after else 'deleted'}"
        + (", git-ignored" if path in ignored else "")
        for path, (before, after) in evidence.files.items()
    ]
    listed = some(lines, _FILES_LISTED, "\n") or "None."
    yield "### Files changed (measured)"
    yield listed if len(lines) <= _FILES_OPEN else folded(counted(len(lines), "file"), listed)
    if evidence.by_products:
        yield f"Left out, as written by a check or a report: {some([code(path) for path in evidence.by_products], 20)}"
