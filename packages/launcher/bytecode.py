"""Imports the plugins' own source, with its bytecode in the environment: the sandbox cannot write beside the source.

Bytecode is found by content, so both plugins' copies share it, and an update keeps it for every file that is unchanged.
"""

import marshal
import os
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import source_hash, spec_from_file_location
from pathlib import Path
from types import CodeType
from typing import Any


def use(environment: Path, *roots: Path) -> None:
    """Make the modules under these folders importable.

    They are all read now, since an update may delete the plugin's folder while a long check runs.
    """
    modules = read_modules(*roots)

    class Loader(SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType:
            return load(fullname, modules[fullname][1], environment)[0]

    class Finder:
        def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
            if name not in modules:
                return None
            return spec_from_file_location(name, loader=Loader(name, modules[name][0]))

    sys.meta_path.insert(0, Finder())


def read_modules(*roots: Path) -> dict[str, tuple[str, bytes]]:
    """Each module's path and source, by name."""
    modules = {}
    for root in map(str, roots):
        for folder, subfolders, files in os.walk(root):
            subfolders[:] = set(subfolders) - {"__pycache__"}
            for path in (f"{folder}/{file}" for file in files if file.endswith(".py")):
                name = path.removeprefix(f"{root}/").removesuffix(".py").removesuffix("/__init__").replace("/", ".")
                with open(path, "rb", buffering=0) as source:
                    modules[name] = path, source.read()
    return modules


def load(name: str, source: bytes, environment: Path) -> tuple[CodeType, str]:
    """A module's code and the file that caches it, which is written where that is allowed."""
    cached = f"{environment}/bytecode/{name}.{source_hash(source).hex()}"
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
    modules = (module for copy in copies for module in read_modules(*copy.glob("*/src")).items())
    used = {load(name, source, environment)[1] for name, (_, source) in modules}
    for file in folder.iterdir():
        if str(file) not in used:
            file.unlink(missing_ok=True)
