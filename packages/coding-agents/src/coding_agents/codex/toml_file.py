"""TOML that people edit: read it, and change single keys while all else stays as they wrote it."""

import codecs
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import ParseError, TOMLKitError
from tomlkit.items import InlineTable

from control_plane_schema.documents.reply import refusal

TomlTable = dict[str, Any]
KeyChanges = Mapping[str, Any]  # Dotted key to value. None takes the key out.


def parse(data: bytes, path: Path) -> TomlTable:
    try:
        return tomlkit.parse(data.decode("utf-8-sig")).unwrap()
    except UnicodeDecodeError:
        raise refusal("config-invalid", f"{path} is not UTF-8.", "Save it as UTF-8.") from None
    except TOMLKitError as error:
        # The library's own message may quote a secret.
        where = f"at line {error.line}" if isinstance(error, ParseError) else "(a key is set twice)"
        message = f"{path} is not valid TOML {where}."
        raise refusal("config-invalid", message, "Correct the file.") from None


def read(path: Path) -> TomlTable:
    return parse(path.read_bytes(), path) if path.is_file() else {}


def lookup(table: Any, key: str) -> Any:
    for part in key.split("."):
        table = table.get(part) if isinstance(table, Mapping) else None
    return table


def subtable(table: TomlTable, key: str) -> TomlTable:
    """Empty if the key is not set, or is no table."""
    value = table.get(key)
    return value if isinstance(value, dict) else {}


def leaves(table: TomlTable, above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Every value that is not a table, with the keys that lead to it."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from leaves(value, (*above, key))
        else:
            yield (*above, key), value


def edit(data: bytes, changes: KeyChanges, path: Path) -> bytes:
    """Apply the changes, keeping comments, order, line endings and a byte order mark."""
    expected = parse(data, path)
    text = data.decode("utf-8-sig")
    newline = _line_ending(text)
    for key, value in changes.items():
        _assign(expected, key.split("."), value)
        # Parsed anew each time: tomlkit's view of a table that is spread over the file goes stale after an edit.
        document = tomlkit.parse(text.replace(newline, "\n"))
        _assign(document, key.split("."), value)
        text = document.as_string().replace("\n", newline)
    edited = text.encode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8")
    if dict(leaves(parse(edited, path))) != dict(leaves(expected)):
        message = f"{path} is laid out in a way that cannot be edited safely."
        raise refusal("config-invalid", message, "Gather each table's keys under one [heading].")
    return edited


def _line_ending(text: str) -> str:
    """CRLF only if every line has it."""
    if "\r\n" in text and text.count("\r\n") == text.count("\n"):
        return "\r\n"
    return "\n"


def _assign(table: Any, parts: list[str], value: Any) -> None:
    key, *below = parts
    if not below:
        if value is None:
            table.pop(key, None)
        elif table.get(key) != value:
            table[key] = value
    elif isinstance(table.get(key), Mapping):
        _assign(table[key], below, value)
        if value is None and not table[key] and not _has_comment(table[key]):
            del table[key]
    elif value is not None:
        for part in reversed(below):
            value = {part: value}
        # Below dotted keys, a new heading would capture the lines after it.
        in_place = hasattr(table, "unwrap") and not isinstance(table, tomlkit.TOMLDocument)
        table[key] = _inline(value) if in_place else value


def _has_comment(table: Any) -> bool:
    return hasattr(table, "trivia") and "#" in table.trivia.comment + table.as_string()


def _inline(values: TomlTable) -> InlineTable:
    table = tomlkit.inline_table()
    table.update(values)
    return table
