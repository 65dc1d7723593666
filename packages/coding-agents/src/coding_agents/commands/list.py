from datetime import datetime
from typing import Annotated

from typer import Option

from coding_agents.call import Call, command
from coding_agents.task import Task
from control_plane_schema.reply import Refusal, Reply, Table
from control_plane_schema.text import clip


def list_tasks(
    call: Call, limit: Annotated[int, Option(min=1, metavar="N", help="How many closed ones.")] = 20
) -> Reply:
    """Show the open tasks and the latest closed ones. Open any of them with --task."""
    names, total = call.store.recent_ids(limit)
    rows = [_row(call, name) for name in names]
    lines = [f"{len(rows)} of {total} tasks"] if total > len(rows) or not rows else []
    columns = ["id", "state", "opened", "goal"]
    return Reply(
        lines=lines + [" ".join(row) for row in rows],
        tables=[Table(columns=[each.title() for each in columns], rows=rows, replaces=len(lines))],
        next=command("status --task ID" if rows else "intake BRIEF"),
        data={"tasks": [dict(zip(columns, row, strict=True)) for row in rows]},
    )


def _row(call: Call, name: str) -> list[str]:
    try:
        task = call.store.journal(name, Task).state
    except Refusal as refused:
        return [name, refused.gaps[0].code, "", ""]
    if task.baseline is None:
        return [name, "lost", "", ""]
    return [name, task.outcome, f"{datetime.fromtimestamp(task.opened):%Y-%m-%d %H:%M}", clip(task.terms.goal, 80)]
