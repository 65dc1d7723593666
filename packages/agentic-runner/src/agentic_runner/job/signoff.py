"""What a delivered branch must still get before others may build on it: a review, an approval, a pass of its checks."""

from typing import Literal

from agentic_runner.job.holdings import Holdings
from agentic_runner.job.progress import Reviewing
from agentic_runner.job.records import Ticket
from agentic_runner.job.terms import asks
from control_plane_schema.documents.base import digest_of

Pending = Literal["review", "approval", "checks"]


def pending(holdings: Holdings, name: str, as_delivered: bool = False) -> Pending | None:
    """What it lacks first. With `as_delivered`, a verdict holds whatever a later branch has made of the files."""
    branch, last = holdings.graph.branches[name], holdings.job.progress[name].deliveries[-1]
    if branch.criteria and not is_reviewed(holdings, name, as_delivered):
        return "review"
    if branch.approver and not is_approved(holdings, name, as_delivered):
        return "approval"
    if last.unchecked and branch.checks:
        return "checks"
    return None


def is_reviewed(holdings: Holdings, name: str, as_delivered: bool = False) -> bool:
    progress = holdings.job.progress[name]
    review = progress.review
    if review is None or not set(holdings.graph.branches[name].criteria) <= set(review.criteria):
        return False
    return _covers(holdings, name, review.content, progress.reviewed_delivery, as_delivered)


def is_approved(holdings: Holdings, name: str, as_delivered: bool = False) -> bool:
    progress = holdings.job.progress[name]
    approval = progress.approval
    if approval is None or approval.name != holdings.graph.branches[name].approver:
        return False
    return _covers(holdings, name, approval.content, progress.approved_delivery, as_delivered)


def review_under_way(holdings: Holdings, name: str) -> Reviewing | None:
    """The review that was taken, while it is still about these files and these criteria."""
    reviewing = holdings.job.progress[name].reviewing
    if reviewing is None or reviewing.taken.criteria != holdings.graph.branches[name].criteria:
        return None
    if reviewing.taken.content != holdings.content(name):
        return None
    return reviewing


def submission(holdings: Holdings, name: str, ticket: Ticket) -> str:
    """The digest of all that a rejection was about. The same files may come again once anything else has changed."""
    branch = holdings.graph.branches[name]
    basis = [ticket.inputs, ticket.mended, ticket.read]
    return digest_of([holdings.content(name), basis, asks(holdings.job, name), branch.criteria, branch.approver])


def _covers(holdings: Holdings, name: str, content: str, delivery: int, as_delivered: bool) -> bool:
    if content == holdings.content(name):
        return True
    deliveries = holdings.job.progress[name].deliveries
    return as_delivered and deliveries[delivery - 1].files == deliveries[-1].files
