"""The reply of `list`."""

from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from control_plane_schema.documents.reply import Refusal, Reply, Table
from control_plane_schema.documents.text import clip
from control_plane_schema.journal.ledger import Ledger
from control_plane_schema.journal.store import Store

L = TypeVar("L", bound=Ledger)
_COLUMNS = ["id", "state", "opened", "goal"]


def listing(store: Store, model: type[L], plural: str, limit: int, goal_of: Callable[[L], str]) -> Reply:
    def row(name: str) -> list[str]:
        try:
            state = store.journal(name, model).state
        except Refusal as refused:
            return [name, refused.gaps[0].code, "", ""]
        if state.baseline is None:
            return [name, "lost", "", ""]
        return [name, state.outcome, f"{datetime.fromtimestamp(state.opened):%Y-%m-%d %H:%M}", clip(goal_of(state), 80)]

    names, total = store.recent_ids(limit)
    rows = list(map(row, names))
    lines = [f"{len(rows)} of {total} {plural}"] if total > len(rows) or not rows else []
    return Reply(
        lines=lines + [" ".join(each) for each in rows],
        tables=[Table(columns=[each.title() for each in _COLUMNS], rows=rows, replaces=len(lines))],
        data={plural: [dict(zip(_COLUMNS, each, strict=True)) for each in rows]},
    )
