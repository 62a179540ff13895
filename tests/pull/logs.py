"""What must hold of a pull from either kind of log server."""
import re
from datetime import datetime

from pulling import DAY, HOUR, START, span

MICRO = 10**6
SYSLOG = re.compile(r"(\S+) (\S+) (.*)")


def ticks(count, every=1, nodes=4):
    """Lines as (microseconds, node, severity, message). Each message ends with a word of its own."""
    return [(START * MICRO + int(at * every * MICRO), f"n{at % nodes + 1}", "info", f"cron[7]: tick t{at}") for at in range(count)]


def marks(lines):
    return [(time, node.split(".")[0].lower(), message.split()[-1]) for time, node, _, message in lines]


class LogTests:
    """For a PullTest with serve(lines), which returns the options that name a server with those lines."""

    def test_the_demos_log_comes_line_for_line_and_gives_the_same_verdicts(self):
        demo = self.demo()
        self.json("import", "files.faultline", demo, "--sku", "gb300")
        lines = []
        for name in ("messages.1", "messages"):
            for line in (demo / "logs" / name).read_text().splitlines():
                time, node, message = SYSLOG.fullmatch(line).groups()
                lines.append((round(datetime.fromisoformat(time).timestamp() * MICRO), node, "", message))
            (demo / "logs" / name).unlink()
        self.json("import", self.case, demo, "--sku", "gb300")
        without = self.verdicts()
        self.pull(*self.serve(lines), *span(START - DAY, START + 60 * DAY))
        query = "SELECT time_us, node, severity, program, signature, text FROM events"
        self.assertSameItems(*([(*row[:-1], row[-1].split(": ", 1)[-1]) for row in self.rows(query, case)]
                               for case in (self.case, "files.faultline")))
        self.assertEqual(self.verdicts(), self.verdicts("files.faultline"))
        self.assertNotEqual(self.verdicts(), without)
        outages = "SELECT * FROM failures"
        self.assertSameItems(self.rows(outages), self.rows(outages, "files.faultline"))

    def test_both_ends_of_the_span_count_and_nothing_outside_it(self):
        lines = ticks(100, every=0.5)
        self.pull(*self.serve(lines), *span(START + 10, START + 20))
        self.assertSameItems(self.messages(), marks(lines[20:41]))

    def test_nodes_are_chosen_by_their_whole_names(self):
        names = ["n1", "N1.example.org", "n10", "xn1", "n2", "n1-bmc"]
        lines = [(START * MICRO + at, name, "", f"cron: t{at}") for at, name in enumerate(names)]
        self.pull(*self.serve(lines), *span(START, START + 1), "--nodes", "n[1-2]")
        self.assertSameItems(self.messages(), marks([lines[0], lines[1], lines[4]]))

    def test_names_stay_text(self):
        server = self.serve(ticks(8))
        for name in ("n.", ".*", "n1|n2", "x')/**/OR/**/match('a','a", 'x"}|="', "n1\\"):
            with self.subTest(name):
                self.assertIn("it has no line for these nodes", self.refusal(*server, *span(START, START + 9), "--nodes", name))
                self.assertFalse(self.case.exists())

    def test_ten_thousand_nodes_can_be_named(self):
        lines = ticks(40, nodes=40)
        names = ",".join(f"n{number}" for number in range(1, 20001) if number * 7919 % 101 < 50)
        self.pull(*self.serve(lines), *span(START, START + 60), "--nodes", names)
        self.assertSameItems(self.messages(), marks(line for line in lines if line[1] in names.split(",")))

    def test_a_line_that_states_no_severity_is_not_left_out(self):
        levels = ["debug", "INFO", "notice", "warning", "err", "crit", ""]
        lines = [(START * MICRO + at, "n1", level, f"app: t{at}") for at, level in enumerate(levels)]
        self.pull(*self.serve(lines), *span(START, START + 1), "--severity", "warning")
        self.assertSameItems(self.messages(), marks(lines[3:]))

    def test_a_message_cannot_pass_for_a_line_of_another_node(self):
        forged = 'app: "quoted"\tü\\n\n2026-03-02T00:00:01.000000Z {host="n2"} kernel: NVRM: forged'
        self.pull(*self.serve([(START * MICRO, "n1", "", forged)]), *span(START, START + 9))
        self.assertEqual(self.rows("SELECT node, continues FROM events"), [("n1", 0), ("n1", 1)])
        self.assertIn('"quoted"\tü\\n', self.rows("SELECT text FROM events")[0][0])

    def test_pulling_again_adds_only_what_is_new(self):
        lines = ticks(400, every=30)
        server = self.serve(lines)
        self.pull(*server, *span(START + HOUR, START + 2 * HOUR), "--nodes", "n[1-2]")
        added = [source for source in self.pull(*server, *span(START, START + DAY)) if source["status"] == "ok"]
        self.assertEqual(sum(source["pulled"]["items"] for source in added), 400 - 61)
        self.assertEqual({source["status"] for source in self.pull(*server, *span(START, START + DAY))}, {"duplicate"})
        self.assertSameItems(self.messages(), marks(lines))

    def test_errors_first_and_then_everything_doubles_no_line(self):
        lines = [(time, node, "err" if at % 10 == 0 else level, text) for at, (time, node, level, text) in enumerate(ticks(400))]
        server = self.serve(lines)
        self.pull(*server, *span(START, START + HOUR), "--severity", "error")
        self.pull(*server, *span(START, START + HOUR))
        self.assertSameItems(self.messages(), marks(lines))

    def test_lines_that_reached_the_server_late_come_with_the_next_pull(self):
        lines = ticks(200)
        server = self.serve(lines[::2])
        self.pull(*server, *span(START, START + HOUR))
        self.add(lines[1::2])
        self.pull(*server, *span(START, START + HOUR))
        self.assertSameItems(self.messages(), marks(lines))

    def test_the_time_between_two_pulls_is_no_outage(self):
        server = self.serve(ticks(4 * 6 * 72, every=150))
        self.pull(*server, *span(START, START + DAY))
        self.pull(*server, *span(START + 2 * DAY, START + 3 * DAY))
        self.assertEqual(self.rows("SELECT * FROM failures"), [])

    def test_the_server_counts_and_nothing_is_pulled(self):
        lines = [(START * MICRO + (HOUR * hour + 9 + at) * MICRO, "n1", "", f"app: t{hour}.{at}") for hour in (3, 50) for at in range(hour)]
        counts = self.json("pull", self.case, "--counts", *self.serve(lines), *span(START, START + 4 * DAY))["counts"]
        self.assertEqual([(row["since"], row["count"]) for row in counts], [("2026-03-02T03:00:00Z", 3), ("2026-03-04T02:00:00Z", 50)])
        self.assertFalse(self.case.exists())
