"""Codex's catalog of models."""

import json
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from coding_agents.codex.binary import LAST_TESTED, Codex
from control_plane_schema.documents.reply import Refusal, refusal

RUNTIME = "multi_agent_version"


@dataclass(frozen=True)
class Model:
    name: str
    efforts: list[str]
    runtime: str | None
    listed: bool
    priority: int


@dataclass(frozen=True)
class Catalog:
    document: dict[str, Any]
    models: dict[str, Model]

    @property
    def listed(self) -> list[str]:
        """The names that Codex offers, its default first."""
        ranked = sorted(self.models.values(), key=attrgetter("priority"))
        return [model.name for model in ranked if model.listed] or list(self.models)

    @property
    def efforts(self) -> list[str]:
        """Those that any model has."""
        efforts = []
        for model in self.models.values():
            efforts += model.efforts
        return list(dict.fromkeys(efforts))

    def runtime_of(self, model: str) -> str | None:
        """None if the catalog makes no choice, or lacks the model."""
        return self.models[model].runtime if model in self.models else None

    def objection(self, model: str, effort: str | None) -> str | None:
        """Why Codex cannot run this pair, with what it has instead."""
        if model not in self.models:
            return f"Codex has no model {model}. Available: {', '.join(self.listed)}."
        efforts = self.models[model].efforts
        if effort is not None and effort not in efforts:
            return f"{model} has no effort {effort}. Available: {', '.join(efforts)}."
        return None


def load(codex: Codex, *overrides: str) -> Catalog:
    printed = codex.output("debug", "models", *overrides)
    try:
        document = json.loads(printed)
        models = {entry["slug"]: _model(entry) for entry in document["models"]}
    except (ValueError, KeyError, TypeError):
        raise unknown_shape(codex, "it is not a list of models") from None
    if not models:
        raise unknown_shape(codex, "it lists no model")
    return Catalog(document, models)


def unknown_shape(codex: Codex, detail: str) -> Refusal:
    message = f"The model catalog of Codex {codex.version} has an unknown shape: {detail}."
    fix = f"Upgrade Coding Agents, or use Codex {LAST_TESTED}, the last version tested."
    return refusal("catalog-unknown", message, fix, status=3)


def _model(entry: dict[str, Any]) -> Model:
    return Model(
        name=entry["slug"],
        efforts=[level["effort"] for level in entry["supported_reasoning_levels"]],
        runtime=entry.get(RUNTIME),
        listed=entry.get("visibility") == "list",
        priority=entry.get("priority", 0),
    )
