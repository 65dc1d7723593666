"""`verify` judges a change with no task, and leaves nothing behind."""

import re
import subprocess

import pytest

from coding_agents.measure.usual_commands import usual_test_commands
from support.prices import CHECK, DISPLAY, ODD_TEST, SMALL_TASK, START, Prices, unit_test
from support.project import Project
from support.wheels import CHECKOUT

PROJECT = {"coding-agents.toml": f'checks = ["{CHECK}"]\nformat = ["touch formatted"]\nforbid = ["prices/tax.py"]\n'}
UNTESTED = {"prices/display.py": DISPLAY["prices/display.py"]}


@pytest.fixture
def team(tmp_path):
    return Prices(tmp_path, START | PROJECT)


def test_a_tested_change_passes_and_nothing_is_left(team, tmp_path):
    (tmp_path / "temporary").mkdir()
    team.env["TMPDIR"] = str(tmp_path / "temporary")
    team.write(DISPLAY)
    before = team.git("status --porcelain --ignored")
    reply = team.agents("verify").ok()
    assert reply["text"].startswith("Passed: 2 files changed since HEAD, 1/1 checks passed (2 tests)")
    assert reply["doubts"] == [] and "test_decimals" in reply["proof"]["red"][0]
    assert team.git("status --porcelain --ignored") == before and not list((tmp_path / "temporary").iterdir())


def test_a_doubt_fails_only_when_strict(team):
    team.write(UNTESTED)
    reply = team.agents("verify").ok()
    assert reply["text"].startswith("Passed, with 1 doubt") and reply["doubts"][0]["kind"] == "untested"
    assert team.agents("verify --strict").refused("doubt-open")["text"].startswith("Not done")


def test_a_branch_is_held_to_the_project_file_of_its_base(team):
    team.git("switch -qc feature")
    team.write({"coding-agents.toml": 'checks = ["true"]\n', "prices/tax.py": "RATE = 7\n"} | ODD_TEST)
    team.commit()
    assert team.agents("verify").ok()["text"].startswith("Unchecked: 0 files")
    refused = team.agents("verify --base main").refused("out-of-scope", "check-failed")
    assert "AssertionError" in refused["text"] and "coding-agents " not in str(refused["gaps"])
    waivers = "--waive out-of-scope --waive check-failed --why 'Agreed'"
    text = team.agents(f"verify --base main {waivers}").ok()["text"]
    assert "2 waivers" in text and "0/1 checks passed" in text and "Waived out-of-scope (prices/tax.py): Agreed" in text


def test_a_weakened_test_needs_a_waiver_with_a_reason(team):
    team.write(DISPLAY)
    team.commit()
    team.write({"tests/test_even.py": None})
    team.agents("verify --no-proof").refused("tests-weakened")
    assert team.agents("verify --waive tests-weakened").status
    team.agents("verify --waive conflict --why Fine").refused("not-waivable")
    assert "Retired" in team.agents("verify --no-proof --waive tests-weakened --why Retired").ok()["text"]


def test_an_ignored_file_that_the_change_needs_has_a_way_out(team):
    team.write({".gitignore": "__pycache__\nlocal.py\n", "prices/local.py": "RATE = 7\n"})
    team.write({"prices/uses.py": "from prices.local import RATE\n"})
    assert "--waive ignored-file" in team.agents("verify --no-proof").refused().gap("ignored-file")["fix"]
    assert "prices/local.py" in team.agents("verify --no-proof --waive ignored-file --why Private").ok()["text"]


def test_an_open_task_is_left_alone(team):
    team.agents(SMALL_TASK).ok()
    journal = team.read(".coding-agents/T1/journal.jsonl")
    team.write(DISPLAY)
    team.agents("verify --no-proof").ok()
    assert team.read(".coding-agents/T1/journal.jsonl") == journal


def test_annotations_carry_no_command_of_a_test(team):
    forged = unit_test("forged", "shares", r'1, 2, "100%\n::stop-commands::x"')
    team.write({"tests/test_forged.py": forged, "prices/a,b.py": "def later():\n    raise NotImplementedError\n"})
    reply = team.agents("verify --format github", as_json=False)
    lines = reply.stdout.splitlines()
    assert reply.status == 1 and all(re.match("::(error|warning|notice) ", line) for line in lines)
    assert "100%25%0A::stop-commands" in lines[0] and "file=prices/a%2Cb.py,line=" in reply.stdout


def test_a_report_is_no_part_of_the_change_that_it_is_about(team):
    team.write(UNTESTED)
    subprocess.run("coding-agents verify --format markdown > report.md", shell=True, cwd=team.root, env=team.env)
    report = team.read("report.md")
    assert report.startswith("## Passed, with 1 doubt: 1 file changed") and "untested, `prices/display.py:" in report


def test_the_manuals_workflow_step(team):
    (step,) = re.findall(r"run: (coding-agents verify .*)", (CHECKOUT / "docs/ci.md").read_text())
    team.git("update-ref refs/remotes/origin/main HEAD")
    team.git("switch -qc feature")
    team.write(UNTESTED)
    team.commit()
    team.git("switch -q --detach main")
    team.git("merge -q --no-ff --no-edit feature")
    env = team.env | {"GITHUB_BASE_REF": "main"}
    done = subprocess.run(step, shell=True, cwd=team.root, env=env, capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout.startswith("::warning file=prices/display.py,line=")


def test_a_project_with_no_commit_and_no_project_file(tmp_path):
    project = Project(tmp_path)
    project.agents("verify").refused("no-checks")
    project.write(START)
    text = project.agents("verify --no-proof").ok()["text"]
    assert text.partition("\n")[0].endswith("proof not measured")
    assert "usual test command" in text and "`python -m pytest`" in text


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        ({"go.mod": "", "Makefile": "test:\n"}, ["go test ./..."]),
        ({"Makefile": "lint:\ntest:\n"}, ["make test"]),
        ({"package.json": '{"scripts": {"lint": "x", "test": "x"}}', "tests/a.js": ""}, ["npm test"]),
        ({"Cargo.toml": "", "pyproject.toml": "[tool.ruff]\n", "tests/a.rs": ""}, ["cargo test --workspace"]),
        ({"tests/test_a.py": "class A(TestCase): ...\n"}, [".venv/bin/python -m unittest discover -s tests"]),
        ({"tests/test_a.py": "class A(TestCase): ...\ndef test_a(): ...\n"}, [".venv/bin/python -m pytest"]),
        ({"manage.py": ""}, [".venv/bin/python manage.py test"]),
    ],
)
def test_the_usual_test_command(tmp_path, monkeypatch, files, commands):
    project = Project(tmp_path)
    project.write(files)
    subprocess.run(["python", "-m", "venv", "--without-pip", ".venv"], cwd=project.root, env=project.env, check=True)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    assert usual_test_commands(project.root) == commands


def test_tests_are_counted_from_the_junit_file_that_is_named(tmp_path):
    report = '<testsuite><testcase name="adds"><failure/></testcase></testsuite>'
    project = Prices(tmp_path, START | {"run.sh": f"echo '{report}' > found.out", ".gitignore": "found.out"})
    project.agents("verify --check 'sh run.sh'").ok()
    assert "adds" in project.agents("verify --check 'sh run.sh' --junit C1=found.out").refused("check-failed").text
