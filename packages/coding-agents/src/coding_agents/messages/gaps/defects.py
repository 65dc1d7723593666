"""The words for terms that cannot be a contract."""

from coding_agents.contract import defects
from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.spelling import Spelling
from control_plane_schema.documents.text import flags, some


@words_for.register
def _bad_entry(gap: defects.BadEntry, command: Spelling) -> Words:
    return Words("", gap.fault, "Give short paths from the repository's root")


@words_for.register
def _no_criteria(gap: defects.NoCriteria, command: Spelling) -> Words:
    again = _again(gap.verb, command)
    if not gap.has_brief:
        return Words("", "Give a brief or a goal", f"{again} a BRIEF or --goal TEXT")
    fix = f"{again} --criteria-from HEADING|L12-30 or --criterion TEXT; or fill the brief in with the user"
    return Words("", "The brief has no acceptance criteria", fix)


@words_for.register
def _no_scope(gap: defects.NoScope, command: Spelling) -> Words:
    fix = f"{_again(gap.verb, command)} --scope PATH for each file or folder (. is everything)"
    return Words("", "No files are in scope", fix)


@words_for.register
def _no_checks(gap: defects.NoChecks, command: Spelling) -> Words:
    message = "No validation command"
    if gap.likely:
        message += f"; likely: {'; '.join(gap.likely)}"
    return Words("", message, f"{_again(gap.verb, command)} --check COMMAND")


@words_for.register
def _starts_agent(gap: defects.StartsAgent, command: Spelling) -> Words:
    return Words(gap.id, f"would start {gap.agent}", f"{_again(gap.verb, command)} a --check that starts no agent")


@words_for.register
def _holds_secret(gap: defects.HoldsSecret, command: Spelling) -> Words:
    again = f"run `{command(gap.verb)}` again with {flags('--check', [gap.instead])}, or write it so in the brief"
    return Words(gap.id, "holds a secret, which the receipt would show", f"Export the variable, and {again}")


@words_for.register
def _too_many(gap: defects.TooMany, command: Spelling) -> Words:
    return Words(gap.field, f"more than {gap.limit:,}", "Split the task")


@words_for.register
def _no_such_check(gap: defects.NoSuchCheck, command: Spelling) -> Words:
    fix = f"Name one of {some(gap.known)}, with any paths after it, as in C1=src,tests"
    return Words(gap.id, "no such check", fix)


@words_for.register
def _order_loosened(gap: defects.OrderLoosened, command: Spelling) -> Words:
    fix = "Leave out that flag, or have the job's plan amended and take the branch again"
    return Words(gap.branch, gap.loosening, fix)


@words_for.register
def _tasks_overlap(gap: defects.TasksOverlap, command: Spelling) -> Words:
    fix = f"Narrow --scope, or first finish or cancel that task: `{command(f'status --task {gap.other}')}`"
    return Words(gap.other, f"is open and may write {some(gap.shared)}", fix)


def _again(verb: str, command: Spelling) -> str:
    return f"Run `{command(verb)}` again with"
