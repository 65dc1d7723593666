"""The formats of a report. To add one, write a module that renders a `Report`, and name it here."""

from pathlib import Path
from typing import Literal

from coding_agents import NAME
from coding_agents.receipt.reports import markdown, proof_loop, saving
from coding_agents.receipt.reports.model import Report
from coding_agents.task.state import Task
from control_plane_schema.console.call import Call
from control_plane_schema.documents.markup import sealed
from control_plane_schema.documents.reply import refusal
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.store import VALID_ID

Format = Literal["markdown", "html", "proof-loop"]


def by_file_name(name: str) -> Format:
    return "html" if name.lower().endswith((".html", ".htm")) else "markdown"


def render(call: Call, report: Report, journal: Journal[Task] | None, form: Format) -> str:
    """A format that is one file. There is no journal where the report is of a receipt alone."""
    if form == "html":
        from coding_agents.receipt.reports import page  # jinja2 is slow to import.

        return sealed(page.render(call, report, journal), NAME)
    return sealed(markdown.render(report), NAME)


def export_proof_loop(call: Call, report: Report, journal: Journal[Task] | None, folder: Path | None) -> Path:
    """Writes the format that is a folder, and gives that folder."""
    name = report.evidence.id
    if folder is None and not VALID_ID.fullmatch(name):
        raise refusal("bad-id", "cannot name a folder", "Name one with --out", name)
    folder = folder or call.root / ".agent/tasks" / name
    prefix = call.shown(folder) if folder.is_relative_to(call.root) else "."
    brief = None
    if journal and journal.state.sources.brief:
        brief = call.root / journal.state.sources.brief.path
    saving.save_folder(call, folder, proof_loop.render(report, prefix), brief)
    return folder
