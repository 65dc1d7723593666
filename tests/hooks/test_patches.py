import pytest

from support.plugins import PLUGINS


@pytest.mark.parametrize("plugin", PLUGINS)
def test_a_lead_keeps_to_the_scope_and_what_is_exempt(hooks, plugin):
    hooks.open(plugin)
    assert hooks.denial("src/a.py", "docs/guide.md", "brief.md", plugin=plugin) is None
    for path in ("src2/a.py", "lib/src/a.py", "docs/deep/guide.md", "src/vendor/a.py"):
        assert "outside the scope" in hooks.denial("src/a.py", path, plugin=plugin)


@pytest.mark.parametrize("verb", ["Add File", "Delete File", "Move to"])
def test_every_kind_of_change_counts(hooks, verb):
    hooks.open()
    assert hooks.denial("src/a.py", verb=verb) is None
    assert hooks.denial("a.py", verb=verb)


def test_a_patch_is_judged_by_its_headers_alone(hooks):
    hooks.open()
    assert hooks.denial("src/a.py\r\n+*** Add File: a.py\n *** Add File: b.py", "docs/my guide.md \r") is None


def test_paths_are_judged_by_where_they_lead(hooks):
    hooks.open()
    source = hooks.project / "src"
    source.mkdir()
    (source / "up").symlink_to("..")
    (hooks.folder / "alias").symlink_to(hooks.project)
    assert hooks.denial("a.py", source / "b.py", "../brief.md", cwd=str(hooks.folder / "alias/src")) is None
    assert hooks.denial(hooks.folder / "outside-the-repository.txt") is None
    for path in ("src/../a.py", "src/up/a.py", hooks.project / "a.py", hooks.folder / "alias/a.py"):
        assert hooks.denial(path)


def test_deleting_or_moving_a_link_changes_the_link_alone(hooks):
    hooks.open()
    (hooks.project / "src").mkdir()
    (hooks.project / "src/out").symlink_to("../a.py")
    (hooks.project / "in").symlink_to("src/a.py")
    assert hooks.denial("src/out", verb="Delete File") is None
    assert hooks.denial("src/out\n*** Move to: src/b.py") is None
    assert hooks.denial("src/out\n*** Move to: b.py")
    assert hooks.denial("src/out")
    assert hooks.denial("in", verb="Delete File")


@pytest.mark.parametrize("plugin", PLUGINS)
def test_a_worker_keeps_to_its_own_scope(hooks, plugin):
    hooks.open(plugin, workers={"child": hooks.worker("src/a.py", "src/vendor")})
    assert hooks.denial("src/a.py", agent_id="child", plugin=plugin) is None
    for path in ("src/b.py", "src/vendor/a.py", "brief.md"):
        assert "outside your scope" in hooks.denial(path, agent_id="child", plugin=plugin)


@pytest.mark.parametrize("is_open", [True, False])
def test_a_reviewer_or_explorer_patches_nothing(hooks, is_open):
    hooks.open(workers={"child": hooks.worker("src", writes=False, is_open=is_open)})
    assert "edits nothing" in hooks.denial("src/a.py", agent_id="child")


def test_a_lead_that_explored_may_write_once_it_has_collected(hooks):
    hooks.open(workers={"root": hooks.worker(writes=False)})
    assert hooks.denial("src/a.py")
    hooks.open(workers={"root": hooks.worker(writes=False, is_open=False)})
    assert hooks.denial("src/a.py") is None


def test_a_lead_with_several_assignments_is_not_held_to_the_last(hooks):
    hooks.open(workers={"root": hooks.worker("src/b.py")})
    assert hooks.denial("src/a.py") is None


def test_each_open_task_allows_its_own_files(hooks):
    hooks.open()
    hooks.open(name="T2", scope=["web"], workers={"child": hooks.worker("web")})
    assert hooks.denial("src/a.py", "web/a.js") is None
    assert hooks.denial("web/a.js", agent_id="child") is None
    assert hooks.denial("src/a.py", agent_id="child")


@pytest.mark.parametrize("plugin", PLUGINS)
def test_in_a_job_neither_plugin_denies_what_the_other_allows(hooks, plugin):
    owners = {"writer": hooks.worker("notes"), "coder": hooks.worker("src")}
    hooks.open("agentic-runner", scope=["src", "notes"], workers=owners)
    hooks.open("coding-agents", leads=["coder"], workers={"grandchild": hooks.worker("src/a.py")})
    for thread, own, other in [
        ("writer", "notes/a.md", "src/a.py"),
        ("coder", "src/b.py", "notes/a.md"),
        ("grandchild", "src/a.py", "src/b.py"),
    ]:
        assert hooks.denial(own, agent_id=thread, plugin=plugin) is None
        assert hooks.denial(other, agent_id=thread, plugin=plugin)
