"""Every code that a gap can have. They are public, and stored receipts hold them, so none is ever removed."""

from dataclasses import dataclass
from typing import ClassVar, Literal, Self, dataclass_transform

GapCode = Literal[
    # The terms
    "no-criteria",  # Intake found no acceptance criteria.
    "no-checks",  # Intake found no check. A scope of only Markdown or reST files needs none.
    "no-scope",  # Intake found no paths that may change.
    "brief-unreadable",  # The brief is missing, too large or not UTF-8, or has an open fence or malformed lists.
    "brief-exists",  # `brief` would overwrite a file.
    "unknown-milestone",  # The plan has no such milestone, or none is left.
    "milestone-blocked",  # The plan's author marked the next milestone as blocked or deferred.
    "worker-launch",  # A check would start an agent, such as `codex exec` or `claude -p`.
    "secret-in-check",  # A check holds a secret. Export it, and write `$NAME`.
    "order-invalid",  # The job's order cannot be read.
    "order-loosened",  # A flag would give up something that the job's order asks for.
    "plan-invalid",  # The job's plan has a fault.
    "project-invalid",  # `coding-agents.toml` is not TOML, or has an unknown key or a wrong value.
    "scope-overlap",  # Two open tasks, assignments or branches could write one file.
    # The change
    "brief-changed",  # The binding words of the brief differ from the frozen ones.
    "committed",  # HEAD moved, though commits are not allowed.
    "out-of-scope",  # A change, or an assignment's scope, lies outside the scope or in a forbidden path.
    "ignored-file",  # A clone would lack a needed file: it is ignored, assume-unchanged or in a nested repository.
    "conflict",  # A path is unmerged, or was added with its conflict markers.
    "checkout-narrowed",  # A sparse checkout has dropped files since the work began, so no check sees them.
    "no-change",  # Nothing changed, or the files are as they were when they were rejected.
    "output-missing",  # A branch's output does not exist, or holds only empty files.
    # Workers and owners
    "not-yours",  # A worker or an owner ran a command that is only for the lead.
    "too-deep",  # Work was handed further down than is allowed.
    "not-ready",  # The work is waiting for something, paused, cancelled or not taken.
    "already-taken",  # Another thread holds the work, or the action was done already.
    "superseded",  # The worker was replaced or cancelled, or its terms were amended.
    "assignment-open",  # An assignment is not collected yet, or is blocked.
    "branch-open",  # A branch is not delivered, or is paused.
    "branch-stale",  # A branch was delivered, but its files, inputs, terms or needs have changed.
    # Checks
    "check-missing",  # A check never ran, or a receipt lacks a command that `--require` names.
    "check-stale",  # Files changed since the check ran, or while it ran.
    "check-failed",  # A check failed, timed out or is not installed, or the sandbox stopped it.
    "no-tests",  # A test runner executed no test, or does not show that it did.
    "tests-weakened",  # A test is gone, skipped or deselected, or a check's script no longer runs it.
    "no-failing-run",  # The task is a fix, and no test is known to fail without it.
    "no-cause",  # The task is a fix, and its cause is not stated.
    # Reviews and approvals
    "review-missing",  # The present changes have no verdict.
    "review-stale",  # The files or the terms changed since the verdict, or during the review.
    "not-independent",  # The reviewer or approver had a part in the work, or files moved under the review.
    "criterion-unmet",  # A criterion, a decision or the requirements failed, are unknown or were not judged.
    "finding-open",  # A reviewer's finding is not resolved.
    "doubt-open",  # A doubt is neither removed nor answered.
    "round-limit",  # Too many rounds rejected the work. A round is all the reviews of one tree.
    "approval-missing",  # The approver has not approved the files as they are now.
    "not-approver",  # The name given is not that of the branch's approver.
    "not-waivable",  # That gap cannot be waived.
    "nothing-to-waive",  # That gap is not there.
    # Receipts and reports
    "receipt-missing",  # There is no such file, or no coding task has answered the order.
    "receipt-invalid",  # The file is no receipt, is too large, contradicts itself, or has a masked command.
    "receipt-mismatch",  # The receipt is not done, is for other bytes or another order, or omits a change.
    "path-taken",  # `report --out` would replace someone's file, or hide a change.
    # What the caller named
    "usage",  # The command line is wrong.
    "no-task",  # No task is open.
    "which-task",  # Several tasks could be meant.
    "wrong-branch",  # The task lives on another git branch.
    "no-job",  # No job is open, or none came from that plan file.
    "which-job",  # Several jobs could be meant.
    "job-open",  # That plan's job is open already, or another open job has the same files.
    "unknown-id",  # Nothing has that id or name.
    "bad-id",  # The id is taken, or is not up to 64 letters, digits, dots, dashes and underscores.
    "bad-name",  # The assignment's name is taken, reserved, or not one word of up to 48 characters.
    "bad-attachment",  # That file cannot be attached.
    "too-large",  # The input is past a limit.
    # State and surroundings
    "state-damaged",  # The journal was damaged or edited. `doctor --repair` keeps the intact part.
    "state-newer",  # A newer release wrote the state.
    "state-unsafe",  # git tracks the state folder, or the folder holds a link.
    "baseline-lost",  # git lacks the commit that the work began on, or a merge's parents.
    "no-git",  # git is not installed.
    "no-repository",  # The folder is in no git repository.
    "git-failed",  # A git command failed.
    "read-only",  # The state cannot be written. `status`, `audit` and `handoff` still work.
    "disk-full",  # The disk is full.
    "system-error",  # The operating system refused something else.
    "interrupted",  # A signal stopped the command. Earlier records are kept.
    "setup-needed",  # The plugin's dependencies are not installed yet.
    "setup-failed",  # The dependencies, or a Python for them, could not be installed.
    # Codex and its settings
    "codex-missing",  # Codex is needed, and is not on PATH.
    "codex-old",  # Codex is older than any that is supported.
    "codex-failed",  # Codex did not answer as it should.
    "catalog-unknown",  # Codex's catalog of models has a shape that this release does not know.
    "model-unknown",  # The catalog lacks that model or effort. Other providers' models are not checked.
    "cache-behind",  # Codex's copy of the plugin differs from its marketplace on this machine.
    "config-invalid",  # The settings file cannot be edited safely.
    "config-rejected",  # Codex would not start on the settings that `init` was about to write.
    "setting-fatal",  # Codex cannot start on a setting, or rejects it as a duplicate under `--strict-config`.
    "setting-ignored",  # A key is unknown, may not be set by a project, or has no effect.
    "setting-deprecated",  # Codex says that a setting is deprecated.
    "project-untrusted",  # The project has settings or roles that Codex does not read until you trust it.
    "home-folder",  # `init` would write in your home folder, where its files hold for every project.
    "linked-outside",  # `init` would write through a link, outside the repository.
    "no-access",  # A file cannot be read or written.
    "role-dropped",  # Codex will not load a role.
    "role-edited",  # You edited that role's file, so `init` leaves it alone.
    "role-taken",  # Your own roles have both of the names that ours could take.
    "roles-not-offered",  # Codex 0.144.4 offers no roles on the V2 runtime.
    # codex-v1
    "hold-conflict",  # One of the hold's keys was edited while it ran.
    "hold-left",  # A `codex-v1 hold` was cut short.
    "hold-outranked",  # A setting that outranks `config.toml` keeps Codex on V2.
    "hold-running",  # Another hold is running.
    "record-invalid",  # The record of what to undo is damaged.
    "remote",  # With `--remote`, the server chooses the runtime.
]


@dataclass_transform()
class GapDetails:
    """A gap before it is put into words: a code, and all that its message and its way out need.

    Each subclass becomes a dataclass when it is first used. Doing that at import would cost every command 20 ms.
    """

    code: ClassVar[GapCode]

    def __new__(cls, *values: object, **named: object) -> Self:
        for kind in reversed(cls.__mro__):
            if "__init__" not in vars(kind):
                dataclass(kind)
        return super().__new__(cls)
