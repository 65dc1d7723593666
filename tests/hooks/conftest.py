import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.plugins import PLUGINS, copy_to_cache


class Hooks:
    """Sends events to the commands in the plugins' hooks.json, as Codex does."""

    def __init__(self, folder, codex_home):
        self.folder, self.codex_home = folder, codex_home
        self.project, self.data = folder / "project", folder / "data"
        (self.project / ".git").mkdir(parents=True)
        self.env = {"HOME": str(folder), "PATH": f"{Path(sys.base_prefix) / 'bin'}:{os.defpath}"}

    def open(self, plugin="coding-agents", name="T1", **fields):
        summary = {"size": 1, "sessions": ["root"], "leads": ["root"], "workers": {}}
        summary |= {"scope": ["src", "docs/*.md"], "forbid": ["src/vendor"], "exempt": ["brief.md"]}
        path = self.project / f".{plugin}/_open" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(summary | fields))
        return path

    def send(self, name, plugin="coding-agents", **fields):
        event = {"hook_event_name": name, "session_id": "root", "cwd": str(self.project), **fields}
        return self.send_text(name, plugin, json.dumps(event))

    def send_text(self, name, plugin, text):
        (root,) = self.codex_home.glob(f"plugins/cache/*/{plugin}/*")
        (entry,) = json.loads((root / plugin / "hooks/hooks.json").read_text())["hooks"][name]
        env = {"PLUGIN_ROOT": str(root), "PLUGIN_DATA": str(self.data / plugin), **self.env}
        command = entry["hooks"][0]["command"]
        done = subprocess.run(
            command, shell=True, cwd=self.project, env=env, input=text, capture_output=True, text=True, timeout=60
        )
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout) if done.stdout else None

    def denial(self, *paths, verb="Update File", **fields):
        """Why a patch of these paths is denied, or None."""
        patch = "\n".join(["*** Begin Patch", *(f"*** {verb}: {path}\n+text" for path in paths), "*** End Patch"])
        reply = self.send("PreToolUse", tool_name="apply_patch", tool_input={"command": patch}, **fields)
        if reply is None:
            return None
        assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
        return reply["hookSpecificOutput"]["permissionDecisionReason"]

    @staticmethod
    def worker(*scope, writes=True, is_open=True):
        return {"name": "part", "writes": writes, "scope": scope, "open": is_open}


@pytest.fixture(scope="session")
def both_installed(tmp_path_factory):
    codex_home = tmp_path_factory.mktemp("codex home")
    for plugin in PLUGINS:
        copy_to_cache(codex_home, plugin)
    return codex_home


@pytest.fixture
def hooks(tmp_path, both_installed):
    return Hooks(tmp_path.resolve(), both_installed)
