"""What the cases' make.py scripts share. run_cases.py puts this folder on PYTHONPATH."""
import datetime
import os
import random
import sys
import time
from pathlib import Path

DAY = 86400
CRON_LINE = "CRON[71]: (root) CMD (/usr/lib/sysstat/sa1 1 1)"
CRASHES_START = 1772323200


def iso(seconds):
    """The time that many seconds into February 2026, with no zone."""
    return (datetime.datetime(2026, 2, 1) + datetime.timedelta(seconds=int(seconds))).isoformat()


def utc(epoch):
    return time.strftime("%Y-%m-%dT%H:%M:%S+00:00", time.gmtime(epoch))


def write_text(name, text, folder="in"):
    path = Path(folder, name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write(name, lines, folder="in"):
    write_text(name, "".join(line + "\n" for line in lines), folder)


def write_syslog(name, lines):
    """Each line is (seconds, "host tag: message"). They are written in the order given."""
    write(name, [f"{iso(at)}+00:00 {text}" for at, text in lines])


def write_jobs(jobs):
    """sacct's listing. Each job is (start, end, node, user, completed), and starts as it is submitted."""
    write("sacct.txt", ["JobID|User|Partition|State|ExitCode|Submit|Start|End|NCPUS|NodeList"] + [
        f"{1000 + i}|{user}|batch|{'COMPLETED|0:0' if ok else 'FAILED|1:0'}|{iso(start)}|{iso(start)}|{iso(end)}|8|{node}"
        for i, (start, end, node, user, ok) in enumerate(sorted(jobs))])


def write_nccl_run(name, nodes, peak):
    """An all_reduce run that peaks at that busbw, from the simulator of test results."""
    sys.path.insert(0, os.environ["SIMULATORS"])
    from make_results import nccl_output
    write_text(f"{name}.out", nccl_output(nodes, peak, random.Random(name)))


def write_independent_crashes(lines_in_the_middle=()):
    """messages and topology.csv, in the working folder: 24 nodes in 4 racks crash independently, at one rate, for 14 days."""
    rng = random.Random(5)
    lines = []
    for node in range(24):
        down_until = None
        for step in range(14 * 144):
            if down_until and step < down_until:
                continue
            booted, down_until = down_until, None
            text = "kernel: Linux version 6.1.0-18-amd64 (gcc 12.2.0) #1 SMP" if booted else CRON_LINE
            lines.append((CRASHES_START + step * 600 + node * 20, f"n{node:02} {text}"))
            if 20 < step < 1990 and rng.random() < 1 / 700:
                down_until = step + 9
    log = [f"{utc(at)} {text}" for at, text in sorted(lines)]
    log[len(log) // 2:len(log) // 2] = lines_in_the_middle
    write("messages", log, ".")
    write("topology.csv", ["node,rack"] + [f"n{node:02},rack{node // 6}" for node in range(24)], ".")
