"""Arguments and options that several commands share."""

from typing import Annotated

from typer import Argument, Option

Name = Annotated[str, Argument(metavar="BRANCH", help="A branch of the plan.")]
NameOrJob = Annotated[str, Argument(metavar="[BRANCH]", help="With none, the whole job.", show_default=False)]
Why = Annotated[str, Option("--why", metavar="TEXT", help="The reason, for the record.")]
Blocked = Annotated[str | None, Option("--blocked", metavar="WHY", help="Stop here, as not done.")]
