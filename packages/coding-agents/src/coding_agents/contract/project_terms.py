"""How the project file's terms join a task's own. They hold whatever flags say, until an amendment drops one."""

from coding_agents.task.project import PROJECT_FILE, Project
from coding_agents.task.sources import Flags, Sources


def with_project_checks(own: list[str], project: Project) -> list[str]:
    """Both lists keep their order, since a build must come before the tests in either."""
    merged = list(project.checks)
    position = len(merged)
    for command in reversed(own):
        if command in merged:
            position = merged.index(command)
        else:
            merged.insert(position, command)
    return merged


def fixed_checks(sources: Sources) -> set[str]:
    """The commands that no flag may tie to a few paths: the project's, unless an amendment gave one anew."""
    if sources.project is None:
        return set()
    return set(sources.project.checks) - {change.added for change in sources.flags.check_changes}


def proof_seconds(flags: Flags, project: Project) -> int | None:
    """As `Terms.proof`. No flag turns off a proof that the project gives a time."""
    if project.proof or flags.proof is None:
        return project.proof
    return None if flags.proof else 0


def overruled_flags(sources: Sources) -> list[str]:
    """What an intake's flags asked for in vain, in words."""
    project, flags = sources.project or Project(), sources.flags
    told = []
    if project.commits is False and flags.commits:
        told.append(f"--commits is not applied: {PROJECT_FILE} forbids them")
    if project.proof and flags.proof is False:
        told.append(f"--no-proof is not applied: {PROJECT_FILE} asks for one")
    if project.checks and flags.depends:
        told.append(f"--depends is not applied to the checks of {PROJECT_FILE}")
    return told


def amended_project(project: Project | None, typed: Flags) -> Project | None:
    """The project's terms, less those that an amendment's flags replace."""
    if project is None:
        return None
    amended = project.model_copy()
    if typed.forbid is not None:
        amended.forbid = []
    if typed.commits is not None:
        amended.commits = None
    if typed.proof is False:
        amended.proof = None
    return amended
