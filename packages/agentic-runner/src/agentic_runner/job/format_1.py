"""Brings a job's records of format 1 up to date. What it kept as prose is read here alone."""

from typing import Any


def upgrade_approval(fields: dict[str, Any]) -> dict[str, Any]:
    if "how" not in fields:
        return fields
    return fields | {"relayed": "relayed" in fields["how"], "by_maker": "did the work" in fields["how"]}


def upgrade_delivery(fields: dict[str, Any]) -> dict[str, Any]:
    if "proof" not in fields:
        return fields
    return fields | {"task": fields["proof"]}
