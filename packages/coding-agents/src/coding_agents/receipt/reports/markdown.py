"""The report for a pull request."""

from collections.abc import Iterator

from coding_agents.receipt.evidence import StatedFinding
from coding_agents.receipt.reports import proof_sections
from coding_agents.receipt.reports.model import LEGEND, Report, Tone, log_tail
from coding_agents.receipt.reports.prose import cell_prose, prose
from control_plane_schema.documents.markup import cell_code, code, fenced, folded, section, table
from control_plane_schema.documents.text import counted, markdown, some

FILES_OPEN, FILES_LISTED = 20, 1000
_MARKS: dict[Tone, str] = {"good": "✅", "warn": "⚠️", "bad": "❌", "idle": "⏳"}


def render(report: Report) -> str:
    blocks = [*_outcome(report), *_beyond_receipts(report), *_body(report)]
    for earlier in reversed(report.earlier):
        blocks += [*_outcome(earlier), *_body(earlier)]
    return "\n\n".join(blocks)


def _body(report: Report) -> Iterator[str]:
    for part in _caveats, _criteria, _checks, _fix, _proof, _files, _findings, _work, _logs, _footer:
        yield from part(report)


def _beyond_receipts(report: Report) -> Iterator[str]:
    for heading, paths in report.beyond_receipts.items():
        yield f"### {heading} (measured)"
        yield some([f"- {code(path)}" for path in paths], FILES_LISTED, "\n")


def _outcome(report: Report) -> Iterator[str]:
    evidence = report.evidence
    yield f"## {_MARKS[report.tone]} {report.headline}"
    yield f"**{markdown(evidence.id) or '?'}:** {prose(evidence.contract.goal)}"
    yield f"{prose(report.summary.rstrip('.'))}. {markdown(report.freshness)}"


def _caveats(report: Report) -> Iterator[str]:
    yield from section("Waivers and loosened terms", map(prose, report.evidence.notices))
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
            f"{_MARKS[report.tone_of(each)]} {cell_prose(_labelled(each.result, each.why))}",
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
            f"{_MARKS[tone]} {markdown(result)}",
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
    listed = some([f"- {code(path)} {kind}" for path, kind in report.files.items()], FILES_LISTED, "\n") or "None."
    yield listed if len(report.files) <= FILES_OPEN else folded(counted(len(report.files), "file"), listed)
    left_out = [f"- {code(path)}: {why}" for path, why in report.left_out.items()]
    if report.evidence.covered:
        left_out.append(f"- {counted(report.evidence.covered, 'file')} that other receipts cover")
    if left_out:
        yield "### Left out, though git would commit them (measured)"
        yield some(left_out, FILES_OPEN, "\n")


def _findings(report: Report) -> Iterator[str]:
    earlier = [
        prose(f"{each.id} (by {each.by}; earlier {each.result}): {each.why}") for each in report.earlier_rejections
    ]
    yield from section("Findings (judged)", [*map(_finding, report.evidence.findings), *earlier])
    yield from section("Repairs (attested)", (prose(each or "no summary") for each in report.evidence.repairs))


def _finding(each: StatedFinding) -> str:
    standing = f"resolved by {each.resolved_by}" if each.resolved_by else "minor" if each.minor else "open"
    labels = "; ".join(filter(None, (each.concern, f"by {each.by}", standing)))
    return prose(f"{each.id} ({labels}): {each.text}")


def _work(report: Report) -> list[str]:
    told = (
        _labelled(f"{each.name} ({', '.join(filter(None, (each.state, each.by)))})", each.summary or each.goal)
        for each in report.assignments
    )
    attached = [f"Attached, and kept with the task: {some([code(name) for name in report.attachments], 20)}"]
    return section("Assignments (attested)", [*map(prose, told), *(attached if report.attachments else [])])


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
