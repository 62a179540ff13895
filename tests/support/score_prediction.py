#!/usr/bin/env python3
"""Score the alarms of `faultline predict` against the truth of simulated incidents.

    score_prediction.py FAULTLINE [--variant NAME] [--seeds 1-5]

The scores of all seeds together go to standard output as JSON: under "truth" by the moments at which the
nodes really died, and under "own" as the program itself counts them.
"""
import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
from score_incident import VARIANTS, make_incident, seconds, simulate  # noqa: E402

HORIZON, LEAST_LEAD, TRAINING = 900, 20, 28 * 86400
LEFT_OUT = {"maintenance", "reboot", "site_power"}


def score_alarms(truth: dict[str, Any], alarms: list[dict[str, Any]], tested_from: float, totals: Counter[str]) -> list[float]:
    """Adds to the totals, and gives the lead of each failure that was predicted."""
    deaths, raised = defaultdict(list), defaultdict(list)
    for outage in truth["outages"]:
        if outage["kind"] not in LEFT_OUT and seconds(outage["start"]) >= tested_from:
            deaths[outage["node"]].append(seconds(outage["start"]))
            totals["failures"] += 1
    for alarm in alarms:
        time = seconds(alarm["time"])
        raised[alarm["node"]].append(time)
        totals["alarms"] += 1
        lead = min((death - time for death in deaths[alarm["node"]] if 0 <= death - time <= HORIZON), default=None)
        totals["false" if lead is None else "in_time" if lead >= LEAST_LEAD else "late"] += 1
    warnings = ([death - time for time in raised[node] if LEAST_LEAD <= death - time <= HORIZON]
                for node in deaths for death in deaths[node])
    return [max(leads) for leads in warnings if leads]


def share(part: int, whole: int) -> float | None:
    return round(part / whole, 3) if whole else None


def own_scores(results: list[dict[str, Any]], rule: str | None) -> dict[str, float | None]:
    scores = [result["baseline"][rule] if rule else result for result in results]
    leads = [score["median_lead_s"] for score in scores if score["median_lead_s"]]
    in_time, late, false = (sum(score[key] for score in scores) for key in ("alarms_in_time", "late_alarms", "false_alarms"))
    return {"recall": share(sum(score["predicted"] for score in scores), sum(result["failures"] for result in results)),
            "precision": share(in_time, in_time + late + false), "late_alarms": late, "false_alarms": false,
            "median_lead_s": round(statistics.median(leads)) if leads else None}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("faultline")
    parser.add_argument("--variant", choices=VARIANTS, default="default")
    parser.add_argument("--seeds", default="1")
    args = parser.parse_args()

    totals: Counter[str] = Counter()
    leads, results = [], []
    first, _, last = args.seeds.partition("-")
    for seed in range(int(first), int(last or first) + 1):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            options = simulate(args.variant, seed, False, folder)
            command = [args.faultline, "predict", folder / "bundle", *options, "--format", "json"]
            results.append(json.loads(subprocess.run(command, check=True, capture_output=True).stdout))
            start = seconds(make_incident.Cluster(**VARIANTS[args.variant]).start)
            leads += score_alarms(json.loads((folder / "truth.json").read_text()), results[-1]["alarms"], start + TRAINING, totals)
    print(json.dumps({"truth": {"failures": totals["failures"], "alarms": totals["alarms"],
                                "recall": share(len(leads), totals["failures"]), "precision": share(totals["in_time"], totals["alarms"]),
                                "late_alarms": totals["late"], "false_alarms": totals["false"],
                                "median_lead_s": round(statistics.median(leads)) if leads else None},
                      "own": {rule or "topics": own_scores(results, rule) for rule in (None, "frequency", "error_lines")}}))


if __name__ == "__main__":
    main()
