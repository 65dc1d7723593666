"""Reads a task's brief, and keeps what binds by reference."""

import os
import sys
from functools import cache
from itertools import groupby
from pathlib import Path, PurePosixPath

from coding_agents.briefs.brief import Brief
from coding_agents.briefs.file import read_stream, read_text
from coding_agents.measure.brief import followed
from coding_agents.task.outline import CONTEXT, SET_ASIDE, STANDARD_INPUT, BriefLines, Part
from coding_agents.task.sources import Flags, Sources
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest, digest_of
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.documents.scope import Scope, anchor
from control_plane_schema.documents.text import clip, some, some_lines
from control_plane_schema.journal.files import replace

_MOST_HEADINGS = {CONTEXT: 30, SET_ASIDE: 4}


def brief_text(call: Call, sources: Sources, frozen: str | None = None) -> str:
    """`frozen` is the task's copy, which is all that is left of a brief from standard input."""
    assert sources.brief
    if sources.brief.path != STANDARD_INPUT:
        return read_text(call.root / sources.brief.path)
    if not sources.brief.digest:
        return _standard_input()
    if frozen is None:
        fix = "Give the brief again on standard input, with --brief -"
        raise refusal("brief-unreadable", "The task's copy of the brief is gone or was edited.", fix)
    return frozen


@cache
def _standard_input() -> str:
    if sys.stdin is None or sys.stdin.isatty():
        raise refusal("usage", "nothing is piped in", "Pipe the brief in, or name its file", "-", status=2)
    return read_stream(sys.stdin.buffer, "Standard input")


def with_pointers_followed(call: Call, sources: Sources, typed: Flags, milestone: str, frozen: str | None) -> Sources:
    """For an amendment. `typed` and `milestone` are its own flags, which point into the brief as it is now."""
    if sources.brief and frozen is not None:
        # Pointers that this amendment replaces need not be found again.
        given = typed.model_dump(include={"criteria_from", "set_aside"}, exclude_none=True)
        earlier = sources.model_copy(update={"flags": sources.flags.model_copy(update=dict.fromkeys(given))})
        if milestone:
            earlier.milestone = ""
        sources = followed(earlier, frozen, brief_text(call, sources, frozen))
        sources.flags = sources.flags.model_copy(update=given)
    return sources.model_copy(update={"milestone": milestone or sources.milestone})


def read(call: Call, sources: Sources, text: str) -> tuple[Brief, BriefLines]:
    from coding_agents.briefs.account import bare_outline  # Slow to import.
    from coding_agents.briefs.edits import wording
    from coding_agents.briefs.reader import read_brief

    assert sources.brief
    flags, path = sources.flags, sources.brief.path
    if sources.order and sources.order.brief and flags.set_aside:
        fix = "Leave out that flag, or have the job's brief changed and take the branch again"
        raise refusal("order-loosened", "would drop lines of the brief that the order names", fix, "--set-aside")
    try:
        pointers = (flags.criteria_from or [], flags.set_aside or [], sources.milestone or None)
        brief = read_brief(text, *pointers, exists=lambda name: os.path.exists(call.root / name))
    except Refusal as refused:
        outline = bare_outline(text)
        raise Refusal(*refused.gaps, lines=outline_lines(outline), data={"outline": outline}) from None
    for part in brief.outline:
        if part.use == "criteria" and flags.criterion is not None:
            part.use = SET_ASIDE
    brief.notes += _left_out(brief, flags)
    if sources.order and sources.order.contract.goal:
        brief.hints.pop("goal", None)
    brief.notes += [hint for flag, hint in brief.hints.items() if getattr(flags, flag.replace("-", "_")) is None]
    brief.notes += _scope_hints(call.root, path, brief.scope if flags.scope is None else flags.scope)
    context = _runs(brief.outline, CONTEXT)
    lines = BriefLines(
        path=path,
        frozen=f"brief-{digest(text.encode())[:6]}.md",
        context=context,
        context_digest=digest_of(wording(text, context))[:12] if context else "",
        set_aside=_runs(brief.outline, SET_ASIDE),
        specs=_located(call, path, brief.specs),
    )
    return brief, lines


def _left_out(brief: Brief, flags: Flags) -> list[str]:
    """The commands that are no checks, and the brief's own paths that a flag has replaced."""
    commands = brief.passed_over.items()
    told = [f"`{clip(command, 44)}` ({why})" for command, why in commands if command not in (flags.check or [])]
    dropped = Scope(flags.scope).uncovered(brief.scope) if flags.scope else []
    found = {"Not taken as checks": told, "In the brief's scope, which --scope replaces": dropped}
    return [f"{lead}: {some(names, 5)}." for lead, names in found.items() if names]


def freeze(folder: Path, lines: BriefLines | None, text: str) -> None:
    """Writes the copy into a task's folder."""
    if lines:
        replace(folder / lines.frozen, text.encode(), mode=0o600)


def outline_lines(outline: list[Part]) -> list[str]:
    entries = [f"{part.pointer} {part.use}: {clip(part.heading, 60)}".removesuffix(": ") for part in outline]
    return ["Outline:", *some_lines(entries, 80)] if entries else []


def _runs(outline: list[Part], use: str) -> list[Part]:
    """The parts with this use, with neighbours joined."""
    runs = []
    for run_use, grouped in groupby(outline, key=lambda part: part.use):
        parts = list(grouped)
        if run_use == use:
            headings = dict.fromkeys(clip(part.heading, 60) for part in parts if part.heading)
            heading = some(headings, _MOST_HEADINGS[use])
            runs.append(Part(heading=heading, first=parts[0].first, last=parts[-1].last, use=use))
    return runs


def _located(call: Call, brief: str, specs: list[str]) -> list[str]:
    """Each from the root. One that is not found stays as typed, unless it is a bare file name."""
    found = []
    for name in specs:
        places = [(call.root / brief).parent / name, call.root / name.removeprefix("/")]
        existing = [call.shown(Path(os.path.normpath(place))) for place in places if os.path.isfile(place)]
        if existing or "/" in name:
            found.append(existing[0] if existing else name)
    return [path for path in dict.fromkeys(found) if path != brief][:10]


def _scope_hints(root: Path, brief: str, scope: list[str]) -> list[str]:
    """A brief in a package of a monorepo may mean its paths from there."""
    folders = [folder for folder in PurePosixPath(brief).parents if folder.name and not folder.is_absolute()]
    hints = []
    for entry in scope:
        top = anchor(entry).partition("/")[0]
        homes = [folder for folder in folders if top not in ("", ".", "..") and os.path.exists(root / folder / top)]
        if homes:
            there = "" if os.path.exists(root / top) else ", where it matches nothing"
            meant = homes[0] / entry
            hints.append(f"Scope {entry} is from the repository's root{there}. For {meant}, give --scope {meant}.")
    return hints[:3]
