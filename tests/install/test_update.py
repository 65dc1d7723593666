"""The real plugin, with its real dependencies, while an update deletes its folder."""

import subprocess

from support.plugins import copy_to_cache
from support.prices import CHECK, DISPLAY, START, Prices
from support.project import Answer
from support.wheels import serve_wheels_to


def test_a_check_under_which_the_plugin_is_deleted_still_gives_its_whole_result(tmp_path):
    project = Prices(tmp_path, START | {"tests/sum.test.js": "test('adds', () => { expect(1 + 1).toBe(2) })\n"})
    serve_wheels_to(tmp_path)
    plugin = copy_to_cache(project.codex_home, "coding-agents")
    check = f"rm -rf {plugin} && {CHECK}"
    project.agents(f"intake --solo --goal 'Show prices' --scope prices --scope tests --check '{check}'").ok()
    project.write(DISPLAY | {"tests/sum.test.js": "test.skip('adds', () => { expect(1 + 1).toBe(2) })\n"})

    env = {name: value for name, value in project.env.items() if not name.startswith(("PIP_", "XDG_"))}
    env |= {"HOME": str(tmp_path), "CODEX_THREAD_ID": "lead"}
    command = ["python", plugin / "launch.py", "coding-agents", "check", "--json"]
    done = subprocess.run(command, cwd=project.root, env=env, capture_output=True, text=True)
    assert not plugin.exists()
    reply = Answer(done.returncode, done.stdout, done.stderr)
    assert "2 passed" in reply.ok()["text"]
    assert "waive tests-weakened" in reply["next"]
    assert project.agents("finalize").refused().codes == {"tests-weakened"}
