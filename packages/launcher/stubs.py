"""Small scripts at fixed paths that run whichever version of a plugin Codex has installed."""

import os
import shlex
from pathlib import Path

from launcher.places import MARKETPLACE, PLUGIN_OF, RUNTIME, own_path

HEADER = b"#!/bin/sh\n# Written by the `setup` of Agentic Control Plane; `setup --remove` deletes it.\n"
CLONE = "_clone="
BODY = """\
_newest=
for _launcher in {versions}/*/{plugin}/bin/{program}; do
  [ -n "$_newest" ] && [ "$_newest" -nt "$_launcher" ] || _newest=$_launcher
done
[ -x "$_newest" ] && exec "$_newest" "$@"
{last_resort}echo "The {plugin} plugin is not installed. Add it: codex plugin add {plugin}@"{marketplace} >&2
echo "Or delete $0 and, if the other plugin is gone too, "{runtime} >&2
exit 3
"""


def text(program: str, or_this_clone: bool = False) -> bytes:
    """An installed plugin always comes before the clone."""
    clone = f'{CLONE}{shlex.quote(str(own_path(program)))}\n[ -x "$_clone" ] && exec "$_clone" "$@"\n'
    plugin = PLUGIN_OF[program]
    paths = {"versions": MARKETPLACE / plugin, "marketplace": MARKETPLACE.name, "runtime": RUNTIME}
    quoted = {name: shlex.quote(str(path)) for name, path in paths.items()}
    body = BODY.format(plugin=plugin, program=program, last_resort=clone if or_this_clone else "", **quoted)
    return HEADER + os.fsencode(body)


def holds(stub: Path, content: bytes) -> bool:
    try:
        return stub.stat().st_size == len(content) and stub.read_bytes() == content
    except OSError:
        return False


def runs_a_clone(stub: Path) -> bool:
    return stub.exists() and not is_foreign(stub) and f"\n{CLONE}".encode() in stub.read_bytes()


def is_foreign(stub: Path) -> bool:
    if not os.path.lexists(stub):
        return False
    if stub.is_symlink() or not stub.is_file() or not os.access(stub, os.R_OK):
        return True
    with stub.open("rb") as file:
        return file.read(len(HEADER)) != HEADER


def write(stub: Path, or_this_clone: bool = False) -> None:
    """In one step, since another thread may be running it."""
    stub.parent.mkdir(parents=True, exist_ok=True)
    partial = stub.with_name(f".{stub.name}.partial")
    partial.unlink(missing_ok=True)
    with partial.open("xb") as file:
        file.write(text(stub.name, or_this_clone))
    partial.chmod(0o755)
    partial.replace(stub)


def remove(stub: Path) -> None:
    """Leaves the stub of another CODEX_HOME alone."""
    if stub.exists() and not is_foreign(stub) and os.fsencode(shlex.quote(str(RUNTIME))) in stub.read_bytes():
        stub.unlink()
