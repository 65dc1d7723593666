import subprocess
import sys
from pathlib import Path

from support.project import Project


def test_the_walk_through_goes_from_a_refusal_to_a_receipt(tmp_path):
    script = Path(__file__).parents[1] / "docs/walkthrough/run.py"
    played = subprocess.run([sys.executable, script], env=Project(tmp_path).env, capture_output=True, text=True)
    assert played.returncode == 0, played.stdout + played.stderr
    landmarks = [
        "out-of-scope",
        "check-missing",
        "never-red",
        "red without the change",
        "not-independent",
        "review-stale",
        "T1 done",
    ]
    assert sorted(landmarks, key=played.stdout.index) == landmarks
