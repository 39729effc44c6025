"""A client that sends exactly the messages that a test gives it, in or out of turn."""

import json
import subprocess
import threading
import time
from contextlib import contextmanager

from support.files import FINDFN


class Wire:
    def __init__(self, process):
        self.process = process
        self.received = []

    def send(self, *messages):
        """In one write."""
        bodies = [
            each if isinstance(each, bytes) else json.dumps({"jsonrpc": "2.0", **each}).encode()
            for each in messages
        ]
        self.process.stdin.write(
            b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
        )
        self.process.stdin.flush()

    def expect(self, **fields):
        """Take the first message that has these fields."""
        while True:
            for message in self.received:
                if fields.items() <= message.items():
                    self.received.remove(message)
                    return message
            headers = b"".join(iter(self._line, b"\r\n")).split()
            self.received.append(json.loads(self.process.stdout.read(int(headers[1]))))

    def ask(self, method, params=None):
        self.send({"id": "asked", "method": method, "params": params})
        return self.expect(id="asked")

    def start(self, root, capabilities=None, **params):
        params = {"rootUri": root.as_uri(), "capabilities": capabilities or {}, **params}
        assert "result" in self.ask("initialize", params)
        self.send({"method": "initialized", "params": {}})

    def ready(self):
        while (status := self.ask("findfn/status")["result"])["state"] == "indexing":
            time.sleep(0.02)
        return status

    def _line(self):
        line = self.process.stdout.readline()
        assert line, "the server has ended"
        return line


@contextmanager
def wired():
    command = [FINDFN, "serve"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        # This turns an answer that never comes into a failure.
        timer = threading.Timer(90, process.kill)
        timer.start()
        try:
            yield Wire(process)
        finally:
            process.stdin.close()
            process.wait()
            timer.cancel()
