"""The doubts about code that no test notices."""

from coding_agents.proof.experiments.targets import Target, about_functions, names_of
from coding_agents.proof.experiments.trials import Trials, Variant
from coding_agents.proof.patch import Patch
from coding_agents.source.cases.reading import cases_in
from coding_agents.source.paths import is_source
from coding_agents.task.proof import Doubt
from control_plane_schema.documents.base import short_digest_of
from control_plane_schema.documents.text import some


def doubt_survivor(variant: Variant) -> Doubt:
    text = f"No test fails when {variant.what}. Add a test that does."
    return Doubt(kind="untested", path=variant.target.path, line=variant.line, text=text, about=variant.target.digest)


def doubt_new_behaviour(targets: list[Target]) -> Doubt:
    """For a change without which every test passes. It names the functions that were more than reshaped."""
    named = [target for target in targets if target.function.adds_behaviour] or targets
    text = f"The tests pass just as well without the change to {some(names_of(named), 3)}. "
    text += "Add a test that fails on the old code."
    return Doubt(kind="untested", path=named[0].path, line=named[0].line, text=text, about=about_functions(named))


def doubt_refactoring(trials: Trials, targets: list[Target]) -> Doubt | None:
    """One doubt, if no test watches over half or more of the functions that could be tried."""
    tried = len(targets) - len(trials.untried)
    if not trials.survivors or 2 * len(trials.survivors) < tried:
        return None
    first = trials.survivors[0]
    unwatched = [variant.target for variant in trials.survivors]
    text = f"No test would notice a slip in the rewritten {some(names_of(unwatched), 3)}: "
    text += f"none fails when {first.what}. Add a test that does."
    return Doubt(kind="untested", path=first.target.path, line=first.line, text=text, about=about_functions(unwatched))


def doubt_never_red(patch: Patch, titles: list[str], changed_code: list[str]) -> Doubt:
    """`titles` are those of the tests that were added. Where tests have no names, it holds only ""."""
    names = some(list(filter(None, titles)), 3)
    subject = f"The new tests ({names})" if names else "The new tests"
    text = f"{subject} pass on the old source too. Make one fail without the change."
    path, line = _place_of_test(patch, titles[0]) or (changed_code[0], 1)
    about = f"{_about_tests(patch, titles)} {patch.about_files(changed_code)}"
    return Doubt(kind="never-red", path=path, line=line, text=text, about=about)


def _about_tests(patch: Patch, titles: list[str]) -> str:
    bodies: dict[str, list[str]] = {title: [] for title in titles}
    for path in filter(is_source, patch.old_tests):
        for case in cases_in(path, patch.new_text(path) or ""):
            if case.title in bodies:
                bodies[case.title].append(case.body)
    return " ".join(short_digest_of([title, bodies[title]]) for title in sorted(bodies))


def _place_of_test(patch: Patch, title: str) -> tuple[str, int] | None:
    """The file and line of a new test, or else the first changed test file."""
    for path in patch.old_tests:
        for number, line in enumerate((patch.new_text(path) or "").splitlines(), 1):
            if title and title in line:
                return path, number
    if patch.test_paths:
        return patch.test_paths[0], 1
    return None
