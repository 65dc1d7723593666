"""Every error names its cause and the way out, and no acknowledged record is lost."""

import itertools
import os
import resource
import shutil
import signal
import sys

import pytest

from control_plane_schema.secrets.names import is_secret_file
from support.machines import needs_any_bytes_in_names
from support.prices import BRIEF, SMALL_TASK, SOLUTION, Prices
from support.project import finished


def decisions(project):
    return [item["text"] for item in project.agents("audit")["contract"]["decisions"]]


def test_outside_a_repository_or_without_git(prices):
    prices.agents("status", cwd="..").refused("no-repository", status=3)
    prices.env["PATH"] = ""
    prices.agents("status").refused("no-git", status=3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "brief.md"), ("é".encode("latin-1") + BRIEF.encode(), "UTF-8"), (BRIEF * 4000, "1 MB")],
    ids=["missing", "latin-1", "huge"],
)
def test_a_brief_that_cannot_be_read(prices, content, cause):
    prices.write({"brief.md": content})
    assert cause in prices.agents("intake brief.md").refused().text
    assert prices.agents("status").ok()["state"] is None


def test_intake_names_all_that_is_missing_and_shows_what_it_read(prices):
    prices.write(
        {"notes.md": "# Idea\n\n## Goal\n\nBe quick.\n\n## Thoughts\n\nNone.\n", "Makefile": "test:\n\ttrue\n"}
    )
    refused = prices.agents("intake notes.md").refused("no-criteria", "no-checks", "no-scope")
    assert refused["contract"]["goal"] == "Be quick." and "Thoughts" in refused.text and "make test" in refused.text
    prices.agents("intake brief.md --check 'codex exec review'").refused("worker-launch")
    prices.agents("intake brief.md --scope ../other").refused("out-of-scope")
    prices.agents("intake brief.md --id ../x").refused("bad-id")


def test_reading_commands_write_nothing(prices):
    prices.agents("intake brief.md --dry-run").ok()
    assert not (prices.root / ".coding-agents").exists()
    prices.agents("intake brief.md").ok()
    before = {path: path.stat().st_mtime_ns for path in prices.root.rglob("*")}
    assert [prices.agents(verb).status for verb in ("status", "audit", "handoff", "list")] == [0, 1, 0, 0]
    assert {path: path.stat().st_mtime_ns for path in prices.root.rglob("*")} == before


@pytest.mark.skipif(sys.platform != "linux", reason="uses a mount namespace")
def test_a_read_only_folder(solved):
    mount = f'mount --bind -o ro {solved.root} {solved.root} && cd {solved.root} && exec "$@"'

    def read_only(line):
        return finished(solved.start("coding-agents", line, wrapper=["unshare", "-rm", "sh", "-c", mount, "sh"]))

    assert read_only("status").ok()["state"] == "open"
    assert "loses no cent" in read_only("handoff").ok().text
    read_only("audit").refused("check-missing")
    read_only("check").refused("read-only", status=3)


def test_a_full_disk_loses_nothing(opened):
    journal = opened.root / ".coding-agents/T1/journal.jsonl"
    size = journal.stat().st_size

    def room_for_half_a_record():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size + 60, size + 60))

    opened.agents("decide Lost", before=room_for_half_a_record).refused("disk-full", status=3)
    assert journal.stat().st_size == size
    opened.agents("decide Kept").ok()
    assert decisions(opened)[1:] == ["Kept"]


def test_thirty_writers_at_once(opened):
    writers = [opened.start("coding-agents", f"decide d{number}", f"writer-{number}") for number in range(30)]
    assert len({finished(writer).ok()["id"] for writer in writers}) == 30
    assert sorted(decisions(opened)[1:]) == sorted(f"d{number}" for number in range(30))


def killed_at(step):
    """Dies just before its n-th change to the state. The scratch copy's tests kill a proof."""

    def arm():
        steps = itertools.count()

        def hook(event, arguments):
            writes = event == "open" and isinstance(arguments[2], int) and arguments[2] & os.O_CREAT
            if not writes and event not in ("os.rename", "os.remove", "os.truncate"):
                return
            path = str(arguments[0])
            if ".coding-agents" in path and not path.endswith("lock") and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(hook)

    return arm


