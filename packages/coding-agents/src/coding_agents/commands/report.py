import os
import shlex
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from coding_agents.call import PROGRAM, Call
from coding_agents.receipt.reports import gathering, markdown, proof_loop, saving
from coding_agents.receipt.reports.model import Report
from coding_agents.work import Work
from control_plane_schema.documents.markup import sealed
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.journal.store import VALID_ID

Format = Literal["markdown", "html", "proof-loop"]


def report(
    call: Call,
    form: Annotated[Format | None, Option("--format", help="markdown by default; html for --out FILE.html.")] = None,
    out: Annotated[str, Option(metavar="PATH", help="Write it there instead of printing it.")] = "",
    logs: Annotated[bool, Option("--logs", help="Include the checks' output.")] = False,
    receipt: Annotated[str, Option(metavar="FILE", help="Report on this receipt; needs no task.")] = "",
) -> Reply:
    """Show the result for a pull request or a browser. It makes no evidence stale."""
    if receipt and logs:
        raise refusal("usage", "a receipt holds no logs", "Leave it out", "--logs", status=2)
    form = form or ("html" if out.lower().endswith((".html", ".htm")) else "markdown")
    target = None if out in ("", "-", "/dev/stdout") else Path(call.directory, os.path.expanduser(out)).resolve()
    if receipt:
        return _deliver(call, gathering.of_receipt(call, receipt), None, form, target)
    work = Work(call, call.task(closed=True))
    if form == "html" and not out and sys.stdout.isatty():
        target = work.journal.folder / "report.html"
    return saving.printing(work, lambda: _deliver(call, gathering.of_task(work, logs), work, form, target))


def _deliver(call: Call, made: Report, work: Work | None, form: Format, target: Path | None) -> Reply:
    if form == "proof-loop":
        return _written(call, made, _export(call, made, work, target))
    text = sealed(_page(made, work) if form == "html" else markdown.render(made), PROGRAM)
    if target is None:
        return Reply(lines=[text], data=_data(made), verbatim=True)
    saving.save_file(call, target, text)
    return _written(call, made, target)


def _page(made: Report, work: Work | None) -> str:
    from coding_agents.receipt.reports import page

    return page.render(made, work)


def _export(call: Call, made: Report, work: Work | None, target: Path | None) -> Path:
    name = made.evidence.id
    if not target and not VALID_ID.fullmatch(name):
        raise refusal("bad-id", "cannot name a folder", "Name one with --out", name)
    folder = target or call.root / ".agent/tasks" / name
    prefix = call.shown(folder) if folder.is_relative_to(call.root) else "."
    brief = call.root / work.task.sources.brief.path if work and work.task.sources.brief else None
    saving.save_folder(call, folder, proof_loop.render(made, prefix), brief)
    return folder


def _written(call: Call, made: Report, path: Path) -> Reply:
    line = f"{made.evidence.id} {made.headline.lower()}; wrote {shlex.quote(call.printed(path))}"
    return Reply(lines=[line], next="show it to the user", data=_data(made) | {"report": call.shown(path)})


def _data(made: Report) -> dict[str, object]:
    fresh = None if made.stale is None else not made.stale
    return {"task": made.evidence.id, "state": made.evidence.outcome, "fresh": fresh}
