"""The judge alone: each fault gives its gap whatever else is wrong, and no fault gives none."""

from hypothesis import given
from hypothesis import strategies as st

from coding_agents.task.assignment import Assignment
from coding_agents.task.next_step import Finalize, next_step
from coding_agents.task.review import Finding, Review
from coding_agents.task.rules.done import judge
from coding_agents.task.sources import Sources
from coding_agents.task.state import Task
from coding_agents.task.terms import Terms
from control_plane_schema.documents.actor import Actor
from control_plane_schema.documents.contract import Check, Item, Run
from control_plane_schema.documents.order import Source
from control_plane_schema.documents.tree import Change, Tree
from support.tasks import facts_of

FAULTS = [
    *("brief-changed", "committed", "out-of-scope", "no-change", "assignment-open", "tests-weakened"),
    *("check-missing", "check-failed", "no-tests", "no-failing-run", "no-cause", "criterion-unmet", "finding-open"),
]


def situation(faults):
    def run(outcome):
        return Run(command=outcome, tree="t", outcome=outcome, exit=0, seconds=0, ended=0, log="")

    def only_with(fault, value):
        return value if fault in faults else type(value)()

    checks = [Check(id=id, command=id) for id in ("C1", "C2", "C3")]
    verdicts = {"AC1": ("fail" if "criterion-unmet" in faults else "pass", "why")}
    rejects = bool(faults & {"criterion-unmet", "finding-open"})
    review = Review(
        holder=Actor(), seen="s", terms=[], slot="review", verdicts=verdicts, rejects=rejects, independence="unknown"
    )
    task = Task(
        terms=Terms(kind="fix", goal="Goal", scope=["src"], criteria=[Item(id="AC1", text="Works")], checks=checks),
        sources=Sources(brief=Source(path="brief.md", digest="")),
        assignments=only_with("assignment-open", {"part": Assignment(name="part")}),
        findings=only_with("finding-open", [Finding(id="F1", text="Wrong", slot="review", by="", seen="s")]),
        reviews=[review],
        baseline=Tree(),
        cause="" if "no-cause" in faults else "Cause",
    )
    runs = {"C1": run("failed" if "check-failed" in faults else "passed")}
    runs |= {"C2": run("no-tests" if "no-tests" in faults else "passed")}
    runs |= {} if "check-missing" in faults else {"C3": run("passed")}
    changes = ({} if "no-change" in faults else {"src/a": Change("", "x")}) | only_with(
        "out-of-scope", {"b": Change("", "x")}
    )
    return task, facts_of(
        task,
        changes=changes,
        head_moved="committed" in faults,
        brief_changed="brief-changed" in faults,
        runs=runs,
        failing_run=None if "no-failing-run" in faults else run("failed"),
        weakened=only_with("tests-weakened", [("test_a", "gone")]),
        reviews=[review],
    )


@given(st.sets(st.sampled_from(FAULTS)))
def test_the_gaps_are_the_faults(faults):
    task, facts = situation(faults)
    gaps = judge(task, facts)
    assert {gap.code for gap in gaps} == faults
    assert isinstance(next_step(task, facts, Actor()), Finalize) == (not faults)
