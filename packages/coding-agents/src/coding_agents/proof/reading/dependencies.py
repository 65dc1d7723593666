"""What the product newly needs, and a fresh clone would lack: an undeclared package, or an ignored file."""

import re
import sys
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath, splitext

from coding_agents.proof.reading.edits import (
    MOST_FILES_SEARCHED,
    EditedFile,
    Edits,
    doubt,
    quoted,
    unquoted,
)
from coding_agents.source.languages import language_of
from coding_agents.source.paths import is_product
from coding_agents.source.syntax import Match, Syntax, first_line
from coding_agents.task.proof import Doubt

# With those of other Pythons than ours, and those that only a type checker sees.
_STANDARD_PYTHON = sys.stdlib_module_names | {"annotationlib", "compression", "distutils", "_typeshed", "__main__"}
# Where the name of the package on the index does not hold the name that is imported.
_DECLARED_AS = {
    "PIL": "pillow",
    "bs4": "beautifulsoup",
    "cv2": "opencv",
    "sklearn": "scikitlearn",
    "skimage": "scikitimage",
    "pkg_resources": "setuptools",
    "fitz": "pymupdf",
    "MySQLdb": "mysqlclient",
    "rest_framework": "djangorestframework",
    "google": "protobuf",
}
_FILE_NAME = re.compile(r"(?:\.\.?/)*(?:\w[\w.-]{0,80}/){0,8}\w[\w.-]{0,80}\.[a-z]\w{0,6}")
_MADE_OR_LOCAL = re.compile(r"\b(?:node_modules|dist|build|target|out|cache|tmp|logs?|local|lock|db|sqlite3?)\b")
_WRITES = re.compile(r"""(?i)write|dump|save|create|exists|["'][wax]b?\+?["']""")


def ignored_files(edits: Edits) -> Iterator[Doubt]:
    for file in edits.product_files:
        for node in file.new_literals:
            name = unquoted(file.after.text(node))
            if not _FILE_NAME.fullmatch(name) or _MADE_OR_LOCAL.search(name):
                continue
            if _is_ignored(name, file, edits) and not _WRITES.search(file.after.line(first_line(node))):
                text = f"{quoted(name)} is ignored by git, so a fresh clone lacks it; commit it, or do without it."
                yield file.doubt_at(node, "unfinished", text)


def _is_ignored(name: str, file: EditedFile, edits: Edits) -> bool:
    """Whether the name, taken from the root or from the file's folder, is of a file that git does not list."""
    candidates = [normpath(name), normpath(join(dirname(file.path), name))]
    present = set(filter(edits.now, candidates))
    return bool(present) and present.isdisjoint(edits.every_path)


def undeclared_dependencies(edits: Edits) -> Iterator[Doubt]:
    known: set[str] = set()
    for file in edits.product_files:
        known.update(_package(file.before, match) for match in file.before.matches("dependency"))
    for file in edits.product_files:
        for match in file.after.matches("dependency"):
            package = _package(file.after, match)
            if package in known or file.after.is_inside(match.node, "optional", "annotation"):
                continue
            known.add(package)
            if _is_foreign(package, file, edits) and _is_undeclared(package, match.settings["declared-in"], edits):
                text = f"`{package}` is imported, but the project does not declare it; add it to the dependencies."
                yield doubt("unfinished", file.path, first_line(match.node), text, package)


def _package(syntax: Syntax, match: Match) -> str:
    parts = syntax.text(match.node).split("/")
    return "/".join(parts[:2]) if parts[0].startswith("@") else parts[0]


def _is_foreign(package: str, file: EditedFile, edits: Edits) -> bool:
    """Whether it is neither standard, nor the project's own, nor already used by the project."""
    if file.path.endswith(".py") and package in _STANDARD_PYTHON:
        return False
    if any(package in splitext(path)[0].split("/") for path in edits.every_path):
        return False
    importing = re.compile(rf"(?:import|from|require)[ ('\"]+{re.escape(package)}\b")
    others = [path for path in edits.every_path if language_of(path) and is_product(path)]
    return len(others) <= MOST_FILES_SEARCHED and not any(importing.search(edits.before(path) or "") for path in others)


def _is_undeclared(package: str, declared_in: str, edits: Edits) -> bool:
    """A project with no manifest declares nothing, and so leaves out nothing."""
    manifests = []
    for path in edits.every_path:
        if re.fullmatch(declared_in, basename(path)) or path.startswith("requirements/"):
            manifests.append(edits.now(path) or "")
    declared = _squeezed(" ".join(manifests))
    is_declared = _squeezed(package) in declared or _squeezed(_DECLARED_AS.get(package, package)) in declared
    return bool(manifests) and not is_declared


def _squeezed(text: str) -> str:
    return re.sub(r"[-_.]", "", text.lower())
