"""A scripted model for the real Codex.

A script is a generator function that plays one thread. It yields what the model does and is sent what came back:

    def lead(thread):
        result = yield from shell("git status")
        assert result.exit_code == 0
        child = yield from thread.spawn("Run the tests", name="tests")
        yield from thread.wait(child)
        yield say("Finished")

A script that ends answers "Done." from then on. An exception in a script fails the test.
"""

import json
import uuid
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

RESULT_MARK = "RESULT:"
SUMMARY = "The work so far was summarised."


def text_in(value):
    """All the text in a part of a request."""
    if isinstance(value, list):
        return "\n".join(text_in(part) for part in value)
    if isinstance(value, dict):
        return text_in([value[key] for key in ("text", "content", "encrypted_content", "output") if value.get(key)])
    return str(value)


def say(text):
    """End the turn with a message."""
    return {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}


def fill_context(item):
    """Report so many tokens with this item that Codex compacts the thread before its next step."""
    return {**item, "tokens": 10_000_000}


def script_call(source):
    """An item that runs JavaScript, which is how these models reach every tool but V2's."""
    return {"type": "custom_tool_call", "name": "exec", "call_id": uuid.uuid4().hex, "input": source}


def tool(name, argument):
    """Call a tool from JavaScript and return its value, or the text of its error."""
    call = f"await tools.{name}({json.dumps(argument)}).catch(String)"
    pragma = '// @exec: {"yield_time_ms": 600000}'
    output = yield script_call(f"{pragma}\ntext({json.dumps(RESULT_MARK)} + JSON.stringify({call}))")
    assert RESULT_MARK in output, output
    return json.JSONDecoder().raw_decode(output.partition(RESULT_MARK)[2])[0]


def v2(name, **arguments):
    """Call a V2 subagent tool and return its text."""
    call = {"type": "function_call", "namespace": "collaboration", "name": name, "call_id": uuid.uuid4().hex}
    return (yield {**call, "arguments": json.dumps(arguments)})


def v1(name, **arguments):
    """Call a V1 subagent tool and return its value."""
    return (yield from tool(f"multi_agent_v1__{name}", arguments))


@dataclass
class Result:
    exit_code: int
    output: str


def shell(command, **options):
    """Run a command in the sandbox, to its end."""
    chunk = yield from tool("exec_command", {"cmd": command, "login": False, "yield_time_ms": 30_000, **options})
    assert isinstance(chunk, dict), chunk
    output = chunk["output"]
    while chunk.get("exit_code") is None:
        chunk = yield from tool("write_stdin", {"session_id": chunk["session_id"], "yield_time_ms": 30_000})
        output += chunk["output"]
    return Result(chunk["exit_code"], output)


def patch(*lines):
    """Apply a patch, given without its first and last line, and return what Codex answers as text."""
    return str((yield from tool("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch"]))))


class Thread:
    """One Codex thread, as the model sees it."""

    def __init__(self, identifier, script):
        self.id = identifier
        self.requests = []
        self.compactions = 0
        self._steps = script(self)
        self._pending_call = None

    @property
    def context(self):
        """The text of the latest request's input."""
        return text_in(self.requests[-1]["input"])

    @property
    def message(self):
        """The latest message to this thread, from the user or another agent."""
        items = self.requests[-1]["input"]
        return text_in([item for item in items if item.get("role") == "user" or item["type"] == "agent_message"][-1])

    @property
    def is_v1(self):
        """Older versions do not list V1's tools, so go by the absence of V2's."""
        return '"name": "collaboration"' not in json.dumps(self.requests[0])

    def spawn(self, message, name, fork=False):
        """Start a child on either runtime and return what `wait` needs."""
        if self.is_v1:
            return (yield from v1("spawn_agent", message=message, fork_context=fork))["agent_id"]
        answer = yield from v2("spawn_agent", task_name=name, message=message, fork_turns="all" if fork else "none")
        assert answer.startswith("{"), answer
        return json.loads(answer)["task_name"]

    def wait(self, *children):
        """Return once all these children have ended their turns."""
        for child in children:
            if self.is_v1:
                yield from v1("wait_agent", targets=[child], timeout_ms=300_000)
                continue
            while not (yield from self._has_finished(child)):
                yield from v2("wait_agent", timeout_ms=10_000)

    def _has_finished(self, child):
        agents = json.loads((yield from v2("list_agents")))["agents"]
        busy = ("pending_init", "running")
        return not any(agent["agent_name"] == child and agent["agent_status"] in busy for agent in agents)

    def answer(self, request):
        outputs = [item for item in request["input"] if item["type"].endswith("call_output")]
        for item in outputs:
            if self._pending_call and item.get("call_id") == self._pending_call["call_id"]:
                self._pending_call["output"] = text_in(item["output"])
        if "CONTEXT CHECKPOINT COMPACTION" in text_in(request["input"][-1]):
            self.compactions += 1
            return say(SUMMARY)
        self.requests.append(request)
        try:
            item = self._steps.send(self._pending_call and self._pending_call.get("output", ""))
        except StopIteration:
            item = say("Done.")
        self._pending_call = {"call_id": item["call_id"]} if "call_id" in item else None
        return item


class Model(ThreadingHTTPServer):
    """Answers on a socket that is already listening. The first thread plays `lead`, and every other `child`."""

    def __init__(self, listener, lead, child):
        super().__init__(listener.getsockname(), Responses, bind_and_activate=False)
        self.socket.close()
        self.socket = listener
        self.lead, self.child = lead, child
        self.threads = {}
        self.failures = []

    def answer(self, identifier, request):
        try:
            if identifier not in self.threads:
                self.threads[identifier] = Thread(identifier, self.child if self.threads else self.lead)
            return self.threads[identifier].answer(request)
        except BaseException as failure:  # pytest's own outcomes are not Exceptions.
            self.failures.append(failure)
            return say("The script failed.")


class Responses(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        item = dict(self.server.answer(self.headers["thread-id"], request))
        tokens = item.pop("tokens", 1)
        response = {"id": uuid.uuid4().hex}
        usage = {"input_tokens": tokens, "output_tokens": 0, "total_tokens": tokens}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.send_event("response.created", response=response)
        self.send_event("response.output_item.done", item=item)
        self.send_event("response.completed", response={**response, "usage": usage})

    def send_event(self, kind, **fields):
        self.wfile.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode())

    def log_message(self, *_):
        """Keep requests out of the test's output."""
