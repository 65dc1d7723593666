"""From `init`'s flags to the keys that the installed Codex accepts."""

from dataclasses import dataclass, replace
from typing import Any

from coding_agents.codex import runtime
from coding_agents.codex.catalog import Catalog
from coding_agents.codex.init.roles import PROOF_LOOP, SPARE_PREFIX
from coding_agents.codex.init.templates import Pin
from coding_agents.codex.settings import Layer, Settings
from coding_agents.codex.toml_file import lookup
from coding_agents.task.roles import ROLES
from control_plane_schema.documents.reply import Gap, Refusal, refusal


@dataclass(frozen=True)
class Choices:
    model: str | None = None
    effort: str | None = None
    role_models: tuple[str, ...] = ()
    subagent_model: str | None = None
    threads: int | None = None


@dataclass(frozen=True)
class Outcome:
    changes: dict[str, Any]
    pins: dict[str, Pin]
    notes: list[str]


def resolve(
    choices: Choices, settings: Settings, catalog: Catalog, has_agent_settings: bool, in_session: str
) -> Outcome:
    """`settings` has the project's own layer first. `in_session` is the runtime of the caller's session, if any."""
    named = _pin(choices.model, catalog) if choices.model else Pin(choices.model)
    own = Pin(named.model, named.effort if choices.effort is None else choices.effort)
    given = {"model": own.model, runtime.EFFORT: own.effort}
    changes: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
    after = replace(settings, layers=[Layer(None, dict(changes)), *settings.layers], merged=None)
    lead = Pin(runtime.session_model(after, catalog), after.value(runtime.EFFORT))
    child = Pin(after.value(runtime.SUBAGENT_MODEL), after.value(runtime.SUBAGENT_EFFORT))
    pins = {_role(entry): _pin(entry.partition("=")[2], catalog) for entry in choices.role_models}
    notes = []

    objections = [_objection(catalog, own, lead)]
    if choices.subagent_model is not None:
        asked = _pin(choices.subagent_model, catalog)
        child = Pin(asked.model or child.model, asked.effort or child.effort) if asked != Pin() else asked
        objections.append(_objection(catalog, child, Pin(lead.model)))
    inherited = Pin(child.model or lead.model, child.effort or (None if child.model else lead.effort))
    objections += [_objection(catalog, pin, inherited) for pin in pins.values()]
    if messages := dict.fromkeys(filter(None, objections)):
        fix = "Choose from those, as MODEL or MODEL:EFFORT. Nothing was written."
        raise Refusal(*(Gap(code="model-unknown", message=message, fix=fix) for message in messages))

    if choices.subagent_model is not None and has_agent_settings:
        changes |= {runtime.SUBAGENT_MODEL: child.model, runtime.SUBAGENT_EFFORT: child.effort}
    elif choices.subagent_model is not None:
        pins = dict.fromkeys(ROLES, child) | pins
        notes.append("This Codex has no default model for subagents, so the five roles carry it.")
    if choices.threads is not None:
        chosen = runtime.runtime_of(after, catalog, has_agent_settings).name
        chosen = chosen if choices.model else in_session or chosen
        changes |= _limit(choices.threads, settings, chosen, has_agent_settings)
    return Outcome(changes, pins, notes)


def _limit(children: int, settings: Settings, chosen: str, has_agent_settings: bool) -> dict[str, Any]:
    project = settings.layers[0].table
    if chosen == "V2" and (settings.find(runtime.V2_LIMIT) or not has_agent_settings):
        # A table takes the place of a plain `multi_agent_v2 = true`, so it must say that again.
        switch = settings.find(runtime.V2)
        repeat = switch and (not has_agent_settings or lookup(project, runtime.V2) is switch.value)
        kept = {f"{runtime.V2}.enabled": settings.value(*runtime.V2_SWITCH)} if repeat else {}
        return kept | {runtime.V2_LIMIT: children + 1}
    # One file must not hold both spellings.
    if has_agent_settings and (lookup(project, runtime.NEW_LIMIT) or not lookup(project, runtime.OLD_LIMIT)):
        return {runtime.NEW_LIMIT: children}
    return {runtime.OLD_LIMIT: children}


def _objection(catalog: Catalog, pin: Pin, inherited: Pin) -> str | None:
    if pin == Pin():
        return None
    effort = inherited.effort if pin.effort is None else pin.effort
    if pin.model is None and inherited.model not in catalog.models:
        # The user's own model, of which Codex knows nothing: any effort that some model has will do.
        efforts = dict.fromkeys(level for model in catalog.models.values() for level in model.efforts)
        return None if effort in efforts else f"Codex has no effort {effort}. Available: {', '.join(efforts)}."
    return catalog.objection(str(inherited.model) if pin.model is None else pin.model, effort)


def _pin(text: str, catalog: Catalog) -> Pin:
    model, _, effort = (text, "", "") if text in catalog.models or ":" not in text else text.rpartition(":")
    return Pin(model.strip() or None, effort.strip() or None)


def _role(entry: str) -> str:
    name, equals, _ = entry.partition("=")
    by_name = {role: role for role in ROLES} | {name: role for role, name in PROOF_LOOP.items()}
    role = by_name.get(name.strip().removeprefix(SPARE_PREFIX))
    if not equals or role is None:
        fix = f"Write --role-model ROLE=MODEL[:EFFORT], where ROLE is one of {', '.join(ROLES)}."
        raise refusal("usage", f"{entry} does not name a role and a model.", fix, status=2)
    return role
