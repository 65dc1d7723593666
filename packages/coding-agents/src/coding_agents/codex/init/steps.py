"""`init` from start to end."""

from dataclasses import replace
from pathlib import Path

from coding_agents.codex import catalog, settings
from coding_agents.codex.codex import INSTALL_CODEX, Codex
from coding_agents.codex.init import config, roles, trial
from coding_agents.codex.init.choices import Choices, Outcome, resolve
from coding_agents.codex.init.plan import Plan
from coding_agents.codex.settings import Settings
from control_plane_schema.console import caller as author
from control_plane_schema.documents.reply import Refusal, refusal


def plan_install(root: Path, hosts: list[str], proof_loop: bool | None, choices: Choices) -> Plan:
    if root.resolve() == Path.home().resolve():
        message = "The repository here is your home folder, whose settings and roles hold for every project."
        raise refusal("home-folder", message, "Run it in the project's own repository; `git init` makes one.")
    plan = Plan(root)
    if "codex" in hosts:
        _for_codex(plan, proof_loop, choices)
    if "claude" in hosts:
        roles.install(plan, "claude", proof_loop, {}, Settings([], trusted=False))
    return plan


def plan_removal(root: Path, hosts: list[str]) -> Plan:
    plan = Plan(root)
    for host in hosts:
        roles.remove(plan, host)
    if "codex" in hosts:
        config.revert(plan)
    return plan


def _for_codex(plan: Plan, proof_loop: bool | None, choices: Choices) -> None:
    codex = Codex.find(plan.root)
    present = settings.load(plan.root, codex)
    if present.fatal:
        raise _rejected(present.fatal)
    # The project's file counts as if it were trusted already.
    project = settings.project_layer(plan.root)
    layers = [project, *(layer for layer in present.layers if layer.file != project.file)]
    future = replace(present, layers=layers, merged=None)

    outcome = Outcome({}, {}, [])
    if choices != Choices():
        if codex is None:
            raise refusal("codex-missing", "Only Codex knows its models and settings.", INSTALL_CODEX, status=3)
        in_session = author.host(plan.root).runtime.upper()
        outcome = resolve(choices, future, catalog.load(codex), codex.has_agent_settings, in_session)
        config.change(plan, outcome.changes)
    roles.install(plan, "codex", proof_loop, outcome.pins, future)
    plan.notes += outcome.notes

    if present.unasked:
        plan.notes.append(f"Codex did not check the result: {present.unasked}.")
    elif codex and plan.changes and (objection := trial.objection(codex, plan)):
        raise _rejected(objection)
    if not present.trusted:
        plan.notes.append("Codex loads none of this until you trust the project: start `codex` here, and it asks.")


def _rejected(cause: str) -> Refusal:
    return refusal("config-rejected", f"Codex cannot start on this: {cause}", "Correct that. Nothing was written.")
