"""The launcher's calls that only POSIX has. Its scripts, and the link to its Python, are POSIX too."""

import fcntl


def lock(descriptor: int, shared: bool = False, wait: bool = True) -> bool:
    """Locks the file until the descriptor is closed. False if another process has it, and we were not to wait."""
    mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    try:
        fcntl.flock(descriptor, mode if wait else mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
