"""Servers that go wrong, and what becomes of tokens. A proxy of ours stands before a real Prometheus or ClickHouse."""
import json
import signal
import subprocess
import threading
import time

from logs import marks, ticks
from pulling import DAY, HOUR, START, PullTest, span
from servers import ClickHouse, Prometheus, Series, free_port
from stand_ins import Reply, StandIn, forwarded

MINUTES = range(START, START + 30 * DAY, 60)
SERIES = [Series({"__name__": "node_load1", "instance": "n1:9100"}, [(second, second % 97) for second in MINUTES])]
MONTH = span(MINUTES[0], MINUTES[-1])
TOKEN = "glsa_Zq81-kept/secret"


def asks_for_samples(request):
    return request.form.get("query", "").startswith("last_over_time")


class FailuresTest(PullTest):
    @classmethod
    def setUpClass(cls):
        cls.real = cls.enterClassContext(Prometheus(SERIES))

    def setUp(self):
        super().setUp()
        (self.folder / "messages").write_text("2026-03-02T00:00:00Z n1 kernel: was here before\n")
        self.json("import", self.case, "messages")

    def behind(self, fault=lambda request: None, certificate=None):
        """`fault` gives the reply to a request, or None for the real server's."""
        self.proxy = self.enterContext(StandIn(lambda request: fault(request) or forwarded(self.real.url, request), certificate))
        return "--prometheus", self.proxy.url

    def samples(self):
        self.assertEqual([message[2] for message in self.messages()], ["before"])
        return [(time // 10**6, value) for time, value in self.rows("SELECT time_us, value FROM samples ORDER BY 1")]

    def test_a_server_that_is_down(self):
        said = self.refusal("--prometheus", f"http://127.0.0.1:{free_port()}", *MONTH)
        self.assertRegex(said, r"127.0.0.1:\d+: cannot connect: the server is down.*Tried 5 times")
        self.assertEqual(self.samples(), [])

    def test_a_server_that_is_slow(self):
        released = threading.Event()
        self.addCleanup(released.set)
        said = self.refusal(*self.behind(lambda request: released.wait() and None), *MONTH, "--timeout", "1s")
        self.assertIn("timed out", said)
        self.assertEqual(self.samples(), [])

    def test_a_token_that_is_refused_is_not_shown_even_if_the_server_repeats_it(self):
        server = self.behind(lambda request: Reply(401, f"bad token {TOKEN} in {request.headers['Authorization']}".encode()))
        said = self.refusal(*server, *MONTH, env={"FAULTLINE_TOKEN": TOKEN})
        self.assertRegex(said, r"access is refused \(HTTP 401: bad token .*Check the token in \$FAULTLINE_TOKEN")
        self.assertNotIn("Zq81", said)
        self.assertEqual(len(self.proxy.requests), 1)
        self.assertEqual(self.samples(), [])

    def test_a_token_is_sent_and_is_stored_nowhere(self):
        server = self.behind(lambda request: None if request.headers.get("Authorization") == f"Bearer {TOKEN}" else Reply(401))
        self.assertIn("No token was sent", self.refusal(*server, *MONTH))
        (self.folder / "token").write_bytes(b"\xef\xbb\xbf" + TOKEN.encode() + b"\r\n")
        shown = self.pull(*server, *span(START, START + HOUR), "--token-file", "token")
        shown += self.pull(*server, *span(START, START + DAY), "--token-env", "MINE", env={"MINE": TOKEN})
        self.assertNotIn("Zq81", json.dumps(shown))
        self.assertEqual([path.name for path in self.folder.rglob("*") if path.is_file() and b"Zq81" in path.read_bytes()], ["token"])

    def test_a_rate_limit_is_waited_out(self):
        asked = []

        def limit(request):
            asked.append(time.monotonic())
            return Reply(429, b"too many outstanding requests", {"Retry-After": "2"}) if len(asked) == 3 else None
        self.pull(*self.behind(limit), *MONTH)
        self.assertGreaterEqual(asked[3] - asked[2], 2)
        self.assertEqual(self.samples(), SERIES[0].samples)

    def test_a_rate_limit_that_lasts(self):
        self.assertRegex(self.refusal(*self.behind(lambda request: Reply(429, b"slow down")), *MONTH), "limits the rate.*slow down")
        self.assertRegex(self.refusal(*self.behind(lambda request: Reply(429, b"", {"Retry-After": "3600"})), *MONTH), "It asks to wait")
        self.assertEqual(self.samples(), [])

    def test_a_server_that_dies_midway_leaves_what_came_and_the_next_pull_goes_on(self):
        broken = True

        def die(request):
            if broken and asks_for_samples(request) and float(request.form["start"]) > START + 10 * DAY:
                reply = forwarded(self.real.url, request)
                return Reply(200, reply.body, sent=len(reply.body) // 2)
        server = self.behind(die)
        self.assertRegex(self.refusal(*server, *MONTH), "the connection broke off.*The pull is partial: the case keeps")
        kept = self.samples()
        self.assertTrue(10 * 1440 < len(kept) < len(MINUTES))
        self.assertEqual(kept, SERIES[0].samples[:len(kept)])
        broken = False
        self.proxy.requests.clear()
        self.pull(*server, *MONTH)
        self.assertEqual(min(float(request.form["start"]) for request in self.proxy.requests if asks_for_samples(request)),
                         MINUTES[len(kept)])
        self.assertEqual(self.samples(), SERIES[0].samples)

    def test_a_cancel_and_a_kill_leave_the_case_whole(self):
        for stop in (signal.SIGKILL, signal.SIGINT):
            reached, released = threading.Event(), threading.Event()
            self.addCleanup(released.set)

            def stall(request):
                if asks_for_samples(request) and float(request.form["start"]) > START:
                    reached.set()
                    released.wait()
            process = self.start("pull", self.case, *self.behind(stall), *MONTH)
            self.assertTrue(reached.wait(120))
            process.send_signal(stop)
            process.communicate()
            kept = self.samples()
            self.assertEqual(kept, SERIES[0].samples[:len(kept)])
            self.assertEqual(bool(kept), stop == signal.SIGINT)

    def test_a_partial_answer_is_marked_and_the_next_pull_mends_it(self):
        partial = True

        def warn(request):
            if partial and asks_for_samples(request):
                answer = json.loads(forwarded(self.real.url, request).body) | {"warnings": ["store gateway 2 is unavailable"]}
                del answer["data"]["result"][0]["values"][:10]
                return Reply(200, json.dumps(answer).encode())
        server = self.behind(warn)
        source, = self.pull(*server, *span(START, START + HOUR))
        self.assertEqual(source["status"], "partial")
        self.assertIn("store gateway 2 is unavailable", source["warnings"][0])
        partial = False
        self.assertEqual([source["status"] for source in self.pull(*server, *span(START, START + HOUR))], ["ok"])
        self.assertEqual(self.samples(), SERIES[0].samples[:61])

    def test_a_redirect_to_another_server_is_not_followed(self):
        other = self.enterContext(StandIn(lambda request: Reply(200)))
        said = self.refusal(*self.behind(lambda request: Reply(302, headers={"Location": other.url + request.target})), *MONTH,
                            env={"FAULTLINE_TOKEN": TOKEN})
        self.assertIn(f"it redirects to another server, {other.url}", said)
        self.assertEqual(other.requests, [])

    def test_a_redirect_within_the_server_is_followed(self):
        _, url = self.behind(lambda request: Reply(307, headers={"Location": request.target[4:]}) if "/old" in request.path else None)
        self.pull("--prometheus", url + "/old/", *span(START, START + HOUR))
        self.assertEqual(self.samples(), SERIES[0].samples[:61])

    def test_tls_is_verified(self):
        for name in ("127.0.0.1", "192.0.2.1"):
            subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=test", "-addext",
                            f"subjectAltName=IP:{name}", "-keyout", "key", "-out", name], cwd=self.folder, check=True, capture_output=True)
            (self.folder / f"{name}.pem").write_text((self.folder / "key").read_text() + (self.folder / name).read_text())
        for name, trust in (("192.0.2.1", ("--ca-file", "192.0.2.1")), ("127.0.0.1", ())):
            server = self.behind(certificate=self.folder / f"{name}.pem")
            self.assertIn("certificate cannot be trusted", self.refusal(*server, *MONTH, *trust))
            self.assertEqual(self.proxy.requests, [])
        self.pull(*server, *span(START, START + HOUR), "--ca-file", "127.0.0.1")
        self.pull(*server, *span(START, START + 2 * HOUR), env={"SSL_CERT_FILE": "127.0.0.1"})
        self.assertEqual(self.samples(), SERIES[0].samples[:121])

    def test_the_address_of_something_else(self):
        page = self.behind(lambda request: Reply(200, b"<html><title>Sign in</title></html>"))[1]
        for engine, url, cause in (("--prometheus", page, "not the API's JSON"), ("--clickhouse", page, "is not ClickHouse's"),
                                   ("--loki", self.real.url, "no API of Loki is there"), ("--loki", "file:///etc/hosts", "not an http")):
            self.assertIn(cause, self.refusal(engine, url, *MONTH))

    def test_a_case_never_calls_out_and_its_pseudonymous_report_names_no_server(self):
        # libcurl takes every name under "localhost" for the loopback address.
        self.pull("--prometheus", self.behind()[1].replace("127.0.0.1", "acmecorp.localhost"), *span(START, START + HOUR), "--tenant",
                  "redteam", "--nodes", "n1,unseen7", "--query", 'node_load1{padding!="%s",owner!="brenda"}' % ("x" * 60))
        self.proxy.requests.clear()
        for verb in (["verdicts"], ["sources"], ["telemetry"], ["upgrade"], ["report", "-o", "plain.json"],
                     ["report", "-o", "hidden.json", "--pseudonyms"]):
            self.assertEqual(self.call(verb[0], self.case, *verb[1:]).returncode, 0, verb)
        self.assertEqual(self.proxy.requests, [])
        for name in ("acmecorp", "redteam", "unseen7", "brenda"):
            self.assertEqual([name in (self.folder / report).read_text() for report in ("plain.json", "hidden.json")], [True, False], name)

    def test_a_clickhouse_that_dies_amid_its_rows(self):
        lines = ticks(5000)
        real = self.enterContext(ClickHouse())
        real.fill("logs", "ts UInt64, host String, level String, message String", lines)
        self.case = self.folder / "new.faultline"
        endings = [b"Code: 241, e.displayText() = DB::Exception: Memory limit (for query) exceeded\n", b"17724", b""]

        def cut(request):
            reply = forwarded(real.url, request)
            if "ORDER BY" in request.form["query"] and endings:
                reply.body = b"".join(reply.body.splitlines(keepends=True)[:100]) + endings.pop()
            return reply
        self.pull("--clickhouse", self.behind(cut)[1], *span(START, START + DAY))
        self.assertEqual(endings, [])
        self.assertSameItems(self.messages(), marks(lines))

        def kill(request):
            if "ORDER BY" in request.form["query"]:
                real.kill()
            return Reply(502, b"<html><title>502 Bad Gateway</title></html>") if real.process.returncode else forwarded(real.url, request)
        self.assertRegex(self.refusal("--clickhouse", self.behind(kill)[1], *span(START, START + DAY)), "Bad Gateway.*Nothing was added")
        self.assertSameItems(self.messages(), marks(lines))
