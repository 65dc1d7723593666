"""What users pay for: the bytes that models type and read, and runs of their checks."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from benchmarks import slugs
from benchmarks.figures import Figure, at_most
from support.prices import CHECK, PLAN, SOLUTION, START
from support.wheels import CHECKOUT

SKILL = CHECKOUT / "packages/coding-agents/skills/coding-agents/SKILL.md"
IN_CACHE = "~/.codex/plugins/cache/agentic-control-plane/coding-agents/0.2.0/coding-agents/bin/coding-agents"


@dataclass
class Transcript:
    """`extras` is what a stricter count adds: the skill's opening `status`, and the spawn calls around the messages."""

    texts: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    commands: int = 0
    bytes_to_resume: int = 0

    @property
    def size(self):
        return len("".join(self.texts).encode())

    @property
    def strict_size(self):
        return self.size + len("".join(self.extras).encode())

    def add_spawn(self, command):
        """The lead copies the call that the latest reply printed for this command."""
        message = f"Run `{command}` and follow it."
        calls = re.findall(rf'spawn_agent{{"message":"{re.escape(message)}.*?}}', "".join(self.texts))
        self.texts.append(message)
        self.extras.append(calls[-1].replace(message, ""))


def standard_job(bench):
    usual, off_path = _play_both_ways(bench, slugs.STEPS)
    yield at_most(f"Bytes typed and read in its {usual.commands} commands, skill included", usual.size, 9000)
    yield _counted_strictly(usual, off_path)
    yield at_most("Bytes to resume it", usual.bytes_to_resume, 1200)


def one_line_fix(bench):
    usual, off_path = _play_both_ways(bench, slugs.ONE_LINE_FIX)
    yield at_most(f"Bytes in its {usual.commands} commands, skill included", usual.size, 2200)
    yield _counted_strictly(usual, off_path)


def _counted_strictly(usual, off_path):
    what = "Counted strictly; and with `~/.local/bin` not on PATH"
    return Figure(what, f"{usual.strict_size:,}; {off_path.strict_size:,}")


def _play_both_ways(bench, steps):
    routes = bench.launcher, replace(bench.launcher, on_path=False)
    return [_play(bench.site(slugs.START, route), steps) for route in routes]


def _play(site, steps):
    program = "coding-agents" if site.route.on_path else "~/.local/bin/coding-agents"
    transcript = Transcript(texts=[SKILL.read_text()], extras=[f"{IN_CACHE} status\n", site.agents("status").text])
    for who, step in steps:
        if isinstance(step, dict):
            site.write(step)
        elif who == "newcomer":
            transcript.bytes_to_resume = site.agents(step, who).size
        else:
            if step.startswith("take"):
                transcript.add_spawn(f"{program} {step}")
            transcript.texts += [f"{program} {step}\n", site.agents(step, who).text]
            transcript.commands += 1
    return transcript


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
    yield at_most("Runs of a check in the work tree, asked for four times across both plugins", in_tree, 1)
    yield Figure("Runs in the proof's copy, for two changed functions", str(len(folders) - in_tree))
