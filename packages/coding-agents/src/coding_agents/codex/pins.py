"""The model and effort that a session, and each of its subagents, runs with."""

from dataclasses import dataclass

from coding_agents.codex import runtime
from coding_agents.codex.catalog import Catalog
from coding_agents.codex.settings import Settings


@dataclass(frozen=True)
class Pin:
    """A model and an effort. What is None is inherited."""

    model: str | None = None
    effort: str | None = None


def session_pin(settings: Settings, catalog: Catalog | None) -> Pin:
    return Pin(runtime.session_model(settings, catalog), settings.value(runtime.EFFORT))


def subagent_default(settings: Settings) -> Pin:
    return Pin(settings.value(runtime.SUBAGENT_MODEL), settings.value(runtime.SUBAGENT_EFFORT))


def inherited_pin(session: Pin, default: Pin) -> Pin:
    """What a role with no pin gets. A default model for subagents brings its own effort, in place of the session's."""
    if default.model:
        return default
    return Pin(session.model, default.effort or session.effort)
