"""The manual is current, its links lead somewhere, and real documents fit its schemas."""

import json
import re
import subprocess
import tomllib

import pytest
from jsonschema import Draft202012Validator, ValidationError

import generate
from generators.source import OutOfStep, find
from support.plugins import PLUGINS
from support.prices import DISPLAY, PLAN
from support.wheels import CHECKOUT

DOCS = CHECKOUT / "docs"
PAGES = [CHECKOUT / "README.md", *DOCS.rglob("*.md"), *(CHECKOUT / "packages").rglob("*.md")]


def without_code(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", without_code(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link within the project."""
    for link in re.findall(r"\]\(([^):\s]+)\)", without_code(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / (path or page.name)).resolve(), anchor


@pytest.mark.parametrize("made", [generate.reference, generate.with_real_replies])
def test_generated_text_is_current(made):
    for path, text in made().items():
        assert (CHECKOUT / path).read_text("utf-8") == text, f"{path} is outdated: run `python docs/generate.py`"


def test_the_generator_names_what_the_source_no_longer_has():
    with pytest.raises(OutOfStep, match="one definition of RENAMED in coding_agents, and found 0"):
        find("coding_agents", "RENAMED")


def test_the_readme_shows_the_tutorials_hollow_test_being_caught():
    readme = (CHECKOUT / "README.md").read_text("utf-8")
    assert re.search(r"(?s)```python\n(.*?)```", readme)[1] in (DOCS / "tutorial.md").read_text("utf-8")
    assert "Q1 never-red" in readme


def test_the_tutorial_shows_a_doubt_a_gap_and_a_receipt():
    replies = "".join(re.findall(r"(?s)```console(.*?)```", (DOCS / "tutorial.md").read_text("utf-8")))
    landmarks = ["Q2 untested", "check-missing", "red without the change", "T1 done", "receipt-mismatch"]
    assert sorted(landmarks, key=replies.index) == landmarks


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for target, anchor in links(page):
            assert target.exists(), page
            assert not anchor or anchor in anchors(target), page


def test_the_readme_leads_to_every_page():
    linked = {target for target, _ in links(CHECKOUT / "README.md")}
    assert {*DOCS.glob("*.md"), *DOCS.glob("reference/*.md")} - linked == set()


def test_the_source_names_only_pages_that_exist():
    search = ["git", "grep", "-IhoE", r"docs/[a-z/-]+\.md", "--", "packages", "noxfile.py", ":!*/skills/*"]
    named = set(subprocess.run(search, cwd=CHECKOUT, capture_output=True, text=True, check=True).stdout.split())
    in_users_projects = {"docs/implementation-brief.md"}
    assert [path for path in named - in_users_projects if not (CHECKOUT / path).exists()] == []


@pytest.mark.parametrize("plugin", PLUGINS)
def test_a_skill_is_short(plugin):
    assert (CHECKOUT / "packages" / plugin / "skills" / plugin / "SKILL.md").stat().st_size <= 1700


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
