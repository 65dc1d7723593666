"""Both plugins' hook: `hook.py PLUGIN`, with the event on standard input.

It runs outside the sandbox in every session, so it trusts nothing in the repository, runs nothing, and does the least
that shows whether this session has work open. `launcher.advice` does the rest.
"""

import json
import os
import stat
import sys

PLUGINS = ("agentic-runner", "coding-agents")  # When both have work open, the first speaks at Stop.
LARGEST_SUMMARY = 4_000_000


def open_folders(start: str) -> "tuple[str, dict[str, str]]":
    """The nearest folder at or above `start` that has state, and each plugin's folder of summaries in it."""
    root = os.path.realpath(start)
    while True:
        folders = {plugin: os.path.join(root, f".{plugin}", "_open") for plugin in PLUGINS}
        found = {name: path for name, path in folders.items() if os.path.isdir(path) and os.path.realpath(path) == path}
        if found or root == os.path.dirname(root):
            return root, found
        root = os.path.dirname(root)


def summaries(folder: str, session: str) -> "dict[str, object]":
    """What this session opened or joined, by file name. A file that cannot be read as a summary is none."""
    found = {}
    for entry in os.scandir(folder):
        try:
            status = entry.stat(follow_symlinks=False)
            if stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_SUMMARY:
                with open(entry.path, "rb") as file:
                    summary = json.load(file)
                if isinstance(summary["sessions"], list) and session in summary["sessions"]:
                    found[entry.name] = summary
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            continue
    return found


def main() -> None:
    plugin, event = sys.argv[1], json.load(sys.stdin.buffer)
    root, folders = open_folders(event["cwd"])
    work = {name: summaries(folder, event["session_id"]) for name, folder in folders.items()}
    if work.get(plugin) and sys.version_info >= (3, 11):
        sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
        from launcher.advice import advise

        if reply := advise(plugin, event, root, work):
            print(json.dumps(reply))


if __name__ == "__main__":
    try:  # noqa: SIM105 - contextlib would slow every idle call
        main()
    except (OSError, ValueError, LookupError, TypeError):
        pass  # Hooks are help only: an event that cannot be understood goes through.
