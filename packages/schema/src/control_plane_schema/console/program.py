"""A plugin's command line, and the entry point that both share. Nothing slow is imported here."""

import gc
import os
from typing import NamedTuple

from control_plane_schema import posix  # noqa: F401 - on Windows it says so, and exits.


class Program(NamedTuple):
    """`examples` maps each verb to one use of it. A verb is the function of its name in `PACKAGE.commands.VERB`.

    `noun` is what the program opens and closes, and `opening` the words that open one.
    """

    name: str
    version: str
    help: str
    noun: str
    opening: str
    examples: dict[str, str]

    def run(self, spelling: dict[str, str] | None = None) -> None:
        """`spelling` is how printed commands call each program, where that is not by its name."""
        gc.disable()
        from control_plane_schema.console.app import run

        # All is written by then, and taking Python's modules apart would add a twentieth to the command's time.
        os._exit(run(self, spelling or {}))
