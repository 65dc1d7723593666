"""`meter.py FILE COMMAND...` runs the command, and writes its CPU seconds and peak memory to FILE.

It is a small process of its own, because a child's peak memory starts from its parent's.
"""

import os
import sys

_, status, used = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(used.ru_utime + used.ru_stime, used.ru_maxrss * (1 if sys.platform == "darwin" else 1024), file=file)
sys.exit(os.waitstatus_to_exitcode(status))
