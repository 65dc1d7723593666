"""What will really happen on this host. It starts no model turn, and changes no setting."""

from pathlib import Path

from coding_agents.codex import catalog, settings
from coding_agents.codex.codex import Codex
from coding_agents.codex.doctor import configuration, installation, roles
from coding_agents.codex.doctor.facts import Findings, Host
from coding_agents.codex.runtime import Runtime, runtime_of
from control_plane_schema.console import caller as author
from control_plane_schema.documents.reply import Refusal, Reply

CHECKS = (
    installation.plugin,
    configuration.trust,
    configuration.subagents,
    configuration.faults,
    roles.roles,
    roles.awaiting_trust,
    roles.templates,
)


def diagnose(root: Path) -> Reply:
    found = Findings()
    host = _gather(root, found)
    for check in CHECKS:
        try:
            check(host, found)
        except Refusal as refused:
            found.gaps += refused.gaps
        except OSError as error:
            found.lines.append(f"Not checked: {error}")

    def short(text: str) -> str:
        return text.replace(f"{root}/.codex/", ".codex/")

    for gap in found.gaps:
        gap.subject, gap.message, gap.fix = short(gap.subject), short(gap.message), short(gap.fix)
    return Reply(lines=[short(line) for line in found.lines], gaps=found.gaps)


def _gather(root: Path, found: Findings) -> Host:
    codex = Codex.find(root)
    try:
        installation.programs(codex, found)
    except Refusal as broken:
        found.gaps += broken.gaps
        codex = None
        installation.programs(None, found)
    merged = settings.load(root, codex)
    if merged.unasked:
        found.lines.append(f"Read from the files alone; Codex was not asked, since {merged.unasked}.")
    models = None
    if codex and not merged.fatal:
        try:
            models = catalog.load(codex)
        except Refusal as refused:
            found.gaps += refused.gaps
    is_older = codex is not None and models is not None and not codex.has_agent_settings
    runtime, in_session = runtime_of(merged, models, not is_older), author.host(root).runtime.upper()
    if in_session and in_session != runtime.name:
        # Flags, such as those of `codex-v1`, show in no file.
        runtime = Runtime(in_session, f"this session; a plain `codex` gets {runtime.name}")
    return Host(root, codex, merged, models, runtime, is_older)
