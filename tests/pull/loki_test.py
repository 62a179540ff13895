"""Pulls from the stand-in for Loki. No real Loki is among the packages that the tests can install."""
from logs import MICRO, LogTests, marks, ticks
from pulling import DAY, HOUR, START, PullTest, span
from stand_ins import Entry, Loki, StandIn


def entries(lines):
    return [Entry(time * 1000, {"job": "syslog", "host": node} | ({"level": level} if level else {}), message)
            for time, node, level, message in lines]


class LokiTest(LogTests, PullTest):
    def serve(self, lines, **limits):
        return self.serve_entries(entries(lines), **limits)

    def serve_entries(self, held, **limits):
        self.loki = Loki(held, **limits)
        return "--loki", self.enterContext(StandIn(self.loki)).url

    def add(self, lines):
        self.loki.entries = sorted(self.loki.entries + entries(lines), key=lambda entry: entry.time)

    def test_pages_that_end_amid_a_stamp_lose_and_double_nothing(self):
        lines = [((START + at // 7) * MICRO, f"n{at % 3}", "", f"app: t{at}") for at in range(1000)]
        self.pull(*self.serve(lines, most_entries=50), *span(START, START + HOUR))
        self.assertSameItems(self.messages(), marks(lines))

    def test_a_stamp_with_more_lines_than_a_page_comes_whole(self):
        lines = ticks(20) + [((START + 5) * MICRO, f"n{at % 2}", "", f"app: burst b{at}") for at in range(700)]
        sources = self.pull(*self.serve(lines, most_entries=50), *span(START, START + HOUR))
        self.assertEqual([source["status"] for source in sources], ["ok"])
        self.assertSameItems(self.messages(), marks(lines))

    def test_lines_that_no_query_can_part_are_marked_as_partial(self):
        server = self.serve([(START * MICRO, "n1", "", "app: again")] * 60, most_entries=50)
        source, = self.pull(*server, *span(START, START + HOUR))
        self.assertEqual(source["status"], "partial")
        self.assertIn("at least 50 lines have the stamp 2026-03-02T00:00:00", source["warnings"][0])
        self.loki.most_entries = 5000
        self.pull(*server, *span(START, START + HOUR))
        self.assertEqual(len(self.messages()), 60)

    def test_a_span_that_is_longer_than_a_query_may_be_comes_whole(self):
        lines = ticks(90, every=DAY)
        for hours in (721, 100):
            self.case = self.folder / f"{hours}.faultline"
            self.pull(*self.serve(lines, most_hours=hours), *span(START, START + 90 * DAY))
            self.assertSameItems(self.messages(), marks(lines))

    def test_streams_with_different_labels_for_the_node_come_once(self):
        labels = [{"host": "n1"}, {"node_name": "n1", "pod": "train-0", "namespace": "ml"}, {"hostname": "n1", "host": "n1", "job": "j"},
                  {"host": "n2", "job": "j"}]
        server = self.serve_entries([Entry(START * 10**9, each, f"app: t{at}") for at, each in enumerate(labels)])
        self.pull(*server, *span(START, START + 1), "--nodes", "n1")
        self.assertEqual(sorted(self.messages()), [(START * MICRO, "n1", f"t{at}") for at in range(3)])
        self.pull(*server, *span(START, START + 1))
        self.assertEqual(self.rows("SELECT node, count(*) FROM events GROUP BY 1"), [("n1", 3), ("n2", 1)])

    def test_an_unusual_label_is_named_by_the_user(self):
        server = self.serve_entries([Entry(START * 10**9, {"box": node}, "app: up") for node in ("n1", "n2")])
        self.assertIn("none of its labels is known to name a node: box", self.refusal(*server, *span(START, START + 1), "--nodes", "n2"))
        self.pull(*server, *span(START, START + 1), "--nodes", "n2", "--map", "node=box")
        self.assertEqual(self.messages(), [(START * MICRO, "n2", "up")])

    def test_the_servers_name_is_never_taken_for_a_nodes(self):
        _, url = self.serve_entries([Entry(START * 10**9, {"box": "n1"}, "app: up")])
        source, = self.pull("--loki", url.replace("127.0.0.1", "loki01.localhost"), *span(START, START + 1))
        self.assertIn("its lines name no node", source["warnings"][0])
        self.assertEqual(self.rows("SELECT * FROM nodes"), [])

    def test_a_query_is_narrowed_to_the_nodes(self):
        lines = ticks(40)
        self.pull(*self.serve(lines), *span(START, START + HOUR), "--query", '{job="syslog"} |= "t3"', "--nodes", "n[1-2]")
        self.assertSameItems(self.messages(), marks(lines[at] for at in (32, 33, 36, 37)))

    def test_a_tenant_is_asked_for_and_sent(self):
        server = self.serve(ticks(4), tenant="hpc")
        self.assertIn("Name the tenant", self.refusal(*server, *span(START, START + 9)))
        self.assertIn("Check the time, and the tenant", self.refusal(*server, *span(START, START + 9), "--tenant", "web"))
        self.assertEqual(self.pull(*server, *span(START, START + 9), "--tenant", "hpc")[0]["pulled"]["items"], 4)
