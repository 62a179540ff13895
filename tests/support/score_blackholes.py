#!/usr/bin/env python3
"""Score `faultline blackholes` against the truth of simulated incidents.

    score_blackholes.py FAULTLINE [--variant NAME] [--seeds 1-20] [--null] [--no-users] [--no-logs]

The totals over all seeds go to standard output as JSON, and what went wrong to standard error.
"""
import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
from score_incident import VARIANTS, simulate  # noqa: E402


def score(program, folder, options, totals):
    truth = {hole["node"]: hole for hole in json.loads((folder / "truth.json").read_text())["black_holes"]}
    output = subprocess.run([program, "blackholes", folder / "bundle", "--format", "json", *options],
                            check=True, capture_output=True).stdout
    found = {hole["node"]: hole for hole in json.loads(output)["nodes"]}
    faults = [f"{node} is no black hole" for node in found.keys() - truth.keys()]
    totals["false"] += len(faults)
    for node, hole in truth.items():
        if hole["jobs_lost"] < 10:
            continue
        totals["planted"] += 1
        if node not in found:
            faults.append(f"{node} was missed, with {hole['jobs_lost']} jobs lost")
            continue
        totals["found"] += 1
        error = abs(found[node]["jobs_lost"] / hole["jobs_lost"] - 1)
        totals["worst_error_pct"] = max(totals["worst_error_pct"], round(100 * error))
        if error > 0.25 or found[node]["illness"] != hole["illness"]:
            faults.append(f"{node}: {found[node]['jobs_lost']} and {found[node]['illness']}, not {hole}")
    totals["seeds"] += 1
    totals["seeds_right"] += not faults
    return faults


def drop_user_column(listing):
    rows = [line.split("|") for line in listing.read_text().splitlines()]
    user = rows[0].index("User")
    listing.write_text("".join("|".join(row[:user] + row[user + 1:]) + "\n" for row in rows))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--variant", choices=VARIANTS, default="default")
    parser.add_argument("--seeds", default="1-20")
    parser.add_argument("--null", action="store_true")
    parser.add_argument("--no-users", action="store_true", help="take the User column out of the jobs")
    parser.add_argument("--no-logs", action="store_true", help="leave out the syslog, so that no illness shows")
    arguments = parser.parse_args()

    totals = Counter()
    first, _, last = arguments.seeds.partition("-")
    for seed in range(int(first), int(last or first) + 1):
        with tempfile.TemporaryDirectory() as folder:
            options = simulate(arguments.variant, seed, arguments.null, Path(folder))
            if arguments.no_users:
                drop_user_column(Path(folder, "bundle/sacct.txt"))
            if arguments.no_logs:
                Path(folder, "bundle/messages").unlink()
            for fault in score(arguments.program, Path(folder), options, totals):
                print(f"seed {seed}: {fault}", file=sys.stderr)
    print(json.dumps(totals))


if __name__ == "__main__":
    main()
