"""What users pay for: the bytes that models type and read, and runs of their checks."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from benchmarks import slugs
from support.prices import CHECK, PLAN, SOLUTION, START
from support.wheels import CHECKOUT

SKILL = CHECKOUT / "packages/coding-agents/skills/coding-agents/SKILL.md"


def standard_job(bench):
    yield from _counted(bench, slugs.STEPS)


def one_line_fix(bench):
    yield from _counted(bench, slugs.ONE_LINE_FIX)


def check_runs(bench):
    counted = f"pwd -P >> ../runs; {CHECK}"
    site = bench.site(START | {"plan.toml": PLAN.replace(CHECK, counted)})
    site.runner("plan plan.toml")
    order = re.search(r"--order (\S+?\.json)", site.runner("take code", "owner").text)[1]
    site.agents(f"intake --order {order} --solo", "owner")
    site.write(SOLUTION)
    with ThreadPoolExecutor() as pool:
        list(pool.map(site.agents, ["check"] * 2, ["owner"] * 2))
    site.agents("finalize", "owner")
    site.runner("deliver code", "owner")
    for line in "check code", "check", "converge":
        site.runner(line)
    folders = site.read("../runs").splitlines()
    in_tree = folders.count(str(site.root.resolve()))
    yield "runs of one check on one tree, asked for four times across both plugins", in_tree
    yield "runs in the proof's copy", len(folders) - in_tree


def _counted(bench, steps):
    off_path = replace(bench.launcher, on_path=False)
    yield "installed", _play(bench.site(slugs.START), steps)
    yield "launcher", _play(bench.site(slugs.START, bench.launcher), steps)
    yield "launcher, all that is typed", _play(bench.site(slugs.START, bench.launcher), steps, in_full=True)
    yield "the same, ~/.local/bin not on PATH", _play(bench.site(slugs.START, off_path), steps, in_full=True)


def _play(site, steps, in_full=False):
    """`in_full` also counts the skill's opening `status`, and each whole spawn call instead of its message."""
    program = "coding-agents" if site.route.on_path else "~/.local/bin/coding-agents"
    typed, read, resume = [], [SKILL.read_text()], ""
    if in_full:
        typed.append("~/.codex/plugins/cache/agentic-control-plane/coding-agents/0.2.0/coding-agents/bin/")
        typed.append("coding-agents status\n")
        read.append(site.agents("status").text)
    for who, step in steps:
        if isinstance(step, dict):
            site.write(step)
        elif who == "newcomer":
            resume = f"; {site.agents(step, who).size} to resume"
        else:
            if step.startswith("take"):
                message = re.escape(f"Run `{program} {step}` and follow it.")
                typed.append(
                    re.findall(rf'spawn_agent{{"message":"{message}.*?}}' if in_full else message, "".join(read))[-1]
                )
            typed.append(f"{program} {step}\n")
            read.append(site.agents(step, who).text)
    sizes = [len("".join(texts).encode()) for texts in (typed, read)]
    return f"{len(read) - 1} commands, {sizes[0]:,} typed + {sizes[1]:,} read = {sum(sizes):,} bytes{resume}"
