"""The words for an approval."""

from agentic_runner.job.records import Approved


def how_given(approval: Approved) -> str:
    if not approval.relayed:
        return "typed outside Codex"
    if approval.by_maker:
        return "relayed by an agent that also did the work"
    return "relayed by an agent"
