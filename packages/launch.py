"""Runs a plugin from Codex's cache, or from a clone: `launch.py PROGRAM ARGUMENTS...`. Standard library only.

This file must parse on any Python, so that an old one gets a message.
"""

import gc
import os
import sys

if __name__ == "__main__":
    packages = os.path.dirname(os.path.realpath(__file__))
    if sys.platform == "win32":
        with open(os.path.join(packages, "launcher", "windows.txt")) as message:
            sys.stderr.write(message.read())
        sys.exit(3)
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.stderr.write("Python 3.11 or later is needed; this is " + sys.version.split()[0] + ".\n")
        sys.exit(3)
    gc.disable()  # Collecting would slow down every import.
    # Codex's copy of the plugin stays as it was installed; `launcher.importer` caches elsewhere.
    sys.dont_write_bytecode = True
    sys.path.insert(0, packages)
    from launcher.start import main

    main()
