"""Whether a check neither prepares anything for other checks nor reads what they leave."""

import re

from tree_sitter import Node

from coding_agents.source.scripts.programs import is_linter, runner_call
from coding_agents.source.scripts.recipes import recipes_behind
from coding_agents.source.scripts.redirections import destination_of, redirections_in
from coding_agents.source.texts import Read, UnreadableError
from control_plane_schema.run.shell import MAX_NESTING, Words, every_command, parse, program, unwrap

_TOUCHES_NO_FILE = frozenset({"", "true", ":", "echo", "printf", "sleep", "exit", "set"})
_WRITING_OPTION = re.compile(r"--(?:fix|write|cov|update|snapshot-update)\S*|-[uw]|-[aA]|--autocorrect\S*")
# Linters that write, unless they are given this option.
_READS_ONLY_WITH = {"tsc": "--noEmit", "black": "--check", "ruff format": "--check"}


def is_independent(script: str, read: Read, folder: str = ".", nesting: int = 0) -> bool:
    """True only where it runs nothing but known test runners and linters. Any other program could be a build."""
    if nesting > MAX_NESTING or _redirects_into_project(parse(script)):
        return False
    for typed in every_command(script):
        words = unwrap(typed)
        if "coverage" in typed:
            return False
        if program(words) in _TOUCHES_NO_FILE:
            continue
        try:
            recipes = recipes_behind(words, folder, read, packages=())
        except UnreadableError:
            return False
        if not recipes and not _only_judges(words):
            return False
        if not all(is_independent(recipe.script, read, recipe.folder, nesting + 1) for recipe in recipes):
            return False
    return True


def _only_judges(words: Words) -> bool:
    if any(map(_WRITING_OPTION.fullmatch, words)):
        return False
    name = program(words)
    needed = _READS_ONLY_WITH.get(name) or _READS_ONLY_WITH.get(" ".join((name, *words[1:2])))
    if needed:
        return needed in words
    return is_linter(words) or runner_call(words) is not None or "--check" in words


def _redirects_into_project(tree: Node) -> bool:
    destinations = filter(None, map(destination_of, redirections_in(tree)))
    return not all(destination.startswith("/") or destination.isdigit() for destination in destinations)
