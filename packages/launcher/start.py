"""From the command line to a plugin's `main`, in one process. Every call pays for this file, so it stays short."""

import os
import sys
from importlib import import_module

from launcher import importer, posix
from launcher.places import IN_CACHE, PACKAGES, PLUGIN_OF, RUNTIME, WITH_VALUE, copies, environment, ready_mark
from launcher.spelling import agent_workspace, spell


def main() -> None:
    del sys.argv[0]
    if not sys.argv or sys.argv[0] not in PLUGIN_OF:
        sys.exit(f"Usage: launch.py {'|'.join(PLUGIN_OF)} [ARGUMENTS]")
    program = sys.argv[0]
    if verb(sys.argv[1:]) == "setup" and program in PLUGIN_OF.values():
        from launcher.commands import setup

        sys.exit(setup(program, sys.argv[1:]))
    if not claim_environment(program):
        from launcher.commands import first_use

        status = first_use(PLUGIN_OF[program])
        if status:
            sys.exit(status)
        claim_environment(program)
    run(program)


def verb(arguments: list[str]) -> str:
    """The options that every command takes may stand before it."""
    previous = ""
    for word in arguments:
        if previous not in WITH_VALUE and not word.startswith("-"):
            return word
        previous = word
    return ""


def claim_environment(program: str) -> bool:
    """Keep the environment from being cleared away until this process ends. False if it is not built."""
    try:
        mark = os.open(ready_mark(environment()), os.O_RDONLY)
    except OSError:
        return False
    posix.lock(mark, shared=True)
    if os.fstat(mark).st_nlink and (RUNTIME / program).exists():
        return True
    os.close(mark)
    return False


def run(program: str) -> None:
    plugin, dependencies = PLUGIN_OF[program], environment()
    sys.path.remove(str(PACKAGES))
    sys.path.append(str(dependencies / "site-packages"))
    importer.install(dependencies, PACKAGES / plugin / "src", PACKAGES / "schema/src")
    sys.dont_write_bytecode = False
    if program == "codex-v1":
        sys.exit(import_module("coding_agents.codex.v1.cli").main())
    spelling = spell_programs(plugin)
    sys.exit(import_module(f"{plugin.replace('-', '_')}.cli").main(spelling))


def spell_programs(plugin: str) -> dict[str, str]:
    """How this plugin's replies are to name each program that is there."""
    try:
        workspace = agent_workspace()
    except FileNotFoundError:  # The current folder is gone, which the plugin explains.
        workspace = None
    spelling = {}
    for program, owner in PLUGIN_OF.items():
        if not IN_CACHE or owner == plugin or copies(owner):
            spelling[program] = spell(program, workspace)
    return spelling
