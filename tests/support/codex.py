"""The real Codex CLI in a scratch home, with its sandbox on and only loopback reachable. `support.model` scripts it."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from support import loopback
from support.app_server import AppServer
from support.model import Model, Thread, say
from support.wheels import CHECKOUT, serve_wheels_to

MARKETPLACE = "agentic-control-plane"
OLDEST, MIDDLE = "0.144.4", "0.161.0"

# Given as flags, so that config.toml stays the test's own.
SCRIPTED_PROVIDER = (
    "analytics.enabled=false",
    'model_provider="scripted"',
    'model_providers.scripted.name="scripted"',
    'model_providers.scripted.wire_api="responses"',
    f'model_providers.scripted.base_url="http://127.0.0.1:{loopback.MODEL_PORT}/v1"',
)


def binaries():
    """The binaries under $CODEX_BINARIES by version, oldest first."""
    found = Path(os.environ["CODEX_BINARIES"]).glob("*/codex_cli_bin/bin/codex")
    by_version = {binary.parents[2].name: binary for binary in found}
    return dict(sorted(by_version.items(), key=lambda entry: [int(part) for part in entry[0].split(".")]))


def outside_tmp(binary, folder):
    """Codex puts a folder of its own first on PATH, and no user's is one that the sandbox can write."""
    if not binary.is_relative_to("/tmp"):
        return binary
    theirs, ours = binary.stat(), folder.stat()
    copy = os.link if (theirs.st_dev, theirs.st_uid) == (ours.st_dev, ours.st_uid) else shutil.copy
    return shutil.copytree(binary.parents[1], folder / "codex", copy_function=copy) / "bin/codex"


def idle(thread):
    yield say("Done.")


@contextmanager
def serving(listener, lead, child):
    model = Model(listener, lead, child)
    threading.Thread(target=model.serve_forever, args=[0.02], daemon=True).start()
    try:
        yield model
    finally:
        model.shutdown()
        if model.failures:
            raise model.failures[0]


@dataclass
class Session:
    """What a `codex exec` did."""

    process: subprocess.CompletedProcess
    threads: list[Thread]

    @property
    def lead(self):
        return self.threads[0]


class Codex:
    """One user's machine: `home`, `codex_home`, a git repository `project`, and the `env` that commands get."""

    def __init__(self, version, folder):
        self.version = version
        self.binary = outside_tmp(binaries()[version], folder)
        self.folder = folder
        self.home, self.project = folder / "home", folder / "project"
        self.codex_home = self.home / ".codex"
        for path in (self.codex_home, self.project, folder / "tmp"):
            path.mkdir(parents=True)
        pythons = [Path(sys.executable).parent, Path(sys.base_prefix) / "bin"]  # The launcher passes over the first.
        search_path = [self.home / ".local/bin", self.binary.parent, *pythons, os.defpath]
        self.env = {
            "HOME": str(self.home),
            "CODEX_HOME": str(self.codex_home),
            "TMPDIR": str(folder / "tmp"),
            "PATH": os.pathsep.join(map(str, search_path)),
            "LANG": "C.UTF-8",
        }
        (self.home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        self.run("git", "init", "--initial-branch=main")

    def __call__(self, *arguments, **options):
        """Run `codex ARGUMENTS`."""
        return self.run(self.binary, *arguments, **options)

    def run(self, *command, **options):
        """Run any command in the project, offline and outside the sandbox."""
        with self.start(*command, cwd=options.pop("cwd", None)) as (process, _):
            return finish(process, **options)

    @contextmanager
    def start(self, *command, cwd=None):
        """Start a command offline, with pipes. Gives the process and the socket on which it expects the model."""
        ours, theirs = socket.socketpair()
        wrapped = [sys.executable, "-I", loopback.__file__, str(theirs.fileno()), *map(str, command)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with ours, theirs:
            process = subprocess.Popen(
                wrapped, cwd=cwd or self.project, env=self.env, pass_fds=[theirs.fileno()], **pipes
            )
            theirs.close()
            descriptors = socket.recv_fds(ours, 1, 1)[1]
        assert descriptors, process.communicate()[1]
        with process, socket.socket(fileno=descriptors[0]) as listener:
            try:
                yield process, listener
            finally:
                process.kill()

    def exec(self, prompt, lead=idle, child=idle, *, flags=(), resume=None, command=None, **options):
        """Run one turn, in which the root thread plays `lead` and each subagent plays `child`.

        `resume` is a thread's id, and `command` the words that stand in for `codex`. Other options: `v1`, `hooks`,
        `model` and `sandbox`.
        """
        arguments = [*self._exec_flags(**options), *flags, *(["resume", resume] if resume else []), prompt]
        program = command or [self.binary]
        with self.start(*program, "exec", *arguments) as (process, listener), serving(listener, lead, child) as model:
            finished = finish(process)
        return Session(finished, list(model.threads.values()))

    @contextmanager
    def app_server(self, lead=idle, child=idle):
        """What the TUI and the desktop app talk to."""
        settings = [
            *SCRIPTED_PROVIDER,
            'model="gpt-6-sol"',
            'sandbox_mode="workspace-write"',
            'approval_policy="never"',
        ]
        flags = [word for setting in settings for word in ("--config", setting)]
        with self.start(self.binary, "app-server", *flags) as (process, listener), serving(listener, lead, child):
            deadline = threading.Timer(300, process.kill)
            deadline.start()
            try:
                yield AppServer(process)
            finally:
                deadline.cancel()

    def _exec_flags(self, v1=False, hooks=False, model=None, sandbox="workspace-write"):
        v2_model = "gpt-5.6-sol" if self.version == OLDEST else "gpt-6-sol"
        flags = ["--model", model or ("gpt-5.6-luna" if v1 else v2_model), "--sandbox", sandbox]
        for setting in SCRIPTED_PROVIDER:
            flags += ["--config", setting]
        return flags + (["--dangerously-bypass-hook-trust"] if hooks else [])

    def trust_project(self):
        """Let Codex load the project's own .codex folder."""
        with (self.codex_home / "config.toml").open("a") as config:
            config.write(f'\n[projects.{json.dumps(str(self.project))}]\ntrust_level = "trusted"\n')

    def install(self, *plugins, source=CHECKOUT):
        """Add the marketplace and these plugins, as a user does."""
        self("plugin", "marketplace", "add", source)
        for plugin in plugins:
            self("plugin", "add", f"{plugin}@{MARKETPLACE}")

    def launcher(self, plugin):
        return self.plugin_root(plugin) / plugin / "bin" / plugin

    def set_up(self, plugin):
        """Run an installed plugin's `setup`, as the user's approval would."""
        serve_wheels_to(self.home)
        return self.run(self.launcher(plugin), "setup")

    def plugin_root(self, plugin):
        """Codex's copy of packages/ for this plugin."""
        (root,) = (self.codex_home / "plugins/cache" / MARKETPLACE / plugin).iterdir()
        return root


def finish(process, check=True, input="", timeout=300):
    stdout, stderr = process.communicate(input, timeout=timeout)
    assert not check or process.returncode == 0, stdout + stderr
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)
