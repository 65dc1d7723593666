"""Taking back what `init` set in config.toml."""

import pytest

from coding_agents.codex.init import config
from coding_agents.codex.init.edits import FileEdits
from coding_agents.codex.runtime import NEW_LIMIT, OLD_LIMIT, V2, V2_LIMIT

FIRST = {OLD_LIMIT: None, NEW_LIMIT: 3, "model": "a"}
SECOND = {NEW_LIMIT: 4, f"{V2}.enabled": True, V2_LIMIT: 5}


def apply(root, step, *changes):
    edits = FileEdits(root)
    step(edits, *changes)
    edits.apply()


@pytest.fixture
def file(tmp_path):
    (tmp_path / ".codex").mkdir()
    return tmp_path / ".codex/config.toml"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[agents]\n",
        '[agents.scout]\ndescription = "Looks"\n',
        "model='b'  # Mine\n[agents]\nmax_threads = 0x8  # Old\nmax_depth = 1",
        "\ufeff[features]\r\nmulti_agent_v2 = true\r\n\r\n\r\n",
        "agents = { max_threads = 2 }\n",
    ],
)
def test_the_same_bytes_come_back(tmp_path, file, text):
    file.write_bytes(text.encode())
    apply(tmp_path, config.change, FIRST)
    apply(tmp_path, config.change, SECOND)
    apply(tmp_path, config.revert)
    assert {path: path.read_bytes() for path in file.parent.iterdir()} == {file: text.encode()}


def test_a_file_that_init_made_goes_away(tmp_path):
    apply(tmp_path, config.change, FIRST)
    apply(tmp_path, config.change, SECOND)
    apply(tmp_path, config.revert)
    assert list(tmp_path.iterdir()) == []


def test_a_later_edit_stays_and_no_secret_is_copied(tmp_path, file):
    file.write_text('[agents]\nmax_threads = 2\n\n[mcp_servers.docs]\ntoken = "hush"\n')
    apply(tmp_path, config.change, FIRST)
    assert "hush" not in (tmp_path / config.UNDO_FILE).read_text()
    file.write_text(file.read_text().replace('model = "a"', 'model = "mine"'))
    apply(tmp_path, config.revert)
    assert 'model = "mine"' in file.read_text()
    assert "max_threads = 2" in file.read_text()
