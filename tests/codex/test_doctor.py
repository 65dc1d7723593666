"""`doctor` on the real Codex, with faults planted."""

import json

import pytest

from coding_agents.codex import app_server
from support.model import shell
from support.plugins import publish

SECRET = "sk-planted-0123456789"
ROLE = 'name = "mine"\ndescription = "Mine"\ndeveloper_instructions = "Work."\n'
NO_PLUGINS = ["--disable", "plugins"]


def plant(codex, home="", files=None, trust=True):
    (codex.codex_home / "config.toml").write_text(home)
    if trust:
        codex.trust_project()
    for name, text in (files or {}).items():
        path = codex.project / ".codex" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def doctor(codex):
    finished = codex.run("coding-agents", "doctor", "--json", check=False)
    reply = json.loads(finished.stdout)
    assert finished.returncode == bool(reply["gaps"])
    assert all(gap["fix"] for gap in reply["gaps"])
    assert SECRET not in finished.stdout + finished.stderr
    assert not list((codex.folder / "tmp").glob("coding-agents-*"))
    return reply


def told(reply, code):
    return "\n".join(f"{gap['subject']} {gap['message']}" for gap in reply["gaps"] if gap["code"] == code)


def test_a_sound_host_has_no_gap(any_codex):
    plant(any_codex, 'model = "gpt-5.6-luna"\n')
    any_codex.run("coding-agents", "init", "--threads=2", "--role-model=reviewer=gpt-5.6-terra:high")
    reply = doctor(any_codex)
    assert reply["gaps"] == []
    for fact in (f"Codex {any_codex.version}", "Project: trusted", "Subagents: V1", "limit: 2 ", "terra, effort high"):
        assert fact in reply["text"]
    assert not list(any_codex.codex_home.glob("*.sqlite"))


def test_every_planted_fault_is_named(any_codex):
    project = {
        "config.toml": 'notify = ["x"]\n[features]\nfancy = true\n'
        '[agents.lost]\ndescription = "d"\nconfig_file = ".codex/agents/lost.toml"\n',
        "agents/nameless.toml": ROLE.partition("\n")[2],
        "agents/odd.toml": ROLE.replace("mine", "odd") + f'promt = "{SECRET}"\n',
        "agents/torn.toml": f'name = "{SECRET}\n',
        "agents/one.toml": ROLE + 'model = "gpt-nine"\nsandbox_mode = "read-only"\n',
        "agents/two.toml": ROLE,
    }
    plant(any_codex, f'api_tokn = "{SECRET}"\n', project)
    reply = doctor(any_codex)
    for name in ("notify", "features.fancy", "api_tokn", "sandbox_mode"):
        assert name in told(reply, "setting-ignored")
    for name in (".codex/.codex/agents/lost.toml", "nameless", "odd", "torn", "duplicate"):
        assert name in told(reply, "role-dropped")
    assert "gpt-nine" in told(reply, "model-unknown")
    assert "Role odd" not in reply["text"]


def test_unknown_keys_are_found_one_after_another_and_the_files_are_left_alone(any_codex):
    config = any_codex.project / ".codex/config.toml"
    for text, key in ("first = 1\nsecond = 2\n", "first"), ("second = 2\n", "second"):
        plant(any_codex, files={"config.toml": text})
        (gap,) = doctor(any_codex)["gaps"]
        assert (gap["code"], gap["subject"]) == ("setting-ignored", key)
        assert "again" in gap["fix"]
        assert config.read_text() == text


@pytest.mark.parametrize(
    ("home", "project", "named"),
    [
        (f'a = 1\nkey = "{SECRET}\n', "", "config.toml:2"),
        ("", f'key = "{SECRET}\n', "line 1"),
        (f'[mcp_servers.a]\ncommand = "a"\nenv = "{SECRET}"\n', "", "mcp_servers.a.env"),
        (f'approval_policy = "{SECRET}"\n', "", "approval_policy"),
        ("", "[agents]\nmax_depth = 2\nmax_thraeds = 2\n", "agents.max_thraeds"),
        ("", "[agents]\nmax_threads = 2\nmax_concurrent_threads_per_session = 2\n", "both"),
        ('model_catalog_json = "gone.json"\n', "", "gone.json"),
    ],
    ids=["syntax", "project-syntax", "type", "value", "agents-key", "both-limits", "catalog"],
)
def test_a_fatal_setting_is_named_without_its_value(any_codex, home, project, named):
    plant(any_codex, home, {"config.toml": project})
    assert named in told(doctor(any_codex), "setting-fatal")


