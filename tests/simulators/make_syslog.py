#!/usr/bin/env python3
"""Write a central syslog of any size, from 4,096 hosts over 30 days.

    make_syslog.py LINES [SEED] [--loghub DIR] > messages

With --loghub, messages are drawn from Loghub's Thunderbird and Linux samples, which are not part of this project. The
benchmarks use those. Without it, they are the messages of make_incident.py. The numbers in their variable parts are
redrawn on every line.
"""
import argparse
import csv
import random
import re
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
import make_incident  # noqa: E402

HOSTS = [f"gpu-r{rack:03}-n{node:02}" for rack in range(256) for node in range(16)]
START, SPAN = 1_772_323_200, 30 * 86_400  # from 2026-03-01T00:00:00Z

Shape = tuple[str, list[int]]  # a message as a %-format, with the upper bound of each number in it


def simulated_shapes() -> list[Shape]:
    """Harmless messages are listed 20 times over, so that they make up most of the log."""
    faults = [message for chain in make_incident.CHAINS for message in chain] + make_incident.JOB_CHAIN
    return [(message.replace("%", "%%").replace("{}", "%d") + "\n", [30_000] * message.count("{}"))
            for message in make_incident.NOISE * 20 + faults]


def loghub_shapes(folder: Path) -> list[Shape]:
    shapes = []
    for name in ("Thunderbird", "Linux"):
        with open(folder / f"{name}_2k.log_structured.csv", newline="") as file:
            for row in csv.DictReader(file):
                fixed = set(row["EventTemplate"].split())
                bounds = [65_536]

                def slot(number: re.Match[str]) -> str:
                    bounds.append(10 ** min(len(number[0]), 9))
                    return "%d"

                words = [
                    word if word in fixed else re.sub(r"\d+", slot, word)
                    for word in row["Content"].replace("%", "%%").split()
                ]
                program = re.sub(r"[^\w.-].*", "", row["Component"].rsplit("/")[-1]) or "kernel"
                shapes.append((f"{program}[%d]: {' '.join(words)}\n", bounds))
    return shapes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("lines", type=int)
    parser.add_argument("seed", type=int, nargs="?", default=1)
    parser.add_argument("--loghub", type=Path, metavar="DIR", help="the folder of Thunderbird_2k.log_structured.csv and Linux's")
    args = parser.parse_args()
    lines, draw = args.lines, random.Random(args.seed).random
    shapes = loghub_shapes(args.loghub) if args.loghub else simulated_shapes()
    second, stamp = -1, ""
    for index in range(lines):
        now, micros = divmod(int((index + draw()) * SPAN * 1e6 / lines), 1_000_000)
        if now != second:
            second, stamp = now, time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(START + now))
        shape, bounds = shapes[int(draw() * len(shapes))]
        message = shape % tuple([int(draw() * bound) for bound in bounds])
        sys.stdout.write(f"{stamp}.{micros:06}+00:00 {HOSTS[int(draw() * len(HOSTS))]} {message}")


if __name__ == "__main__":
    main()
