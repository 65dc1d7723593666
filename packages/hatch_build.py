"""Bundles the schema in a plugin's wheel or sdist, as `<plugin>._schema`.

As a dependency it would be looked up by name in an index, where anyone could register it. Under its own name, the two
plugins would share its files, and uninstalling one would break the other.
"""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SCHEMA = "control_plane_schema"
CHECKOUT_ONLY = "\n[tool.hatch.build]\n"


class BundleSchema(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.staging = TemporaryDirectory()
        if version == "editable":
            return
        project, staging = Path(self.root), Path(self.staging.name)
        name = project.name.replace("-", "_")
        stage_package(project / "src" / name, project.parent, staging / name)
        if self.target_name == "wheel":
            build_data["force_include"] = {str(staging / name): name}
            return
        settings = (project / "pyproject.toml").read_text(encoding="utf-8")
        (staging / "pyproject.toml").write_text(settings.partition(CHECKOUT_ONLY)[0], encoding="utf-8")
        build_data["force_include"] = {
            str(staging / name): f"src/{name}",
            str(staging / "pyproject.toml"): "pyproject.toml",
        }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.staging.cleanup()


def stage_package(source: Path, packages: Path, target: Path) -> None:
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(source, target, ignore=caches)
    shutil.copytree(packages / "schema/src" / SCHEMA, target / "_schema", ignore=caches)
    shutil.copy(packages.parent / "LICENSE", target)
    for skill in source.parents[1].glob(f"skills/{source.parents[1].name}/SKILL.md"):
        shutil.copy(skill, target)
    for module in target.rglob("*.py"):
        code = module.read_text(encoding="utf-8")
        module.write_text(re.sub(rf"\b{SCHEMA}\b", f"{target.name}._schema", code), encoding="utf-8")
