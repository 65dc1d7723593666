"""The report for a pull request."""

from collections.abc import Iterator

from coding_agents.receipt.evidence import StatedFinding
from coding_agents.receipt.reports import proof_sections, tokens
from coding_agents.receipt.reports.model import LEGEND, Report, Tone, log_tail
from coding_agents.receipt.reports.prose import cell_prose, prose
from coding_agents.task.extent import Extent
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
    for part in _caveats, _fix, _files, _criteria, _checks, _proof, _findings, _work, _notes, _tokens, _logs, _footer:
        yield from part(report)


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
    rows = [
        (
            markdown(each.id),
            cell_prose(each.text),
            f"{_VERDICT_MARKS.get(each.result, '')} {cell_prose(_labelled(each.result, each.why))}".strip(),
            markdown(report.judge_of(each)),
        )
        for each in report.evidence.verdicts
    ]
    yield from ("### Criteria (judged)", table(("Id", "Criterion", "Verdict", "By"), rows))


def _checks(report: Report) -> Iterator[str]:
    rows = [
        (
            markdown(check.id),
            cell_code(check.command),
            markdown(result) if run and tone == "idle" else f"{_MARKS[tone]} {markdown(result)}",
            f"{run.seconds:.1f} s" if run else "",
        )
        for check, run, result, tone in report.checks
    ]
    if rows:
        yield from ("### Checks (measured)", table(("Id", "Command", "Result", "Time"), rows))
    failing = [name for run in report.evidence.runs if run.counts for name in run.counts.failing]
    if failing:
        yield f"Failing: {some([code(name) for name in failing], 50)}"


def _fix(report: Report) -> list[str]:
    if report.evidence.contract.kind != "fix":
        return []
    facts = [
        f"**Cause** (attested): {prose(report.evidence.cause or 'not stated')}",
        f"**Change** (measured): {some([code(path) for path in report.files]) or 'none'}",
        f"**Proof** (measured): {markdown(report.proof)}",
    ]
    return section("The fix", facts)


def _proof(report: Report) -> list[str]:
    return proof_sections.as_markdown(report.evidence)


def _files(report: Report) -> Iterator[str]:
    yield f"### {report.files_title} (measured)"
    extent = report.evidence.extent or Extent()
    files = list(_changed_files(report, extent))
    if extent.lines:
        added, removed = map(sum, zip(*extent.lines.values(), strict=True))
        yield f"{counted(added, 'line')} added and {removed} removed."
    listed = some(files, FILES_LISTED, "\n") or "None."
    yield listed if len(files) <= FILES_OPEN else folded(counted(len(files), "file"), listed)
    for verb, tests in ("added", extent.tests_added), ("removed", extent.tests_removed):
        if tests:
            yield f"{counted(len(tests), 'test')} {verb}: {some([code(name) for name in tests], _TESTS_NAMED)}"
    left_out = [f"- {code(path)}: {why}" for path, why in report.left_out.items()]
    if report.evidence.covered:
        left_out.append(f"- {counted(report.evidence.covered, 'file')} that other receipts cover")
    if left_out:
        yield "### Left out, though git would commit them (measured)"
        yield some(left_out, FILES_OPEN, "\n")


def _changed_files(report: Report, extent: Extent) -> Iterator[str]:
    renamed_away = set(extent.renames.values())
    for path, kind in report.files.items():
        if path in renamed_away:
            continue
        what = f"renamed from {code(extent.renames[path])}" if path in extent.renames else kind
        added, removed = extent.lines.get(path, (0, 0))
        yield f"- {code(path)} {what} (+{added} -{removed})" if added or removed else f"- {code(path)} {what}"


def _findings(report: Report) -> Iterator[str]:
    told = [_finding(report, finding) for finding in report.evidence.findings]
    for each in report.earlier_rejections:
        told.append(
            prose(f"{each.id} (by {report.roles.get(each.by, 'a reviewer')}; earlier {each.result}): {each.why}")
        )
    yield from section("Findings (judged)", told)
    yield from section("Repairs (attested)", (prose(each or "no summary") for each in report.evidence.repairs))


def _finding(report: Report, each: StatedFinding) -> str:
    standing = "minor" if each.minor else "open"
    if each.resolved_by:
        standing = f"resolved by {report.roles[each.resolved_by]}"
    labels = "; ".join(filter(None, (each.concern, f"by {report.roles.get(each.by, 'a reviewer')}", standing)))
    return prose(f"{each.id} ({labels}): {each.text}")


def _work(report: Report) -> list[str]:
    told = [
        _labelled(f"{each.name} ({each.role}, {each.state})", each.summary or each.goal) for each in report.assignments
    ]
    attached = [f"Attached, and kept with the task: {some([code(name) for name in report.attachments], 20)}"]
    return section("Assignments (attested)", [*map(prose, told), *(attached if report.attachments else [])])


def _notes(report: Report) -> list[str]:
    return section("Notes", map(prose, report.notes))


def _tokens(report: Report) -> Iterator[str]:
    if report.tokens:
        yield "### Tokens while the task was open (measured)"
        yield table(tokens.COLUMNS, (used.cells() for used in report.tokens))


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