@pytest.mark.parametrize("victim", ["intake", "check", "take", "review", "finalize"])
def test_a_kill_at_any_write_leaves_a_task_that_can_be_finished(tmp_path, victim):
    script = [
        ("intake brief.md" if victim == "check" else "intake brief.md --no-proof", "lead"),
        ("check", "lead"),
        ("take review", "r"),
        ("review --pass all", "r"),
        ("finalize", "lead"),
    ]
    position = [line.split()[0] for line, _ in script].index(victim)
    project = Prices(tmp_path)
    project.agents("decide 'Made before'").ok()

    def play(steps):
        for line, who in steps:
            project.agents(line, who)
            project.write(SOLUTION)

    play(script[:position])
    shutil.copytree(project.root, tmp_path / "saved")
    for step in itertools.count():
        killed = project.agents(*script[position], before=killed_at(step)).status == -9
        play(script[position:])
        assert project.agents("status").ok()["state"] == "done"
        assert "Made before" in project.read(project.agents("status")["receipt"])
        if not killed:
            break
        shutil.rmtree(project.root)
        shutil.copytree(tmp_path / "saved", project.root)
    assert step > 1


def test_a_faked_record_is_damage_and_its_repair_is_in_the_receipt(solved):
    solved.write({"prices/display.py": "broken"})
    solved.agents("check").refused()
    journal = solved.root / ".coding-agents/T1/journal.jsonl"
    journal.write_text(journal.read_text().replace('"outcome":"failed"', '"outcome":"passed"'))
    for verb in "finalize", "check", "doctor", SMALL_TASK:
        solved.agents(verb).refused("state-damaged")
    solved.agents("doctor --repair").ok()
    solved.agents("finalize").refused("check-missing")
    solved.write(SOLUTION)
    assert "repaired" in solved.finish()["notices"][0]


def test_stopping_as_blocked_works_on_damaged_state(solved):
    with (solved.root / ".coding-agents/T1/journal.jsonl").open("a") as journal:
        journal.write("nonsense\n")
    assert solved.finalize("--blocked 'State is damaged'")["outcome"] == "blocked"


def test_a_journal_lost_whole_leaves_room_for_a_new_task(opened):
    (opened.root / ".coding-agents/T1/journal.jsonl").unlink()
    assert opened.agents("status").ok().codes == {"state-damaged"}
    opened.agents("doctor --repair").ok()
    assert "T1 was lost" in opened.agents("intake brief.md").ok().text


def test_a_baseline_that_git_has_lost_is_no_dead_end(solved):
    solved.git("commit -q --amend -m rewritten")
    solved.git("reflog expire --expire=now --all")
    solved.git("gc -q --prune=now")
    solved.agents("finalize").refused("baseline-lost")
    solved.agents("cancel --reason stale_premise").ok()
    solved.agents("intake brief.md").ok()


def test_a_clone_brings_no_state(opened, tmp_path):
    (opened.root / ".coding-agents/T1/logs").symlink_to(tmp_path)
    opened.agents("check").refused("state-unsafe", status=3)
    (opened.root / ".coding-agents/T1/logs").unlink()
    opened.git("add -f .coding-agents")
    opened.agents("status").refused("state-unsafe", status=3)


@needs_any_bytes_in_names
def test_a_file_name_that_is_not_utf8(solved):
    name = os.fsdecode(b"prices/caf\xe9.py")
    solved.write({name: ""})
    assert "caf" in solved.agents("handoff", as_json=False).ok().text
    assert name in solved.finish()["files"]


def test_status_is_bounded_whatever_the_texts(prices):
    long = "é" * 3000
    prices.write({"brief.md": f"{BRIEF}\n## Open questions\n\n- {long}\n"})
    prices.agents(f"intake brief.md --goal {long}").ok()
    prices.write({f"{'x' * 200}{number}": "" for number in range(50)} | {"tests/test_even.py": None})
    for number in range(9):
        prices.agents(f"assign {'n' * 40}{number} --goal {long} --scope prices/{number}").ok()
    assert len(prices.agents("status", as_json=False).ok().text.encode()) <= 1200
    assert len([gap for gap in prices.agents("status").ok()["gaps"] if gap["code"] == "out-of-scope"]) == 50
    prices.agents(f"decide {long * 7}").refused("too-large")


def test_a_usage_error_is_one_object_too(prices):
    prices.agents("check --bogus").refused("usage", status=2)
    assert prices.agents("intake brief.md --scope /etc").refused("out-of-scope")["contract"]["goal"]


@pytest.mark.parametrize(
    "name", [".env", ".env-prod", "a/prod.env", "deploy_key", "token.json", "api_keys.txt", "x.pem"]
)
def test_files_named_like_secrets(name):
    assert is_secret_file(name)
    assert not any(map(is_secret_file, ["src/token.py", "auth.ts", "monkey", "keyboard.json", "environment.yml"]))
