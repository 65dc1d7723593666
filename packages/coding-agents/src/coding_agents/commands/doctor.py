from coding_agents.codex.doctor.checkup import diagnose
from coding_agents.measure.damage import examine
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Repair
from control_plane_schema.documents.reply import Reply


def doctor(call: Call, repair: Repair = False) -> Reply:
    """Say how healthy the install, the host and the state are."""
    reply = examine(call, repair)
    if not repair:
        host = diagnose(call.root)
        reply.lines = host.lines + reply.lines
        reply.gaps = host.gaps + reply.gaps
    reply.next = "" if reply.gaps else call.command("status")
    return reply
