"""The programs that a check really runs, and whether a change hollowed them out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from coding_agents.source.programs import is_inert, is_linter, program, runner_call
from coding_agents.source.shell_syntax import MAX_NESTING, Step, is_condition, parse, unwrap
from coding_agents.source.weakening.narrowing import Narrowing
from coding_agents.source.weakening.recipes import Project, Recipe, recipes
from coding_agents.source.weakening.selection import Selection, from_arguments, target

_ADDOPTS = "PYTEST_ADDOPTS="
_STOPS_AT_FAILURE = re.compile(r"(?:\bset|\A#!.*) -(?:[a-z]*e|o errexit)")
_FAILS_IN_GROUP = re.compile(r"\|\|\s*\(\s*echo[^()]*(?:exit [^0]|false)")
_SUCCEEDS = re.compile(r"(?:(?:/bin/)?true|:|exit 0)(?: |$)")


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    folder: str
    trail: tuple[str, ...]  # The scripts through which the check reaches it.
    masked: bool  # Its failure cannot fail the check.
    follows_up: bool  # It only takes another command's output, or reacts to its failure.

    @property
    def runner(self) -> str:
        return (runner_call(self.words) or ("",))[0]

    @property
    def tool(self) -> str:
        return self.runner or program(self.words)

    @property
    def verifies(self) -> bool:
        return bool(self.runner) or is_linter(self.words)

    @property
    def selection(self) -> Selection:
        runner, arguments = runner_call(self.words) or ("", ())
        return from_arguments(runner, arguments, self.folder)


def commands_of(check: str, project: Project) -> list[Command]:
    return list(_expand(Recipe("", ".", check), (), project, set()))


def _expand(recipe: Recipe, trail: tuple[str, ...], project: Project, seen: set[Recipe]) -> Iterator[Command]:
    folder, depth, exported = recipe.folder, 0, ""
    steps = [step for step in parse(recipe.text) if not step.substituted]
    for index, step in enumerate(steps):
        words = unwrap(step.words)
        depth += _nesting(step)
        if words[:1] == ("exit",) and step.words == words and depth == 0 and step.before in ("", ";"):
            return
        given = next((word.partition("=")[2] for word in step.words if word.startswith(_ADDOPTS)), None)
        if given is not None and words[:1] in ((), ("export",)):
            exported = given
        if program(words) == "pytest":
            words += tuple(word for part in parse(given or exported) for word in part.words)
        if words[:1] == ("cd",) and words[1:] and "$" not in words[1]:
            folder = target(folder, words[1])
        behind = recipes(words, folder, project) if words and len(trail) < MAX_NESTING else []
        masked = _is_masked(steps, index, recipe.text)
        for inner in behind:
            if inner not in seen:
                seen.add(inner)
                for command in _expand(inner, (*trail, inner.subject), project, seen):
                    yield replace(command, masked=masked or command.masked)
        only_asks = is_condition(step) and program(words) in ("test", "[", "[[", "command")
        never_runs = (step.before, steps[index - 1].words) == ("||", ("true",))
        if not (behind or is_inert(words) or only_asks or never_runs):
            yield Command(words, folder, trail, masked, follows_up=step.before in ("|", "||"))


def _nesting(step: Step) -> int:
    opens = sum(word in ("if", "for", "while", "until", "case", "{") for word in step.words[:3])
    return opens - (step.words[0] in ("fi", "done", "esac", "}"))


def _is_masked(steps: list[Step], index: int, script: str) -> bool:
    while steps[index].after in ("&&", "|") and index + 1 < len(steps):
        index += 1
    if index + 1 == len(steps):
        return False
    following = steps[index + 1]
    succeeds = bool(_SUCCEEDS.match(" ".join(following.words)))
    if steps[index].after == "||":
        opens_group = following.after == ";" and bool(_FAILS_IN_GROUP.search(script))
        return succeeds or (following.words[0] == "echo" and following.after != "&&" and not opens_group)
    return succeeds and not _STOPS_AT_FAILURE.search(script)


def compare_commands(old: list[Command], new: list[Command], narrowing: Narrowing) -> None:
    found = narrowing.found
    if [(c.words, c.masked) for c in old] == [(c.words, c.masked) for c in new]:
        return
    # A script that is gone leaves only the words that called it.
    new = [command for command in new if command.trail or command in old]
    old_words = {command.words for command in old}
    for command in (command for command in old if command.trail):
        subject = command.trail[-1]
        same_tool = [other for other in new if other.tool == command.tool]
        heirs = [other for other in same_tool if other.words == command.words]
        edited = [other for other in same_tool if other.words not in old_words]
        if heirs or edited:
            if (
                not command.masked
                and all(heir.masked for heir in heirs or edited)
                and (command.verifies or len(old) == 1)
            ):
                found.weaken(subject, f"now passes even if {command.tool} fails")
            elif not heirs:
                found.flag(subject, f"now runs `{' '.join(edited[0].words)[:120]}`")
                if command.runner:
                    narrowing.judge(subject, command.selection, _together([heir.selection for heir in edited]))
        elif not new or (command.verifies and not _is_replaced(command, old, new)):
            found.weaken(subject, f"no longer runs `{' '.join(command.words)[:120]}`")
        else:
            found.flag(subject, f"no longer runs `{' '.join(command.words)[:120]}`")


def _is_replaced(command: Command, old: list[Command], new: list[Command]) -> bool:
    added = [other for other in new if all(other.words != earlier.words for earlier in old)]
    same_tool = [other for other in new if other.tool == command.tool]
    if not command.runner:
        return bool(added or same_tool)
    if any(other.selection == Selection() and other.folder == command.folder for other in same_tool):
        return True
    old_tools = {earlier.tool for earlier in old}
    return any(other.tool not in old_tools and not is_linter(other.words) for other in added)


def _together(selections: list[Selection]) -> Selection:
    """What several runs select between them."""
    targets = (
        frozenset().union(*(one.targets for one in selections))
        if all(one.targets for one in selections)
        else frozenset()
    )
    return Selection(targets, frozenset.intersection(*(one.filters for one in selections)))
