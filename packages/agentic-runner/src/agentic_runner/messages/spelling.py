"""The commands that replies print most often."""

import shlex

from agentic_runner.job.state import Job
from agentic_runner.plan.form import CODING
from control_plane_schema.console.call import Call
from control_plane_schema.documents.reply import program


def command(call: Call, words: str) -> str:
    """A command for this call's job, which it names where that was chosen or others are open."""
    if call.chosen:
        words += f" --job {call.chosen}"
    return call.command(words)


def signed(call: Call, words: str) -> str:
    """An owner's command. A caller that only its name identifies must keep giving it."""
    return command(call, words) + _signature(call)


def approvers_commands(call: Call, name: str, approver: str) -> tuple[str, str]:
    """The command that approves the branch, and the one that rejects it."""
    words = f"{name} --as {shlex.quote(approver)}"
    return command(call, f"approve {words}"), command(call, f"reject {words} --why TEXT")


def amend_command(call: Call, job: Job, flags: str = "") -> str:
    return call.command(f"plan {shlex.quote(job.plan_file.path)} --why TEXT {flags}".strip())


def intake_command(call: Call, order: str) -> str:
    return f"{program(CODING)} intake --order {shlex.quote(call.printed(call.root / order))}{_signature(call)}"


def _signature(call: Call) -> str:
    if call.caller.named:
        return f" --as {shlex.quote(call.caller.id)}"
    return ""
