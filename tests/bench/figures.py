#!/usr/bin/env python3
"""Writes the tables of speed and memory in docs/figures.md, from one run of the benchmarks on one machine.

    figures.py [--large]    build and run every benchmark; their output is also kept in build/bench/output.txt
    figures.py FILE...      take saved output of faultline_bench instead

The table of the benchmark NAME replaces what stands between <!-- NAME --> and <!-- end -->, and the hardware goes
after <!-- machine -->. The rest of the page is kept. A benchmark that did not run loses its old figures.
"""
import argparse
import re
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGE = ROOT / "docs" / "figures.md"
OUTPUT = ROOT / "build" / "bench" / "output.txt"
REGION = re.compile(r"^<!-- (\w+) -->\n.*?^<!-- end -->$", re.MULTILINE | re.DOTALL)

# The lines that tests/bench/main.cpp prints.
TIME = r"([\d.]+) ms *(?:\((MISSED )?target ([\d.e+]+)\))?"
TIMING = re.compile(rf"(.+?) +n=(\d+) +median +{TIME} *p95 +{TIME} *")
FIGURE = re.compile(r"(.+?) +([\d.]+) +\((MISSED )?target (at least|at most) ([\d.e+]+)\)")

COLUMNS = ("What", "Runs", "Result", "95th percentile", "Target")
PROGRAMS = ("faultline", "lnav")  # their names keep their small letter at the start of a row
LEAST_RUNS_FOR_P95 = 20

Row = tuple[str, str, str, str, str]


@dataclass
class Results:
    machine: str = ""
    rows: dict[str, list[Row]] = field(default_factory=dict)  # by benchmark


def number(value: float) -> str:
    """Three significant digits, or all that stand before the point."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(milliseconds: str) -> str:
    value = float(milliseconds)
    return f"{number(value / 1000)} s" if value >= 999.5 else f"{number(value)} ms"


def label(text: str) -> str:
    text = text.strip().replace("|", "\\|")
    return text if text.startswith(PROGRAMS) else text[0].upper() + text[1:]


def marked(target: str, missed: str | None) -> str:
    return f"{target} (**missed**)" if missed else target


def row_of(line: str) -> Row | None:
    if match := TIMING.fullmatch(line):
        what, runs, median, median_missed, median_target, p95, p95_missed, p95_target = match.groups()
        targets = [marked(duration(median_target), median_missed)] if median_target else []
        if p95_target:
            targets.append(marked(f"95th percentile {duration(p95_target)}", p95_missed))
        return label(what), runs, duration(median), duration(p95) if int(runs) >= LEAST_RUNS_FOR_P95 else "", "; ".join(targets)
    if match := FIGURE.fullmatch(line):
        what, value, missed, direction, target = match.groups()
        return label(what), "", number(float(value)), "", marked(f"{number(float(target))} {direction}", missed)
    if line.startswith("part: "):
        return f"**{label(line.removeprefix('part: '))}**", "", "", "", ""
    return None


def parse(lines: Iterable[str]) -> Results:
    """Lines that are no result, such as those of the build, are passed over."""
    results = Results()
    running = None
    for line in lines:
        key, _, value = line.partition(": ")
        if key == "machine":
            if results.machine not in ("", value):
                sys.exit(f"The output comes from two machines:\n  {results.machine}\n  {value}")
            results.machine = value
        elif key == "benchmark":
            if running:
                break
            if results.rows.get(value):
                sys.exit(f"The output holds two runs of the benchmark {value}. Keep one.")
            running, results.rows[value] = value, []
        elif key == "finished":
            running = None
        elif running and (row := row_of(line)):
            results.rows[running].append(row)
    if running:
        sys.exit(f"The benchmark {running} did not finish.")
    if not results.machine or not any(results.rows.values()):
        sys.exit("There is no output of faultline_bench to take figures from.")
    return results


def table(rows: list[Row]) -> str:
    if not rows:
        return "This run did not measure it."
    used = [column for column in range(len(COLUMNS)) if any(row[column] for row in rows)]
    lines = ["| " + " | ".join(row[column] for column in used) + " |" for row in (COLUMNS, *rows)]
    return "\n".join([lines[0], "|---" * len(used) + "|", *lines[1:]]).replace("|  ", "| ")


def filled(page: str, results: Results) -> str:
    if homeless := results.rows.keys() - set(REGION.findall(page)):
        sys.exit(f"{PAGE} has no place for {', '.join(sorted(homeless))}. Add a line <!-- NAME --> and a line <!-- end -->.")

    def region(match: re.Match[str]) -> str:
        name = match[1]
        if name != "machine" and not results.rows.get(name):
            print(f"{name}: not measured", file=sys.stderr)
        text = f"The machine: {results.machine}." if name == "machine" else table(results.rows.get(name, []))
        return f"<!-- {name} -->\n\n{text}\n\n<!-- end -->"

    return REGION.sub(region, page)


def run_benchmarks(names: Iterable[str], large: bool) -> None:
    """Each in a process of its own, so that none counts another's memory. A missed target does not stop the run."""
    OUTPUT.parent.mkdir(parents=True, exist_ok=True)
    with OUTPUT.open("w") as output:
        for name in names:
            print(f"Running {name}", flush=True)
            logs = ["tests/bench/logs.sh", "--large"] if large else ["tests/bench/logs.sh"]
            subprocess.run(logs if name == "logs" else ["installers/setup.sh", "bench", name], cwd=ROOT, stdout=output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--large", action="store_true", help="also measure a log of 50M lines, which takes 8 GB of disk")
    args = parser.parse_args()
    page = PAGE.read_text(encoding="utf-8")
    if not args.files:
        run_benchmarks((name for name in REGION.findall(page) if name != "machine"), args.large)
    try:
        lines = [line for file in args.files or [OUTPUT] for line in file.read_text(encoding="utf-8").splitlines()]
    except OSError as error:
        sys.exit(str(error))
    PAGE.write_text(filled(page, parse(lines)), encoding="utf-8")


if __name__ == "__main__":
    main()
