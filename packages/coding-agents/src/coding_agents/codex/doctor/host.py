"""What `doctor` learns of Codex once, for all its sections."""

from dataclasses import dataclass
from pathlib import Path

from coding_agents.codex.binary import Codex
from coding_agents.codex.catalog import Catalog
from coding_agents.codex.runtime import Runtime
from coding_agents.codex.settings import Settings


@dataclass(frozen=True)
class CodexHost:
    root: Path
    codex: Codex | None
    settings: Settings
    catalog: Catalog | None
    runtime: Runtime
    is_older: bool  # From before [agents] took `enabled` and a default model.

    def model_objection(self, model: str | None, effort: str | None) -> str | None:
        """Another provider has models of its own, which the catalog does not list."""
        if self.catalog is None or model is None or self.settings.value("model_provider") not in (None, "openai"):
            return None
        return self.catalog.objection(str(model), effort)
