"""The words for a proof that is missing, and for doubts that are open."""

from coding_agents.messages.gaps.wording import Words, words_for
from coding_agents.messages.proof import described
from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import doubts
from control_plane_schema.documents.text import some


@words_for.register
def _proof_missing(gap: doubts.ProofMissing, command: Spelling) -> Words:
    return Words("proof", "the checks have run, but these changes have not been examined", command("check"))


@words_for.register
def _doubt_open(gap: doubts.DoubtOpen, command: Spelling) -> Words:
    remove = f"Remove each doubt and run `{command('check')}`"
    if gap.solo:
        fix = f"{remove}; or say why it is fine: `{command(f'finalize {accept_flag(gap.ids)}')}`"
    else:
        fix = f"{remove}; or have a fresh subagent run `{command('take review')}`"
    return Words(gap.group.id, described(gap.group), fix)


@words_for.register
def _doubt_unanswered(gap: doubts.DoubtUnanswered, command: Spelling) -> Words:
    fix = f"Nothing was recorded. Run it again with {accept_flag(gap.ids)} if that is fine, or else with --finding TEXT"
    return Words(gap.group.id, described(gap.group), fix)


@words_for.register
def _no_such_doubt(gap: doubts.NoSuchDoubt, command: Spelling) -> Words:
    return Words(some(gap.ids), "no such doubt", f"Use {some(gap.known)}" if gap.known else "Leave out --accept")


def accept_flag(ids: list[str]) -> str:
    return f"--accept '{','.join(ids)}: why'"
