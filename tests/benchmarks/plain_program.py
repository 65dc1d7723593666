"""The yardstick for start-up: a typer and pydantic program with two commands, written plainly."""

from pathlib import Path

import typer
from pydantic import BaseModel

NOTES = Path("../notes.jsonl")
app = typer.Typer()


class Note(BaseModel):
    text: str


@app.command()
def add(text: str) -> None:
    with NOTES.open("a") as file:
        print(Note(text=text).model_dump_json(), file=file)


@app.command()
def show() -> None:
    for line in NOTES.read_text().splitlines():
        print(Note.model_validate_json(line).text)


if __name__ == "__main__":
    app()
