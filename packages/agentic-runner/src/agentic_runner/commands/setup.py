"""The launcher answers `setup` itself, so only a copy that was installed as a Python package gets here."""

from typing import Annotated

from typer import Option

from agentic_runner.call import Call
from control_plane_schema.documents.reply import Reply


def setup(call: Call, remove: Annotated[bool, Option("--remove", help="Undo all of it.")] = False) -> Reply:
    """Download the Codex plugin's dependencies, and put its commands in ~/.local/bin."""
    if remove:
        return Reply(lines=["Nothing to undo: this copy is a Python package. Uninstall it with pip, pipx or uv."])
    return Reply(lines=["No set-up is needed: this copy is a Python package."], next=call.command("status"))
