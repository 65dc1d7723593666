import json
import os
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from agentic_runner import markdown
from agentic_runner.call import PROGRAM, Call
from agentic_runner.closing import changed_since_closing, closing_receipt
from agentic_runner.evidence import JobEvidence, gather
from agentic_runner.work import Work
from control_plane_schema.documents.markup import is_sealed, sealed
from control_plane_schema.documents.receipt import scrubbed
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.documents.scope import Scope
from control_plane_schema.documents.tree import STATE_FOLDERS
from control_plane_schema.journal.files import replace
from control_plane_schema.run.process import log_end
from control_plane_schema.tree.git import Git

_LOG_BYTES = 12_000


def report(
    call: Call,
    form: Annotated[Literal["markdown"], Option("--format", help="For a pull request.")] = "markdown",
    out: Annotated[str, Option(metavar="PATH", help="Write it there instead of printing it.")] = "",
    logs: Annotated[bool, Option("--logs", help="Include the checks' output.")] = False,
) -> Reply:
    """Show the job's graph, standings and evidence. It makes nothing stale."""
    work = Work(call, call.job(closed=True))
    target = Path(call.directory, os.path.expanduser(out)).resolve() if out not in ("", "-") else None
    in_tree = _claim(work, target) if target else _redirected_into(work)
    work.also_left_out = in_tree
    text = sealed(_render(work, logs), PROGRAM)
    if target:
        replace(target, f"{text}\n".encode(), sync=False)
    if in_tree and (target or not call.as_json):
        _leave_out(work, in_tree, text)
    data = {"job": work.journal.id, "state": work.job.outcome}
    if not target:
        return Reply(lines=[text], data=data, verbatim=True)
    lines = [f"{work.journal.id} {work.job.outcome}; wrote {call.printed(target)}"]
    return Reply(lines=lines, next="show it to the user", data=data | {"report": call.shown(target)})


def _render(work: Work, logs: bool) -> str:
    """A closed job is told by its receipt, whatever has happened to the files since."""
    scrub = work.call.scrub
    is_open = work.job.is_open
    fields = gather(work, "open").model_dump() if is_open else json.loads(closing_receipt(work))["predicate"]
    evidence = JobEvidence.model_validate(scrubbed(fields, scrub))
    ids = {check.command: check.id for check in evidence.contract.checks}
    # Read with a margin, so that the cut cannot leave half a secret unmasked.
    ends = {ids[run.command]: log_end(work.call.root / run.log, 2 * _LOG_BYTES) for run in evidence.runs if logs}
    shown = {id: scrub(text)[-_LOG_BYTES:] for id, text in ends.items() if text}
    return markdown.render(evidence, [] if is_open else changed_since_closing(work), shown)


def _claim(work: Work, target: Path) -> str:
    """The target's name in the tree, or "" where it lies outside."""
    name = work.call.shown(target)
    is_inside = target.is_relative_to(work.call.root) and name.partition("/")[0] not in STATE_FOLDERS
    is_ours = target.is_file() and is_sealed(target.read_bytes(), PROGRAM)
    if target.exists() and not is_ours and (not target.is_file() or target.stat().st_size):
        raise refusal("path-taken", "exists, and is not an unedited report", "Name another place with --out", name)
    if ".git" in name.split("/") or (is_inside and _would_hide(work, name, is_ours)):
        raise refusal("path-taken", "cannot be left out of the job's changes", "Name another place with --out", name)
    return name if is_inside else ""


def _redirected_into(work: Work) -> str:
    """The file of the tree that `report > FILE` is filling, if it may be left out."""
    path = work.call.redirected_into(lambda: work.tree)
    return "" if not path or _would_hide(work, path, False) else path


def _would_hide(work: Work, path: str, is_report: bool) -> bool:
    """Whether a report there would pass for an output, or cover up the loss of a project's file."""
    job = work.job
    if Scope(job.watched).covers(path) or path in job.exempt():
        return True
    if is_report or path in job.by_products:
        return False
    return path in job.accepted or path in work.baseline.files or bool(work.tree.files.get(path, ("",))[0])


def _leave_out(work: Work, path: str, text: str) -> None:
    call = work.call
    content_id = Git(call.root, "hash-object", "--stdin").output(f"{text}\n".encode()).decode().strip()
    bystander = call.caller.model_copy(update={"session": ""})  # Reading a job does not join it, for the hooks.
    with call.store.lock():
        work.journal.refresh()
        work.journal.append("report", bystander, path=path, entry=f"100644 {content_id}")
        call.store.note_reports({path: f"100644 {content_id}"})
