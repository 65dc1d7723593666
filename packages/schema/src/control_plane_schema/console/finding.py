"""Finds the task or job that a call is about."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from control_plane_schema.console.call import Call
from control_plane_schema.documents.base import digest
from control_plane_schema.documents.reply import Refusal, refusal
from control_plane_schema.journal.files import read_or_empty
from control_plane_schema.journal.journal import Journal
from control_plane_schema.journal.state import TaskOrJob

T = TypeVar("T", bound=TaskOrJob)


def open_journals(call: Call, model: type[T]) -> list[Journal[T]]:
    journals = [call.store.journal(name, model) for name in call.store.open_ids()]
    return [journal for journal in journals if journal.state.is_open]


def latest_journal(call: Call, model: type[T]) -> Journal[T] | None:
    """The one that was opened or closed last."""
    name = call.store.latest_id()
    if not name:
        return None
    journal = call.store.journal(name, model)
    return journal if journal.state.baseline else None


def find_journal(
    call: Call, model: type[T], choose: Callable[[list[Journal[T]]], Journal[T] | None], or_closed: bool
) -> Journal[T] | None:
    """The one that `--task` names, or that `choose` picks of the open ones. With `or_closed`, else the latest."""
    if not call.chosen:
        journal = choose(open_journals(call, model))
        if journal is None and or_closed:
            return latest_journal(call, model)
        return journal
    if not call.store.has(call.chosen):
        raise refusal("unknown-id", f"no such {call.program.noun}", call.command("list"), call.chosen)
    journal = call.store.journal(call.chosen, model)
    if journal.state.is_open or (or_closed and journal.state.baseline):
        return journal
    return None


@contextmanager
def locked_for_writing(call: Call, nothing_open: Callable[[Call], Refusal]) -> Iterator[None]:
    """Holds the store's lock, but makes no state folder only to say that nothing is open."""
    if not call.store.folder.exists():
        raise nothing_open(call)
    with call.store.lock():
        yield


def receipt_trouble(journal: Journal[T]) -> str:
    """What became of the receipt of closed work: `missing` or `edited`, or nothing."""
    if digest(read_or_empty(journal.receipt_path)) == journal.state.receipt:
        return ""
    return "edited" if journal.receipt_path.exists() else "missing"


def closing_receipt(call: Call, journal: Journal[T]) -> bytes:
    """The receipt's bytes. Refuses any but those that closed the work."""
    data = read_or_empty(journal.receipt_path)
    if digest(data) == journal.state.receipt:
        return data
    fix = f"Put the original back; `{call.command(f'handoff --task {journal.id}')}` prints what the journal holds"
    if not journal.receipt_path.exists():
        raise refusal("receipt-missing", "is gone", fix, call.shown(journal.receipt_path))
    message = f"is not the receipt that closed the {call.program.noun}"
    raise refusal("receipt-mismatch", message, fix, call.shown(journal.receipt_path))
