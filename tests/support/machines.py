"""Marks for the tests that a Mac cannot run."""

import shutil
import sys

import pytest

needs_setsid = pytest.mark.skipif(not shutil.which("setsid"), reason="needs setsid and timeout")
needs_any_bytes_in_names = pytest.mark.skipif(sys.platform == "darwin", reason="APFS takes only UTF-8 names")
