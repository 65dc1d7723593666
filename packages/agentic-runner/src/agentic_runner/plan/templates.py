"""The outputs of a batch. `{name}` is an item's path below the folder of `each`, and `{stem}` that less its suffix."""

from posixpath import basename, splitext

from control_plane_schema.documents.scope import anchor


def is_template(output: str) -> bool:
    return "{name}" in output or "{stem}" in output


def output_of(template: str, each: str, item: str) -> str:
    """The item's output. `each` is the file or the glob that found the item."""
    folder = anchor(each)
    name = item.removeprefix(f"{folder}/")
    if item == folder:
        name = basename(item)
    stem, _ = splitext(name)
    # In one pass, since the item's own name may hold a placeholder.
    return name.join(part.replace("{stem}", stem) for part in template.split("{name}"))


def glob_of(template: str, each: str) -> str:
    """What covers the output of every item that `each` could find."""
    return output_of(template, each, each)
