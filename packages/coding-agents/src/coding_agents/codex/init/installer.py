"""The edits that install the roles and settings, or remove them."""

from dataclasses import replace
from pathlib import Path

from coding_agents.codex import catalog, runtime, settings
from coding_agents.codex.binary import INSTALL_CODEX, Codex
from coding_agents.codex.init import config, roles, trial
from coding_agents.codex.init.choices import Choices, Resolution, resolve
from coding_agents.codex.init.edits import FileEdits
from coding_agents.codex.settings import Settings
from control_plane_schema.console.caller import host_of_caller
from control_plane_schema.documents.reply import Refusal, refusal


def prepare_install(root: Path, hosts: list[str], proof_loop: bool | None, choices: Choices) -> FileEdits:
    if root.resolve() == Path.home().resolve():
        message = "The repository here is your home folder, whose settings and roles hold for every project."
        raise refusal("home-folder", message, "Run it in the project's own repository; `git init` makes one.")
    edits = FileEdits(root)
    if "codex" in hosts:
        _for_codex(edits, proof_loop, choices)
    if "claude" in hosts:
        roles.install(edits, "claude", proof_loop, {}, Settings([], trusted=False))
    return edits


def prepare_removal(root: Path, hosts: list[str]) -> FileEdits:
    edits = FileEdits(root)
    for host in hosts:
        roles.remove(edits, host)
    if "codex" in hosts:
        config.revert(edits)
    return edits


def _for_codex(edits: FileEdits, proof_loop: bool | None, choices: Choices) -> None:
    codex = Codex.find(edits.root)
    present = settings.load(edits.root, codex)
    has_both_limits = runtime.has_both_limits(settings.project_layer(edits.root).table)
    if has_both_limits and choices.threads is None:
        message = f"{settings.PROJECT_CONFIG} sets both {runtime.OLD_LIMIT} and {runtime.NEW_LIMIT}."
        raise refusal("config-rejected", message, "Add --threads N, which leaves one. Nothing was written.")
    if present.fatal and not has_both_limits:  # That is mended below, and the result is tried.
        raise _rejected(present.fatal)
    future = _once_trusted(present, edits.root)
    resolution = _resolve(choices, codex, future, edits.root)
    if choices != Choices():
        config.change(edits, resolution.changes)
    roles.install(edits, "codex", proof_loop, resolution.pins, future)
    edits.notes += resolution.notes

    if present.unasked:
        edits.notes.append(f"Codex did not check the result: {present.unasked}.")
    elif codex and edits.contents:
        objection = trial.objection(codex, edits)
        if objection:
            raise _rejected(objection)
    if not present.trusted:
        edits.notes.append("Codex loads none of this until you trust the project: start `codex` here, and it asks.")


def _once_trusted(present: Settings, root: Path) -> Settings:
    """The settings with the project's own file on top."""
    project = settings.project_layer(root)
    others = [layer for layer in present.layers if layer.file != project.file]
    return replace(present, layers=[project, *others], merged=None)


def _resolve(choices: Choices, codex: Codex | None, future: Settings, root: Path) -> Resolution:
    if choices == Choices():
        return Resolution({}, {}, [])
    if codex is None:
        raise refusal("codex-missing", "Only Codex knows its models and settings.", INSTALL_CODEX, status=3)
    in_session = host_of_caller(root).runtime.upper()
    return resolve(choices, future, catalog.load(codex), codex.has_agent_settings, in_session)


def _rejected(cause: str) -> Refusal:
    return refusal("config-rejected", f"Codex cannot start on this: {cause}", "Correct that. Nothing was written.")
