"""The commands that replies print most often."""

import shlex

from agentic_runner.job.state import Job
from agentic_runner.plan.form import CODING
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import program


def signed(call: Call, words: str) -> str:
    """An owner's command. A caller that only its name identifies must keep giving it."""
    return call.command(words) + _signature(call)


def amend_command(call: Call, job: Job, flags: str = "") -> str:
    return call.command(f"plan {shlex.quote(job.plan_file.path)} --why TEXT {flags}".strip())


def intake_command(call: Call, order: str) -> str:
    return f"{program(CODING)} intake --order {shlex.quote(call.printed(call.root / order))}{_signature(call)}"


def _signature(call: Call) -> str:
    return f" --as {shlex.quote(call.caller.id)}" if call.caller.named else ""
