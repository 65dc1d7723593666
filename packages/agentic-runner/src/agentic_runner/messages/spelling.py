"""The commands that replies print most often."""

import shlex

from agentic_runner.job.state import Job
from agentic_runner.plan.form import CODING
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import program


def command(call: Call, words: str) -> str:
    """For the job that this call is about. It is named where it was chosen, or where others are open."""
    return call.command(f"{words} --job {call.chosen}" if call.chosen else words)


def signed(call: Call, words: str) -> str:
    """An owner's command. A caller that only its name identifies must keep giving it."""
    return command(call, words) + _signature(call)


def approvers_command(call: Call, verb: str, names: list[str], approver: str) -> str:
    reason = " --why TEXT" if verb == "reject" else ""
    return command(call, f"{verb} {' '.join(names)} --as {shlex.quote(approver)}{reason}")


def amend_command(call: Call, job: Job, flags: str = "") -> str:
    return call.command(f"plan {shlex.quote(job.plan_file.path)} --why TEXT {flags}".strip())


def intake_command(call: Call, order: str) -> str:
    return f"{program(CODING)} intake --order {shlex.quote(call.printed(call.root / order))}{_signature(call)}"


def _signature(call: Call) -> str:
    return f" --as {shlex.quote(call.caller.id)}" if call.caller.named else ""
