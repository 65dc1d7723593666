from typing import Annotated

from control_plane_schema.console.listing import listing
from typer import Option

from coding_agents.call import Call, command
from coding_agents.task.state import Task
from control_plane_schema.documents.reply import Reply


def list_tasks(
    call: Call, limit: Annotated[int, Option(min=1, metavar="N", help="How many closed ones.")] = 20
) -> Reply:
    """Show the open tasks and the latest closed ones. Open any of them with --task."""
    reply = listing(call.store, Task, "tasks", limit, lambda task: task.terms.goal)
    reply.next = command("status --task ID" if reply.data["tasks"] else "intake BRIEF")
    return reply
