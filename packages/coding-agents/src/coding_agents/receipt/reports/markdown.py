"""The report for a pull request."""

from collections.abc import Iterator

from coding_agents.receipt.evidence import StatedFinding
from coding_agents.receipt.reports import proof_sections, tokens
from coding_agents.receipt.reports.model import LEGEND, CheckRow, Report, Tone, log_tail
from coding_agents.receipt.reports.prose import cell_prose, code_list, prose
from coding_agents.task.extent import Extent
from coding_agents.task.rules.checks import failing_tests
from control_plane_schema.documents.markup import cell_code, code, fenced, folded, section, table
from control_plane_schema.documents.text import counted, markdown, some

# Fixed: Files that a Markdown report lists before it folds the list.
# Cut: Files that a Markdown report lists. The receipt has all.
FILES_OPEN, FILES_LISTED = 20, 1000
_MARKS: dict[Tone, str] = {"good": "✅", "warn": "⚠️", "bad": "❌", "idle": "⏳"}
_VERDICT_MARKS = {"pass": "✅", "fail": "❌", "unknown": "❔"}
_TESTS_NAMED = 10


def render(report: Report) -> str:
    blocks = [*_outcome(report), *_beyond_receipts(report), *_body(report)]
    for earlier in reversed(report.earlier):
        blocks += [*_outcome(earlier), *_body(earlier)]
    return "\n\n".join(blocks)


def _body(report: Report) -> Iterator[str]:
    yield from _caveats(report)
    yield from _fix(report)
    yield from _files(report)
    yield from _left_out(report)
    yield from _criteria(report)
    yield from _checks(report)
    yield from proof_sections.as_markdown(report.evidence)
    yield from _findings(report)
    yield from _work(report)
    yield from section("Notes", map(prose, report.notes))
    yield from _tokens(report)
    yield from _logs(report)
    yield from _footer(report)


def _beyond_receipts(report: Report) -> Iterator[str]:
    for heading, paths in report.beyond_receipts.items():
        yield f"### {heading} (measured)"
        yield some([f"- {code(path)}" for path in paths], FILES_LISTED, "\n")


def _outcome(report: Report) -> Iterator[str]:
    evidence = report.evidence
    yield f"## {_mark(report)} {report.headline}"
    yield f"**{markdown(evidence.id) or '?'}:** {prose(evidence.contract.goal)}"
    yield f"{prose(report.summary.rstrip('.'))}. {markdown(report.freshness)}"


def _mark(report: Report) -> str:
    """The warning sign is kept for the warnings, so that it goes on meaning something."""
    if report.tone != "warn" or report.warnings:
        return _MARKS[report.tone]
    return "🕓" if report.stale else "🔎"


def _caveats(report: Report) -> Iterator[str]:
    yield from section("Waived, loosened or not proved", map(prose, report.warnings))
    yield from section("Not met", (f"{code(name)} {prose(text)}" for name, text in report.obstacles))
    yield from section("Open questions", map(prose, report.evidence.contract.questions))
    brief = report.evidence.contract.brief
    if brief:
        yield from section("Set aside from the brief", (prose(part.describe()) for part in brief.set_aside))


def _criteria(report: Report) -> Iterator[str]:
    rows = []
    for verdict in report.evidence.verdicts:
        mark = _VERDICT_MARKS.get(verdict.result, "")
        result = f"{mark} {cell_prose(_labelled(verdict.result, verdict.why))}".strip()
        rows.append((markdown(verdict.id), cell_prose(verdict.text), result, markdown(report.judge_of(verdict))))
    yield "### Criteria (judged)"
    yield table(("Id", "Criterion", "Verdict", "By"), rows)


def _checks(report: Report) -> Iterator[str]:
    if report.checks:
        yield "### Checks (measured)"
        yield table(("Id", "Command", "Result", "Time"), map(_check_cells, report.checks))
    failing = failing_tests(report.evidence.runs)
    if failing:
        yield f"Failing: {code_list(failing, 50)}"


def _check_cells(row: CheckRow) -> tuple[str, ...]:
    result = markdown(row.result)
    if not (row.run and row.run.cannot_fail and row.tone == "idle"):  # Such a pass earns no mark.
        result = f"{_MARKS[row.tone]} {result}"
    seconds = f"{row.run.seconds:.1f} s" if row.run else ""
    return markdown(row.check.id), cell_code(row.check.command), result, seconds


