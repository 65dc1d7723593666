from typing import Annotated

from typer import Option

from coding_agents.call import Call, command
from coding_agents.codex.doctor.checkup import diagnose
from coding_agents.measure.repair import examine
from control_plane_schema.documents.reply import Reply


def doctor(
    call: Call,
    repair: Annotated[
        bool, Option("--repair", help="Keep a damaged journal's intact part; set the rest aside.")
    ] = False,
) -> Reply:
    """Say how healthy the install, the host and the state are."""
    reply = examine(call, repair)
    if not repair:
        host = diagnose(call.root)
        reply.lines = host.lines + reply.lines
        reply.gaps = host.gaps + reply.gaps
    reply.next = "" if reply.gaps else command("status")
    return reply
