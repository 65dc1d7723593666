import pytest

from coding_agents.source.weakening import inspect, is_relevant


@pytest.fixture
def change():
    """Inspect a change to a project, passing on only the paths that `is_relevant` asks for. None deletes a file."""

    def inspect_change(project, edits, check="pytest"):
        now = project | edits
        assert now != project
        files = {path: (project.get(path), text) for path, text in edits.items() if is_relevant(path, [check])}
        return inspect(files, [check], now.get)

    return inspect_change
