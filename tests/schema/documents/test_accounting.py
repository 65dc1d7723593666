import pytest

from control_plane_schema.documents.accounting import unaccounted
from control_plane_schema.documents.contract import Contract
from control_plane_schema.documents.receipt import Evidence, LeftOut
from control_plane_schema.documents.tree import Change


def receipt(change=None, named=None):
    return Evidence(
        summary="done",
        outcome="done",
        producer="test",
        id="T1",
        tree="",
        contract=Contract(),
        files={"file": Change(*change)} if change else {},
        left_out={} if named is None else {"file": LeftOut(reason="user", entry=named)},
    )


@pytest.mark.parametrize(
    ("receipts", "is_accounted_for"),
    [
        ([receipt("az")], True),
        ([receipt("ab"), receipt("bz")], True),
        ([receipt(named="z")], True),
        ([receipt(named="b"), receipt("bz")], True),
        ([receipt()], False),
        ([receipt("bz")], False),
        ([receipt("ab")], False),
        ([receipt("ab"), receipt("cz")], False),
        ([receipt(named="b")], False),
    ],
)
def test_a_file_that_the_branch_changes_from_a_to_z(receipts, is_accounted_for):
    assert unaccounted({"file": Change("a", "z")}, receipts) == ([] if is_accounted_for else ["file"])
