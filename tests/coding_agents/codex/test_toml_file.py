"""Editing TOML in the forms that people write it."""

import tomllib
from pathlib import Path

import pytest

from coding_agents.codex.toml_file import edit, leaves, lookup, parse
from control_plane_schema.documents.reply import Refusal

PATH = Path("config.toml")
FORMS = {
    "empty": "",
    "comment": "# only a comment\n",
    "no-newline": "[tools]\nx = 1",
    "tables": "# top\nx = 1  # why\n\n# about agents\n[agents]\nmax_depth = 1\n\n[features]\nmemories = true\n",
    "roles-only": '[agents.mine]\ndescription = "d"\n\n[features.other]\ny = 1\n',
    "spread": '[agents.a]\nd = "1"\n\n[tools]\nx = 1\n\n[agents]\nmax_depth = 1\n\n[agents.b]\nd = "2"\n',
    "spread-roles": '[agents.a]\nd = "1"\n\n[tools]\nx = 1\n\n[agents.b]\nd = "2"\n',
    "dotted": "agents.max_depth = 1\nfeatures.memories = true\nx = 1\n\n[tools]\ny = 2\n",
    "dotted-twice": "agents.max_depth = 1\nx = 1\nagents.other = 2\nfeatures.a = true\nfeatures.b = true\nz = 3\n",
    "dotted-within": "[features]\nmulti_agent_v2.enabled = true\nmemories = true\n",
    "inline": "agents = { max_depth = 1 }\nfeatures = { memories = true }\n",
    "quoted": '["agents"]\n"max_depth" = 1\n',
    "arrays": '[[skills.config]]\npath = "a"\n\n[[skills.config]]\npath = "b"\n',
    "long-text": 'note = """\n[agents]\nmodel = "no"\n"""\n',
    "empty-table": "[features]\n# memories = true\n",
}
CHANGES = {"model": "m", "agents.max_threads": 3, "features.multi_agent_v2.limit": 4}


def without_headings(text):
    """An empty heading may stay behind where only its subtables stood."""
    return [word for word in text.split() if word not in ("[agents]", "[features]")]


@pytest.mark.parametrize("windows", [False, True], ids=["unix", "windows"])
@pytest.mark.parametrize("form", FORMS)
def test_an_edit_adds_only_its_keys_and_can_be_undone(form, windows):
    text = FORMS[form]
    data = ("\ufeff" + text.replace("\n", "\r\n") if windows else text).encode()
    edited = edit(data, CHANGES, PATH)
    table = tomllib.loads(edited.decode("utf-8-sig"))
    assert {key: lookup(table, key) for key in CHANGES} == CHANGES
    assert len(list(leaves(table))) == len(list(leaves(tomllib.loads(text)))) + len(CHANGES)
    assert all(line in edited.decode() for line in text.splitlines() if "{" not in line)
    assert not (windows and "\n" in text) or edited.count(b"\n") == edited.count(b"\r\n")
    assert edit(edited, CHANGES, PATH) == edited
    assert edited.startswith(b"\xef\xbb\xbf") == windows
    undone = edit(edited, dict.fromkeys(CHANGES), PATH).decode("utf-8-sig")
    assert without_headings(undone) == without_headings(text)


@pytest.mark.parametrize("data", [b'key = "hunter2hunter2', 'a = "hunter2"'.encode("utf-16"), b"a = 1\na = 2"])
def test_a_broken_file_is_named_without_its_content(data):
    with pytest.raises(Refusal, match=r"config\.toml is not") as refused:
        parse(data, PATH)
    assert "hunter2" not in str(refused.value)
