"""The shape of the repository: what is where, who imports whom, and what must agree."""

import ast
import json
import os
import re
import subprocess
import sys
import tomllib
from importlib import import_module

import pytest
from packaging.requirements import Requirement

from support.plugins import PLUGINS
from support.wheels import CHECKOUT, REQUIREMENTS

PACKAGES = CHECKOUT / "packages"
SCHEMA = PACKAGES / "schema/src/control_plane_schema"
DISTRIBUTION_OF = {"markdown_it": "markdown-it-py", "pydantic_core": "pydantic", "markupsafe": "jinja2"}
each_plugin = pytest.mark.parametrize("plugin", PLUGINS)


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]


def entry(plugin):
    return next(
        each for each in json.loads((CHECKOUT / "marketplace.json").read_text())["plugins"] if each["name"] == plugin
    )


def outside_imports(*paths):
    """The top-level names that these files and folders import, less the standard library's."""
    names = set()
    for file in (file for path in paths for file in (path.rglob("*.py") if path.is_dir() else [path])):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names


def test_the_top_level_holds_only_what_it_should():
    listed = subprocess.check_output(["git", "ls-files"], cwd=CHECKOUT, text=True).splitlines()
    top = {path.partition("/")[0] for path in listed if not path.startswith(".")}
    assert top == {
        "LICENSE",
        "README.md",
        "docs",
        "marketplace.json",
        "noxfile.py",
        "packages",
        "pyproject.toml",
        "tests",
    }


@each_plugin
def test_a_plugin_imports_only_itself_the_schema_and_its_declared_dependencies(plugin):
    imported = outside_imports(PACKAGES / plugin / "src", SCHEMA) - {plugin.replace("-", "_"), SCHEMA.name}
    declared = {Requirement(each).name for each in project(PACKAGES / plugin)["dependencies"]}
    assert {DISTRIBUTION_OF.get(name, name.replace("_", "-")) for name in imported} <= declared


def test_the_schema_imports_no_plugin():
    assert outside_imports(SCHEMA).isdisjoint({"coding_agents", "agentic_runner"})


def test_what_runs_before_setup_needs_only_the_standard_library():
    early = [PACKAGES / name for name in ("launch.py", "hook.py", "launcher")]
    assert outside_imports(*early, SCHEMA / "documents/scope.py") == {"launcher"}


@each_plugin
def test_versions_agree(plugin):
    in_code = import_module(plugin.replace("-", "_")).__version__
    assert in_code == entry(plugin)["version"] == project(PACKAGES / plugin)["version"] == project(CHECKOUT)["version"]


def test_the_root_project_is_the_sum_of_the_plugins():
    parts = [project(PACKAGES / plugin) for plugin in PLUGINS]
    assert set(project(CHECKOUT)["dependencies"]) == {each for part in parts for each in part["dependencies"]}
    assert project(CHECKOUT)["scripts"] == parts[0]["scripts"] | parts[1]["scripts"]


def test_the_launchers_pins_satisfy_the_project_and_name_no_index():
    text = REQUIREMENTS.read_text()
    pins = dict(re.findall(r"^([\w-]+)==(\S+).*\n +--hash=", text, re.MULTILINE))
    for requirement in map(Requirement, project(CHECKOUT)["dependencies"]):
        assert pins[requirement.name] in requirement.specifier
    assert "://" not in text


def test_codex_reads_a_real_copy_of_the_marketplace():
    copy = CHECKOUT / ".agents/plugins/marketplace.json"
    assert not copy.is_symlink()
    assert copy.read_bytes() == (CHECKOUT / "marketplace.json").read_bytes()


@each_plugin
def test_a_marketplace_entry_brings_all_that_it_needs(plugin):
    source = CHECKOUT / entry(plugin)["source"]
    assert (source / entry(plugin)["skills"] / plugin / "SKILL.md").is_file()
    assert (source / entry(plugin)["hooks"]).is_file()
    assert all(os.access(source / plugin / "bin" / name, os.X_OK) for name in project(PACKAGES / plugin)["scripts"])
    assert not [path for path in source.rglob("*") if path.is_symlink()], "Codex drops symlinks"
    assert not (source / ".codex-plugin").exists(), "It would replace both entries"
