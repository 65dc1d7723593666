"""A program that runs one shell script, and then ends every process that the script started.

It is a process of its own, so that it outlives a `kill -9` of its caller. The caller holds its standard input open
for as long as the script may run. Its arguments are the script, and the folders from which psutil can be imported.
It starts once for every check, so it imports little.
"""

import os
import signal
import sys

_MARKER = "CONTROL_PLANE_RUN"
_PR_SET_CHILD_SUBREAPER = 36
# It leads the script's process group, and ends that group when its input closes.
_LIFELINE = "trap '' TERM INT HUP; read -r; kill -KILL 0"
_IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)


def main(script: str) -> int:
    has_orphans_as_children = _adopt_orphans()
    marker = os.urandom(8).hex()
    try:
        group = os.posix_spawnp("bash", ["bash", "--norc", "-c", _LIFELINE], {}, setpgroup=0)
    except FileNotFoundError:
        print("bash: command not found", flush=True)
        return 127
    shell = os.posix_spawnp(
        "bash",
        ["bash", "-o", "pipefail", "-c", script],
        {**os.environ, _MARKER: marker},
        file_actions=[(os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0)],
        setpgroup=group,
        setsigdef=_IGNORED_BY_PYTHON,
    )
    for stop in signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
        signal.signal(stop, lambda *_: _kill(-group))

    status = _wait_for(shell, group)
    _kill(-shell)  # As the last command, timeout(1) takes the shell's place and starts a group of its own.
    if _kill(-group):
        _reap(group)
    if has_orphans_as_children:
        _end_children()
    else:
        _end_marked(marker)
    return status


def _adopt_orphans() -> bool:
    """On Linux, a process whose parent ends can be made our child, whatever group or session it has joined."""
    try:
        import ctypes

        return bool(ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0)
    except (ImportError, AttributeError, OSError):
        return False


def _wait_for(shell: int, lifeline: int) -> int:
    """The script's exit status, as a shell would give it."""
    while True:
        child, status = os.wait()
        if child == lifeline:
            _kill(shell)
            return 128 + signal.SIGKILL
        if child == shell:
            code = os.waitstatus_to_exitcode(status)
            return code if code >= 0 else 128 - code


def _end_children() -> None:
    """Each child that ends leaves its own children to us, so this goes on until none is left that can be ended."""
    while _has_children():
        ended = [child for child in _every_process() if _is_child(child) and _kill(child)]
        if not ended:
            return
        for child in ended:
            _reap(child)


def _end_marked(marker: str) -> None:
    """A process that left the script's group is still in our session, or else still has the marker."""
    import psutil

    for other in _every_process():
        try:
            if os.getsid(other) == os.getpid() or psutil.Process(other).environ().get(_MARKER) == marker:
                _kill(other)
        except (OSError, psutil.Error):
            continue


def _every_process() -> list[int]:
    import psutil

    try:
        return [other for other in psutil.pids() if other not in (0, os.getpid())]
    except (OSError, LookupError):  # Codex's sandbox on macOS denies the list.
        return []


def _has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG) != (0, 0):
            continue
    except ChildProcessError:
        return False
    return True


def _is_child(process: int) -> bool:
    """Asks the kernel, since a sandbox may list the processes of another namespace."""
    try:
        os.waitid(os.P_PID, process, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def _kill(process: int) -> bool:
    """A negative number stands for a process group."""
    try:
        os.kill(process, signal.SIGKILL)
    except (ProcessLookupError, PermissionError):
        return False
    return True


def _reap(child: int) -> None:
    try:
        os.waitpid(child, 0)
    except ChildProcessError:
        return


if __name__ == "__main__":
    sys.path += sys.argv[2:]
    os._exit(main(sys.argv[1]))
