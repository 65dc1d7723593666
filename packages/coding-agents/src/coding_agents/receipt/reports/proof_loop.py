"""A task's folder in the layout of repo-task-proof-loop. It holds only evidence that exists."""

import json
import re
from collections.abc import Iterator
from typing import Any

from coding_agents.receipt.evidence import StatedVerdict
from coding_agents.receipt.reports import markdown as document
from coding_agents.receipt.reports.model import Report
from coding_agents.receipt.reports.prose import code_list, prose
from control_plane_schema.documents.contract import Item, Run
from control_plane_schema.documents.markup import code, section
from control_plane_schema.documents.scope import plain
from control_plane_schema.documents.text import markdown, printable

_STATUS = {"pass": "PASS", "fail": "FAIL"}


def render(report: Report, folder: str) -> dict[str, str]:
    """File name → text. `folder` is how the files refer to each other."""
    runs = _runs_by_file(report)
    paths = {f"{folder}/{name}": run for name, run in runs.items()}
    files = {
        "spec.md": _spec(report),
        "evidence.md": document.render(report),
        "evidence.json": json.dumps(_evidence(report, paths), indent=2),
        "verdict.json": json.dumps(_verdict(report, list(paths)), indent=2),
    }
    for name, run in runs.items():
        files[name] = _raw(report, run)
    if _overall_status(report) != "PASS":
        files["problems.md"] = _problems(report)
    return files


def _runs_by_file(report: Report) -> dict[str, Run]:
    runs = {}
    for row in report.checks:
        if row.run:
            runs[_raw_name(row.check.id)] = row.run
    if report.evidence.failing_run:
        runs["raw/before-the-fix.txt"] = report.evidence.failing_run
    return runs


def _evidence(report: Report, runs: dict[str, Run]) -> dict[str, Any]:
    evidence = report.evidence
    commands = [_command(report, run, path) for path, run in runs.items()]
    return {
        "task_id": evidence.id,
        "overall_status": _overall_status(report),
        "acceptance_criteria": [_criterion(report, verdict, commands) for verdict in evidence.verdicts],
        "changed_files": list(report.files),
        "commands_for_fresh_verifier": evidence.contract.commands,
        "known_gaps": list(dict.fromkeys(_obstacles(report) + report.warnings + evidence.notices)),
    }


def _verdict(report: Report, artifacts: list[str]) -> dict[str, Any]:
    criteria = []
    for verdict in report.evidence.verdicts:
        criteria.append({"id": verdict.id, "status": _status(report, verdict), "reason": _reason(report, verdict)})
    return {
        "task_id": report.evidence.id,
        "overall_verdict": _overall_status(report),
        "criteria": criteria,
        "commands_run": [run.command for run in report.evidence.runs],
        "artifacts_used": artifacts,
    }


def _command(report: Report, run: Run, path: str) -> dict[str, Any]:
    occasion = "Before the fix" if run is report.evidence.failing_run else "A check of the whole task"
    summary = f"{occasion}: {run.describe()}"
    return {"type": "command", "path": path, "command": run.command, "exit_code": run.exit, "summary": summary}


def _overall_status(report: Report) -> str:
    if report.has_failure:
        return "FAIL"
    if report.evidence.outcome != "done" or _unproven(report) or report.stale or report.unaccounted:
        return "UNKNOWN"
    return "PASS"


def _unproven(report: Report) -> list[StatedVerdict]:
    return [verdict for verdict in report.evidence.verdicts if _status(report, verdict) != "PASS"]


def _status(report: Report, verdict: StatedVerdict) -> str:
    if verdict.result == "unjudged" and report.by_checks_alone and report.evidence.outcome == "done":
        return "PASS"
    return _STATUS.get(verdict.result, "UNKNOWN")


def _reason(report: Report, verdict: StatedVerdict) -> str:
    if verdict.independence:
        reason = f"Judged {verdict.result} by {report.judge_of(verdict)}"
        if verdict.why:
            reason += f": {verdict.why}"
        return reason
    if report.by_checks_alone:
        return "Not reviewed: a solo task, left to its checks"
    return "No verdict on these files"


def _criterion(report: Report, verdict: StatedVerdict, commands: list[dict[str, Any]]) -> dict[str, Any]:
    status, reason = _status(report, verdict), _reason(report, verdict)
    proof = list(commands)
    if verdict.independence:
        proof.insert(0, {"type": "review", "summary": reason})
    gaps = [] if status == "PASS" else [reason]
    return {"id": verdict.id, "text": verdict.text, "status": status, "proof": proof, "gaps": gaps}


def _obstacles(report: Report) -> list[str]:
    told = []
    if report.evidence.outcome != "done":
        told.append(report.evidence.summary)
    if report.stale:
        told.append(report.freshness)
    for path in report.unaccounted:
        told.append(f"No receipt accounts for {path}")
    for gap_code, text in report.obstacles:
        told.append(f"{gap_code}: {text}")
    if report.evidence.contract.is_audit:
        told += _audit_problems(report)
    return told


def _audit_problems(report: Report) -> Iterator[str]:
    """An audit's findings and failed checks are no gaps, but they are problems."""
    for finding in report.evidence.findings:
        if finding.blocks:
            yield f"{finding.id}: {finding.text}"
    for row in report.failed_checks:
        yield f"{row.check.id}: {row.result}"


def _spec(report: Report) -> str:
    terms = report.evidence.contract
    forbidden = [f"Never {code(plain(path))}" for path in terms.forbid]
    blocks = [
        f"# Task Spec: {markdown(report.evidence.id)}",
        "## Original task statement",
        prose(terms.goal),
        *section("Acceptance criteria", map(_item, terms.criteria), 2),
        *section("Decisions", map(_item, terms.decisions), 2),
        *section("Constraints", map(prose, terms.constraints + terms.requirements), 2),
        *section("Non-goals", map(prose, terms.non_goals), 2),
        *section("Scope", [*map(code, terms.scope), *forbidden], 2),
        *section("Verification plan", map(code, terms.commands), 2),
    ]
    return "\n\n".join(blocks)


def _item(item: Item | StatedVerdict) -> str:
    return prose(f"{item.id}: {item.text}")


def _problems(report: Report) -> str:
    blocks = [f"# Problems: {markdown(report.evidence.id)}", *section("The task", map(prose, _obstacles(report)), 2)]
    for verdict in _unproven(report):
        blocks += section(_item(verdict), _problem(report, verdict))
    return "\n\n".join(blocks)


def _problem(report: Report, verdict: StatedVerdict) -> Iterator[str]:
    evidence = report.evidence
    facts = {
        "Status": _status(report, verdict),
        "Why it is not proven": prose(_reason(report, verdict)),
        "Expected": prose(verdict.text),
        "Actual": prose(verdict.why),
        "The task's checks": ", ".join(map(code, evidence.contract.commands)),
        "The task's files": code_list(report.files, 20),
    }
    for gap in evidence.gaps:
        if gap.subject == verdict.id and evidence.outcome == "open":
            facts["Corrective hint"] = prose(gap.fix)
    for label, text in facts.items():
        if text:
            yield f"{label}: {text}"


def _raw(report: Report, run: Run) -> str:
    facts = f"$ {run.command}\nexit status: {run.exit}\nresult: {run.describe()}\ntree: {run.tree}"
    return printable(f"{facts}\n\n{report.logs.get(run.log, '(The output is not included.)')}")


def _raw_name(check_id: str) -> str:
    return f"raw/{re.sub('[^A-Za-z0-9]', '_', check_id)[:64]}.txt"
