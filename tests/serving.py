"""A web server on the loopback address that answers as it is told to, and can stand in for a proxy."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Answer(NamedTuple):
    """With a `length` past the body's, the server hangs up early or, if it `stalls`, falls silent."""

    status: int = 200
    body: bytes = b""
    length: int = 0
    headers: tuple[tuple[str, str], ...] = ()
    stalls: bool = False


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        waiting = self.server.answers.get(self.path, [Answer(404)])
        answer = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        self.send_response(answer.status)
        for name, value in (*answer.headers, ("Content-Length", str(answer.length or len(answer.body)))):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(answer.body)
        if answer.stalls:
            self.server.stalled.set()
            self.server.closing.wait()

    def do_CONNECT(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    """`answers` gives each path its answers in turn, of which the last stays. `asked` lists the requests."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False) as server:
        server.request_queue_size = 64
        server.server_bind()
        server.server_activate()
        server.answers, server.asked, server.address = {}, [], f"http://127.0.0.1:{server.server_port}"
        server.stalled, server.closing = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
