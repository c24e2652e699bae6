"""An HTTP server on loopback that logs its requests and can be told to misbehave."""

import contextlib
import json
import re
import socket
import threading
import traceback
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl


@dataclass
class Request:
    method: str
    target: str  # the path and query, as sent
    headers: Message
    body: bytes
    connection: int  # the client's port
    params: dict = field(default_factory=dict)  # for a router to fill

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def query(self):
        return dict(parse_qsl(self.target.partition("?")[2], keep_blank_values=True))

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    status: int = 200
    body: bytes | dict = b""  # a dict is sent as JSON
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None  # the connection drops after this much of the body

    def __post_init__(self):
        if isinstance(self.body, dict):
            self.body = json.dumps(self.body).encode()
            self.headers = {"Content-Type": "application/json", **self.headers}


class Refusal(Exception):
    """Ends a request with this reply."""

    def __init__(self, reply):
        self.reply = reply


# A fault takes the request and the function that would answer it. None drops the connection.


def status(code, body=b"", headers=None):
    return lambda request, answer: Reply(code, body, headers or {})


def dropped(request, answer):
    return None


def lost_reply(request, answer):
    answer(request)


def cut(at):
    def fault(request, answer):
        reply = answer(request)
        reply.cut_at = at if at < len(reply.body) else None
        return reply

    return fault


def corrupted(request, answer):
    """Flips a bit in the middle of the request's body."""
    body = bytearray(request.body)
    body[len(body) // 2] ^= 1
    request.body = bytes(body)
    return answer(request)


def together(count):
    """Answers none of `count` requests until all have come, so they must be made side by side."""
    barrier = threading.Barrier(count, timeout=30)

    def fault(request, answer):
        barrier.wait()
        return answer(request)

    return fault


@dataclass
class Injection:
    pattern: str
    fault: object
    times: float
    skip: int
    fired: int = 0


def ranged(request, data, headers):
    """Answers a download, or the rest of one."""
    asked = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", ""))
    if not asked:
        return Reply(200, data, headers)
    first, last = int(asked[1]), min(int(asked[2] or len(data)), len(data) - 1)
    if first >= len(data):
        return Reply(416)
    return Reply(
        206, data[first : last + 1], {**headers, "Content-Range": f"bytes {first}-{last}/{len(data)}"}
    )


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        length = int(self.headers.get("Content-Length", 0))
        request = Request(
            self.command, self.path, self.headers, self.rfile.read(length), self.client_address[1]
        )
        reply = self.server.owner.dispatch(request) if len(request.body) == length else None
        if reply:
            self.send_response_only(reply.status)
            for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else reply.body[: reply.cut_at])
        if not reply or reply.cut_at is not None:
            self.close_connection = True
            self.connection.shutdown(socket.SHUT_RDWR)

    do_DELETE = do_GET = do_HEAD = do_PATCH = do_POST = do_PUT = serve

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()


class Listener(ThreadingHTTPServer):
    request_queue_size = 64
    block_on_close = False


class Server:
    """Use it in a `with`, whose end fails the test if the server found fault with any request."""

    def __init__(self, answer=None, tls=None):
        self.answer = answer or self.answer
        self.requests = []
        self.complaints = []
        self.injections = []
        self.lock = threading.RLock()
        self.listener = Listener(("127.0.0.1", 0), Handler)
        self.listener.owner = self
        if tls:
            self.listener.socket = tls.wrap_socket(self.listener.socket, server_side=True)
        self.host = f"127.0.0.1:{self.listener.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"

    def __enter__(self):
        threading.Thread(target=self.listener.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, kind, *_):
        self.listener.shutdown()
        self.listener.server_close()
        assert not self.complaints, "\n".join(self.complaints)
        unused = [injection.pattern for injection in self.injections if not injection.fired]
        assert kind or not unused, f"no request met these faults: {unused}"

    def inject(self, pattern, fault, times=1, skip=0):
        """Applies `fault` to requests whose "METHOD /target" has `pattern`, after the first `skip`."""
        self.injections.append(Injection(pattern, fault, times, skip))

    def seen(self, pattern):
        return [
            request for request in self.requests if re.search(pattern, f"{request.method} {request.target}")
        ]

    def fault_for(self, request):
        for injection in self.injections:
            if injection.fired < injection.times and re.search(
                injection.pattern, f"{request.method} {request.target}"
            ):
                injection.skip -= 1
                if injection.skip < 0:
                    injection.fired += 1
                    return injection.fault
        return None

    def answer_or_refuse(self, request):
        try:
            return self.answer(request)
        except Refusal as refusal:
            return refusal.reply

    def dispatch(self, request):
        with self.lock:
            self.requests.append(request)
            fault = self.fault_for(request)
        try:
            return fault(request, self.answer_or_refuse) if fault else self.answer_or_refuse(request)
        except Exception:
            self.complaints.append(f"{request.method} {request.target}\n{traceback.format_exc()}")
            return Reply(400)
