"""The words for gaps in what changed."""

from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.spelling import Spelling
from coding_agents.source.paths import names_dependencies
from coding_agents.task.rules import change
from control_plane_schema.documents.text import path_flags, theirs_flags


@words_for.register
def _brief_changed(gap: change.BriefChanged, command: Spelling) -> Words:
    amend = command("amend --why TEXT")
    fix = f"Ask the user: to adopt the edit, `{amend}` (--brief PATH if it moved); undo it only if it is yours"
    return Words(gap.path, "changed since it was frozen", fix)


@words_for.register
def _committed(gap: change.Committed, command: Spelling) -> Words:
    rebase = command("amend --rebase --why TEXT")
    fix = f"Ask the user: for their own commits or a pull, `{rebase}`; to allow yours, --commits in its place"
    return Words("HEAD", "moved, though commits are forbidden", fix)


@words_for.register
def _out_of_scope(gap: change.OutOfScope, command: Spelling) -> Words:
    (condition, flags), *others = _ways_to_allow(gap)
    ways = [f"{condition}, `{command(f'amend --why TEXT {flags}')}`", *map(", ".join, others)]
    message = "changed, though forbidden" if gap.is_forbidden else "changed outside the scope"
    return Words(gap.path, message, f"Ask the user: {'; '.join(ways)}. Undo it only if you know that it is yours")


def _ways_to_allow(gap: change.OutOfScope) -> list[tuple[str, str]]:
    """Each condition with its flags for `amend`, the likeliest first."""
    ways = [("if the edit is theirs", theirs_flags(gap.strays))]
    if gap.head_moved:
        ways.append(("if it came with a pull", "--rebase"))
    if not gap.may_widen:
        return ways
    if gap.any_forbidden:
        return [*ways, ("if the task needs it", "--forbid with what stays forbidden")]
    widen = ("if the task needs it", path_flags("--scope-add", gap.strays))
    if all(map(names_dependencies, gap.strays)):
        return [widen, *ways]
    return [*ways, widen]


@words_for.register
def _nothing_changed(gap: change.NothingChanged, command: Spelling) -> Words:
    fix = f"Do the work, or `{command('finalize --blocked WHY')}`"
    if gap.was_edited_before:
        return Words(change.WHOLE_TASK, "nothing has changed since intake", f"{fix}. {if_done_before(command)}")
    return Words(change.WHOLE_TASK, "nothing in the scope has changed; git-ignored files do not count", fix)


@words_for.register
def _conflict(gap: change.Conflict, command: Spelling) -> Words:
    return Words(gap.path, "has a conflict", "Resolve it and `git add` the file, or abort the merge or rebase")


@words_for.register
def _ignored_file(gap: change.IgnoredFile, command: Spelling) -> Words:
    return Words(gap.path, gap.lack.message, gap.lack.fix, waive_if="it must stay out")


@words_for.register
def _checkout_narrowed(gap: change.CheckoutNarrowed, command: Spelling) -> Words:
    theirs = command(f"amend --why TEXT {theirs_flags(gap.paths)}")
    fix = f"Check it out again, as with `git sparse-checkout disable`. Ask the user: if they narrowed it, `{theirs}`"
    return Words(gap.path, "has been left out of the checkout since intake, so no check sees it", fix)


def if_done_before(command: Spelling) -> str:
    return f"If it was done before intake, `{command('cancel --reason stale_premise')}`, and give `intake` --base HEAD"
