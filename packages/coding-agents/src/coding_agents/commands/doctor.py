from coding_agents.codex.doctor.checkup import diagnose
from coding_agents.measure.damage import find_damage
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Repair
from control_plane_schema.documents.reply import Reply


def doctor(call: Call, repair: Repair = False) -> Reply:
    """Say how healthy the install, the host and the state are.

    It reports versions, project and hook trust, the model, the subagent runtime, the thread limit and the roles, and
    exits 1 on a gap. It asks Codex for the merged settings in a throwaway home with no login, so it starts no model
    turn and does not see settings that are served by account.

    It names one unknown key for each file, so run it again after mending one. Without Codex, or in a read-only
    sandbox, it reads the files itself, and misses unknown keys, hook trust and most faults in roles.
    """
    reply = find_damage(call, repair)
    if not repair:
        host = diagnose(call.root)
        reply.lines = host.lines + reply.lines
        reply.gaps = host.gaps + reply.gaps
    reply.next = "" if reply.gaps else call.command("status")
    return reply
