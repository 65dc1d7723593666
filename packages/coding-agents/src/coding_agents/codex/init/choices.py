"""From `init`'s flags to the keys that the installed Codex accepts."""

from dataclasses import dataclass, replace
from typing import Any

from coding_agents.codex import runtime
from coding_agents.codex.catalog import Catalog
from coding_agents.codex.init.roles import PROOF_LOOP, SPARE_PREFIX
from coding_agents.codex.pins import Pin, inherited_pin, session_pin, subagent_default
from coding_agents.codex.settings import Layer, Settings
from coding_agents.codex.toml_file import lookup
from coding_agents.task.roles import ROLES
from control_plane_schema.documents.reply import Gap, Refusal, refusal


@dataclass(frozen=True)
class Choices:
    """The flags as given."""

    model: str | None = None
    effort: str | None = None
    role_models: tuple[str, ...] = ()
    subagent_model: str | None = None
    threads: int | None = None


@dataclass
class Resolution:
    """The keys to set in the project's config, each role's pin, and what to tell the user."""

    changes: dict[str, Any]
    pins: dict[str, Pin]
    notes: list[str]


def resolve(
    choices: Choices, settings: Settings, catalog: Catalog, has_agent_settings: bool, in_session: str
) -> Resolution:
    """`settings` has the project's own layer first. `in_session` is the runtime of the caller's session, if any."""
    own = _own_pin(choices, catalog)
    given = {"model": own.model, runtime.EFFORT: own.effort}
    changes = {key: value for key, value in given.items() if value is not None}
    after = replace(settings, layers=[Layer(None, dict(changes)), *settings.layers], merged=None)
    session, default = session_pin(after, catalog), subagent_default(after)
    pins = dict(_role_pin(entry, catalog) for entry in choices.role_models)

    objections = [_objection(catalog, own, session)]
    if choices.subagent_model is not None:
        default = _new_default(default, _pin(choices.subagent_model, catalog))
        objections.append(_objection(catalog, default, Pin(session.model)))
    for pin in pins.values():
        objections.append(_objection(catalog, pin, inherited_pin(session, default)))
    _refuse(objections)

    resolution = Resolution(changes, pins, [])
    if choices.subagent_model is not None:
        _set_default(resolution, default, has_agent_settings)
    if choices.threads is not None:
        runtime_name = in_session
        if choices.model or not in_session:
            runtime_name = runtime.runtime_of(after, catalog, has_agent_settings).name
        resolution.changes |= _limit(choices.threads, settings, runtime_name, has_agent_settings)
    return resolution


def _own_pin(choices: Choices, catalog: Catalog) -> Pin:
    """`--effort` beats the effort in `--model`."""
    pin = _pin(choices.model, catalog) if choices.model else Pin(choices.model)
    if choices.effort is None:
        return pin
    return Pin(pin.model, choices.effort)


def _new_default(present: Pin, asked: Pin) -> Pin:
    """An empty flag unsets the default; half a pin keeps the other half."""
    if asked == Pin():
        return asked
    return Pin(asked.model or present.model, asked.effort or present.effort)


def _set_default(resolution: Resolution, default: Pin, has_agent_settings: bool) -> None:
    if has_agent_settings:
        resolution.changes |= {runtime.SUBAGENT_MODEL: default.model, runtime.SUBAGENT_EFFORT: default.effort}
    else:
        resolution.pins = dict.fromkeys(ROLES, default) | resolution.pins
        resolution.notes.append("This Codex has no default model for subagents, so the five roles carry it.")


def _limit(children: int, settings: Settings, runtime_name: str, has_agent_settings: bool) -> dict[str, Any]:
    project = settings.layers[0].table
    has_both = runtime.has_both_limits(project)
    kept, dropped = runtime.NEW_LIMIT, runtime.OLD_LIMIT
    if not has_agent_settings or (lookup(project, runtime.OLD_LIMIT) is not None and not has_both):
        kept, dropped = dropped, kept
    changes: dict[str, Any] = {dropped: None} if has_both else {}
    if runtime_name == "V2" and (settings.find(runtime.V2_LIMIT) or not has_agent_settings):
        return changes | _repeated_switch(settings, has_agent_settings) | {runtime.V2_LIMIT: children + 1}
    return changes | {kept: children}


def _repeated_switch(settings: Settings, has_agent_settings: bool) -> dict[str, Any]:
    """The table for V2's limit takes the place of a plain `multi_agent_v2 = true`, so it must say that again."""
    switch = settings.find(runtime.V2)
    if switch is None:
        return {}
    is_the_projects = lookup(settings.layers[0].table, runtime.V2) is switch.value
    if is_the_projects or not has_agent_settings:
        return {f"{runtime.V2}.enabled": settings.value(*runtime.V2_SWITCH)}
    return {}


def _objection(catalog: Catalog, pin: Pin, inherited: Pin) -> str | None:
    if pin == Pin():
        return None
    effort = inherited.effort if pin.effort is None else pin.effort
    if pin.model is not None:
        return catalog.objection(pin.model, effort)
    if inherited.model in catalog.models:
        return catalog.objection(inherited.model, effort)
    # The user's own model, of which Codex knows nothing: any effort that some model has will do.
    if effort in catalog.efforts:
        return None
    return f"Codex has no effort {effort}. Available: {', '.join(catalog.efforts)}."


def _refuse(objections: list[str | None]) -> None:
    messages = dict.fromkeys(filter(None, objections))
    if messages:
        fix = "Choose from those, as MODEL or MODEL:EFFORT. Nothing was written."
        raise Refusal(*(Gap(code="model-unknown", message=message, fix=fix) for message in messages))


def _pin(text: str, catalog: Catalog) -> Pin:
    """From MODEL[:EFFORT]. A model's own name may hold a colon."""
    model, effort = text, ""
    if ":" in text and text not in catalog.models:
        model, _, effort = text.rpartition(":")
    return Pin(model.strip() or None, effort.strip() or None)


def _role_pin(entry: str, catalog: Catalog) -> tuple[str, Pin]:
    """From ROLE=MODEL[:EFFORT], where ROLE is any of a role's names."""
    name, equals, pin = entry.partition("=")
    name = name.strip().removeprefix(SPARE_PREFIX)
    for role in ROLES:
        if equals and name in (role, PROOF_LOOP.get(role)):
            return role, _pin(pin, catalog)
    fix = f"Write --role-model ROLE=MODEL[:EFFORT], where ROLE is one of {', '.join(ROLES)}."
    raise refusal("usage", f"{entry} does not name a role and a model.", fix, status=2)
