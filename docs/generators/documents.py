"""What other programs may read and write, from its models."""

import inspect
import json
from collections.abc import Iterator

from pydantic import BaseModel, ConfigDict
from pydantic.json_schema import GenerateJsonSchema

from generators.markdown import as_code, one_line
from generators.source import field_comments, find, table_of_values

_SHARED = "control_plane_schema.documents"
Gap = find(_SHARED, "Gap")


class Reply(BaseModel):
    """What a command prints with --json. `text` is the plain reply, less gaps and next step. Commands add keys."""

    model_config = ConfigDict(extra="allow")

    ok: bool
    gaps: list[Gap]
    next: str
    text: str


def schemas() -> dict[str, str]:
    texts = {}
    for model in find(_SHARED, "Order"), find(_SHARED, "Receipt"), find("agentic_runner", "Plan"), Reply:
        schema = {"$schema": GenerateJsonSchema.schema_dialect} | model.model_json_schema()
        texts[model.__name__.lower()] = json.dumps(schema, indent=2)
    return texts


def page() -> Iterator[str]:
    yield "# Replies, orders and receipts"
    yield (
        "These are JSON. The schemas of the [reply](../schemas/reply.json), the [order](../schemas/order.json) and "
        "the [receipt](../schemas/receipt.json) give each key's type."
    )
    yield "## A reply"
    yield f"{Reply.__doc__} Keys: {as_code(Reply.model_fields)}. A gap has {as_code(Gap.model_fields)}."
    yield from _model("An order", _SHARED, "Order")
    yield from _model("A receipt's predicate", _SHARED, "Evidence")
    yield table_of_values("`independence`", _SHARED, "Independence")
    yield table_of_values("Reason in `left_out`", _SHARED, "LeftOutReason")
    yield from _model("What a task adds to the predicate", "coding_agents", "TaskEvidence")
    yield from _model("What a job adds to the predicate", "agentic_runner", "JobEvidence")
    yield from _model("A branch of a job", "agentic_runner", "BranchEvidence")
    yield from _model("A contract", _SHARED, "Contract")
    yield from _model("A check", _SHARED, "Check")
    yield from _model("A run", _SHARED, "Run")
    yield from _model("A proof", "coding_agents.task", "Proof")
    yield from _model("A doubt", _SHARED, "StatedDoubt")


def _model(heading: str, package: str, name: str) -> Iterator[str]:
    model = find(package, name)
    yield f"## {heading}"
    if model.__doc__:
        yield one_line(model.__doc__)
    yield f"Keys: {as_code(inspect.get_annotations(model))}."
    remarks = [f"- `{key}`: {comment}" for key, comment in field_comments(model).items()]
    if remarks:
        yield "\n".join(remarks)
