"""Tells which files a change has begun to refer to, by the names that its files use."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from posixpath import basename, dirname, splitext

from control_plane_schema.documents.file_kinds import has_source_extension
from control_plane_schema.documents.tree import Changes, content_id
from control_plane_schema.tree.git import Git
from control_plane_schema.tree.texts import text_on_disk

_IMPORT = re.compile(
    r"(?m)^[ \t]*(?:import|from|(?:pub )?(?:use|mod))\b.*|\b(?:from|import|require|require_relative)[( ]['\"].*"
)
_WORD = re.compile(r"[\w-]+")
_DOTTED_WORDS = re.compile(r"[\w.-]+")
_NAMED_BY_FOLDER = re.compile(r"__init__\.py|index\.\w+|mod\.rs|.*\.go")


class References:
    """Of the `changes` since a commit, it reads those that `is_read` picks, and none until something is asked."""

    def __init__(self, root: Path, changes: Changes, is_read: Callable[[str], bool]) -> None:
        self._root, self._changes, self._is_read = root, changes, is_read
        self._names_before = cache(self._read_names_before)

    def is_new_to(self, path: str, through: str) -> bool:
        """Whether a changed file imports or names that file, as it did not in the commit.

        It must also mention the folder `through`, if there is one: many files share a name.
        """
        if has_source_extension(path) and self.has_new_name(_module_name(path), through):
            return True
        return self.has_new_name(basename(path), through)

    def has_new_name(self, name: str, through: str = "") -> bool:
        """Whether a changed file has begun to use this word in an import, or this name of a file."""
        for changed in self._users_by_name.get(name, ()):
            if basename(through) in self._texts[changed] and name not in self._names_before(changed):
                return True
        return False

    @cached_property
    def _texts(self) -> dict[str, str]:
        return {path: text_on_disk(self._root, path) or "" for path in filter(self._is_read, self._changes)}

    @cached_property
    def _users_by_name(self) -> dict[str, list[str]]:
        users: dict[str, list[str]] = {}
        for path, text in self._texts.items():
            for name in _names_in(text):
                users.setdefault(name, []).append(path)
        return users

    def _read_names_before(self, path: str) -> set[str]:
        blob = content_id(self._changes[path].before)
        if not blob:
            return set()
        return _names_in(Git(self._root, "cat-file", "blob", blob).line(accept=(0, 128)))


def _module_name(path: str) -> str:
    name = basename(path)
    return basename(dirname(path)) if _NAMED_BY_FOLDER.fullmatch(name) else splitext(name)[0]


def _names_in(text: str) -> set[str]:
    """Whatever has the form of a file's name, and each word of an import."""
    files = {name.rstrip(".") for name in _DOTTED_WORDS.findall(text) if "." in name}
    imports = "\n".join(_IMPORT.findall(text))
    return files | set(_WORD.findall(imports))
