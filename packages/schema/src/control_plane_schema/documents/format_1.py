"""Brings what format 1 stored up to date. It kept waivers and independence as prose, which is read here alone."""

import re
from typing import Any

_WAIVER_NOTICE = re.compile(r"Waived (?P<code>[a-z-]+) \((?P<subjects>.*?)\): (?P<why>.*)", re.DOTALL)
_INDEPENDENCE = {
    "independently reviewed": "independent",
    "reviewed, independence unknown": "unknown",
    "self-reviewed": "self-reviewed",
    "solo, self-reviewed by checks alone": "checks-alone",
}


def upgrade_record(kind: str, data: dict[str, Any]) -> dict[str, Any]:
    if kind == "run":
        run = _upgrade_run(data["run"])
        if data["rewrote"] and run["outcome"] == "passed":  # It was credited to a tree that did not stand still.
            run["tree"] = ""
        return data | {"run": run}
    return data


def upgrade_evidence(fields: Any) -> Any:
    """A receipt may come from anywhere, so one of the wrong shape is left for validation to refuse."""
    try:
        if "waivers" in fields or not fields["producer"].endswith(" 0.1.0"):
            return fields
        matches = filter(None, map(_WAIVER_NOTICE.fullmatch, fields.get("notices", [])))
        return fields | {
            "waivers": [match.groupdict() | {"subjects": match["subjects"].split(", ")} for match in matches],
            "independence": _INDEPENDENCE.get(fields.get("review")),
            "failing_run": fields.get("proof"),
            "proof": None,
            "runs": [_upgrade_run(run) for run in fields.get("runs", [])],
        }
    except (AttributeError, KeyError, TypeError):
        return fields


def _upgrade_run(run: dict[str, Any]) -> dict[str, Any]:
    return run | {"waived": run.get("cause", "").startswith("waived")}
