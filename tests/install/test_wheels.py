"""The pinned wheels exist wherever `setup` may run."""

import subprocess

import pytest
from uv import find_uv_bin

from support.wheels import REQUIREMENTS

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")  # Those that launcher/python.sh accepts.


@pytest.mark.parametrize("system", ["apple-darwin", "manylinux_2_28"])
@pytest.mark.parametrize("processor", ["x86_64", "aarch64"])
def test_every_pin_has_a_wheel_with_its_hash(tmp_path, processor, system):
    install = [find_uv_bin(), "pip", "install", "--dry-run", f"--target={tmp_path}", "--no-deps"]
    pins = ["--require-hashes", "--only-binary=:all:", f"--requirement={REQUIREMENTS}"]
    for python in PYTHONS:
        machine = [f"--python-version={python}", f"--python-platform={processor}-{system}"]
        resolved = subprocess.run([*install, *pins, *machine], capture_output=True, text=True)
        assert resolved.returncode == 0, resolved.stderr
