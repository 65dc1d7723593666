"""Both programs on a real pseudo-terminal, and piped."""

import contextlib
import os
import pty
import re
import shlex
import subprocess
import termios
from importlib import import_module

import pytest
import typer

from control_plane_schema.console.app import build
from support.plugins import PLUGINS
from support.prices import CHECK, SMALL_TASK

CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
GOAL = "Keep [bold]this[/bold] :smile: \x1b]0;title\x07"
# It ends only once the test has seen the clock move, so nothing here depends on speed.
WAITING = "until test -e ../seen; do sleep 0.1; done # [/x]"
each_program = pytest.mark.parametrize("program", PLUGINS)


def on_terminal(project, line, watch=lambda shown: None, **variables):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 80))
    kept = {name: value for name, value in project.env.items() if not re.search("COLOR|COLUMNS|TTY_|^CI$", name)}
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    environment = kept | {"TERM": "xterm-256color"} | variables
    shown = b""
    with subprocess.Popen(shlex.split(line), cwd=project.root, env=environment, **streams):
        os.close(theirs)
        with contextlib.suppress(OSError):  # How Linux says that the other end has closed.
            while chunk := os.read(ours, 65536):
                watch(shown := shown + chunk)
    os.close(ours)
    return shown.decode().replace("\r\n", "\n")


def begin(project, program, check=CHECK):
    if program == "coding-agents":
        terms = f"--goal {shlex.quote(GOAL)} --scope prices --check {shlex.quote(check)} --timeout 60"
        project.agents(f"intake --solo {terms}", None).ok()
        return
    goal = GOAL.replace("\x1b", "\\u001b").replace("\x07", "\\u0007")
    branch = '[branch.notes]\nowner = "writer"\ngoal = "Notes"\noutputs = ["notes.md"]\n'
    project.write({"../plan.toml": f'goal = "{goal}"\nchecks = ["{check}"]\n{branch}'})
    project.runner("plan ../plan.toml", None).ok()


@each_program
@pytest.mark.parametrize("verb", ["status", "list"])
def test_a_terminal_gets_colour_and_tables_and_a_pipe_plain_text(prices, program, verb):
    begin(prices, program)
    shown = on_terminal(prices, f"{program} {verb}")
    piped = prices.run(program, verb, None, as_json=False).ok().stdout
    assert re.search(r"\x1b\[33m(open|ready)", shown) and "───" in shown
    assert "Keep [bold]this[/bold] :smile:" in CODE.sub("", shown) and "\x1b]" not in shown
    assert "\x1b" not in piped and "─" not in piped


def test_no_color_is_respected(prices):
    begin(prices, "coding-agents")
    assert not re.search(r"\x1b\[(1;)?3\dm", on_terminal(prices, "coding-agents status", NO_COLOR="1"))


@each_program
def test_a_running_check_shows_its_elapsed_time(prices, program):
    begin(prices, program, WAITING)

    def release(shown):
        if re.search(rb"0:00:0[1-9]|0:00:[1-9]", shown):
            prices.write({"../seen": ""})

    shown = CODE.sub("", on_terminal(prices, f"{program} check", release))
    assert re.search(rf"{re.escape(WAITING)} 0:00:\d\d", shown) and "passed" in shown


def test_a_long_command_is_not_broken_across_lines(opened):
    opened.write({f"{'long-' * 12}name.txt": ""})
    fix = opened.agents("finalize", None).gap("out-of-scope")["fix"]
    assert fix in CODE.sub("", on_terminal(opened, "coding-agents finalize"))


def test_markdown_is_the_same_on_a_terminal_and_html_goes_to_a_file(prices):
    prices.agents(SMALL_TASK).ok()
    assert on_terminal(prices, "coding-agents report") == prices.agents("report", as_json=False).ok().stdout
    assert ".coding-agents/T1/report.html" in on_terminal(prices, "coding-agents report --format html")
    assert "<h1>Open" in prices.read(".coding-agents/T1/report.html")


@each_program
def test_version(prices, program):
    version = import_module(program.replace("-", "_")).__version__
    assert prices.run(program, "--version", None, as_json=False).ok().stdout == f"{program} {version}\n"


@each_program
def test_every_command_has_an_example_that_its_own_parser_accepts(prices, program):
    described = import_module(f"{program.replace('-', '_')}.cli").PROGRAM
    commands = typer.main.get_command(build(described, list(described.examples))).commands
    for verb, example in described.examples.items():
        helped = prices.run(program, f"{verb} --help", None, as_json=False).ok().stdout
        assert f"Example: `{program} {verb}" in " ".join(helped.split()) and "\x1b" not in helped
        commands[verb].make_context(verb, shlex.split(example)[1:])
    assert f"Example: {program} report" in CODE.sub("", on_terminal(prices, f"{program} report --help"))


@each_program
def test_bash_completes_commands_and_options(prices, program):
    # Typer asks its parent process which shell this is, so the program must not be the last command.
    script = f"""
        {program} --show-completion > ../completion; source ../completion
        finish=$(complete -p {program} | sed 's/.*-F \\([^ ]*\\).*/\\1/')
        COMP_WORDS=({program} sta); COMP_CWORD=1; $finish {program}; echo "${{COMPREPLY[@]}}"
        COMP_WORDS=({program} status --js); COMP_CWORD=2; $finish {program}; echo "${{COMPREPLY[@]}}"
    """
    done = subprocess.run(["bash", "-c", script], cwd=prices.root, env=prices.env, capture_output=True, text=True)
    assert done.stdout.split() == ["status", "--json"], done.stderr
