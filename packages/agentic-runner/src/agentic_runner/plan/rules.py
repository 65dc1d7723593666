"""What a well-formed plan must also obey. Paths and owners are made canonical on the way."""

import os
import re
import unicodedata
from difflib import SequenceMatcher
from graphlib import CycleError
from pathlib import Path

from agentic_runner.plan.form import CODING, Branch, Plan, PlannedCheck
from agentic_runner.plan.graph import Graph
from agentic_runner.plan.matching import files_of
from agentic_runner.plan.templates import is_template
from control_plane_schema.documents.scope import Scope, anchor, is_glob
from control_plane_schema.documents.text import printable, seconds_in, some
from control_plane_schema.documents.toml_faults import Faults, Place, likely
from control_plane_schema.documents.tree import STATE_FOLDERS
from control_plane_schema.run.agent_commands import launched_agent
from control_plane_schema.secrets.known import known_secrets
from control_plane_schema.tree.names import as_forbidden, likeliest_spellings, spellings

UNREADABLE = "?"  # Stands in for a value whose fault has been reported.
_MUST_EXIST = ("outputs", "inputs", "each", "brief")
_NAME = re.compile(r"[^\W_][\w.-]{0,63}")
_ADDRESS = re.compile(r"(?i)\s*(?:[a-z][a-z0-9+.-]+://|mailto:)")


def find_faults(plan: Plan, root: Path, faults: Faults) -> None:
    if not plan.goal:
        faults.add(("goal",), "is empty", "Say what the job is for")
    plan.constraints = list(dict.fromkeys(filter(None, plan.constraints)))
    _checks(plan.checks, ("checks",), root, faults)
    for name, branch in plan.branch.items():
        _branch(branch, ("branch", name), root, faults)
        _needs(plan, name, faults)
    graph = _without_cycles(plan, faults)
    _overlaps(graph, faults)
    _briefs(graph, root, faults)
    for name in graph.branches:
        _inputs(graph, name, root, faults)


def _branch(branch: Branch, place: Place, root: Path, faults: Faults) -> None:
    if not _NAME.fullmatch(str(place[-1])):
        faults.add(place, "is not a name", "Use up to 64 letters, digits, dots, hyphens and underscores")
    _people(branch, place, faults)
    if branch.is_action:
        _action(branch, place, faults)
    _batch(branch, place, faults)
    for key in "outputs", "scope", "forbid", "inputs", "each":
        setattr(branch, key, _paths(getattr(branch, key), (*place, key), root, faults))
    branch.forbid = as_forbidden(root, branch.forbid)
    branch.each = [_as_items(entry, root) for entry in branch.each]
    branch.criteria = list(dict.fromkeys(filter(None, branch.criteria)))
    barred = list(filter(Scope(branch.forbid).covers, branch.output_patterns))
    if barred:
        faults.add((*place, "forbid"), f"forbids the output {some(barred)}", "Remove it from one of the two")
    if branch.brief:
        branch.brief = "".join(_paths([branch.brief], (*place, "brief"), root, faults)[:1])
    _checks(branch.checks, (*place, "checks"), root, faults)
    try:
        seconds_in(branch.due or "1s")
    except ValueError as error:
        faults.add((*place, "due"), str(error), 'Write it as in "30m"')


def _action(branch: Branch, place: Place, faults: Faults) -> None:
    """With no file to measure, a check must show that it was done, or someone must say so."""
    has_witness = branch.checks or branch.person or branch.approver or branch.criteria
    if branch.owner == CODING or not has_witness:
        fix = 'Add outputs = ["FILE"] or scope = ["FOLDER"]'
        if branch.owner != CODING:
            fix += "; for a step that makes no file, checks that show it done"
        faults.add(place, "has no files", fix)


def _batch(branch: Branch, place: Place, faults: Faults) -> None:
    templates = list(filter(is_template, branch.outputs))
    if templates and not branch.each:
        faults.add((*place, "outputs"), f"{templates[0]} is for a batch", 'Add each = "FOLDER/*"')
    if branch.each and not templates and UNREADABLE not in branch.outputs:
        fix = 'Name each item\'s output with {name} or {stem}, as in outputs = ["out/{name}"]'
        faults.add((*place, "each"), "its items have no output of their own", fix)
    for template in filter(is_glob, templates):
        faults.add((*place, "outputs"), f"{template} is a glob", "Name each item's file or folder outright")


def _as_items(entry: str, root: Path) -> str:
    """A folder stands for every file under it. One that is still to be made is known by having no suffix."""
    path = root / entry
    is_file = path.is_file() or (not path.exists() and bool(Path(entry).suffix))
    if is_glob(entry) or is_file:
        return entry
    return os.path.normpath(f"{entry}/**/*")


def _people(branch: Branch, place: Place, faults: Faults) -> None:
    # A near miss must not quietly make this an owner that needs no receipt.
    plain = unicodedata.normalize("NFKC", branch.owner).rpartition(":")[2].lower()
    spelt = re.sub(r"[\W_]+", "-", plain).strip("-")
    if spelt == CODING:
        branch.owner = CODING
    elif not branch.owner:
        faults.add((*place, "owner"), "is empty", "Name a skill, tool, plugin or person")
    elif SequenceMatcher(None, spelt[:40], CODING).ratio() > 0.85:
        faults.add((*place, "owner"), f"{branch.owner} is almost a known owner", f"Did you mean {CODING}?")
    if branch.approver and branch.approver.casefold() == branch.owner.casefold():
        faults.add((*place, "approver"), "is the branch's own owner", "Name someone else, or leave it out")


