import shutil

from agentic_runner.job.state import Job
from agentic_runner.plan.form import CODING
from control_plane_schema.console.call import Call
from control_plane_schema.console.caller import host_of_caller
from control_plane_schema.console.options import Repair
from control_plane_schema.documents.reply import Reply, program


def doctor(call: Call, repair: Repair = False) -> Reply:
    """Say how healthy the install, the host and the state are."""
    store = call.store
    journals = [store.journal(name, Job, read=False) for name in store.live_ids(call.chosen)]
    findings = store.find_damage(journals, call.caller if repair else None)
    if not repair:
        findings.lines = _surroundings(call) + findings.lines
    if not findings.gaps:
        findings.next = call.command("status")
    return findings


def _surroundings(call: Call) -> list[str]:
    host = host_of_caller(call.root)
    subagents = "not seen from here"
    if host.runtime:
        subagents = f"{host.runtime}, {host.children} at once"
    sibling = "on PATH" if shutil.which(CODING) else "not on PATH; only its own branches need it"
    return [f"{call.program.name} {call.program.version}", f"Subagents: {subagents}", f"{program(CODING)}: {sibling}"]
