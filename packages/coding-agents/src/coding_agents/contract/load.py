"""Reads the brief and the order that a task's terms come from."""

import json
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from coding_agents.briefs.brief import Brief
from coding_agents.briefs.file import read_text
from coding_agents.contract.brief import brief_text, read
from coding_agents.contract.merge import History, merge
from coding_agents.task.outline import STANDARD_INPUT, Part
from coding_agents.task.sources import Sources
from coding_agents.task.terms import Terms
from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.brief_digest import frozen_digest
from control_plane_schema.documents.order import Order, Source
from control_plane_schema.documents.reply import refusal

# Limit (bytes): An order.
ORDER_LIMIT = 64 << 20
_GIVE_THE_ORDER = "Give the file that the job's `take` named"


@dataclass
class Draft:
    """Terms that have yet to be held against the rules."""

    terms: Terms
    sources: Sources
    brief: Brief | None
    text: str = ""  # Of the brief, with its secrets masked.

    @property
    def notes(self) -> list[str]:
        return self.brief.notes if self.brief else []

    @property
    def outline(self) -> list[Part]:
        return self.brief.outline if self.brief else []


def draft_terms(call: Call, sources: Sources, history: History, frozen_text: str | None = None) -> Draft:
    """Reads the brief as it is now. `frozen_text` is the task's copy of it, in an amendment."""
    if sources.brief is None:
        return Draft(merge(call.root, None, sources, history), sources, None)
    text = brief_text(call, sources, frozen_text)
    brief, unclaimed = read(call, sources, text)
    masked = Brief(**call.secrets.mask_fields(vars(brief)))
    brief = replace(masked, checks=brief.checks)  # One that holds a secret is to be refused, not changed.
    frozen = sources.model_copy()
    frozen.brief = Source(path=sources.brief.path, digest=frozen_digest(text))
    frozen.milestone = brief.milestone
    terms = merge(call.root, brief, frozen, history)
    terms.brief = call.secrets.mask_fields(unclaimed)
    copy = call.secrets.mask(text)
    if copy != text:
        terms.brief.masked_digest = frozen_digest(copy)
    return Draft(terms, frozen, brief, copy)


def with_order(call: Call, sources: Sources, name: str) -> Sources:
    """The sources with the order in that file, and with its brief."""
    path = call.locate(name)
    order, data = _read_order(path, name)
    earlier = sources.order
    if earlier and order.job == earlier.job and not order.is_for_same_branch(earlier):
        fix = f"Open another task for it: {call.command(f'intake --order {shlex.quote(name)}')}"
        raise refusal("order-invalid", f"is for {order.branch}, and this task for {earlier.branch}", fix, name)
    file = Source(path=call.shown(path), digest=digest(data))
    return sources.model_copy(update={"order": order, "order_file": file, "brief": order.brief})


def with_brief(call: Call, sources: Sources, name: str) -> Sources:
    """The sources with the brief in that file, which is yet to be frozen."""
    path = name if name == STANDARD_INPUT else call.shown(call.locate(name))
    return sources.model_copy(update={"brief": Source(path=path, digest="")})


def refuse_other_brief(call: Call, order: Order, named: str) -> None:
    """An order's brief must be the very one that the job read. `named` is the brief that the caller gave, if any."""
    assert order.brief
    path = call.root / order.brief.path
    if named and call.locate(named) != path.resolve():
        raise refusal("order-loosened", "the order names another brief", "Leave out the brief", named)
    if not path.is_file() or digest(path.read_bytes()) == order.brief.digest:
        return
    if frozen_digest(read_text(path)) != order.wording:
        fix = "Take the branch again, for an order on the brief as it is now"
        raise refusal("brief-changed", "changed since the order was written", fix, order.brief.path)


def _read_order(path: Path, name: str) -> tuple[Order, bytes]:
    try:
        if path.stat().st_size > ORDER_LIMIT:
            raise refusal("order-invalid", f"is over {ORDER_LIMIT >> 20} MB", _GIVE_THE_ORDER, name)
        data = path.read_bytes()
        return Order.model_validate(json.loads(data)), data
    except OSError as error:
        cause = str(error.strerror)
    except ValueError:
        cause = "not an order that this release can read"
    raise refusal("order-invalid", cause, _GIVE_THE_ORDER, name)
