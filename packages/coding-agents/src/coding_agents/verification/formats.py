"""Shows a verdict: as plain lines, as Markdown, or as annotations for GitHub Actions."""

from collections.abc import Iterator

from coding_agents.messages import proof
from coding_agents.task.doubts import NumberedDoubt, open_groups
from coding_agents.verification.verdict import ChangeVerdict, CheckResult
from control_plane_schema.documents.markup import cell_code, code, fenced, folded, section, table
from control_plane_schema.documents.reply import Gap
from control_plane_schema.documents.text import clip, markdown, printable

_TAILS_SHOWN = 3
# What GitHub needs escaped. The percent sign comes first, since the escapes hold one.
_ENDS_A_COMMAND, _ENDS_A_PROPERTY = "%\n", "%\n:,"


def as_lines(verdict: ChangeVerdict) -> list[str]:
    """The reply itself lists the gaps."""
    told = [verdict.headline, *verdict.remarks, *_check_lines(verdict), *_proof_lines(verdict), *verdict.waivers]
    are_doubts_gaps = len(_other_gaps(verdict)) < len(verdict.gaps)
    if verdict.doubts and not are_doubts_gaps:
        told += ["Doubts:", *proof.doubt_lines(verdict.doubts)]
    if len(open_groups(verdict.doubts)) < len(verdict.doubts):
        told.append("`--format markdown` lists every doubt")
    return told


def _check_lines(verdict: ChangeVerdict) -> Iterator[str]:
    tails_left = _TAILS_SHOWN
    for check, run, failure in verdict.results:
        yield f"{check.id} `{clip(check.command, 200)}`: {run.describe()}"
        if failure and tails_left:
            tails_left -= 1
            for line in failure.splitlines():
                yield f"  {line}"


def as_markdown(verdict: ChangeVerdict) -> str:
    blocks = [
        f"## {markdown(verdict.headline)}",
        *map(markdown, verdict.remarks),
        *section("Not met", map(_gap_item, _other_gaps(verdict))),
        *section("Waivers", map(markdown, verdict.waivers)),
        *section("Doubts", map(_doubt_item, verdict.doubts)),
        *section("Proof", map(markdown, _proof_lines(verdict))),
        "### Checks",
        table(("Id", "Command", "Result"), map(_check_cells, verdict.results)),
    ]
    for check, _, failure in verdict.results:
        if failure:
            blocks.append(folded(f"Output of {check.id}", fenced(failure)))
    return "\n\n".join(blocks)


def _gap_item(gap: Gap) -> str:
    return f"{code(gap.code)} {markdown(_stated(gap))}. {markdown(gap.fix)}"


def _doubt_item(numbered: NumberedDoubt) -> str:
    doubt = numbered.doubt
    return f"{doubt.kind}, {code(proof.place(doubt))}: {markdown(doubt.text)}"


def _check_cells(result: CheckResult) -> tuple[str, ...]:
    return result.check.id, cell_code(result.check.command), markdown(result.run.describe())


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
    listed = []
    for name, value in properties.items():
        if value:
            listed.append(f"{name}={_escaped(value, _ENDS_A_PROPERTY)}")
    return f"::{level} {','.join(listed)}::{_escaped(text, _ENDS_A_COMMAND)}"


def _escaped(value: str, characters: str) -> str:
    value = printable(value)
    for character in characters:
        value = value.replace(character, f"%{ord(character):02X}")
    return value


def _proof_lines(verdict: ChangeVerdict) -> list[str]:
    if not verdict.changed:
        return []
    return proof.lines(verdict.proof or proof.NOT_RUN, naming_red=True)


def _other_gaps(verdict: ChangeVerdict) -> list[Gap]:
    """All but the doubts, which are listed one by one."""
    return [gap for gap in verdict.gaps if gap.code != "doubt-open"]


def _stated(gap: Gap) -> str:
    return f"{gap.subject}: {gap.message}"
