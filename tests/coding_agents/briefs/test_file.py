"""A brief's file and its digest."""

import pytest

from coding_agents.briefs.file import MAX_BYTES, read_text
from control_plane_schema.documents.brief_digest import frozen_digest
from control_plane_schema.documents.reply import Refusal

TEXT = "# Job\n\n- [ ] a[x] is set\n1. [ ] b\n\n| c | [ ] |\n\n```\n- [ ] sample\n```\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("# Job".encode("utf-16"), "UTF-16"),
        ("# Job".encode("utf-16-le"), "UTF-16"),
        ("# Job\ncafé".encode("cp1252"), r"not UTF-8 \(line 2\)"),
        (b"x" * (MAX_BYTES + 1), "over 1 MB"),
    ],
    ids=["utf-16", "utf-16 without a mark", "cp1252", "large"],
)
def test_an_unreadable_file_names_the_cause(tmp_path, data, cause):
    (tmp_path / "brief.md").write_bytes(data)
    with pytest.raises(Refusal, match=cause):
        read_text(tmp_path / "brief.md")


@pytest.mark.parametrize(("name", "cause"), [("absent.md", "does not exist"), (".", "is a folder")])
def test_no_file(tmp_path, name, cause):
    with pytest.raises(Refusal, match=cause):
        read_text(tmp_path / name)


def test_a_bom_is_not_text(tmp_path):
    (tmp_path / "brief.md").write_text(TEXT, encoding="utf-8-sig")
    assert read_text(tmp_path / "brief.md") == TEXT


@pytest.mark.parametrize(
    "same",
    [TEXT.replace("[ ]", "[x]", 3), "\ufeff" + TEXT.replace("\n", "\r\n"), TEXT.replace("\n", " \n") + "\n", TEXT[:-1]],
)
def test_ticks_and_editors_leave_the_digest(same):
    assert frozen_digest(same) == frozen_digest(TEXT)


@pytest.mark.parametrize(
    ("old", "new"), [("a[x]", "a[ ]"), ("[ ] sample", "[x] sample"), ("1. [ ] b\n", ""), ("b", "B")]
)
def test_any_other_edit_moves_it(old, new):
    assert frozen_digest(TEXT.replace(old, new)) != frozen_digest(TEXT)
