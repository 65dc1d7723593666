"""Bytecode for the plugins' own source, kept in the environment because the sandbox cannot write beside the source.

It is found by content, so both plugins' copies share it, and an update keeps it for every file that did not change.
"""

import marshal
import os
import sys
from contextlib import suppress
from importlib.machinery import FileFinder, SourceFileLoader
from importlib.util import source_hash
from pathlib import Path
from types import CodeType

from launcher.places import PACKAGES


def use(environment: Path) -> None:
    """Import everything under packages/ through the cache."""

    class CachingLoader(SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType:
            return load(self.path, str(PACKAGES), str(environment))[0]

    def finder(folder: str) -> FileFinder:
        if not folder.startswith(f"{PACKAGES}/"):
            raise ImportError
        return FileFinder(folder, (CachingLoader, [".py"]))

    sys.path_hooks.insert(0, finder)


def load(module: str, copy: str, environment: str) -> tuple[CodeType, str]:
    """A module's code and the file that caches it, which is written where that is allowed."""
    name = module.removeprefix(f"{copy}/")
    with open(module, "rb") as file:
        source = file.read()
    cached = f"{environment}/bytecode/{source_hash(os.fsencode(name) + source).hex()}"
    with suppress(OSError, EOFError, ValueError), open(cached, "rb") as file:
        return marshal.loads(file.read()), cached
    code = compile(source, name, "exec", dont_inherit=True)
    with suppress(OSError):
        partial = Path(f"{cached}.{os.getpid()}")
        partial.write_bytes(marshal.dumps(code))
        partial.replace(cached)
    return code, cached


def refresh(environment: Path, copies: list[Path]) -> None:
    """Compile these copies of packages/, and drop what none of them uses."""
    folder = environment / "bytecode"
    folder.mkdir(exist_ok=True)
    modules = ((module, copy) for copy in copies for module in copy.glob("*/src/**/*.py"))
    used = {load(str(module), str(copy), str(environment))[1] for module, copy in modules}
    for file in folder.iterdir():
        if str(file) not in used:
            file.unlink(missing_ok=True)
