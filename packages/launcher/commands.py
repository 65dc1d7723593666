"""`setup`, and what happens when a plugin is used before it."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from launcher import runtime, stubs
from launcher.places import IN_CACHE, PACKAGES, PLUGIN_OF, RUNTIME, USER_BIN, WITH_VALUE, copies, in_sandbox
from launcher.runtime import BuildError
from launcher.spelling import agent_workspace, for_shell, is_exposed, spell

CANNOT_WORK_HERE, INTERRUPTED = 3, 130


def setup(plugin: str, arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog=f"{plugin} setup",
        description="Download the plugins' dependencies into Codex's folder, and put their commands in ~/.local/bin.",
    )
    parser.add_argument("verb", help=argparse.SUPPRESS)
    parser.add_argument("--remove", action="store_true", help="undo all of it")
    parser.add_argument("--json", action="store_true", help="answer with one JSON object")
    parser.add_argument(*WITH_VALUE, help=argparse.SUPPRESS)  # Here they change nothing.
    options = parser.parse_args(arguments)
    if in_sandbox():
        return ask_for_approval(plugin, "setup --remove" if options.remove else "setup", "This sandbox cannot do that.")
    return attempt(partial(remove if options.remove else install, plugin))


def first_use(plugin: str) -> int:
    if in_sandbox() or os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED"):
        return ask_for_approval(plugin, "setup", f"{plugin} needs its Python dependencies: one download.")

    def build() -> None:
        print(f"First use: downloading the dependencies of {plugin} into {RUNTIME} ...", file=sys.stderr)
        with runtime.locked() as lock:
            runtime.build(lock)

    return attempt(build)


def install(plugin: str) -> None:
    with runtime.locked() as lock:
        runtime.build(lock)
        requested_mark(plugin).touch()
        lines = [f"The dependencies are in {RUNTIME}."]
        for program, owner in PLUGIN_OF.items():
            if copies(owner) or owner == plugin:
                lines += link(USER_BIN / program, or_this_clone=not copies(owner))
            elif not stubs.runs_a_clone(USER_BIN / program):
                stubs.remove(USER_BIN / program)
    if not copies(plugin):
        lines.append(f"Until Codex has the {plugin} plugin installed, the command runs the copy in {PACKAGES}.")
    if USER_BIN not in map(Path, os.get_exec_path()):
        lines.append(f"{USER_BIN} is not on PATH; add it to shorten the commands.")
    succeed(lines, f"{spell(plugin, agent_workspace())} status")


def link(stub: Path, or_this_clone: bool) -> list[str]:
    """The stub is a convenience: without it, replies spell out a longer path."""
    try:
        if stubs.is_foreign(stub):
            return [f"Left {stub} alone: it is another program's."]
        stubs.write(stub, or_this_clone)
    except OSError as error:
        return [f"Could not write {stub}: {error.strerror}."]
    return [f"Wrote {stub}."]


def remove(plugin: str) -> None:
    with runtime.locked():
        requested_mark(plugin).unlink(missing_ok=True)
        staying = set(filter(is_set_up, PLUGIN_OF.values()))
        if not staying:
            runtime.remove(*map(requested_mark, PLUGIN_OF.values()))
        for program, owner in PLUGIN_OF.items():
            if owner not in staying:
                stubs.remove(USER_BIN / program)
    if staying:
        (other,) = staying
        succeed([f"Removed the commands of {plugin}. {RUNTIME} stays until `{other} setup --remove`."])
    else:
        succeed([f"Removed all that `setup` put in {RUNTIME} and {USER_BIN}."])


def is_set_up(plugin: str) -> bool:
    return requested_mark(plugin).exists() and (bool(copies(plugin)) or stubs.runs_a_clone(USER_BIN / plugin))


def requested_mark(plugin: str) -> Path:
    """Says that this plugin's own `setup` was run, so that the other's `--remove` leaves it working."""
    return RUNTIME / f"set-up-by-{plugin}"


def attempt(action: Callable[[], None]) -> int:
    try:
        action()
    except BuildError as error:
        return refuse("setup-failed", *error.args)
    except OSError as error:
        return refuse("setup-failed", str(error), "Mend that, then run this again.")
    except KeyboardInterrupt:
        print("Interrupted. Run this again to start afresh.", file=sys.stderr)
        return INTERRUPTED
    return 0


def ask_for_approval(plugin: str, verb: str, why: str) -> int:
    if not IN_CACHE and is_exposed(PACKAGES, Path.cwd()):
        message = f"{why} An agent can rewrite this copy of it, so do not ask to run it outside the sandbox."
        return refuse("setup-needed", message, f"Ask the user: install the {plugin} plugin in Codex, and use that.")
    command = f"{spell(plugin, Path.cwd())} {verb}"
    places = f"{for_shell(RUNTIME)} and {for_shell(USER_BIN)}"
    fix = f"Run the next command alone, outside the sandbox, with the user's approval. It writes only in {places}."
    return refuse("setup-needed", why, fix, command)


def succeed(lines: list[str], step: str = "") -> None:
    answer({"ok": True, "gaps": [], "next": step, "text": "\n".join(lines)}, lines, step)


def refuse(code: str, message: str, fix: str, step: str = "") -> int:
    gap = {"code": code, "subject": "", "message": message, "fix": fix}
    answer({"ok": False, "gaps": [gap], "next": step or fix}, [f"{code}: {message}", f"  Fix: {fix}"], step)
    return CANNOT_WORK_HERE


def answer(fields: dict[str, object], lines: list[str], step: str) -> None:
    """In the form of the plugins' replies, whose code cannot be imported before its dependencies are there."""
    if "--json" in sys.argv:
        print(json.dumps(fields))
        return
    print("\n".join(lines))
    if step:
        print(f"Next: {step}")
