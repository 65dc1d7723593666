"""A real git repository, and our commands run in it as agents and people run them."""

import importlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import traceback
import warnings
from functools import cache
from pathlib import Path

from control_plane_schema.documents.base import Document


class Answer:
    def __init__(self, status, stdout, stderr=""):
        self.status, self.stdout, self.text = status, stdout, stdout + stderr
        assert "Traceback (most recent" not in stderr, stderr
        assert "A fault of this program" not in stdout, stdout

    def __getitem__(self, key):
        return json.loads(self.stdout)[key]

    @property
    def codes(self):
        return {gap["code"] for gap in self["gaps"]}

    def gap(self, code):
        return next(gap for gap in self["gaps"] if gap["code"] == code)

    def ok(self):
        assert self.status == 0, self.text
        return self

    def refused(self, *codes, status=1):
        """Refused with all of these gaps, and with a way out of every gap."""
        assert self.status == status, f"exit {self.status}: {self.text}"
        assert self.codes >= set(codes), self.text
        assert all(gap["fix"] for gap in self["gaps"]), self.text
        return self


class Project:
    def __init__(self, folder, files=None, name="repo"):
        self.root, self.codex_home = Path(folder, name), Path(folder, "codex-home")
        self.root.mkdir(parents=True, exist_ok=True)
        hidden = ("CODEX_", "GIT_", "GITHUB_", "PYTEST_", "CLAUDE")
        self.env = {key: value for key, value in os.environ.items() if not key.startswith(hidden)} | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "CODEX_HOME": str(self.codex_home),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        for role in "AUTHOR", "COMMITTER":
            self.env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.invalid"}
        self.git("init -q -b main")
        if files:
            self.write(files)
            self.commit()

    def write(self, files):
        """Text, bytes, or None to delete."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.root / name).read_text()

    def git(self, line):
        done = subprocess.run(["git", *shlex.split(line)], cwd=self.root, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def commit(self):
        self.git("add -A")
        self.git("commit -q -m change")

    def agents(self, line, who="lead", **options):
        return self.run("coding-agents", line, who, **options)

    def runner(self, line, who="lead", **options):
        return self.run("agentic-runner", line, who, **options)

    def run(self, program, line, who, as_json=True, cwd=".", before=None):
        """In a forked process, which spares each test the imports. `before` runs in it first."""
        main = _loaded(program)
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err, warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # pytest-xdist has a thread; the child never uses it.
            if not (child := os.fork()):
                _become(main, self._argv(program, line, as_json), self._env(who), self.root / cwd, (out, err), before)
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            out.seek(0), err.seek(0)
            return Answer(status, out.read().decode(), err.read().decode())

    def start(self, program, line, who="lead", as_json=True, wrapper=()):
        """The installed command itself, in the background. Give the result to `finished`."""
        command = [*wrapper, *self._argv(program, line, as_json)]
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.root, env=self._env(who), text=True, **pipes)

    def thread(self, name, parent=None, depth=None, forked_from=None, runtime="v2", slots=4, session=""):
        """Leaves the record that Codex keeps of a thread."""
        spawn = {"depth": depth or 1, "agent_path": f"/root/{name}"}
        facts = {"id": name, "source": {"subagent": {"thread_spawn": spawn}} if parent else "exec"}
        facts |= {"parent_thread_id": parent, "forked_from_id": forked_from, "session_id": session}
        context = {"multi_agent_version": runtime}
        told = {"role": "developer", "content": f"There are {slots} available concurrency slots"}
        day = self.codex_home / "sessions/2027/01/02"
        day.mkdir(parents=True, exist_ok=True)
        lines = (json.dumps({"payload": payload}) + "\n" for payload in (facts, told, context))
        (day / f"rollout-2027-01-02T10-00-00-{name}.jsonl").write_text("".join(lines))

    def _argv(self, program, line, as_json):
        return [program, *shlex.split(line), *["--json"] * as_json]

    def _env(self, who):
        return self.env | ({"CODEX_THREAD_ID": who} if who else {})


def finished(process):
    stdout, stderr = process.communicate(timeout=300)
    return Answer(process.returncode, stdout, stderr)


@cache
def _loaded(program):
    package = program.replace("-", "_")
    main = importlib.import_module(f"{package}.cli").main
    for path in Path(sys.modules[package].__file__).parent.glob("commands/[a-z]*.py"):
        importlib.import_module(f"{package}.commands.{path.stem}")
    importlib.import_module("control_plane_schema.console.app")
    models = [Document]
    while models:
        models += (model := models.pop()).__subclasses__()
        model.model_rebuild()
    return main


def _become(main, argv, env, cwd, streams, before):
    status = 70
    try:
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(env)
        for number, stream in enumerate(streams, 1):
            os.dup2(stream.fileno(), number)
        sys.argv, sys.stdout, sys.stderr = argv, open(1, "w", closefd=False), open(2, "w", closefd=False)  # noqa: SIM115
        if before:
            before()
        main()
    except SystemExit as stop:
        status = stop.code or 0
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)
