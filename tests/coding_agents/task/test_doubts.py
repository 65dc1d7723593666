from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from coding_agents.task.doubts import MOST_OPEN, NumberedDoubt, open_groups
from coding_agents.task.proof import Doubt, DoubtKind


@given(st.lists(st.tuples(st.sampled_from(get_args(DoubtKind)), st.sampled_from("abc")), max_size=30))
def test_every_open_doubt_is_in_one_of_a_few_groups(places):
    doubts = [
        NumberedDoubt(f"Q{number}", Doubt(kind=kind, path=path, text="Seen", about=str(number)))
        for number, (kind, path) in enumerate(places)
    ]
    groups = open_groups(doubts)
    assert len(groups) <= MOST_OPEN and (len(groups) == len(doubts) or len(doubts) > MOST_OPEN)
    assert sorted(member.id for group in groups for member in group.members) == sorted(each.id for each in doubts)
