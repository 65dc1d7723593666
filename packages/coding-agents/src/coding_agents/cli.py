"""The command line. Each verb is a module of `commands`."""

from coding_agents import NAME, __version__
from control_plane_schema.console.program import Program

PROGRAM = Program(
    name=NAME,
    version=__version__,
    help="Takes a coding task from a brief to a measured receipt.",
    noun="task",
    opening="intake BRIEF",
    examples={
        "verify": "verify --base main",
        "decide": "decide 'Standard library only'",
        "brief": "brief docs/implementation-brief.md",
        "intake": "intake --solo --goal 'Fix the typo' --scope src --check 'pytest -q'",
        "amend": "amend --why 'The user approved the new dependency' --scope-add uv.lock",
        "assign": "assign parser --goal 'Write the parser' --scope src/parser.py --covers AC1,AC2",
        "take": "take parser",
        "collect": "collect parser --summary 'Parser written, with tests'",
        "check": "check --only 'pytest -q'",
        "review": "review --pass all --fail 'AC2: src/parser.py:40 drops the last line'",
        "waive": "waive tests-weakened --why 'The user retired that feature'",
        "status": "status",
        "audit": "audit --json",
        "finalize": "finalize --cause 'The slice kept the separator'",
        "reopen": "reopen --why 'A comment on the pull request'",
        "cancel": "cancel parser --reason stale_premise",
        "handoff": "handoff",
        "list": "list",
        "report": "report --format html --out report.html",
        "init": "init --threads 4 --dry-run",
        "doctor": "doctor --repair",
        "setup": "setup --remove",
    },
)

main = PROGRAM.run
