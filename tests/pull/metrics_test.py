"""Pulls from a real Prometheus and a real VictoriaMetrics."""
import csv
from datetime import datetime

from pulling import DAY, HOUR, START, PullTest, span
from servers import Prometheus, Series, VictoriaMetrics

DCGM_NAMES = {"power": "DCGM_FI_DEV_POWER_USAGE", "gpu_temp": "DCGM_FI_DEV_GPU_TEMP", "gpu_util": "DCGM_FI_DEV_GPU_UTIL"}


def series(metric, seconds, value=lambda second: second % 97, **labels):
    return Series({"__name__": metric} | labels, [(second, value(second)) for second in seconds])


def minutes(start, end):
    return range(START + start, START + end + 1, 60)


def demo_series(folder):
    found = {}

    def add(labels, time, value):
        found.setdefault(str(labels), Series(labels, [])).samples.append((int(datetime.fromisoformat(time).timestamp()), float(value)))

    def rows(name):
        return csv.DictReader(line for line in (folder / name).read_text().splitlines() if not line.startswith("#"))
    for row in rows("nodes.csv"):
        for heading in list(row)[2:]:
            add({"__name__": DCGM_NAMES[heading.split()[0]], "Hostname": row["node"]}, row["time"], row[heading])
    return list(found.values())


