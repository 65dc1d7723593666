"""A Mac's disk is imitated by `core.ignorecase`, which is all that git tells of it."""

import pytest

from support.project import Project

COMPOSED, DECOMPOSED = "caf\u00e9", "cafe\u0301"
INTAKE = "intake --solo --no-proof --goal Work --check true"


@pytest.fixture
def mac(tmp_path):
    files = {"src/app.txt": "1", "db/one.sql": "1", f"{COMPOSED}/menu.txt": "1", ".gitignore": "local/\n"}
    project = Project(tmp_path, files)
    project.git("config core.ignorecase true")
    return project


def finish(project, *changed):
    project.write(dict.fromkeys(changed, "2"))
    project.agents("check")
    return project.agents("finalize")


@pytest.mark.parametrize(
    ("typed", "changed"),
    [
        ("DB", "db/one.sql"),
        ("**/*.SQL", "db/one.sql"),
        ("Keys", "keys/new.txt"),
        ("*.pem", "NEW.PEM"),
        ("Local/Settings", "local/settings"),
        (DECOMPOSED.upper(), f"{COMPOSED}/menu.txt"),
    ],
)
def test_a_forbidden_path_holds_in_any_case(mac, typed, changed):
    mac.agents(f"{INTAKE} --scope . --forbid '{typed}'").ok()
    assert finish(mac, "src/app.txt", changed).refused().gap("out-of-scope")["subject"] == changed


def test_so_does_one_of_the_project_file(mac):
    mac.write({"coding-agents.toml": 'scope = ["SRC"]\ngenerated = ["DB"]\nforbid = ["src/Keys"]\n'})
    mac.commit()
    mac.agents(INTAKE).ok()
    gaps = finish(mac, "src/app.txt", "db/one.sql", "src/keys/new.txt").refused()["gaps"]
    assert [gap["subject"] for gap in gaps if gap["code"] == "out-of-scope"] == ["src/keys/new.txt"]


def test_a_scope_and_the_users_edits_are_spelt_as_git_spells_them(mac):
    mac.agents(f"{INTAKE} --scope 'Src/*.TXT' --scope {DECOMPOSED} --theirs DB/One.sql").ok()
    finish(mac, "src/app.txt", f"{COMPOSED}/menu.txt", "db/one.sql").ok()


def test_a_jobs_paths_too(mac):
    branch = 'owner = "writer"\noutputs = ["SRC/App.txt"]\nscope = ["Src"]\nforbid = ["src/Keys"]\n'
    mac.write({"job.toml": f'goal = "Work"\n[branch.write]\n{branch}'})
    mac.runner("plan job.toml").ok()
    mac.runner("take write").ok()
    mac.write({"src/app.txt": "2", "src/keys/new.txt": "2"})
    assert mac.runner("deliver write --summary Done").ok()["files"] == ["src/app.txt"]
    assert mac.runner("converge").refused()["gaps"][0]["subject"] == "src/keys/new.txt"


def test_case_counts_where_the_disk_heeds_it(mac):
    mac.git("config core.ignorecase false")
    mac.agents(f"{INTAKE} --scope . --forbid SRC").ok()
    finish(mac, "src/app.txt").ok()


@pytest.mark.parametrize("changed", [f"{COMPOSED}/menu.txt", f"{COMPOSED}.txt", f"{DECOMPOSED}.txt"])
def test_accents_match_on_any_disk(mac, changed):
    mac.git("config core.ignorecase false")
    mac.agents(f"{INTAKE} --scope . --forbid {DECOMPOSED} --forbid {DECOMPOSED}.txt").ok()
    finish(mac, changed).refused("out-of-scope")


def test_an_absolute_path_may_reach_the_root_through_a_link(mac, tmp_path):
    (tmp_path / "link").symlink_to(mac.root)
    mac.agents(f"{INTAKE} --scope {tmp_path}/link/src").ok()
    finish(mac, "src/app.txt").ok()
