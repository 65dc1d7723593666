"""The words for a waiver that cannot be given."""

from coding_agents.messages.gaps.wording import Words, worded, words_for
from coding_agents.messages.spelling import Spelling
from coding_agents.task.rules import waivers


@words_for.register
def _not_waivable(gap: waivers.NotWaivable, command: Spelling) -> Words:
    if gap.instance:
        return Words(gap.asked, "cannot be waived", worded(gap.instance, command).fix)
    return Words(gap.asked, "cannot be waived", f"Name one of {', '.join(waivers.WAIVABLE)}")


@words_for.register
def _failure_unexplained(gap: waivers.FailureUnexplained, command: Spelling) -> Words:
    message = "only failing tests can be waived, by name, and they must explain the whole failure"
    fix = "Mend it; or ask the user for a --check that runs only tests, to the end (no -x; --no-fail-fast)"
    return Words(", ".join(gap.checks), message, fix)


@words_for.register
def _nothing_to_waive(gap: waivers.NothingToWaive, command: Spelling) -> Words:
    return Words(gap.asked, "there is no such gap now", command("audit"))