def test_what_only_the_oldest_cannot_do(oldest_codex):
    plant(oldest_codex, "[features]\nmulti_agent_v2 = true\n[agents]\nmax_threads = 2\n", {"agents/a.toml": ROLE})
    reply = doctor(oldest_codex)
    assert "agents.max_threads" in told(reply, "setting-fatal")
    assert told(reply, "roles-not-offered")
    assert oldest_codex.run("codex", "exec", "Hello", check=False).returncode


def test_a_deprecated_switch_that_does_not_switch(codex):
    plant(codex, "[features]\nmulti_agent = false\n")
    reply = doctor(codex)
    assert "multi_agent" in told(reply, "setting-deprecated")
    assert "does not turn subagents off" in told(reply, "setting-ignored")


def test_the_limit_is_the_one_that_a_session_gets(any_codex):
    home = "[features.multi_agent_v2]\nmax_concurrent_threads_per_session = 3\n"
    plant(any_codex, home, {"config.toml": "[agents]\nmax_threads = 8\nmax_depth = 1\n"})
    text = doctor(any_codex)["text"]
    limit = next(line for line in text.splitlines() if line.startswith("Thread limit: 2 "))
    assert str(any_codex.codex_home / "config.toml") in limit
    assert "Ignored on V2: agents.max_threads" in text
    assert "Ignored on V2: agents.max_depth" in text
    assert "There are 3 available" in any_codex.exec("Hello", flags=NO_PLUGINS).lead.context


def test_an_untrusted_project_is_a_gap_once_it_has_something_to_load(any_codex):
    assert doctor(any_codex)["gaps"] == []
    plant(any_codex, files={"agents/a.toml": ROLE}, trust=False)
    assert told(doctor(any_codex), "project-untrusted")


@pytest.mark.parametrize("declared", ["agents/mine.toml", "~/.codex/agents/mine.toml"])
def test_files_that_the_users_config_names_are_found(any_codex, declared):
    (any_codex.codex_home / "agents").mkdir()
    (any_codex.codex_home / "agents/mine.toml").write_text(ROLE)
    (any_codex.home / "rules.md").write_text("Be brief.")
    home = f'model = "gpt-5.6-luna"\nmodel_instructions_file = "../rules.md"\n[agents.mine]\nconfig_file = "{declared}"'
    plant(any_codex, home)
    reply = doctor(any_codex)
    assert reply["gaps"] == []
    assert "Role mine" in reply["text"]


def test_a_cache_that_is_behind_and_hook_trust(any_codex):
    source = publish(any_codex.folder / "source")
    any_codex.install("coding-agents", source=source)
    reply = doctor(any_codex)
    assert reply["gaps"] == []
    assert "are off (untrusted)" in reply["text"]

    trust_hooks(any_codex)
    assert "Hooks: trusted" in doctor(any_codex)["text"]

    with (source / "packages/coding-agents/skills/coding-agents/SKILL.md").open("a") as skill:
        skill.write("One more rule.\n")
    (gap,) = doctor(any_codex)["gaps"]
    assert gap["code"] == "cache-behind"
    any_codex.run(*gap["fix"].split("`")[1].split())
    assert doctor(any_codex)["gaps"] == []


def trust_hooks(codex):
    """As /hooks does: store each hook's present hash."""
    with codex.start(codex.binary, "app-server") as (process, _):
        server = app_server.AppServer(process.stdin, process.stdout, None)
        server.greet()
        hooks = server.call("hooks/list", cwds=[str(codex.project)])["data"][0]["hooks"]
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
        server.call("config/batchWrite", edits=[{"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}])


@pytest.mark.parametrize("sandbox", ["workspace-write", "read-only"])
def test_it_works_in_the_sandbox_and_knows_the_sessions_runtime(any_codex, sandbox):
    plant(any_codex, files={"agents/nameless.toml": ROLE.partition("\n")[2]})
    answers = []

    def lead(thread):
        answers.append((yield from shell("coding-agents doctor")).output)

    any_codex.exec("Diagnose", lead, sandbox=sandbox, flags=NO_PLUGINS, command=["codex-v1"])
    assert "role-dropped: nameless" in answers[0]
    assert "Subagents: V1 (this session" in answers[0]
    assert ("Codex was not asked" in answers[0]) == (sandbox == "read-only")


def test_a_hold_that_was_killed_is_a_gap(codex):
    with codex.start("codex-v1", "hold") as (hold, _):
        hold.stdout.readline()
        reply = doctor(codex)
        assert reply["gaps"] == []
        assert "Subagents: V1" in reply["text"]
    (gap,) = doctor(codex)["gaps"]
    codex.run(*gap["fix"].split())
    assert "Subagents: V2" in doctor(codex)["text"]
