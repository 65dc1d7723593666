"""Both plugins' hook: `hook.py PLUGIN FOLDER`, with the event on standard input. FOLDER is where Codex started it.

It runs outside the sandbox in every session, so it trusts nothing in the repository, runs nothing, and does the least
that shows whether this session has work open. `launcher.advice` does the rest. Before `setup` it may be given an old
Python 3, on which it must parse and stay silent.
"""

import os
import sys

PLUGINS = ("agentic-runner", "coding-agents")  # When both have work open, the first speaks at Stop.
# Cut (bytes): The summary of a task or job that a hook reads. A larger one is passed over.
LARGEST_SUMMARY = 4_000_000


def summary_files(start: str) -> "tuple[str, dict[str, list[os.DirEntry[str]]]]":
    """The nearest folder at or above `start` that has state, and each plugin's files there. No link is followed."""
    root = os.path.realpath(start)
    while True:
        files = {}
        for plugin in PLUGINS:
            folder = os.path.join(root, f".{plugin}", "_open")
            if os.path.isdir(folder) and os.path.realpath(folder) == folder:
                files[plugin] = [entry for entry in os.scandir(folder) if entry.is_file(follow_symlinks=False)]
        if files or root == os.path.dirname(root):
            return root, files
        root = os.path.dirname(root)


def summaries(files: "list[os.DirEntry[str]]", session: str) -> "dict[str, object]":
    """What this session opened or joined, by file name. A file that cannot be read as a summary is none."""
    import json

    found = {}
    for entry in files:
        if entry.name.startswith("."):  # A draft that a crash left.
            continue
        try:
            with open(entry.path, "rb") as file:
                summary = json.loads(file.read(LARGEST_SUMMARY))
            if isinstance(summary["sessions"], list) and session in summary["sessions"]:
                found[entry.name] = summary
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            continue
    return found


def main(plugin: str, started_in: str) -> None:
    text = sys.stdin.buffer.read()
    if b'"tool_name":"Bash"' in text and b"clean" not in text:  # Every shell command comes here.
        return
    # Importing json takes as long as starting Python, so first try the usual case: an idle event about this folder.
    if os.fsencode(f'"{started_in}"') in text:
        _, files = summary_files(started_in)
        if not files.get(plugin):
            return
    import json

    event = json.loads(text)
    root, files = summary_files(event["cwd"])
    joined = {owner: summaries(entries, event["session_id"]) for owner, entries in files.items()}
    if joined.get(plugin) and sys.version_info >= (3, 11):
        sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))
        from launcher.advice import advise

        reply = advise(plugin, event, root, joined)
        if reply:
            print(json.dumps(reply))


if __name__ == "__main__":
    try:  # noqa: SIM105 - contextlib would slow every idle call
        main(*sys.argv[1:])
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        pass  # Hooks are help only: an event that cannot be understood goes through.