def _fix(report: Report) -> list[str]:
    if report.evidence.contract.kind != "fix":
        return []
    facts = [
        f"**Cause** (attested): {prose(report.evidence.cause or 'not stated')}",
        f"**Change** (measured): {code_list(report.files) or 'none'}",
        f"**Proof** (measured): {markdown(report.proof_of_fix)}",
    ]
    return section("The fix", facts)


def _files(report: Report) -> Iterator[str]:
    yield f"### {report.files_title} (measured)"
    extent = report.evidence.extent or Extent()
    if extent.lines:
        added, removed = map(sum, zip(*extent.lines.values(), strict=True))
        yield f"{counted(added, 'line')} added and {removed} removed."
    files = list(_changed_files(report, extent))
    listed = some(files, FILES_LISTED, "\n") or "None."
    if len(files) > FILES_OPEN:
        listed = folded(counted(len(files), "file"), listed)
    yield listed
    for verb, tests in ("added", extent.tests_added), ("removed", extent.tests_removed):
        if tests:
            yield f"{counted(len(tests), 'test')} {verb}: {code_list(tests, _TESTS_NAMED)}"


def _left_out(report: Report) -> Iterator[str]:
    listed = [f"- {code(path)}: {why}" for path, why in report.left_out.items()]
    if report.evidence.covered:
        listed.append(f"- {counted(report.evidence.covered, 'file')} that other receipts cover")
    if listed:
        yield "### Left out, though git would commit them (measured)"
        yield some(listed, FILES_OPEN, "\n")


def _changed_files(report: Report, extent: Extent) -> Iterator[str]:
    renamed_away = set(extent.renames.values())
    for path, kind in report.files.items():
        if path in renamed_away:
            continue
        if path in extent.renames:
            kind = f"renamed from {code(extent.renames[path])}"
        added, removed = extent.lines.get(path, (0, 0))
        if added or removed:
            kind += f" (+{added} -{removed})"
        yield f"- {code(path)} {kind}"


def _findings(report: Report) -> Iterator[str]:
    told = [_finding(report, finding) for finding in report.evidence.findings]
    for rejection in report.earlier_rejections:
        judge = report.judges.get(rejection.by, "a reviewer")
        told.append(prose(f"{rejection.id} (by {judge}; earlier {rejection.result}): {rejection.why}"))
    yield from section("Findings (judged)", told)
    yield from section("Repairs (attested)", (prose(each or "no summary") for each in report.evidence.repairs))


def _finding(report: Report, each: StatedFinding) -> str:
    standing = "minor" if each.minor else "open"
    if each.resolved_by:
        standing = f"resolved by {report.judges[each.resolved_by]}"
    labels = "; ".join(filter(None, (each.concern, f"by {report.judges.get(each.by, 'a reviewer')}", standing)))
    return prose(f"{each.id} ({labels}): {each.text}")


def _work(report: Report) -> list[str]:
    told = []
    for assignment in report.assignments:
        label = f"{assignment.name} ({assignment.role}, {assignment.state})"
        told.append(prose(_labelled(label, assignment.summary or assignment.goal)))
    if report.attachments:
        told.append(f"Attached, and kept with the task: {code_list(report.attachments, 20)}")
    return section("Assignments (attested)", told)


def _tokens(report: Report) -> Iterator[str]:
    if report.tokens:
        yield "### Tokens while the task was open (measured)"
        yield table(tokens.COLUMNS, map(tokens.RoleTokens.cells, report.tokens))


def _labelled(label: str, text: str) -> str:
    return f"{label}: {text}" if text else label


def _logs(report: Report) -> Iterator[str]:
    for title, log in report.shown_logs:
        yield f"### Log: {markdown(title)}"
        yield folded("Output", fenced(log_tail(log)))


def _footer(report: Report) -> Iterator[str]:
    legend = " ".join(f"{word.capitalize()}: {meaning}." for word, meaning in LEGEND.items())
    yield "---"
    yield f"{legend} Tree {code(report.evidence.tree[:12])}, {markdown(report.evidence.producer)}."
