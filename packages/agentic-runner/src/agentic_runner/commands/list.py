from datetime import datetime
from typing import Annotated

from typer import Option

from agentic_runner.call import Call
from agentic_runner.job import Job
from control_plane_schema.reply import Refusal, Reply, Table
from control_plane_schema.text import clip


def list_jobs(
    call: Call, limit: Annotated[int, Option(min=1, metavar="N", help="How many closed ones.")] = 20
) -> Reply:
    """Show the open job and the latest closed ones. Open any of them with --task."""
    names, total = call.store.recent_ids(limit)
    rows = [_row(call, name) for name in names]
    lines = [f"{len(rows)} of {total} jobs"] if total > len(rows) or not rows else []
    columns = ["id", "state", "opened", "goal"]
    return Reply(
        lines=lines + [" ".join(row) for row in rows],
        tables=[Table(columns=[each.title() for each in columns], rows=rows, replaces=len(lines))],
        next=call.command("status --task ID" if rows else "plan FILE"),
        data={"jobs": [dict(zip(columns, row, strict=True)) for row in rows]},
    )


def _row(call: Call, name: str) -> list[str]:
    try:
        job = call.store.journal(name, Job).state
    except Refusal as refused:
        return [name, refused.gaps[0].code, "", ""]
    if job.baseline is None:
        return [name, "lost", "", ""]
    return [name, job.outcome, f"{datetime.fromtimestamp(job.opened):%Y-%m-%d %H:%M}", clip(job.plan.goal, 80)]
