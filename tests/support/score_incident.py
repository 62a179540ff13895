#!/usr/bin/env python3
"""Score `faultline failures` and `correlate` against the truth of a simulated incident.

    score_incident.py FAULTLINE [--variant NAME] [--seeds 1-10] [--null]

The totals over all seeds go to standard output as JSON.
"""
import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from datetime import datetime
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "simulators"))
import make_incident  # noqa: E402

CLASS_OF_KIND = {"single": "internal", "job": "internal", "server": "internal", "cascade": "external",
                 "rack_power": "external", "site_power": "external", "maintenance": "normal", "reboot": "normal"}
REASON_OF_KIND = {"rack_power": "power", "site_power": "power", "maintenance": "maintenance"}

# No signature knows any of these lines.
STRANGE_WORDS = {
    "chains": [[f"{program}[{{}}]: {word} {step} is {{}}" for step in ("level", "margin", "count", "state")]
               for program, word in (("vrmd", "rail"), ("fabricd", "lane"), ("coold", "pump"))],
    "cascade_chain": ["storc[{}]: waiting {} ms", "storc[{}]: no answer from SERVER", "storc[{}]: giving up"],
    "shutdown": ["rc: leaving multiuser mode", "rc: volumes parked after {} ms"],
    "boot": ["loader: image {} verified", "rc: entering multiuser mode"],
}
# Chains of unequal length, which share their last line and some others.
TANGLED_STEPS = {
    "linkd": "port {} retrained, credits low on {}, peer slow to answer, queue depth now {}",
    "memd": "page {} retired, scrub rate raised, peer slow to answer, spare row {} in use, bank {} isolated, refresh doubled",
    "psud": "input sagged to {} V, load moved to supply {}, queue depth now {}, capacitor at {} percent, standby rail asked for"}
TANGLED_CHAINS = [[f"{program}[{{}}]: {message}" for message in messages.split(", ")] + ["wdog[{}]: countdown at {}"]
                  for program, messages in TANGLED_STEPS.items()]
VARIANTS = {
    "default": {},
    "strange": {"node_name": "cn-a{:d}", "server": "store-b2", "heartbeat": 300, "racks": 6, "chassis_per_rack": 4,
                "nodes_per_chassis": 4, **STRANGE_WORDS},
    "sysv": {"node_name": "taurusi{:04d}", "server": "mds01", "heartbeat": 1800, "racks": 5, "chassis_per_rack": 2,
             "nodes_per_chassis": 9, "start": "2025-12-10T00:00:00+00:00",
             "shutdown": ["shutdown[{}]: shutting down for system reboot", "init: Switching to runlevel: 6", "exiting on signal 15"],
             "boot": ["syslogd 1.4.1: restart.", "kernel: klogd 1.4.1, log source = /proc/kmsg started.",
                      "kernel: Linux version 2.6.18-92.el5 (build@host) #1 SMP"]},
    "hourly": {"heartbeat": 3600, **STRANGE_WORDS},
    "tangled": {"node_name": "x3000c0s{:d}", "server": "mds-a", "heartbeat": 900, **STRANGE_WORDS, "chains": TANGLED_CHAINS},
}


def seconds(text):
    return datetime.fromisoformat(text.replace("Z", "+00:00")).timestamp()


def simulate(variant, seed, null, folder):
    """Writes the incident, and gives the options that its syslog needs."""
    incident = make_incident.Incident(make_incident.Cluster(**VARIANTS[variant]), seed, null)

    def write_bsd_syslog(bundle):
        with open(bundle / "messages", "w") as out:
            for time, host, message in incident.heard_lines():
                out.write(f"{incident.date(time):%b %e %H:%M:%S} {host} {message}\n")

    def write_rfc5424_syslog(bundle: Path) -> None:
        with open(bundle / "messages", "w") as out:
            for time, host, message in incident.heard_lines():
                tag, _, text = message.partition(": ")
                program, _, pid = tag.rstrip("]").partition("[")
                out.write(f"<30>1 {incident.date(time).isoformat(timespec='milliseconds')} {host} {program} {pid or '-'} - - {text}\n")

    incident.write_syslog = {"sysv": write_bsd_syslog, "tangled": write_rfc5424_syslog}.get(variant, incident.write_syslog)
    incident.write(folder)
    return ["--year", incident.cluster.start[:4]]


