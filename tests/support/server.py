"""A loopback HTTP server whose answers come from a function."""

import sys
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Asked:
    method: str
    target: str  # as sent, with the query
    headers: dict  # names in lower case
    body: bytes

    @property
    def path(self):
        return unquote(urlsplit(self.target).path)

    @property
    def args(self):
        """The query and a posted form, together."""
        form = (
            self.body.decode(errors="replace") if "urlencoded" in self.headers.get("content-type", "") else ""
        )
        return dict(parse_qsl(f"{urlsplit(self.target).query}&{form}", keep_blank_values=True))


@dataclass
class Answer:
    body: bytes | str = ""
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


def redirect(location, **headers):
    return Answer(status=302, headers={"Location": location, **headers})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        body = self.rfile.read(length := int(self.headers.get("Content-Length") or 0))
        if len(body) < length:  # the client was killed while it was sending
            raise ConnectionResetError
        asked = Asked(self.command, self.path, {k.lower(): v for k, v in self.headers.items()}, body)
        self.server.asked.append(asked)
        answer = self.server.answer(asked)
        if not isinstance(answer, Answer):
            answer = Answer("<h1>Not found</h1>", 404) if answer is None else Answer(answer)
        data = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        for name, value in {
            "Content-Type": answer.type,
            "Content-Length": len(data),
            **answer.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_CONNECT = do_GET

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    """`site` is a function of the request, or a dict of paths. Text is a page, and None is a 404."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, site, address="127.0.0.1", tls=None):
        super().__init__((address, 0), _Handler)
        self.answer = site if callable(site) else lambda asked: site.get(asked.target, site.get(asked.path))
        self.asked = []
        self.url = f"{'https' if tls else 'http'}://{address}:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def targets(self):
        return [asked.target for asked in self.asked if asked.path != "/robots.txt"]

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # clients are stopped on purpose
            super().handle_error(request, client_address)

    def stop(self):
        self.shutdown()
        self.server_close()
