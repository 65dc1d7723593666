"""Tells what a build or a generator wrote, by its place or its own words."""

import os
import re
from pathlib import Path
from posixpath import basename, dirname

# Folders with these names hold a build or dependencies, where they lie at the root or beside a project's manifest.
_BUILT = re.compile(
    r"dist|build|_build|out|target|obj|coverage|site|_site|vendor|deps|Pods|bower_components|bazel-.*|cmake-build-.*"
    r"|storybook-static|playwright-report|\.(?:next|nuxt|output|svelte-kit|angular|astro|build|cache|yarn|terraform"
    r"|vercel|wrangler|docusaurus|dart_tool|bundle|eggs|pixi|direnv)"
)
_MANIFEST = re.compile(
    r"package\.json|pyproject\.toml|setup\.py|Cargo\.toml|go\.mod|pom\.xml|build\.gradle.*|Makefile|CMakeLists\.txt"
    r"|composer\.json|Gemfile|mix\.exs|conf\.py|.*\.(?:cs|fs)proj"
)
# These hold a build beside a compiler's settings, and source anywhere else.
_COMPILED = re.compile(r"bin|lib|es|esm|cjs|types")
_COMPILER = re.compile(r"tsconfig\.json|\.babelrc|babel\.config\..*|.*\.(?:cs|fs)proj")
# After `=` or `(`, such words are a program's own.
_GENERATED = (
    rb"(?im)@generated|sourceMappingURL=|^[^=(\n]*(?:auto-?generated|do not edit)"
    rb"|(?:^[^\w\n]*|\b(?:code|file|is|was|automatically) )generated (?:by|from|with)"
)
_HEAD = 1024


def is_built(root: Path, folder: str) -> bool:
    """Whether its name and place say that the folder holds a build or dependencies."""
    name, parent = basename(folder), dirname(folder)
    if _BUILT.fullmatch(name):
        return not parent or any(map(_MANIFEST.fullmatch, os.listdir(root / parent)))
    return bool(_COMPILED.fullmatch(name)) and any(map(_COMPILER.fullmatch, os.listdir(root / parent)))


def is_generated(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        head = opened.read(_HEAD)
        opened.seek(max(file.stat().st_size - _HEAD, 0))
        return bool(re.search(_GENERATED, head + opened.read()))
