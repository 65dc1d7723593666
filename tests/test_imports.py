"""Who may import whom, and which folders do no I/O."""

import ast

import pytest

from support.wheels import CHECKOUT

SCHEMA = "control_plane_schema"
SOURCES = {
    SCHEMA: CHECKOUT / "packages/schema/src",
    "coding_agents": CHECKOUT / "packages/coding-agents/src",
    "agentic_runner": CHECKOUT / "packages/agentic-runner/src",
}
# A folder may import those before it, and no other.
LAYERS = {
    SCHEMA: "documents tree secrets journal hidden run console",
    "coding_agents": "task source briefs codex measure proof contract messages receipt verification commands",
    "agentic_runner": "plan job measure orders messages receipt commands",
}
PURE = [f"{SCHEMA}.documents", "coding_agents.task", "agentic_runner.job"]
DOES_IO = {"os", "io", "sys", "shutil", "subprocess", "tempfile", "time", "typer", "psutil"}


def imports_in(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imports_of(folder):
    """Each file of that dotted folder, with the modules that it imports."""
    package = folder.partition(".")[0]
    for file in (SOURCES[package] / folder.replace(".", "/")).rglob("*.py"):
        yield from ((file.name, module) for module in imports_in(file))


def folders_of(package):
    return {file.parent.name for file in (SOURCES[package] / package).glob("*/__init__.py")}


@pytest.mark.parametrize("package", LAYERS)
def test_a_folder_imports_only_the_layers_below_it(package):
    layers = LAYERS[package].split()
    assert folders_of(package) <= set(layers)
    for position, folder in enumerate(layers):
        above = tuple(f"{package}.{later}." for later in layers[position + 1 :])
        assert [pair for pair in imports_of(f"{package}.{folder}") if pair[1].startswith(above)] == []


@pytest.mark.parametrize("folder", PURE)
def test_the_rules_do_no_io(folder):
    for file, module in imports_of(folder):
        assert module.partition(".")[0] not in DOES_IO, file
        assert module != "pathlib.Path", file
        assert not module.startswith(f"{SCHEMA}.") or module.startswith(f"{SCHEMA}.documents."), file


@pytest.mark.parametrize("plugin", ["coding_agents", "agentic_runner"])
def test_the_schema_holds_only_what_both_plugins_use(plugin):
    unused = {}
    for file in (SOURCES[SCHEMA] / SCHEMA).rglob("[!_]*.py"):
        unused[".".join(file.relative_to(SOURCES[SCHEMA]).with_suffix("").parts)] = file
    del unused[f"{SCHEMA}.run.warden"]  # A program of its own.
    pending = [name for _, name in imports_of(plugin)]
    while pending:
        name = pending.pop()
        file = unused.pop(name, None) or unused.pop(name.rpartition(".")[0], None)
        if file:
            pending += imports_in(file)
    assert list(unused) == []


@pytest.mark.parametrize("package", ["coding_agents", "agentic_runner"])
def test_a_plugin_has_nothing_at_its_top_but_its_command_line(package):
    assert {file.name for file in (SOURCES[package] / package).glob("*.py")} == {"__init__.py", "cli.py"}


@pytest.mark.parametrize("package", LAYERS)
def test_the_architecture_page_covers_every_folder(package):
    page = (CHECKOUT / "docs/architecture.md").read_text()
    folders = {file.parent.name for file in (SOURCES[package] / package).glob("*/**/__init__.py")}
    assert [folder for folder in folders if f"{folder}/" not in page] == []
