import shutil
from typing import Annotated

from typer import Option

from agentic_runner import __version__
from agentic_runner.call import PROGRAM, Call
from agentic_runner.job import Job
from agentic_runner.plan import CODING
from control_plane_schema.console import caller as author
from control_plane_schema.documents.reply import Reply, program


def doctor(
    call: Call,
    repair: Annotated[bool, Option("--repair", help="Keep a damaged journal's intact part.")] = False,
) -> Reply:
    """Say how healthy the install, the host and the state are."""
    store, host = call.store, author.host(call.root)
    journals = [store.journal(name, Job, read=False) for name in store.live_ids(call.task_id)]
    reply = store.examine(journals, call.caller if repair else None)
    if not repair:
        subagents = f"{host.runtime}, {host.children} at once" if host.runtime else "not seen from here"
        sibling = "on PATH" if shutil.which(CODING) else "not on PATH; only its own branches need it"
        reply.lines[:0] = [f"{PROGRAM} {__version__}", f"Subagents: {subagents}", f"{program(CODING)}: {sibling}"]
    reply.next = "" if reply.gaps else call.command("status")
    return reply
