"""The project file and the plan file, from the models that validate them."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter

from generators.markdown import as_code, table
from generators.source import find, table_of_values

Schema = dict[str, Any]


def project_page() -> Iterator[str]:
    yield "# The project file"
    yield "`coding-agents.toml` lies at the repository's root. [Daily work](../daily-work.md) has an example."
    yield from _keys(find("coding_agents", "ProjectForm").model_json_schema())
    yield "## Formatters"
    yield "For `{files}`, these get only the files of their own languages. Any other gets every changed file."
    endings = find("coding_agents.measure", "_ENDINGS")
    rows = [(as_code(names.split()), ", ".join(suffixes.split())) for names, suffixes in endings.items()]
    yield table(["Formatter", "Files"], rows)


def plan_page() -> Iterator[str]:
    plan = find("agentic_runner", "Plan").model_json_schema()
    texts = TypeAdapter(find("control_plane_schema.documents", "Texts")).json_schema(mode="serialization")
    checks = find("agentic_runner", "MOST_CHECKS")
    yield "# The plan file"
    yield (
        "A job's plan is TOML; [Jobs](../jobs.md) has examples, and [plan.json](../schemas/plan.json) is its schema. "
        "Paths are from the repository's root, and one text may stand for a list of one. "
        f"A text may have {texts['items']['maxLength']:,} characters, and a list {texts['maxItems']:,} entries "
        f"or {checks} checks."
    )
    yield "## The job"
    yield from _keys(plan)
    yield "## A branch"
    yield from _keys(plan["$defs"]["Branch"])
    yield "## A check"
    yield from _keys(plan["$defs"]["PlannedCheck"])
    yield "## Standings of a branch"
    yield table_of_values("Standing", "agentic_runner", "Standing")


def _keys(schema: Schema) -> Iterator[str]:
    yield schema["description"]
    rows = []
    for key, field in schema["properties"].items():
        meaning = field["description"]
        if "maximum" in field:
            meaning += f" At most {field['maximum']:,}."
        rows.append((f"`{key}`", meaning, _default(key, schema)))
    yield table(["Key", "Meaning", "Default"], rows)


def _default(key: str, schema: Schema) -> str:
    if key in schema.get("required", []):
        return "required"
    default = schema["properties"][key]["default"]
    if default in ("", [], None):
        return ""
    return f"`{json.dumps(default)}`"
