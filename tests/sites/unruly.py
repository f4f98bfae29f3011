"""Sites that misbehave, down to the bytes on the wire."""

import socket
import struct
import time
from collections import Counter
from contextlib import suppress

from tests.support.server import Answer, Asked
from tests.support.sites import facts, page

_HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\nConnection: close\r\n"


def reset(connection, body):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))


def stall(connection, body):
    connection.recv(1)  # until the client leaves


def drip(connection, body):
    connection.sendall(_HEAD + b"Content-Length: %d\r\n\r\n" % len(body))
    for byte in body:
        connection.sendall(bytes([byte]))
        time.sleep(0.1)


def cut_with_length(connection, body):
    connection.sendall(_HEAD + b"Content-Length: %d\r\n\r\n" % len(body) + body[: len(body) // 2])


def cut_chunked(connection, body):
    half = body[: len(body) // 2]
    connection.sendall(_HEAD + b"Transfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n" % (len(half), half))


def cut_unmeasured(connection, body):
    connection.sendall(_HEAD + b"\r\n" + body[: body.index(b"</main>") - 30])


def whole_unmeasured(connection, body):
    connection.sendall(_HEAD + b"\r\n" + body.replace(b"</body></html>", b""))


class Unruly:
    """`fault(target, tries)` gives None for the usual page, another page, or one of the functions above."""

    def __init__(self, serve, usual, fault=lambda target, tries: None):
        self.usual, self.fault = usual, fault
        self.tries, self.log = Counter(), []
        server, site = serve(self._answer), self
        self.url, self.start, self.asked = server.url, f"{server.url}/birds", server.asked

        class Handler(server.RequestHandlerClass):
            def do_GET(self):
                site.tries[self.path] += 1
                site.log.append((time.monotonic(), self.path))
                site._instead[self.path] = instead = site.fault(self.path, site.tries[self.path])
                if not callable(instead):
                    return super().do_GET()
                self.close_connection = True
                with suppress(OSError):
                    instead(self.connection, (site.usual(Asked("GET", self.path, {}, b"")) or "").encode())
                return self.connection.close()

        self._instead, server.RequestHandlerClass = {}, Handler

    def _answer(self, asked):
        instead = self._instead[asked.target]
        return self.usual(asked) if instead is None else instead


def failing(faults, times=10**6):
    """Each target gets its fault for its first so many tries."""
    return lambda target, tries: faults.get(target) if tries <= times else None


def busy(status, wait):
    return Answer("Busy", status, headers={"Retry-After": wait})


def notice(headline, text=""):
    return page(f"<h1>{headline}</h1><p>{text}</p>")


def register(records, size=10, total=True, own_page=facts):
    """Its pages show `records` as they are at that moment, and each record keeps its address."""

    def site(asked):
        if asked.path.startswith("/bird/"):
            return next((own_page(each) for each in records if asked.path[6:] == slug(each)), None)
        if asked.path != "/birds":
            return None
        number = int(asked.args.get("page", 1))
        cards = "".join(
            f'<li class="card"><h3><a href="/bird/{slug(each)}">{each["name"]}</a></h3></li>'
            for each in records[(number - 1) * size : number * size]
        )
        more = f'<a href="?page={number + 1}">Next</a>' * (number * size < len(records))
        return page(f"<h1>Birds</h1>{f'<p>{len(records)} results</p>' * total}<ul>{cards}</ul>{more}")

    return site


def slug(record):
    return str(int(record["name"][-5:-1]))


def reasons(outcome, site):
    failures = outcome.summary["failures"]
    ours = (each for each in failures if each["url"].startswith(f"{site.url}/"))
    return {each["url"].removeprefix(site.url): each["reason"] for each in ours}
