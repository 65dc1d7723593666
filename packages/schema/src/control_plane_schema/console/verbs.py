"""The verbs that do the same in both plugins."""

from datetime import datetime
from typing import Annotated

from typer import Option

from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import Refusal, Reply, Table
from control_plane_schema.documents.text import clip
from control_plane_schema.journal.state import TaskOrJob

Limit = Annotated[int, Option("--limit", min=1, metavar="N", help="How many closed ones.")]
_COLUMNS = ["id", "state", "opened", "goal"]


def setup(call: Call, remove: Annotated[bool, Option("--remove", help="Undo all of it.")] = False) -> Reply:
    """Download the Codex plugin's dependencies, and put its commands in ~/.local/bin.

    It installs wheels pinned by hash into `$CODEX_HOME/agentic-control-plane/`, with the first suitable Python outside
    the project and outside any virtual environment. pip's index, proxy and certificate settings apply. It is safe to
    interrupt or repeat, and leaves alone any file in ~/.local/bin that is not ours.
    """
    # The launcher answers `setup` itself, so only a copy that was installed as a Python package gets here.
    if remove:
        return Reply(lines=["Nothing to undo: this copy is a Python package. Uninstall it with pip, pipx or uv."])
    return Reply(lines=["No set-up is needed: this copy is a Python package."], next=call.command("status"))


def listing(call: Call, model: type[TaskOrJob], limit: int) -> Reply:
    names, total = call.store.recent_ids(limit)
    rows = [_row(call, name, model) for name in names]
    plural = f"{call.program.noun}s"
    heading = []
    if total > len(rows) or not rows:
        heading.append(f"{len(rows)} of {total} {plural}")
    return Reply(
        lines=heading + [" ".join(row) for row in rows],
        next=call.command("status --task ID" if rows else call.program.opening),
        tables=[Table(columns=[column.title() for column in _COLUMNS], rows=rows, replaces=len(heading))],
        data={plural: [dict(zip(_COLUMNS, row, strict=True)) for row in rows]},
    )


def _row(call: Call, name: str, model: type[TaskOrJob]) -> list[str]:
    try:
        state = call.store.journal(name, model).state
    except Refusal as refused:
        return [name, refused.gaps[0].code, "", ""]
    if state.baseline is None:
        return [name, "lost", "", ""]
    return [name, state.outcome, f"{datetime.fromtimestamp(state.opened):%Y-%m-%d %H:%M}", clip(state.goal, 80)]
