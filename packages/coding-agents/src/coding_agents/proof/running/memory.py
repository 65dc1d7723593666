"""Results, kept by the content that they were obtained on."""

import contextlib
from pathlib import Path
from typing import TypeVar

from control_plane_schema.documents.base import Document, digest_of, encode
from control_plane_schema.journal.files import replace

_MOST_KEPT = 200
_FORMAT = 1

Kept = TypeVar("Kept", bound=Document)


class Memory:
    """With no folder, it lasts as long as the process."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._held: dict[str, Document] = {}

    def recall(self, kind: type[Kept], key: object) -> Kept | None:
        name = _name(kind, key)
        held = self._held.get(name)
        if isinstance(held, kind):
            return held
        if self._folder is None:
            return None
        try:
            return kind.model_validate_json((self._folder / name).read_bytes())
        except (OSError, ValueError):
            return None

    def keep(self, key: object, result: Document, lasting: bool = True) -> None:
        name = _name(type(result), key)
        self._held[name] = result
        if self._folder and lasting:
            with contextlib.suppress(OSError):
                replace(self._folder / name, encode(result), mode=0o600, sync=False)

    def forget_since(self, moment: int) -> None:
        """Drops the results that were kept from then on, by the file system's clock."""
        for file in self._files():
            with contextlib.suppress(OSError):
                if _written(file) >= moment:
                    file.unlink()

    def forget_the_oldest(self) -> None:
        with contextlib.suppress(OSError):
            newest_first = sorted(self._files(), key=_written, reverse=True)
            for file in newest_first[_MOST_KEPT:]:
                file.unlink()

    def _files(self) -> list[Path]:
        return list(self._folder.glob("*.json")) if self._folder else []


def _name(kind: type[Document], key: object) -> str:
    return f"{digest_of([_FORMAT, kind.__name__, key])[:32]}.json"


def _written(file: Path) -> int:
    return file.stat().st_ctime_ns
