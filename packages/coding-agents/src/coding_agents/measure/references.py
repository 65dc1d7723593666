"""Tells which files a change has begun to refer to, by the names that its source files use."""

import os
import re
from functools import cached_property
from pathlib import Path
from posixpath import basename, dirname, splitext

from coding_agents.measure.contents import text_on_disk
from control_plane_schema.documents.file_kinds import has_source_extension
from control_plane_schema.documents.tree import Changes, content_id
from control_plane_schema.tree.git import Git

_IMPORT = re.compile(
    r"(?m)^[ \t]*(?:import|from|(?:pub )?(?:use|mod))\b.*|\b(?:from|import|require|require_relative)[( ]['\"].*"
)
_WORD = re.compile(r"[\w-]+")
_DOTTED_WORDS = re.compile(r"[\w.-]+")
_NAMED_BY_FOLDER = re.compile(r"__init__\.py|index\.\w+|mod\.rs|.*\.go")


class References:
    """`changes` are the work's differences from a commit. Nothing is read until something is asked."""

    def __init__(self, root: Path, changes: Changes) -> None:
        self._root, self._changes = root, changes

    def is_new_to(self, path: str, through: str) -> bool:
        """Whether a changed file imports, names or links to that file, as it did not in the commit.

        It must also mention the folder `through`, if there is one: many files share a name.
        """
        names = {basename(path)}
        if has_source_extension(path):
            names.add(_module_name(path))
        for name in names:
            for changed in self._users_by_name.get(name, ()):
                if basename(through) in self._texts[changed] and name not in _names_in(self._text_before(changed)):
                    return True
        return False

    @cached_property
    def _texts(self) -> dict[str, str]:
        texts = {}
        for path in self._changes:
            if (self._root / path).is_symlink():
                texts[path] = os.readlink(self._root / path)
            elif has_source_extension(path):
                texts[path] = text_on_disk(self._root, path) or ""
        return texts

    @cached_property
    def _users_by_name(self) -> dict[str, list[str]]:
        users: dict[str, list[str]] = {}
        for path, text in self._texts.items():
            for name in _names_in(text):
                users.setdefault(name, []).append(path)
        return users

    def _text_before(self, path: str) -> str:
        blob = content_id(self._changes[path].before)
        return Git(self._root, "cat-file", "blob", blob).line(accept=(0, 128)) if blob else ""


def _module_name(path: str) -> str:
    name = basename(path)
    return basename(dirname(path)) if _NAMED_BY_FOLDER.fullmatch(name) else splitext(name)[0]


def _names_in(text: str) -> set[str]:
    """Whatever has the form of a file's name, and each word of an import."""
    files = {name for name in _DOTTED_WORDS.findall(text) if "." in name}
    imports = "\n".join(_IMPORT.findall(text))
    return files | set(_WORD.findall(imports))
