"""The outputs of a batch. `{name}` is an item's path below the folder of `each`, and `{stem}` that less its suffix."""

from posixpath import basename, splitext

from control_plane_schema.documents.scope import anchor


def is_template(output: str) -> bool:
    return "{name}" in output or "{stem}" in output


def output_of(template: str, each: str, item: str) -> str:
    """`each` is the file or the glob that found the item."""
    folder = anchor(each)
    name = basename(item) if item == folder else item.removeprefix(f"{folder}/")
    return name.join(part.replace("{stem}", splitext(name)[0]) for part in template.split("{name}"))


def glob_of(template: str, each: str) -> str:
    """What covers the output of every item that `each` could find."""
    return output_of(template, each, each)
