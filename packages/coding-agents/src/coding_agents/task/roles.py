"""Each role's rules. Packets and the role templates both come from this text."""

from typing import NamedTuple


class AgentRole(NamedTuple):
    description: str
    rules: str
    writes: bool


COMMON_RULES = "Stay off production. If a command needs approval, report blocked."

ROLES = {
    "spec-freezer": AgentRole(
        "Writes a coding task's brief, and no code.",
        "Write the brief and no code. Make each criterion testable; list what is undecided as a question, never guess.",
        writes=True,
    ),
    "implementer": AgentRole(
        "Builds one bounded assignment.",
        "Make the smallest safe change, with tests; prefer a mature library. Do not commit, sign off or fake it.",
        writes=True,
    ),
    "reviewer": AgentRole(
        "Judges a change against its contract; edits nothing.",
        "Judge the diff; edit nothing. A finding says where, what is wrong and how to see it.",
        writes=False,
    ),
    "repairer": AgentRole(
        "Mends what a review or a check found.",
        "Reproduce each fault first. Mend only its cause, with a regression test; hide no error. Do not commit.",
        writes=True,
    ),
    "explorer": AgentRole(
        "Reads the code and reports; changes nothing.",
        "Read and report; change nothing.",
        writes=False,
    ),
}

EVIDENCE_RULES = "Gather evidence only; change no code. Run the checks, and attach files such as screenshots."

CONCERNS = {
    "security": "untrusted input, injection, authorisation, secrets, unsafe defaults",
    "quality": "fit to the contract, clarity, error handling, tests that prove the behaviour",
    "bugs": "wrong results, edge cases, off-by-one errors, unhandled failures",
    "races": "shared state, ordering, locks, retries, cancellation",
    "flaky-tests": "tests that depend on time, order, randomness, the network or shared state",
    "maintainability": "duplication, dead code, naming, needless complexity, stale docs",
}
