"""The entry point, and the verbs with one use of each."""

from agentic_runner import __version__
from control_plane_schema.console.program import Program

PROGRAM = Program(
    name="agentic-runner",
    version=__version__,
    help="Steers one job with several outputs and owners.",
    noun="job",
    opening="plan FILE",
    examples={
        "plan": "plan release.toml --why 'Add a hotfix branch'",
        "take": "take notes",
        "check": "check notes",
        "deliver": "deliver notes",
        "approve": "approve notes --as maintainer",
        "reject": "reject notes --as maintainer --why 'Name the version'",
        "waive": "waive check-failed --why 'The same test that T1 waived'",
        "checkpoint": "checkpoint --why 'Before the video'",
        "pause": "pause article --why 'The example needs a hotfix'",
        "resume": "resume article",
        "status": "status",
        "converge": "converge",
        "cancel": "cancel video --reason stale_premise",
        "handoff": "handoff",
        "list": "list",
        "report": "report --out job-report.md",
        "doctor": "doctor --repair",
        "setup": "setup --remove",
    },
)
main = PROGRAM.run
