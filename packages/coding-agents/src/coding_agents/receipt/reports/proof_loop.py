"""A task's folder in the layout of repo-task-proof-loop. It holds only evidence that exists."""

import json
import re
from typing import Any

from coding_agents.receipt.evidence import StatedVerdict
from coding_agents.receipt.reports import markdown as document
from coding_agents.receipt.reports.model import Report
from coding_agents.receipt.reports.prose import prose
from control_plane_schema.documents.contract import Run
from control_plane_schema.documents.markup import code, section
from control_plane_schema.documents.scope import plain
from control_plane_schema.documents.text import markdown, printable, some

_STATUS = {"pass": "PASS", "fail": "FAIL"}


def render(report: Report, folder: str) -> dict[str, str]:
    """File name → text. `folder` is how the files refer to each other."""
    evidence, overall = report.evidence, overall_status(report)
    runs = {_raw_name(row.check.id): row.run for row in report.checks if row.run}
    if evidence.failing_run:
        runs["raw/before-the-fix.txt"] = evidence.failing_run
    commands = [_command(report, run, f"{folder}/{name}") for name, run in runs.items()]
    bundle = {
        "task_id": evidence.id,
        "overall_status": overall,
        "acceptance_criteria": [_criterion(report, each, commands) for each in evidence.verdicts],
        "changed_files": list(report.files),
        "commands_for_fresh_verifier": [check.command for check in evidence.contract.checks],
        "known_gaps": list(dict.fromkeys(_obstacles(report) + report.warnings + evidence.notices)),
    }
    verdict = {
        "task_id": evidence.id,
        "overall_verdict": overall,
        "criteria": [
            {"id": each.id, "status": _status(report, each), "reason": _reason(report, each)}
            for each in evidence.verdicts
        ],
        "commands_run": [run.command for run in evidence.runs],
        "artifacts_used": [f"{folder}/{name}" for name in runs],
    }
    files = {
        "spec.md": _spec(report),
        "evidence.md": document.render(report),
        "evidence.json": json.dumps(bundle, indent=2),
        "verdict.json": json.dumps(verdict, indent=2),
    }
    for name, run in runs.items():
        files[name] = _raw(report, run)
    if overall != "PASS":
        files["problems.md"] = _problems(report)
    return files


def _command(report: Report, run: Run, path: str) -> dict[str, Any]:
    occasion = "Before the fix" if run is report.evidence.failing_run else "A check of the whole task"
    summary = f"{occasion}: {run.describe()}"
    return {"type": "command", "path": path, "command": run.command, "exit_code": run.exit, "summary": summary}


def overall_status(report: Report) -> str:
    if report.has_failure:
        return "FAIL"
    all_pass = all(_status(report, each) == "PASS" for each in report.evidence.verdicts)
    is_whole = not report.stale and not report.unaccounted
    return "PASS" if report.evidence.outcome == "done" and all_pass and is_whole else "UNKNOWN"


def _status(report: Report, verdict: StatedVerdict) -> str:
    by_checks = verdict.result == "unjudged" and report.by_checks_alone and report.evidence.outcome == "done"
    return "PASS" if by_checks else _STATUS.get(verdict.result, "UNKNOWN")


def _reason(report: Report, verdict: StatedVerdict) -> str:
    if verdict.independence:
        return f"Judged {verdict.result} by {report.judge_of(verdict)}" + (f": {verdict.why}" if verdict.why else "")
    return "Not reviewed: a solo task, left to its checks" if report.by_checks_alone else "No verdict on these files"


def _criterion(report: Report, verdict: StatedVerdict, commands: list[dict[str, Any]]) -> dict[str, Any]:
    status, reason = _status(report, verdict), _reason(report, verdict)
    review = [{"type": "review", "summary": reason}] if verdict.independence else []
    gaps = [] if status == "PASS" else [reason]
    return {"id": verdict.id, "text": verdict.text, "status": status, "proof": review + commands, "gaps": gaps}


def _obstacles(report: Report) -> list[str]:
    evidence = report.evidence
    told = [] if evidence.outcome == "done" else [evidence.summary]
    told += [report.freshness] if report.stale else []
    told += [f"No receipt accounts for {path}" for path in report.unaccounted]
    told += [f"{name}: {text}" for name, text in report.obstacles]
    if evidence.contract.kind == "audit":  # Its findings and failed checks are no gaps, but they are problems.
        told += [f"{each.id}: {each.text}" for each in evidence.findings if not each.minor and not each.resolved_by]
        told += [f"{row.check.id}: {row.result}" for row in report.checks if row.tone == "bad"]
    return told


def _spec(report: Report) -> str:
    terms = report.evidence.contract
    blocks = [f"# Task Spec: {markdown(report.evidence.id)}", "## Original task statement", prose(terms.goal)]
    lists = {
        "Acceptance criteria": [prose(f"{item.id}: {item.text}") for item in terms.criteria],
        "Decisions": [prose(f"{item.id}: {item.text}") for item in terms.decisions],
        "Constraints": list(map(prose, terms.constraints + terms.requirements)),
        "Non-goals": list(map(prose, terms.non_goals)),
        "Scope": [*map(code, terms.scope), *(f"Never {code(plain(path))}" for path in terms.forbid)],
        "Verification plan": [code(check.command) for check in terms.checks],
    }
    return "\n\n".join(blocks + [block for title, items in lists.items() for block in section(title, items, 2)])


def _problems(report: Report) -> str:
    evidence = report.evidence
    blocks = [f"# Problems: {markdown(evidence.id)}", *section("The task", map(prose, _obstacles(report)), 2)]
    fixes = {gap.subject: gap.fix for gap in evidence.gaps}
    for each in (each for each in evidence.verdicts if _status(report, each) != "PASS"):
        facts = {
            "Status": _status(report, each),
            "Why it is not proven": prose(_reason(report, each)),
            "Expected": prose(each.text),
            "Actual": prose(each.why),
            "The task's checks": ", ".join(code(check.command) for check in evidence.contract.checks),
            "The task's files": some([code(path) for path in report.files], 20),
            "Corrective hint": prose(fixes.get(each.id, "")) if evidence.outcome == "open" else "",
        }
        told = (f"{label}: {text}" for label, text in facts.items() if text)
        blocks += section(prose(f"{each.id}: {each.text}"), told)
    return "\n\n".join(blocks)


def _raw(report: Report, run: Run) -> str:
    facts = f"$ {run.command}\nexit status: {run.exit}\nresult: {run.describe()}\ntree: {run.tree}"
    return printable(f"{facts}\n\n{report.logs.get(run.log, '(The output is not included.)')}")


def _raw_name(check_id: str) -> str:
    return f"raw/{re.sub('[^A-Za-z0-9]', '_', check_id)[:64]}.txt"
