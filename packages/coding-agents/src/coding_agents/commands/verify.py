from typing import Annotated, Literal

from typer import Option

from coding_agents.commands import options as flag
from coding_agents.commands.defects import refuse_defects
from coding_agents.contract.load import Draft, draft_terms
from coding_agents.contract.merge import History
from coding_agents.contract.opening import baseline_commit
from coding_agents.contract.project_file import read_project
from coding_agents.contract.project_terms import overruled_flags
from coding_agents.measure.usual_commands import usual_test_commands
from coding_agents.messages import proof
from coding_agents.task.project import PROJECT_FILE
from coding_agents.task.sources import Flags, Sources
from coding_agents.verification import formats
from coding_agents.verification.temporary_task import facts_after_proof, run_checks, temporary_task
from coding_agents.verification.verdict import WAIVABLE, Asked, ChangeVerdict, reach_verdict
from control_plane_schema.console.call import Call
from control_plane_schema.console.options import Texts, stated
from control_plane_schema.documents.reply import Reply, refusal

Format = Literal["text", "markdown", "github"]


def verify(
    call: Call,
    base: Annotated[str, Option(metavar="REF", help="Judge the whole branch since it parted from REF.")] = "",
    check: Annotated[Texts, Option(metavar="COMMAND", help="Must pass, as the project's must; repeatable.")] = None,
    strict: Annotated[bool, Option("--strict", help="Fail on a doubt too.")] = False,
    waive: Annotated[Texts, Option(metavar="CODE", help=f"Accept {', '.join(WAIVABLE)}; repeatable.")] = None,
    why: Annotated[str, Option(metavar="TEXT", help="The reason for --waive.")] = "",
    form: Annotated[Format, Option("--format", help="github gives annotations.")] = "text",
    junit: flag.JUnit = None,
    timeout: flag.Timeout = None,
    proof: flag.Proof = None,
) -> Reply:
    """Judge the uncommitted changes, or a branch: checks, weakened tests, forbidden paths, proof. Needs no task.

    It runs the checks of coding-agents.toml, as that file was at the base, and each `--check`. With neither, it runs
    the project's usual test command for each language. It installs nothing, runs no formatter, and keeps no state, log
    or waiver.

    The headline starts with "Passed" (no gap), "Unchecked" (no gap, but no check can fail) or "Not done" (a gap or,
    with `--strict`, a doubt). Only the last exits 1. `--json` adds `doubts`, `proof` and `changed`.
    """
    for code in waive or []:
        if code not in WAIVABLE:
            raise refusal("not-waivable", "cannot be waived", f"Name one of {', '.join(WAIVABLE)}", code)
    waived = [code for code in WAIVABLE if code in (waive or [])]
    asked = Asked(base, waived, stated(why, "--why") if waive else "", strict)
    flags = Flags(
        goal="Verify the change", scope=["."], check=check, junit=junit, solo=True, timeout=timeout, proof=proof
    )
    draft, remarks = _draft(call, flags, base)
    with temporary_task(call, draft, base) as journal:
        batch = run_checks(call, journal)
        facts = facts_after_proof(call, journal, batch, asked.waived, asked.why)
        verdict = reach_verdict(call, journal.state, facts, batch, asked, remarks)
    return _reply(call, verdict, form, strict)


def _draft(call: Call, flags: Flags, base: str) -> tuple[Draft, list[str]]:
    """The terms, and what people should know of where they came from."""
    project = read_project(call.root, baseline_commit(call, base))
    remarks = []
    if project and project.remark:
        remarks.append(project.remark)
    if not flags.check and not (project and project.checks):
        flags.check = usual_test_commands(call.root)
        if not flags.check:
            fix = f"Name one with --check COMMAND, or list the project's `checks` in {PROJECT_FILE}"
            raise refusal("no-checks", "No usual test command fits this project's files", fix)
        remarks.append(f"Ran the project's usual test command, since neither --check nor {PROJECT_FILE} names one")
    draft = draft_terms(call, Sources(flags=flags, project=project), History())
    refuse_defects(call, draft, "verify", flags, others=[])
    return draft, remarks + overruled_flags(draft.sources)


def _reply(call: Call, verdict: ChangeVerdict, form: Format, strict: bool) -> Reply:
    runs = {check.id: run for check, run, _ in verdict.results}
    data = {"changed": verdict.changed, "runs": runs} | proof.as_data(verdict.proof, verdict.doubts)
    if form == "text":
        return Reply(lines=formats.as_lines(verdict), gaps=verdict.gaps, next=_next_step(verdict), data=data)
    document = formats.as_markdown(verdict) if form == "markdown" else formats.as_annotations(verdict, strict)
    reply = Reply(lines=[call.secrets.mask(document)], data=data, status=int(bool(verdict.gaps)), verbatim=True)
    if call.as_json:  # Otherwise the document alone tells them.
        reply.gaps = verdict.gaps
    return reply


def _next_step(verdict: ChangeVerdict) -> str:
    if verdict.gaps:
        return ""  # Each has its own way out.
    if verdict.doubts:
        return "remove each doubt that you can, and verify again"
    return "nothing; whether it does what was asked is for a reviewer"