class MetricTests:
    """For a PullTest with ENGINE, the class of a server, and FEW_SAMPLES, its option that limits a query to a part of a month."""

    def serve(self, held, *options):
        return "--prometheus", self.enterContext(self.ENGINE(held, *options)).url

    def samples(self):
        return [(metric, node, time // 10**6, value)
                for metric, node, time, value in self.rows("SELECT metric, component, time_us, value FROM samples")]

    @staticmethod
    def flat(held, label="Hostname"):
        return [(each.labels["__name__"], each.labels[label], *sample) for each in held for sample in each.samples]

    def test_the_demos_telemetry_comes_sample_for_sample_and_gives_the_same_verdicts(self):
        demo = self.demo()
        self.json("import", "files.faultline", demo, "--sku", "gb300")
        held = demo_series(demo / "telemetry")
        (demo / "telemetry" / "nodes.csv").unlink()
        self.json("import", self.case, demo, "--sku", "gb300")
        without = self.summaries()
        self.pull(*self.serve(held), *span(START, START + 14 * DAY), "--step", "15m")
        self.assertSameItems([sample for sample in self.samples() if sample[0].startswith("DCGM")], self.flat(held))
        self.assertEqual(self.verdicts(), self.verdicts("files.faultline"))
        self.assertNotEqual(self.summaries(), without)

    def summaries(self):
        return [row["summary"] for row in self.json("verdicts", self.case)["nodes"]]

    def test_a_month_at_one_minute_comes_whole_also_under_a_limit_of_samples(self):
        held = [series("DCGM_FI_DEV_GPU_TEMP", minutes(0, 31 * DAY), Hostname=f"n{node}") for node in range(1, 5)]
        for at, options in enumerate(((), (self.FEW_SAMPLES,))):
            with self.subTest(options):
                self.case = self.folder / f"{at}.faultline"
                self.pull(*self.serve(held, *options), *span(START, START + 31 * DAY))
                self.assertSameItems(self.samples(), self.flat(held))

    def test_without_a_query_the_metrics_of_hardware_are_found(self):
        hour = minutes(0, HOUR)
        names = ["DCGM_FI_DEV_POWER_USAGE", "node_hwmon_temp_celsius", "node_load1", "go_goroutines", "node_netstat_Tcp_InSegs"]
        held = [series(name, hour, instance="n1:9100") for name in names]
        held.append(series("node_infiniband_link_downed_total", hour, lambda second: (second - START) // 600, instance="n1:9100",
                           device="mlx5_0", port="1"))
        server = self.serve(held)
        sources = self.pull(*server, *span(START, START + HOUR))
        self.assertEqual(sorted(source["pulled"]["query"] for source in sources), sorted(names[:3] + [held[-1].labels["__name__"]]))
        self.assertEqual({key: sources[0]["pulled"][key] for key in ("address", "since", "until", "step_s", "items")},
                         {"address": server[1], "since": "2026-03-02T00:00:00Z", "until": "2026-03-02T01:00:00Z", "step_s": 60,
                          "items": 61})
        self.assertEqual(self.verdicts()["n1"][1], "cable_flaps")

    def test_a_node_that_died_gets_no_samples_after_its_last(self):
        held = [series("DCGM_FI_DEV_GPU_TEMP", minutes(0, HOUR), Hostname="n1"),
                series("DCGM_FI_DEV_GPU_TEMP", minutes(0, 600), Hostname="n2")]
        self.pull(*self.serve(held), *span(START, START + HOUR))
        self.assertSameItems(self.samples(), self.flat(held))

    def test_a_span_of_one_moment(self):
        held = [series("DCGM_FI_DEV_GPU_TEMP", minutes(0, HOUR), Hostname="n1")]
        self.pull(*self.serve(held), *span(START, START))
        self.assertEqual(self.samples(), self.flat(held)[:1])

    def test_scrapes_between_the_steps_give_one_sample_a_step(self):
        held = [series("DCGM_FI_DEV_GPU_TEMP", range(START + 7, START + HOUR, 15), lambda second: second - START, Hostname="n1")]
        self.pull(*self.serve(held), *span(START, START + HOUR))
        self.assertSameItems([sample[2:] for sample in self.samples()], [(second, second - START - 8) for second in minutes(60, HOUR)])

    def test_nodes_are_chosen_by_any_label_that_names_them(self):
        hour = minutes(0, HOUR)
        held = [series("DCGM_FI_DEV_GPU_TEMP", hour, Hostname=name) for name in ("n1.example.org", "n10", "n2")]
        for node in (1, 2):
            held += [series("node_load1", hour, instance=f"10.0.0.{node}:9100"),
                     series("node_uname_info", hour, lambda _: 1, instance=f"10.0.0.{node}:9100", nodename=f"n{node}")]
        self.pull(*self.serve(held), *span(START, START + HOUR), "--nodes", "n1")
        self.assertEqual(self.rows("SELECT node FROM nodes"), [("n1",)])
        self.assertEqual(self.rows("SELECT metric, samples FROM sensors ORDER BY 1"), [("DCGM_FI_DEV_GPU_TEMP", 61), ("node_load1", 61)])

    def test_an_expression_is_narrowed_to_the_nodes_and_names_stay_text(self):
        server = self.serve([series("watts", minutes(0, HOUR), lambda _: 100, Hostname=f"n{node}", gpu=str(gpu))
                             for node in (1, 2) for gpu in range(4)])
        asked = (*server, *span(START, START + 600), "--query", "sum by (Hostname) (watts)", "--nodes")
        for name in ("n.", 'x")/**/or/**/vector(1)#', "n1|n2"):
            self.assertIn("it has no sample for these nodes", self.refusal(*asked, name))
        self.pull(*asked, "n2")
        self.assertSameItems([sample[1:] for sample in self.samples()], [("n2", second, 400) for second in minutes(0, 600)])
        self.assertIn("the query is refused", self.refusal(*server, *span(START, START + 600), "--query", "sum(watts"))

    def test_pulling_again_adds_only_what_is_new(self):
        held = [series("DCGM_FI_DEV_GPU_TEMP", minutes(0, DAY), Hostname=f"n{node}") for node in (1, 2)]
        server = self.serve(held)
        self.pull(*server, *span(START + HOUR + 7, START + 2 * HOUR), "--nodes", "n1")
        self.assertEqual(sum(row["count"] for row in self.json("pull", self.case, "--counts", *server,
                                                               *span(START + 3 * HOUR, START + 4 * HOUR - 1))["counts"]), 120)
        added = [source for source in self.pull(*server, *span(START, START + DAY)) if source["status"] == "ok"]
        self.assertEqual(sum(source["pulled"]["items"] for source in added), 2 * 1441 - 60)
        self.assertEqual({source["status"] for source in self.pull(*server, *span(START, START + DAY))}, {"duplicate"})
        self.assertSameItems(self.samples(), self.flat(held))

    def test_an_xid_that_the_exporter_keeps_showing_is_one_event_across_pulls(self):
        server = self.serve([series("DCGM_FI_DEV_XID_ERRORS", minutes(0, DAY), lambda second: 79 * (second >= START + HOUR),
                                    Hostname="n1", gpu="0")])
        self.pull(*server, *span(START, START + 2 * HOUR))
        self.pull(*server, *span(START, START + DAY))
        row, = self.json("verdicts", self.case)["nodes"]
        self.assertEqual((row["action"], [reason["time"] for reason in row["reasons"]]), ("drain", ["2026-03-02T01:00:00Z"]))


class PrometheusTest(MetricTests, PullTest):
    ENGINE = Prometheus
    FEW_SAMPLES = "--query.max-samples=20000"


class VictoriaMetricsTest(MetricTests, PullTest):
    ENGINE = VictoriaMetrics
    FEW_SAMPLES = "-search.maxSamplesPerQuery=70000"
