"""What the rows share: a scratch folder, the plugins as users get them, and a fair way to compare two commands."""

import tempfile
from functools import cached_property
from statistics import median

from benchmarks.metering import Site
from benchmarks.routes import install_plugins, install_wheel
from support.plugins import PLUGINS, publish


class Bench:
    def __init__(self, scratch, rounds, repository):
        self.scratch, self.rounds, self.repository = scratch, rounds, repository

    @cached_property
    def source(self):
        return publish(self.scratch / "source")

    @cached_property
    def installed(self):
        return install_wheel(self.source, self.scratch)

    @cached_property
    def launcher(self):
        return install_plugins(self.source, self.scratch, self.site)

    @property
    def python(self):
        """That of the installed route."""
        return (self.installed.folder / PLUGINS[0]).resolve().with_name("python")

    def site(self, files, route=None):
        return Site(tempfile.mkdtemp(dir=self.scratch), files, route or self.installed)

    def compare(self, *sides):
        """The median CPU time of each side, a function that gives a reading.

        They take turns, so that the machine's noise falls on all alike. The first turn only warms the caches.
        """
        times = [[] for _ in sides]
        for _ in range(1 + self.rounds):
            for side, taken in zip(sides, times, strict=True):
                taken.append(side().ms)
        return [median(taken[1:]) for taken in times]
