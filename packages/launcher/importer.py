"""Imports the plugins' own packages from memory, with their bytecode in the environment.

An update deletes the plugin's folder, even while a long check runs, so modules and data files are all read first.
The sandbox can write no bytecode, so it is found by content: an update keeps it for every file that is unchanged, and
both plugins' copies share it. `sys.pycache_prefix` does neither: it goes by the path, which holds the version.
"""

import io
import marshal
import os
import sys
from contextlib import suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import source_hash, spec_from_file_location
from pathlib import Path
from types import CodeType
from typing import Any


class SourceFiles:
    """The files under some `src` folders, as they were when this was made."""

    def __init__(self, *roots: Path) -> None:
        self.contents: dict[str, bytes] = {}  # By path.
        self.modules: dict[str, str] = {}  # The path of each, by name.
        for root in map(str, roots):
            for folder, subfolders, files in os.walk(root):
                subfolders[:] = set(subfolders) - {"__pycache__"}
                for file in files:
                    self._read(root, f"{folder}/{file}")

    def _read(self, root: str, path: str) -> None:
        try:
            self.contents[path] = _content_of(path)
        except FileNotFoundError:  # In a clone, an editor's lock may be a link that leads nowhere.
            return
        if path.endswith(".py"):
            module = path.removeprefix(f"{root}/").removesuffix(".py").removesuffix("/__init__")
            self.modules[module.replace("/", ".")] = path


def _content_of(path: str) -> bytes:
    """With fewer system calls than `open`, since every command reads hundreds of files."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        return os.read(descriptor, os.fstat(descriptor).st_size)
    finally:
        os.close(descriptor)


class Loader(SourceFileLoader):
    def __init__(self, name: str, sources: SourceFiles, environment: Path) -> None:
        super().__init__(name, sources.modules[name])
        self.sources, self.environment = sources, environment

    def get_code(self, fullname: str) -> CodeType:
        return code_of(fullname, self.sources.contents[self.path], self.environment)

    def get_resource_reader(self, name: str | None = None) -> Any:
        return self

    def files(self) -> Any:
        """The package's folder, for `importlib.resources`."""
        import zipfile

        folder = f"{os.path.dirname(self.path)}/"
        archive = zipfile.ZipFile(io.BytesIO(), "w")
        for path, content in self.sources.contents.items():
            if path.startswith(folder):
                archive.writestr(zipfile.ZipInfo(path.removeprefix(folder)), content)
        return zipfile.Path(archive)


class Finder:
    def __init__(self, sources: SourceFiles, environment: Path) -> None:
        self.sources, self.environment = sources, environment

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name not in self.sources.modules:
            return None
        return spec_from_file_location(name, loader=Loader(name, self.sources, self.environment))


def install(environment: Path, *roots: Path) -> None:
    """Make the packages under these folders importable."""
    sys.meta_path.insert(0, Finder(SourceFiles(*roots), environment))


def bytecode_path(module: str, source: bytes, environment: Path) -> str:
    return f"{environment}/bytecode/{module}.{source_hash(source).hex()}"


def code_of(module: str, source: bytes, environment: Path) -> CodeType:
    """From the cache; or compiled, and cached where that is allowed."""
    cached = bytecode_path(module, source, environment)
    with suppress(OSError, EOFError, ValueError):
        code: CodeType = marshal.loads(_content_of(cached))
        return code
    code = compile(source, module, "exec", dont_inherit=True)
    with suppress(OSError):
        partial = Path(f"{cached}.{os.getpid()}")
        partial.write_bytes(marshal.dumps(code))
        partial.replace(cached)
    return code


def refresh_bytecode(environment: Path, copies: list[Path]) -> None:
    """Compile these copies of packages/, and drop what none of them uses."""
    folder = environment / "bytecode"
    folder.mkdir(exist_ok=True)
    used = set()
    for copy in copies:
        sources = SourceFiles(*copy.glob("*/src"))
        for module, path in sources.modules.items():
            code_of(module, sources.contents[path], environment)
            used.add(bytecode_path(module, sources.contents[path], environment))
    for file in folder.iterdir():
        if str(file) not in used:
            file.unlink(missing_ok=True)
