"""The command reference and the schemas are current, and real documents fit the schemas."""

import json
import runpy
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator, ValidationError

from support.prices import DISPLAY, PLAN

DOCS = Path(__file__).parents[1] / "docs"


def test_generated_pages_are_current():
    generated = runpy.run_path(str(DOCS / "generate.py"))["generated"]()
    outdated = [name for name, text in generated.items() if (DOCS / name).read_text("utf-8") != text]
    assert not outdated, "Run `python docs/generate.py`"


def test_real_documents_fit_their_schemas_and_broken_ones_do_not(prices):
    prices.write({"../plan.toml": PLAN})
    replies = [prices.runner("plan ../plan.toml").ok(), taken := prices.runner("take code").ok()]
    replies += [prices.agents(f"intake --solo --order {taken['order']}").ok(), prices.agents("finalize").refused()]
    prices.write(DISPLAY)
    replies += [prices.agents(line).ok() for line in ("check", "status", "report", "finalize")]
    task_receipt = replies[-1]["receipt"]
    replies += [prices.runner(line).ok() for line in ("deliver code", "check", "status", "converge")]
    documents = {
        ("plan", "goal"): [tomllib.loads(PLAN)],
        ("order", "contract"): [json.loads(prices.read(taken["order"]))],
        ("receipt", "_type"): [json.loads(prices.read(path)) for path in (task_receipt, replies[-1]["receipt"])],
        ("reply", "ok"): [json.loads(reply.stdout) for reply in replies],
    }
    for (name, needed), samples in documents.items():
        schema = json.loads((DOCS / "schemas" / f"{name}.json").read_text())
        Draft202012Validator.check_schema(schema)
        validator = Draft202012Validator(schema)
        for sample in samples:
            validator.validate(sample)
            with pytest.raises(ValidationError):
                validator.validate(sample | {needed: 7})
