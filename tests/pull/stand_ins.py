"""Servers of our own on loopback: a stand-in for Loki, and a proxy that goes wrong on demand."""
import json
import re
import ssl
import threading
import urllib.error
import urllib.parse
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple, Self

from servers import DIRECT

SECOND = 10**9


@dataclass
class Request:
    target: str
    headers: dict[str, str]
    body: bytes

    @property
    def path(self) -> str:
        return urllib.parse.urlsplit(self.target).path

    @property
    def form(self) -> dict[str, str]:
        return dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(self.target).query + "&" + self.body.decode()))


@dataclass
class Reply:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)
    sent: int | None = None  # the connection breaks after so many bytes of the body


class StandIn:
    """It notes each request. `certificate` is a PEM file with the key, and makes it speak TLS."""

    def __init__(self, answer: Callable[[Request], Reply], certificate: Path | None = None) -> None:
        self.requests: list[Request] = []
        requests = self.requests

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                requests.append(Request(self.path, dict(self.headers), self.rfile.read(int(self.headers.get("Content-Length", 0)))))
                reply = answer(requests[-1])
                try:
                    self.send_response(reply.status)
                    for name, value in ({"Content-Length": str(len(reply.body))} | reply.headers).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(reply.body[:reply.sent])
                except ConnectionError:
                    pass  # The client has given up.

            do_POST = do_GET

            def log_message(self, format: str, *args: object) -> None:
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.server.socket = context.wrap_socket(self.server.socket, server_side=True)
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.server.shutdown()
        self.server.server_close()


def forwarded(url: str, request: Request) -> Reply:
    """What the server at `url` answers."""
    try:
        with DIRECT.open(urllib.request.Request(url + request.target, request.body or None)) as answer:
            return Reply(answer.status, answer.read())
    except urllib.error.HTTPError as error:
        return Reply(error.code, error.read())


class Entry(NamedTuple):
    time: int  # nanoseconds since 1970
    labels: dict[str, str]
    line: str


class Loki:
    """Answers as Loki's HTTP API is documented to, for selectors, line filters, label filters and sum(count_over_time()).

    The limits are max_entries_limit_per_query and max_query_length, with Loki's defaults and its messages.
    """

    STRING = r'"(?:[^"\\]|\\.)*"'
    MATCHER = rf"(\w+)\s*(=~|!~|!=|=)\s*({STRING})"

    def __init__(self, entries: Iterable[Entry], most_entries: int = 5000, most_hours: int = 721, tenant: str = "") -> None:
        self.entries = sorted(entries, key=lambda entry: entry.time)
        self.most_entries, self.most_hours, self.tenant = most_entries, most_hours, tenant

    def __call__(self, request: Request) -> Reply:
        if self.tenant and "X-Scope-OrgID" not in request.headers:
            return Reply(401, b"no org id\n")
        if not re.fullmatch("/loki/api/v1/(labels|query|query_range)", request.path):
            return Reply(404, b"404 page not found\n")
        try:
            data = self.data(request.path, request.form) if request.headers.get("X-Scope-OrgID", "") == self.tenant else None
        except ValueError as error:
            return Reply(400, str(error).encode())
        return Reply(200, json.dumps({"status": "success"} | ({"data": data} if data else {})).encode())

    def data(self, path: str, form: dict[str, str]) -> object:
        start, end = int(form.get("start", form.get("time", 0))), int(form.get("end", form.get("time", 0)))
        counting = re.fullmatch(r"sum\(count_over_time\((.*)\[(\d+)(m?s)\]\)\)", form.get("query", ""), re.DOTALL)
        width = int(counting[2]) * (SECOND if counting[3] == "s" else SECOND // 1000) if counting else 0
        if (hours := (end - start + width) / 3600 / SECOND) > self.most_hours:
            raise ValueError(f"the query time range exceeds the limit (query length: {hours:.0f}h0m0s, limit: {self.most_hours}h0m0s)")
        if path.endswith("/labels"):
            return sorted({name for entry in self.entries if start <= entry.time < end for name in entry.labels})
        if not counting:
            return self.streams(form, start, end)
        step = int(form.get("step", 1)) * SECOND
        counts = Counter(at for entry in self.selected(counting[1], start - width + 1, end + 1)
                         for at in range(max(start, entry.time + (start - entry.time) % step), min(end + 1, entry.time + width), step))
        points = [[at / SECOND, str(count)] for at, count in sorted(counts.items())]
        if path.endswith("/query"):
            return {"resultType": "vector", "result": [{"metric": {}, "value": point} for point in points]}
        return {"resultType": "matrix", "result": [{"metric": {}, "values": points}] if points else []}

    def streams(self, form: dict[str, str], start: int, end: int) -> object:
        limit = int(form.get("limit", 100))
        if limit > self.most_entries:
            raise ValueError(f"max entries limit per query exceeded, limit > max_entries_limit_per_query ({limit} > {self.most_entries})")
        found = self.selected(form["query"], start, end)
        streams: dict[str, list[list[str]]] = {}
        for entry in (found if form.get("direction", "").lower() == "forward" else found[::-1])[:limit]:
            streams.setdefault(json.dumps(entry.labels), []).append([str(entry.time), entry.line])
        return {"resultType": "streams", "result": [{"stream": json.loads(key), "values": streams[key]} for key in sorted(streams)]}

    def selected(self, query: str, start: int, end: int) -> list[Entry]:
        parts = re.fullmatch(rf"\{{(?P<selector>(?:\s*{self.MATCHER}\s*,?)+)\}}"
                             rf"(?P<pipeline>(?:\s*(?:\|\s*{self.MATCHER}|(?:\|=|!=)\s*{self.STRING}))*)\s*", query)
        if not parts:
            raise ValueError("parse error at line 1, col 1: syntax error: unexpected IDENTIFIER")
        matchers = [(name, test, json.loads(value)) for name, test, value in re.findall(self.MATCHER, parts["selector"])]
        if all(self.passes("", test, value) for _, test, value in matchers):
            raise ValueError("parse error : queries require at least one regexp or equality matcher that does not have an "
                             "empty-compatible value")
        stages = re.findall(rf"\|\s*{self.MATCHER}|(\|=|!=)\s*({self.STRING})", parts["pipeline"])
        matchers += [(name, test, json.loads(value)) for name, test, value, _, _ in stages if name]
        filters = [(test == "|=", json.loads(text)) for name, _, _, test, text in stages if not name]
        return [entry for entry in self.entries if start <= entry.time < end
                and all((text in entry.line) == wanted for wanted, text in filters)
                and all(self.passes(entry.labels.get(name, ""), test, value) for name, test, value in matchers)]

    @staticmethod
    def passes(label: str, test: str, value: str) -> bool:
        return (bool(re.fullmatch(value, label)) if "~" in test else label == value) == test.startswith("=")
