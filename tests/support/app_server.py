"""A client of `codex app-server`."""

import json


class AppServer:
    def __init__(self, process):
        self.process, self.unread = process, []
        self.call("initialize", clientInfo={"name": "tests", "version": "1"}, capabilities={"experimentalApi": True})
        self._send(method="initialized")

    def call(self, method, **params):
        self._send(id=method, method=method, params=params)
        answer = self._take("id", method)
        assert "result" in answer, answer
        return answer["result"]

    def notification(self, method):
        return self._take("method", method)["params"]

    def start_thread(self):
        return self.call("thread/start")["thread"]["id"]

    def turn(self, thread, text):
        """Runs one to its end, and gives its id."""
        turn = self.call("turn/start", threadId=thread, input=[{"type": "text", "text": text}])["turn"]["id"]
        while self.notification("turn/completed")["turn"]["id"] != turn:
            continue
        return turn

    def _send(self, **message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def _take(self, key, value):
        while not any(message.get(key) == value for message in self.unread):
            line = self.process.stdout.readline()
            assert line, self.process.stderr.read()
            self.unread.append(json.loads(line))
        found = next(message for message in self.unread if message.get(key) == value)
        self.unread.remove(found)
        return found
