import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from coding_agents.commands.lookup import reading
from coding_agents.receipt.reports import formats, gathering, saving
from coding_agents.receipt.reports.formats import Format
from coding_agents.receipt.reports.model import Report
from coding_agents.task.state import Task
from control_plane_schema.console import options as shared
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Reply, refusal
from control_plane_schema.journal.journal import Journal


def report(
    call: Call,
    form: Annotated[Format | None, Option("--format", help="markdown by default; html for --out FILE.html.")] = None,
    out: shared.Out = "",
    logs: shared.Logs = False,
    receipt: Annotated[
        shared.Texts, Option(metavar="FILE", help="Report on this receipt, or several; needs no task.")
    ] = None,
    base: shared.ReceiptBase = "",
) -> Reply:
    """Show the result for a pull request or a browser. It makes no evidence stale.

    A warning sign stands only for a waiver, for a term that was given up and not restored, or for a change that is not
    proved. A closed task is told by its receipt, and marked stale if its files have changed since. Local paths are
    shortened, secrets are masked, and other people's text is escaped.

    `html` is one file with no script, and adds a timeline and the diff; on a terminal it is written to the task's
    folder. `proof-loop` writes `.agent/tasks/ID/` in the layout of repo-task-proof-loop: its verdict is PASS for a
    done and fresh task, FAIL for a failed check or criterion or an open finding, and else UNKNOWN.

    `--out` replaces only an empty file or an unedited report. A report written by `--out` or `>` is no change of any
    task's until something edits it; a copy made by `tee` is. With `--receipt` no check runs, and there is no timeline,
    diff or log.
    """
    if receipt and logs:
        raise refusal("usage", "a receipt holds no logs", "Leave it out", "--logs", status=2)
    if base and not receipt:
        raise refusal("usage", "goes with --receipt", "Name the receipt", "--base", status=2)
    form = form or formats.by_file_name(out)
    if receipt and len(receipt) > 1 and form != "markdown":
        raise refusal("usage", "shows one receipt", "Name one, or use --format markdown", form, status=2)
    target = None
    if out not in ("", "-", "/dev/stdout"):
        target = Path(call.directory, os.path.expanduser(out)).resolve()
    if receipt:
        return _deliver(call, gathering.of_receipts(call, receipt, base), None, form, target)
    journal = reading(call)
    if form == "html" and not out and sys.stdout.isatty():
        target = journal.folder / "report.html"

    def answer() -> Reply:
        return _deliver(call, gathering.of_task(call, journal, logs), journal, form, target)

    return saving.printing(call, journal, answer)


def _deliver(call: Call, made: Report, journal: Journal[Task] | None, form: Format, target: Path | None) -> Reply:
    is_fresh = None  # Where nothing could be compared.
    if made.stale is not None:
        is_fresh = not made.stale and not made.unaccounted
    data = {"task": made.evidence.id, "state": made.evidence.outcome, "fresh": is_fresh}
    if form == "proof-loop":
        target = formats.export_proof_loop(call, made, journal, target)
    else:
        text = formats.render(call, made, journal, form)
        if target is None:
            return Reply(lines=[text], data=data, verbatim=True)
        saving.save_file(call, target, text)
    line = f"{made.evidence.id} {made.headline.lower()}; wrote {shlex.quote(call.printed(target))}"
    return Reply(lines=[line], next="show it to the user", data=data | {"report": call.shown(target)})
