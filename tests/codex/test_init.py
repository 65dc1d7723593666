"""`init` on the real Codex: what it writes is what a session gets."""

import json
import os
import re
import tomllib

import pytest

from coding_agents.codex.toml_file import leaves
from support.codex import OLDEST
from support.model import shell, v1, v2

ROLES = ["spec-freezer", "implementer", "reviewer", "repairer", "explorer"]
NO_PLUGINS = ["--disable", "plugins"]
OWN_ROLE = 'name = "reviewer"\ndescription = "Mine"\ndeveloper_instructions = "Be kind."\n'
CONFIGS = {
    "declared-roles": """\
model = "retired-model"

[features]
multi_agent = true

[agents]
max_threads = 9  # A big machine
max_depth = 1

[agents.implementer]
config_file = ".codex/agents/implementer.toml"
""",
    "many-settings": """\
#:schema none
# Shared by the team.
model_provider = "openai"
approval_policy = "on-request"
sandbox_mode = "workspace-write"

[tools]
gone_long_ago = true

[agents.explorer]
description = "Maps the code"
nickname_candidates = ["One", "Two"]
config_file = "agents/explorer.toml"

[mcp_servers.docs]
command = "docs-server"
""",
    "windows": '\ufeff# Saved by Notepad\r\nmodel = "gpt-5.6-luna"\r\n\r\n[memories]\r\nuse_memories = true\r\n',
}


@pytest.fixture
def trusted(any_codex):
    any_codex.trust_project()
    return any_codex


def init(codex, *flags, status=0):
    finished = codex.run("coding-agents", "init", "--json", *flags, check=False)
    assert finished.returncode == status, finished.stdout + finished.stderr
    return json.loads(finished.stdout)


def write(codex, name, text):
    path = codex.project / ".codex" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def contents(codex):
    return {path: path.read_bytes() for path in codex.project.glob(".c*/**/*") if path.is_file()}


def spawning(role):
    """A lead that starts one child in this role."""

    def lead(thread):
        if thread.is_v1:
            child = (yield from v1("spawn_agent", message="Work", agent_type=role))["agent_id"]
        else:
            answer = yield from v2("spawn_agent", task_name="w", message="Work", agent_type=role, fork_turns="none")
            child = json.loads(answer)["task_name"]
        yield from thread.wait(child)

    return lead


def child_of(codex, role):
    return codex.exec("Delegate", spawning(role), v1=codex.version == OLDEST, flags=NO_PLUGINS).threads[1]


def model_of(thread):
    return thread.requests[0]["model"], thread.requests[0]["reasoning"]["effort"]


def test_the_roles_are_offered(trusted):
    init(trusted)
    # 0.144.4 offers roles only on V1, whose tools a model has to search for.
    options = {"model": "gpt-5.5"} if trusted.version == OLDEST else {}

    def lead(thread):
        if options:
            yield {"type": "tool_search_call", "call_id": "s", "execution": "client", "arguments": {"query": "spawn"}}

    offered = json.dumps(trusted.exec("Hello", lead, flags=NO_PLUGINS, **options).lead.requests)
    assert [role for role in ROLES if f"{role}: {{" in offered] == ROLES
    assert not (trusted.project / ".codex/config.toml").exists()


def test_a_child_runs_with_its_roles_model_and_effort(trusted):
    init(trusted, "--names=proof-loop", "--role-model=reviewer=gpt-5.6-terra:xhigh", "--subagent-model=gpt-5.6-sol:max")
    verifier = child_of(trusted, "task-verifier")
    assert model_of(verifier) == ("gpt-5.6-terra", "xhigh")
    assert "coding-agents take" in verifier.context
    assert model_of(child_of(trusted, "task-builder")) == ("gpt-5.6-sol", "max")


@pytest.mark.parametrize(
    ("home", "project"),
    [
        ("", ""),
        ("[features]\nmulti_agent_v2 = true\n", ""),
        ("[features.multi_agent_v2]\nmax_concurrent_threads_per_session = 2\n", "[features]\nmulti_agent_v2 = true\n"),
        ("", "[agents]\nmax_threads = 2\n"),
    ],
    ids=["plain", "v2-at-home", "limit-at-home", "old-key"],
)
def test_threads_go_to_the_key_that_wins_on_v2(any_codex, home, project):
    (any_codex.codex_home / "config.toml").write_text(home)
    any_codex.trust_project()
    write(any_codex, "config.toml", project)
    init(any_codex, "--threads", 7)
    model = "gpt-5.5" if "v2 = true" in home + project else None  # This one gets V2 only while the switch is on.
    assert "There are 8 available concurrency slots" in any_codex.exec("Hi", model=model, flags=NO_PLUGINS).lead.context


def test_threads_count_children_on_v1(trusted):
    init(trusted, "--model", "gpt-5.6-luna", "--threads", 1)

    def lead(thread):
        assert "agent_id" in (yield from v1("spawn_agent", message="First"))
        assert "limit" in (yield from v1("spawn_agent", message="Second"))

    assert len(trusted.exec("Delegate", lead, v1=True, flags=NO_PLUGINS).threads) == 2


