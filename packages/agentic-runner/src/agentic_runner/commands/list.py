from agentic_runner.job.state import Job
from control_plane_schema.console.call import Call
from control_plane_schema.console.verbs import Limit, listing
from control_plane_schema.documents.reply import Reply


def list_all(call: Call, limit: Limit = 20) -> Reply:
    """Show the open jobs and the latest closed ones. Open any of them with --job."""
    return listing(call, Job, limit)
