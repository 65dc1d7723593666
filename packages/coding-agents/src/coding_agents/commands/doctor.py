from coding_agents.codex.diagnosis import diagnose
from coding_agents.measure.damage import examine
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Repair
from control_plane_schema.documents.reply import Reply


def doctor(call: Call, repair: Repair = False) -> Reply:
    """Say how healthy the install, the host and the state are."""
    reply = examine(call, repair)
    if not repair:
        host = diagnose(call.root)
        reply.lines, reply.gaps, reply.data = host.lines + reply.lines, host.gaps + reply.gaps, host.data
    reply.next = "" if reply.gaps else call.command("status")
    return reply
