"""Shows a verdict: as plain lines, as Markdown, or as annotations for GitHub Actions."""

from collections.abc import Iterator

from coding_agents.messages import proof
from coding_agents.task.doubts import open_groups
from coding_agents.verification.verdict import ChangeVerdict
from control_plane_schema.documents.markup import cell_code, code, fenced, folded, section, table
from control_plane_schema.documents.reply import Gap
from control_plane_schema.documents.text import clip, markdown, printable

_TAILS_SHOWN = 3


def as_lines(verdict: ChangeVerdict) -> list[str]:
    """The reply itself lists the gaps."""
    told = [verdict.headline, *verdict.remarks]
    with_output = [result for result in verdict.results if result.failure][:_TAILS_SHOWN]
    for result in verdict.results:
        told.append(f"{result.check.id} `{clip(result.check.command, 200)}`: {result.run.describe()}")
        if result in with_output:
            told += [f"  {line}" for line in result.failure.splitlines()]
    told += _proof_lines(verdict) + verdict.waivers
    if verdict.doubts and not any(gap.code == "doubt-open" for gap in verdict.gaps):
        told += ["Doubts:", *proof.doubt_lines(verdict.doubts)]
    if len(open_groups(verdict.doubts)) < len(verdict.doubts):
        told.append("`--format markdown` lists every doubt")
    return told


def as_markdown(verdict: ChangeVerdict) -> str:
    checks = [(check.id, cell_code(check.command), markdown(run.describe())) for check, run, _ in verdict.results]
    gaps = [f"{code(gap.code)} {markdown(_stated(gap))}. {markdown(gap.fix)}" for gap in _other_gaps(verdict)]
    doubts = [f"{doubt.kind}, {code(proof.place(doubt))}: {markdown(doubt.text)}" for _, doubt, _ in verdict.doubts]
    blocks = [
        f"## {markdown(verdict.headline)}",
        *map(markdown, verdict.remarks),
        *section("Not met", gaps),
        *section("Waivers", map(markdown, verdict.waivers)),
        *section("Doubts", doubts),
        *section("Proof", map(markdown, _proof_lines(verdict))),
        "### Checks",
        table(("Id", "Command", "Result"), checks),
        *(folded(f"Output of {check.id}", fenced(failure)) for check, _, failure in verdict.results if failure),
    ]
    return "\n\n".join(blocks)


def as_annotations(verdict: ChangeVerdict, strict: bool) -> str:
    """Every line is a command of ours: the runner would obey one that a test had printed."""
    return "\n".join(_annotations(verdict, strict))


def _annotations(verdict: ChangeVerdict, strict: bool) -> Iterator[str]:
    outputs = {check.id: f"{check.command}\n{failure}" for check, _, failure in verdict.results}
    for gap in _other_gaps(verdict):
        path = gap.subject.partition("::")[0]
        text = "\n".join(filter(None, [_stated(gap), outputs.get(gap.subject), gap.fix]))
        yield _command("error", text, file=path if path in verdict.changed else "", title=gap.code)
    for _, doubt, _ in verdict.doubts:
        line = str(max(doubt.line, 1)) if doubt.path else ""
        yield _command("error" if strict else "warning", doubt.text, file=doubt.path, line=line, title=doubt.kind)
    for waiver in verdict.waivers:
        yield _command("warning", waiver, title="waiver")
    yield _command("notice", "\n".join([verdict.headline, *verdict.remarks, *_proof_lines(verdict)]), title="verify")


def _command(level: str, text: str, **properties: str) -> str:
    def escaped(value: str, characters: str) -> str:
        return printable(value).translate({ord(character): f"%{ord(character):02X}" for character in characters})

    listed = ",".join(name + "=" + escaped(value, "%\n:,") for name, value in properties.items() if value)
    return f"::{level} {listed}::" + escaped(text, "%\n")


def _proof_lines(verdict: ChangeVerdict) -> list[str]:
    return proof.lines(verdict.proof or proof.NOT_RUN, naming_red=True) if verdict.changed else []


def _other_gaps(verdict: ChangeVerdict) -> list[Gap]:
    """All but the doubts, which are listed one by one."""
    return [gap for gap in verdict.gaps if gap.code != "doubt-open"]


def _stated(gap: Gap) -> str:
    return f"{gap.subject}: {gap.message}"
