from typing import Annotated

from control_plane_schema.console.listing import listing
from typer import Option

from agentic_runner.call import Call
from agentic_runner.job import Job
from control_plane_schema.documents.reply import Reply


def list_jobs(
    call: Call, limit: Annotated[int, Option(min=1, metavar="N", help="How many closed ones.")] = 20
) -> Reply:
    """Show the open job and the latest closed ones. Open any of them with --task."""
    reply = listing(call.store, Job, "jobs", limit, lambda job: job.plan.goal)
    reply.next = call.command("status --task ID" if reply.data["jobs"] else "plan FILE")
    return reply