def test_inside_a_v1_session_threads_go_to_v1s_key(oldest_codex):
    def lead(thread):
        assert "agents.max_threads = 2" in (yield from shell("coding-agents init --threads 2 --dry-run")).output

    assert oldest_codex.exec("Set up", lead, flags=NO_PLUGINS, command=["codex-v1"]).lead.is_v1


@pytest.mark.parametrize("form", CONFIGS)
def test_init_twice_loses_nothing_and_remove_undoes_it(trusted, form):
    config = write(trusted, "config.toml", CONFIGS[form])
    own = write(trusted, "agents/reviewer.toml", OWN_ROLE)
    before = contents(trusted)
    flags = ["--threads", 5, "--effort", "high", "--role-model", "reviewer=gpt-5.6-terra"]
    init(trusted, *flags)
    once = contents(trusted)
    assert not init(trusted, *flags)["written"]
    assert not init(trusted)["written"]
    assert contents(trusted) == once

    old, new = (dict(leaves(tomllib.loads(data.decode("utf-8-sig")))) for data in (before[config], once[config]))
    assert {key for key in old if old[key] != new[key]} <= {("agents", "max_threads")}
    assert all(comment in once[config] for comment in re.findall(rb"#.*", before[config]))
    assert own.read_text() == OWN_ROLE
    assert model_of(child_of(trusted, "coding-agents-reviewer")) == ("gpt-5.6-terra", "high")

    init(trusted, "--remove")
    assert contents(trusted) == before


@pytest.mark.parametrize("trust", [True, False], ids=["trusted", "untrusted"])
def test_one_of_two_limits_is_left(codex, trust):
    if trust:
        codex.trust_project()
    config = write(codex, "config.toml", "[agents]\nmax_threads = 8  # Old\nmax_concurrent_threads_per_session = 2\n")
    before = contents(codex)
    assert "--threads" in init(codex, status=1)["gaps"][0]["fix"]
    init(codex, "--threads", 3)
    assert tomllib.loads(config.read_text()) == {"agents": {"max_concurrent_threads_per_session": 3}}
    init(codex, "--remove")
    assert contents(codex) == before


@pytest.mark.parametrize(
    ("flag", "available"),
    [
        ("--model=gpt-nine", "gpt-5.6-terra"),
        ("--effort=extreme", "xhigh"),
        ("--role-model=reviewer=gpt-5.6-luna:ultra", "xhigh"),
        ("--subagent-model=gpt-5.6", "gpt-5.6-terra"),
    ],
)
def test_an_unknown_model_or_effort_is_refused_with_the_known_ones(codex, flag, available):
    (gap,) = init(codex, "--threads=2", flag, status=1)["gaps"]
    assert available in gap["message"].partition("Available:")[2]
    assert contents(codex) == {}


@pytest.mark.parametrize("trust", [True, False], ids=["trusted", "untrusted"])
def test_what_codex_rejects_is_not_written(any_codex, trust):
    if trust:
        any_codex.trust_project()
    write(any_codex, "config.toml", "[agents]\nmax_thraeds = 2\n")
    before = contents(any_codex)
    assert init(any_codex, "--threads=2", status=1)["gaps"][0]["code"] == "config-rejected"
    assert contents(any_codex) == before


def test_a_dry_run_writes_nothing_and_trust_is_never_given(codex):
    assert ".codex/config.toml" in init(codex, "--threads=2", "--dry-run")["create"]
    assert contents(codex) == {}
    assert "until you trust the project" in init(codex, "--threads=2")["text"]
    assert not (codex.codex_home / "config.toml").exists()


@pytest.mark.parametrize("sandbox", ["workspace-write", "read-only"])
def test_in_the_sandbox_it_names_the_command_to_approve(trusted, sandbox):
    answers = []

    def lead(thread):
        answers.append((yield from shell("coding-agents init --host both --threads 2")))

    trusted.exec("Set up", lead, sandbox=sandbox, flags=NO_PLUGINS)
    assert answers[0].exit_code == 3, answers[0].output
    assert contents(trusted) == {}
    trusted.run("sh", "-c", answers[0].output.partition("outside the sandbox:")[2])
    assert len(contents(trusted)) == 13


@pytest.mark.skipif("CLAUDE_BINARY" not in os.environ, reason="`nox -s codex` fetches Claude Code where there is npm")
@pytest.mark.parametrize("folder", ["agents", "skills"])
def test_claude_codes_validator_accepts_the_templates(codex, folder):
    init(codex, "--host=claude")
    validate = [os.environ["CLAUDE_BINARY"], "plugin", "validate", "--strict", f".claude/{folder}"]
    assert "passed" in codex.run(*validate).stdout
    spoilt = next((codex.project / ".claude" / folder).rglob("*.md"))
    spoilt.write_text(spoilt.read_text().replace("description:", "descripti0n:"))
    assert codex.run(*validate, check=False).returncode


def test_the_projects_model_takes_an_effort_as_the_others_do(codex):
    codex.run("coding-agents", "init", "--model=gpt-5.6-luna:high")
    written = tomllib.loads((codex.project / ".codex/config.toml").read_text())
    assert written == {"model": "gpt-5.6-luna", "model_reasoning_effort": "high"}
