"""Small and large inputs. Each makes a site with no task yet, and may say what to add once one is open."""

import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from benchmarks.bench import Site
from benchmarks.seeding import length, repeat
from support.prices import BRIEF, CHECK, START

# The check names its tests, since another repository has tests of its own.
OWN_CHECK = f"{CHECK} discover -s tests -t ."
FILES = START | {"brief.md": BRIEF.replace(CHECK, OWN_CHECK)}


@dataclass
class Input:
    site: Site
    edits: dict[str, str] = field(default_factory=dict)
    grow: Callable[[], None] = lambda: None
    branches: int = 0


def small(bench):
    return Input(bench.site(FILES))


def real_repository(bench):
    """The files of `--repository`, with a task added to them."""
    site = bench.site({})
    site.git(f"fetch -q --depth 1 file://{bench.repository.resolve()} HEAD")
    site.git("checkout -q -B main FETCH_HEAD")
    site.write(FILES)
    site.commit()
    return Input(site)


@cache
def many_files(bench):
    site = bench.site(FILES)
    stream = ["commit refs/heads/main\ncommitter test <test@example.invalid> 0 +0000\ndata 0\nfrom HEAD^0\n"]
    stream += [f"M 644 inline prices/list/{n // 100}/item{n}.txt\ndata 8\n{n:07}\n" for n in range(100_000)]
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(stream).encode(), cwd=site.root, check=True)
    site.git("reset -q --hard")
    return Input(site, {f"prices/list/{n // 100}/item{n}.txt": "changed\n" for n in range(0, 100_000, 5000)})


def huge_file(bench):
    site = bench.site(FILES)
    with (site.root / "dump.bin").open("wb") as file:
        file.writelines([os.urandom(1_000_000)] * 1000)
    return Input(site)


def assignments(bench):
    site, task = bench.site(FILES), ".coding-agents/T1"

    def grow():
        first = length(site, task)
        site.agents("assign seed --goal 'Write one more part of the price list' --scope prices/seed.py")
        site.agents("take seed", "worker-seed")
        site.write({"prices/seed.py": "PART = 1\n"})
        site.agents("collect seed --summary 'That part is written, with a test'", "worker-seed")
        repeat(site, task, first, 999, lambda n: {"seed": f"part{n}"})
        site.write({f"prices/part{n}.py": f"PART = {n}\n" for n in range(999)})

    return Input(site, grow=grow)


def criteria(bench):
    more = "".join(f"- [ ] AC{n}: show({n}) puts the comma where a till would.\n" for n in range(3, 501))
    return Input(
        bench.site(FILES | {"brief.md": FILES["brief.md"].replace("\n## Validation", f"{more}\n## Validation")})
    )


def long_diff(bench):
    """25,000 lines out and 25,000 in, of which 5,000 each are assertions in 200 kB of tests."""

    def version(factor):
        tables = {f"prices/table{k}.py": "".join(f"P{n} = {n * factor}\n" for n in range(1, 1001)) for k in range(20)}
        claims = [
            "".join(f"    assert price({n}, {k}) == {n * factor + k}\n" for k in range(5)) for n in range(1, 1001)
        ]
        return tables | {
            "tests/test_tables.py": "".join(f"def test_{n}():\n{each}\n\n" for n, each in enumerate(claims))
        }

    return Input(bench.site(FILES | version(2)), version(3))


def branches(bench):
    return Input(bench.site(FILES), branches=998)
