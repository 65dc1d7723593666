"""The arguments that several commands share."""

from typing import Annotated

from typer import Argument

Name = Annotated[str, Argument(metavar="BRANCH", help="A branch of the plan.")]
NameOrJob = Annotated[str, Argument(metavar="[BRANCH]", help="With none, the whole job.", show_default=False)]
Names = Annotated[list[str], Argument(metavar="BRANCH...", help="One or more branches of the plan.")]
