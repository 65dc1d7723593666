"""What reading a change says of real commits: `python tests/benchmarks/reading.py CLONE=CHECK ...`.

It reads each clone's latest commits that touch code, and runs nothing of theirs. It also deletes one test from each
test file that such a commit touches, to see whether that is noticed.
"""

import ast
import subprocess
import sys
from collections import Counter
from functools import partial
from itertools import islice

from coding_agents.proof.reading import read_doubts
from coding_agents.source.cases.reading import cases_in
from coding_agents.source.functions import can_read
from coding_agents.source.paths import may_hold_tests
from coding_agents.source.syntax import decoded, first_line, parsed
from coding_agents.source.weakening import inspect, is_relevant

COMMITS, MOST_FILES = 60, 25


class Clone:
    def __init__(self, folder):
        self.git = ["git", "-C", folder]
        self.objects = subprocess.Popen(
            [*self.git, "cat-file", "--batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def names(self, *words):
        return subprocess.check_output([*self.git, *words], text=True).split("\0")[:-1]

    def text(self, commit, path):
        self.objects.stdin.write(f"{commit}:{path}\n".encode())
        self.objects.stdin.flush()
        *_, kind, size = self.objects.stdout.readline().split()
        if not size.isdigit():
            return None
        content = self.objects.stdout.read(int(size) + 1)[:-1]
        return content.decode(errors="replace") if kind == b"blob" and b"\0" not in content else None

    def changes(self):
        for commit in self.names("log", "-z", "--no-merges", "--format=%H"):
            paths = self.names("diff-tree", "-r", "-z", "--no-commit-id", "--name-only", commit)
            if len(paths) <= MOST_FILES and any(map(can_read, paths)):
                yield commit, {path: (self.text(f"{commit}^", path), self.text(commit, path)) for path in paths}


def weakened(files, check, read):
    return inspect({path: texts for path, texts in files.items() if is_relevant(path, [check])}, [check], read).weakened


def without_a_test(path, old, new):
    """The new text without the middle one of the running tests that the commit left alone; None if there is none."""
    before = {(case.name, case.body) for case in cases_in(path, old)}
    kept = [case for case in cases_in(path, new) if (case.name, case.body) in before and not case.off]
    if not kept:
        return None
    line = kept[len(kept) // 2].line
    if path.endswith(".py"):
        test = next(node for node in ast.walk(ast.parse(new)) if getattr(node, "lineno", 0) == line)
        lines = new.split("\n")
        first = min([line, *(mark.lineno for mark in test.decorator_list)])
        return "\n".join([*lines[: first - 1], " " * test.col_offset + "pass", *lines[test.end_lineno :]])
    syntax = parsed(path, new)
    test = next(node for node in syntax.nodes("test") + syntax.nodes("function") if first_line(node) == line)
    start, previous = test.start_byte, test.prev_named_sibling
    while previous and syntax.is_any(previous, "attribute"):
        start, previous = previous.start_byte, previous.prev_named_sibling
    return decoded(syntax.source[:start] + syntax.source[test.end_byte :])


def replay(folder, check, counts):
    clone = Clone(folder)
    for commit, files in islice(clone.changes(), COMMITS):
        read, paths = partial(clone.text, commit), clone.names("ls-tree", "-r", "-z", "--name-only", commit)
        gaps, doubts = weakened(files, check, read), read_doubts(files, [check], read, paths)
        counts.update({"commits": 1, "with a gap": bool(gaps), "with a doubt": bool(doubts)})
        for finding in (*gaps[:2], *(f"{doubt.path}:{doubt.line} {doubt.text}" for doubt in doubts[:2])):
            print(folder, commit[:8], finding)
        for path, (old, new) in files.items():
            cut = without_a_test(path, old, new) if old and new and can_read(path) and may_hold_tests(path) else None
            if cut is None:
                continue
            planted = files | {path: (old, cut)}
            if len(weakened(planted, check, read)) > len(gaps):
                counts["deletions refused"] += 1
            elif len(read_doubts(planted, [check], read, paths)) > len(doubts):
                counts["deletions doubted"] += 1
            else:
                counts["deletions missed"] += 1
                print(folder, commit[:8], "missed a deletion in", path)


if __name__ == "__main__":
    totals = Counter()
    for argument in sys.argv[1:]:
        replay(*argument.split("=", 1), totals)
    print(dict(totals))