def score_outages(truth, reported, totals):
    unmatched = defaultdict(list)
    for outage in reported["failures"]:
        unmatched[outage["node"]].append(outage)
    totals["reported"] += len(reported["failures"])
    for true in truth["outages"]:
        kind, own = true["kind"], unmatched[true["node"]]
        totals["planted"] += 1
        totals[f"planted {kind}"] += 1
        # It must hold the middle of the true outage, and end within a minute of it.
        middle = (seconds(true["start"]) + seconds(true["end"])) / 2
        match = next((o for o in own if seconds(o["start"]) <= middle and o["end"]
                      and abs(seconds(o["end"]) - seconds(true["end"])) <= 60), None)
        if match:
            own.remove(match)
            totals["found"] += 1
            totals[f"classed {kind}"] += (match["class"], match["reason"]) == (CLASS_OF_KIND[kind], REASON_OF_KIND.get(kind, "other"))
    planted_gaps = [truth["collector_gap"]] if truth["collector_gap"] else []
    totals["gap named"] += len(reported["gaps"]) == len(planted_gaps) and all(
        abs(seconds(gap["start"]) - seconds(start)) < 300 and abs(seconds(gap["end"]) - seconds(end)) < 300
        for gap, (start, end) in zip(reported["gaps"], planted_gaps))


def score_correlation(truth, reported, totals):
    def nodes_of(kind, job=None):
        return {o["node"] for o in truth["outages"] if o["kind"] == kind and o["job"] == job}

    def named(nodes, key, value=None):
        return any(nodes <= set(i["nodes"]) and key in i["shared"] and value in (None, i["shared"][key]) for i in reported["incidents"])

    hotspots = [spot["name"] for spot in reported["spatial"]["hotspots"]]
    totals["hot chassis named"] += truth["hot_chassis"] in hotspots
    totals["with another hotspot"] += any(name != truth["hot_chassis"] for name in hotspots)
    totals["with a suspect"] += bool(reported["logical"]["suspects"])
    if truth["hot_chassis"]:
        totals["rack named"] += named(nodes_of("rack_power"), "rack")
        totals["cascade named"] += named(nodes_of("cascade") | nodes_of("server"), "server")
    for job in {o["job"] for o in truth["outages"] if len(nodes_of("job", o["job"])) > 1}:
        totals["planted crashes"] += 1
        totals["crashes named"] += named(nodes_of("job", job), "job", str(job))
    tests = {"temporal": reported["temporal"], "logical": reported["logical"]}
    for name, test in (tests | {level["level"]: level for level in reported["spatial"]["levels"]}).items():
        totals[f"p under 0.05 {name}"] += test["p"] < 0.05


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("faultline")
    parser.add_argument("--variant", choices=VARIANTS, default="default")
    parser.add_argument("--seeds", default="1")
    parser.add_argument("--null", action="store_true")
    args = parser.parse_args()

    totals = Counter()
    first, _, last = args.seeds.partition("-")
    for seed in range(int(first), int(last or first) + 1):
        with tempfile.TemporaryDirectory() as name:
            def run(*arguments):
                return json.loads(subprocess.run([args.faultline, *arguments, "--format", "json"], check=True, capture_output=True).stdout)

            folder = Path(name)
            options = simulate(args.variant, seed, args.null, folder)
            case = folder / "case.faultline"
            run("import", case, folder / "bundle", *options)
            truth = json.loads((folder / "truth.json").read_text())
            score_outages(truth, run("failures", case), totals)
            score_correlation(truth, run("correlate", case), totals)
            totals["seeds"] += 1
    print(json.dumps(totals, sort_keys=True))


if __name__ == "__main__":
    main()