def _checks(checks: list[PlannedCheck], place: Place, root: Path, faults: Faults) -> None:
    for check in checks:
        check.paths = _paths(check.paths, place, root, faults)
        if not check.command or "\0" in check.command:
            faults.add(place, "has a check that is no command", "Write the command, or remove it")
            continue
        agent = launched_agent(check.command)
        if agent:
            faults.add(place, f"would start {agent}", "Use another check", "worker-launch")
        instead = known_secrets(root).with_variables(check.command)
        if instead != check.command:
            fix = f"Export the variable, and write: {instead}"
            faults.add(place, "has a check that holds a secret, which the receipt would show", fix, "secret-in-check")


def _paths(entries: list[str], place: Place, root: Path, faults: Faults) -> list[str]:
    spell = likeliest_spellings if place[-1] in _MUST_EXIST else spellings
    paths = []
    for entry in entries:
        if entry == UNREADABLE:
            continue
        if _ADDRESS.match(entry):
            fix = "Leave it out. A step that makes no file has checks, and gives its address with `deliver --summary`"
            faults.add(place, f"{entry[:80]} is an address, not a file", fix)
            continue
        if re.search(r"[\x00-\x1f]", entry):
            faults.add(place, f"{entry[:80]!a} is not a path", "Write it with /; a backslash begins an escape")
            continue
        try:
            found = spell(root, entry)
            if any(path.split("/")[0] in STATE_FOLDERS or _leaves(root, path) for path in found):
                raise ValueError(f"{entry!r} is not a path inside the repository")
            paths += found
        except ValueError as error:
            faults.add(place, printable(str(error)), "Give a path from the repository's root, without ..")
    return list(dict.fromkeys(paths))


def _leaves(root: Path, path: str) -> bool:
    """Whether a linked folder leads out of the repository. A link that is itself the file is measured as a link."""
    folder = anchor(path)
    if folder == path:
        folder = os.path.dirname(path)
    return not Path(os.path.realpath(root / folder)).is_relative_to(root)


def _needs(plan: Plan, name: str, faults: Faults) -> None:
    branch = plan.branch[name]
    for need in branch.needs:
        if need not in plan.branch and not faults.is_full:
            others = [each for each in plan.branch if each != name]
            meant = likely(need, others)
            fix = f"Remove it, or name one of: {some(others)}"
            if meant:
                fix = f"Did you mean {meant}?"
            faults.add(("branch", name, "needs"), f"{need!r} is no branch", fix)
    branch.needs = [need for need in dict.fromkeys(branch.needs) if need in plan.branch]


def _without_cycles(plan: Plan, faults: Faults) -> Graph:
    while True:
        graph = Graph(plan.branch)
        try:
            graph.ordered  # noqa: B018
            return graph
        except CycleError as error:
            cycle = error.args[1][::-1]
        faults.add(("branch", cycle[0], "needs"), f"is a cycle: {' needs '.join(cycle)}", "Remove one of those needs")
        plan.branch[cycle[0]].needs.remove(cycle[1])
        if faults.is_full:
            faults.refuse_any()


def _overlaps(graph: Graph, faults: Faults) -> None:
    for (name, entry), (other, other_entry) in graph.shared_entries(ordered=False):
        if faults.is_full:
            break
        key = "outputs" if other_entry in graph.branches[other].output_patterns else "scope"
        fix = f"Narrow one of them, or put one of {name} and {other} in the other's needs"
        faults.add(("branch", other, key), f"{other_entry} overlaps {name}'s {entry}", fix, "scope-overlap")


def _inputs(graph: Graph, name: str, root: Path, faults: Faults) -> None:
    """An input must exist, unless a branch that this one needs will make it."""
    branch = graph.branches[name]
    for key, entries in ("inputs", branch.inputs), ("each", branch.each):
        for entry in entries:
            if not faults.is_full and not files_of(root, entry):
                _absent_input(graph, name, entry, ("branch", name, key), root, faults)


def _absent_input(graph: Graph, name: str, entry: str, place: Place, root: Path, faults: Faults) -> None:
    makers = [other for other in graph.branches if other != name and graph.scope(other).overlap([entry])]
    if entry in graph.branches:
        faults.add(place, f"{entry} is a branch, not a file", "Did you mean needs?")
    elif not makers and not _another_spelling_matches(root, graph.branches[name].reads, entry):
        faults.add(place, f"{entry} matches no file", "Give its path from the repository's root")
    elif makers and set(makers).isdisjoint(graph.ancestors(name)):
        faults.add(place, f"{entry} is made by {makers[0]}", f"Add {makers[0]} to {name}'s needs")


def _another_spelling_matches(root: Path, entries: list[str], entry: str) -> bool:
    """Of `*.{md,txt}`, it is enough that one spelling finds a file."""
    if not is_glob(entry):
        return False
    return any(anchor(other) == anchor(entry) and files_of(root, other) for other in filter(is_glob, entries))


def _briefs(graph: Graph, root: Path, faults: Faults) -> None:
    for name, branch in graph.branches.items():
        if not branch.brief or graph.maker_of_brief(name):
            continue
        place = ("branch", name, "brief")
        makers = [each for each in graph.owners(branch.brief) if branch.brief in graph.branches[each].outputs]
        if makers:
            fix = f"Add {makers[0]} to {name}'s needs"
            if name in makers:
                fix = "Name another brief"
            faults.add(place, f"{branch.brief} is an output of {makers[0]}", fix)
        elif not os.path.isfile(root / branch.brief):
            fix = "Give its path from the repository's root, or make it an output of a branch that this one needs"
            faults.add(place, f"{branch.brief} is no file", fix)
