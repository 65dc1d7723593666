"""What the checks share."""

from dataclasses import dataclass, field
from pathlib import Path

from coding_agents.codex.catalog import Catalog
from coding_agents.codex.codex import Codex
from coding_agents.codex.runtime import Runtime
from coding_agents.codex.settings import Settings
from control_plane_schema.documents.reply import Gap


@dataclass
class Findings:
    lines: list[str] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)

    def gap(self, code: str, message: str, fix: str, subject: str = "") -> None:
        self.gaps.append(Gap(code=code, subject=subject, message=message, fix=fix))


@dataclass(frozen=True)
class Host:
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
