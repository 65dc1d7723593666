"""Copies of this repository and of its packages/ folder, as git and Codex make them."""

import shutil
import subprocess

from support.wheels import CHECKOUT

PLUGINS = ("coding-agents", "agentic-runner")
CACHES = shutil.ignore_patterns("__pycache__", ".*_cache", "dist")


def commit_all(repository):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["add", "--all"], [*identity, "commit", "--quiet", "--message", "Publish"]):
        subprocess.run(["git", *arguments], cwd=repository, check=True)


def publish(target):
    """A git repository with what users install, as it now stands in the checkout."""
    for folder in ("packages", ".agents"):
        shutil.copytree(CHECKOUT / folder, target / folder, ignore=CACHES)
    for file in ("pyproject.toml", "LICENSE", "marketplace.json", ".gitignore", ".gitattributes"):
        shutil.copy(CHECKOUT / file, target)
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], cwd=target, check=True)
    commit_all(target)
    return target


def cache_folder(codex_home, plugin):
    return codex_home / "plugins/cache/agentic-control-plane" / plugin


def copy_to_cache(codex_home, plugin, version="0.1.0", packages=CHECKOUT / "packages"):
    """Install or update a plugin the way `codex plugin add` does. Gives its PLUGIN_ROOT."""
    shutil.rmtree(cache_folder(codex_home, plugin), ignore_errors=True)
    return shutil.copytree(packages, cache_folder(codex_home, plugin) / version, ignore=CACHES)
