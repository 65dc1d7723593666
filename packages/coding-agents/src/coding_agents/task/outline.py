"""What became of each line of a task's brief."""

from control_plane_schema.documents.base import Document

CONTEXT = "context"
SET_ASIDE = "set-aside"
STANDARD_INPUT = "-"


class Part(Document):
    """An entry of the outline: lines that have one use. They count from 1, and both ends are included.

    `use` is the field of the contract that they filled, `context` or `set-aside`.
    """

    heading: str
    first: int
    last: int
    use: str

    @property
    def pointer(self) -> str:
        return f"L{self.first}" if self.first == self.last else f"L{self.first}-{self.last}"

    def describe(self) -> str:
        return f"{self.heading} {self.pointer}".strip()


class BriefLines(Document):
    """The lines of a brief that filled no field. `context` binds by reference, with the `specs` that it points to.

    The lines are those of `frozen`, a copy in the task's folder. `context_digest` is of the context's words.
    """

    path: str
    frozen: str
    context: list[Part] = []
    context_digest: str = ""
    masked_digest: str = ""  # Of the copy, where secrets were masked in it.
    set_aside: list[Part] = []
    specs: list[str] = []
