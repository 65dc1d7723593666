"""What `doctor` has found so far."""

from dataclasses import dataclass, field

from control_plane_schema.documents.gap_codes import GapCode
from control_plane_schema.documents.reply import Gap


@dataclass
class Diagnosis:
    lines: list[str] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)

    def add_gap(self, code: GapCode, message: str, fix: str, subject: str = "") -> None:
        self.gaps.append(Gap(code=code, subject=subject, message=message, fix=fix))
