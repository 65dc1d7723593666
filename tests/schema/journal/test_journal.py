import tempfile
from pathlib import Path
from typing import ClassVar

import pytest
from hypothesis import given
from hypothesis import strategies as st

from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.base import Document
from control_plane_schema.documents.records import Noticed
from control_plane_schema.documents.reply import Refusal
from control_plane_schema.documents.summary import HookSummary
from control_plane_schema.journal.journal import Journal


class Notes(Document):
    RECORDS: ClassVar = (Noticed,)
    notices: list[str] = []

    def apply(self, record, stamp):
        self.notices.append(record.text)

    def summary(self):
        return HookSummary()


def read(folder, release="1"):
    journal = Journal(Path(folder), Path(folder, "N1"), Notes, "program", release)
    journal.refresh()
    return journal


def written(folder, texts):
    journal = read(folder)
    for text in texts:
        journal.append(Noticed(text=text), Actor(id="writer"))
    return journal


def code_of(folder):
    with pytest.raises(Refusal) as refused:
        read(folder)
    return refused.value.gaps[0].code, refused.value.status


TEXTS = st.lists(st.text(max_size=20) | st.just("\udce9\n\u2028"), min_size=1, max_size=5)


@given(TEXTS, st.integers(0, 1000))
def test_a_torn_tail_is_dropped_and_writing_goes_on(texts, cut):
    with tempfile.TemporaryDirectory() as folder:
        path = written(folder, texts).path
        assert read(folder).state.notices == texts
        lines = path.read_bytes().splitlines(keepends=True)
        path.write_bytes(b"".join(lines[:-1]) + lines[-1][: 1 + cut % (len(lines[-1]) - 1)])
        written(folder, ["next"])
        assert read(folder).state.notices == [*texts[:-1], "next"]


@given(TEXTS, st.integers(0, 2000), st.integers(1, 255))
def test_any_other_damage_is_found_and_the_intact_part_kept(texts, position, bits):
    with tempfile.TemporaryDirectory() as folder:
        journal = written(folder, texts)
        damaged = bytearray(journal.path.read_bytes())
        position %= len(damaged) - 1
        intact = damaged.count(b"\n", 0, position)
        damaged[position] ^= bits
        journal.path.write_bytes(damaged)
        if code_of(folder) == ("state-newer", 3):  # The byte was the version's digit.
            assert damaged[:position].endswith(b'"version":')
            return
        assert "repaired" in journal.repair(Actor())
        assert read(folder).state.notices[:-1] == texts[:intact]
        assert next(journal.folder.glob("damaged-*")).read_bytes() == damaged


@pytest.mark.parametrize("kept", [[0, 2], [1, 2], [0, 1], [0, 2, 1], [0, 1, 2, 2], []])
def test_lines_cannot_be_removed_or_reordered(tmp_path, kept):
    path = written(tmp_path, "abc").path
    lines = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(b"".join(lines[number] for number in kept))
    assert code_of(tmp_path) == ("state-damaged", 1)


@given(st.binary(max_size=200))
def test_any_appended_bytes_are_torn_or_damage(junk):
    with tempfile.TemporaryDirectory() as folder:
        with written(folder, "a").path.open("ab") as file:
            file.write(junk)
        assert code_of(folder)[0] == "state-damaged" if b"\n" in junk else read(folder).state.notices == ["a"]


def test_a_newer_format_is_neither_read_nor_repaired(tmp_path):
    journal = written(tmp_path, "a")
    with journal.path.open("ab") as file:
        file.write(b'{"version":99,"kind":"new"}\n')
    assert code_of(tmp_path) == ("state-newer", 3)
    with pytest.raises(Refusal):
        journal.repair(Actor())


def test_the_cache_can_neither_hide_damage_nor_add_to_the_state(tmp_path):
    texts = [f"note {number}" for number in range(70)]
    journal = written(tmp_path, texts)
    cache = journal.folder / "cache"
    assert read(tmp_path).state.notices == read(tmp_path, release="2").state.notices == texts
    sound = cache.read_bytes()
    cache.write_bytes(sound.replace(b"note 5", b"fake 5"))
    assert read(tmp_path).state.notices == texts
    cache.write_bytes(sound)
    journal.path.write_bytes(journal.path.read_bytes().replace(b"note 5", b"fake 5"))
    assert code_of(tmp_path) == ("state-damaged", 1)
