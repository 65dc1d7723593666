"""Small and large inputs. Each is a site with no task or job yet, and says what to add to those of the tour."""

import os
import shutil
import subprocess
from dataclasses import dataclass, field
from functools import cache

from benchmarks.metering import MB, Site
from support.prices import BRIEF, CHECK, START

# The check names its tests, since another repository has tests of its own.
OWN_CHECK = f"{CHECK} discover -s tests -t ."
FILES = START | {"brief.md": BRIEF.replace(CHECK, OWN_CHECK), "en/0.md": "Prices\n"}
HUGE_FILE = "dump.bin"


@dataclass
class Input:
    """`edits` are made besides the task's own. An input that only one plugin reads leaves out the other's commands."""

    site: Site
    edits: dict[str, str] = field(default_factory=dict)
    assignments: int = 0
    branches: int = 0
    has_task: bool = True
    has_job: bool = True

    def __post_init__(self):
        self.site.git("tag start")

    def start_afresh(self):
        for state in ".coding-agents", ".agentic-runner":
            shutil.rmtree(self.site.root / state, ignore_errors=True)
        self.site.git("reset -q --hard start")
        self.site.git(f"clean -qfd -e {HUGE_FILE}")


def small(bench):
    return Input(bench.site(FILES))


def real_repository(bench):
    """The files of `--repository`, with those of the small input added to them."""
    site = bench.site({})
    site.git(f"fetch -q --depth 1 file://{bench.repository.resolve()} HEAD")
    site.git("checkout -q -B main FETCH_HEAD")
    site.write(FILES)
    site.commit()
    return Input(site)


@cache
def many_files(bench):
    """100,000 files, of which 20 change, and an ignored node_modules of 1 GB."""
    site = bench.site(FILES | {".gitignore": "node_modules/\n"})
    paths = [f"prices/list/{n // 100}/item{n}.txt" for n in range(100_000)]
    stream = ["commit refs/heads/main\ncommitter test <test@example.invalid> 0 +0000\ndata 0\nfrom HEAD^0\n"]
    stream += [f"M 644 inline {path}\ndata 8\n{n:07}\n" for n, path in enumerate(paths)]
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(stream).encode(), cwd=site.root, check=True)
    site.git("reset -q --hard")
    module = "exports.padding = '';\n".ljust(50_000)
    for package in range(1000):
        site.write({f"node_modules/package{package}/lib/{n}.js": module for n in range(20)})
    site.git("status")  # Notes the times of the files that were written in the same second as the index.
    return Input(site, dict.fromkeys(paths[::5000], "changed\n"))


def huge_file(bench):
    site = bench.site(FILES)
    with (site.root / HUGE_FILE).open("wb") as file:
        file.writelines([os.urandom(MB)] * 1000)
    return Input(site)


def assignments(bench):
    return Input(bench.site(FILES), assignments=1000, has_job=False)


def criteria(bench):
    more = "".join(f"- [ ] AC{n}: show({n}) puts the comma where a till would.\n" for n in range(3, 501))
    brief = FILES["brief.md"].replace("\n## Validation", f"{more}\n## Validation")
    return Input(bench.site(FILES | {"brief.md": brief}), has_job=False)


def long_diff(bench):
    """25,000 lines out and 25,000 in, of which 5,000 each are assertions in 200 kB of tests."""
    return Input(bench.site(FILES | _price_tables(factor=2)), _price_tables(factor=3), has_job=False)


def _price_tables(factor):
    table = "".join(f"P{n} = {n * factor}\n" for n in range(1, 1001))
    files = {f"prices/table{number}.py": table for number in range(20)}
    tests = []
    for n in range(1, 1001):
        claims = "".join(f"    assert price({n}, {extra}) == {n * factor + extra}\n" for extra in range(5))
        tests.append(f"def test_{n}():\n{claims}\n\n")
    return files | {"tests/test_tables.py": "".join(tests)}


def branches(bench):
    return Input(bench.site(FILES), branches=997, has_task=False)


def batch(bench):
    items = {f"en/{n}.md": f"Article {n}\n" for n in range(1000)}
    return Input(bench.site(FILES | items), has_task=False)
