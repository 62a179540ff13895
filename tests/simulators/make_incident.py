#!/usr/bin/env python3
"""Simulate five weeks of a cluster and write what its engineer would collect, with the truth beside it.

    make_incident.py DIR [--seed N] [--null]

DIR/bundle holds syslog, sacct output and a topology table. DIR/truth.json lists every outage and
black hole. With --null, nodes fail independently and nothing else happens: any correlation or
black hole reported there is a false one. Failure rates are far above a real cluster's, so that one
test week holds enough failures to score.
"""
from __future__ import annotations

import argparse
import heapq
import json
import random
from collections import deque
from dataclasses import asdict, dataclass, field
from datetime import datetime, timezone
from pathlib import Path

MINUTE, HOUR, DAY = 60, 3600, 86400

# In every message, {} stands for a random number.
CHAINS = [
    ["kernel: pcieport 0000:{}:01.0: AER: Corrected error received",
     "kernel: NVRM: GPU at PCI:0000:{}:00 link retrained after {} ms",
     "nvidia-persistenced[{}]: device {} stopped answering",
     "kernel: NVRM: Xid (PCI:0000:3b:00): 79, pid={}, GPU has fallen off the bus.",
     "kernel: watchdog: BUG: soft lockup - CPU#{} stuck for {}s!"],
    ["kernel: EDAC MC0: {} CE memory read error on DIMM_A1",
     "rasdaemon[{}]: page {} passed its corrected error threshold",
     "kernel: Soft offlining pfn {} at process address {}",
     "kernel: mce: [Hardware Error]: Machine check events logged",
     "kernel: Memory failure: {}: recovery action for kernel page: Ignored"],
    ["ipmievd[{}]: fan {} speed changed to {} rpm",
     "tuned[{}]: frequency cap now {} MHz",
     "kernel: CPU{}: Package temperature above threshold, cpu clock throttled",
     "bmc-agent[{}]: inlet sensor polled after {} retries",
     "bmc-agent[{}]: power limit lowered to {} W"],
    ["kernel: nvme nvme0: I/O {} QID {} timeout, aborting",
     "kernel: nvme nvme0: Abort status: {}",
     "systemd-journald[{}]: sync took {} ms",
     "kernel: INFO: task jbd2:{} blocked for more than {} seconds.",
     "kernel: EXT4-fs (nvme0n1p2): Remounting filesystem read-only"],
]
JOB_CHAIN = ["kernel: trainer: page allocation failure: order:{}",
             "kernel: trainer invoked oom-killer: order={}",
             "kernel: Out of memory: Killed process {} (trainer)",
             "kernel: Out of memory and no killable processes..."]
CASCADE_CHAIN = ["kernel: Lustre: request x{} to SERVER has timed out",
                 "kernel: Lustre: Connection to scratch-OST0001 (at SERVER) was lost",
                 "kernel: LustreError: {}: this client was evicted by SERVER",
                 "kernel: LustreError: {}: LBUG"]
NOISE = ["sshd[{}]: Accepted publickey for ops from 10.0.0.9 port {} ssh2",
         "systemd[1]: Started Session {} of User ops.",
         "dhclient[{}]: bound to 10.1.0.7 -- renewal in {} seconds.",
         "kernel: ACPI Error: No handler for Region [SYSI] ({})",
         "rsyslogd: action 'fwd' resumed after {} failed tries",
         "kernel: NVRM: Xid (PCI:0000:5e:00): 13, pid={}, Graphics Exception",
         "kernel: a.out[{}]: segfault at {} error 4 in libc.so.6",
         "chronyd[{}]: Selected source 10.0.0.1"]
ILLNESSES = {
    "scratch_full": "slurmstepd[{}]: error: cannot write /scratch/job{}: No space left on device",
    "gpu_driver": "kernel: NVRM: RmInitAdapter failed! ({}:{}:{})",
    "unknown": None,
}
SHUTDOWN = ["systemd-logind[{}]: System is rebooting.", "systemd[1]: Stopped target Multi-User System.",
            "systemd[1]: Reached target System Shutdown."]
BOOT = ["kernel: Linux version 6.8.0-45-generic (buildd@build) #45 SMP", "kernel: Command line: root=/dev/nvme0n1p2 ro",
        "systemd[1]: Startup finished in {}ms (kernel) + {}ms (userspace)."]


@dataclass
class Cluster:
    racks: int = 8
    chassis_per_rack: int = 3
    nodes_per_chassis: int = 6
    node_name: str = "gb{:03d}"
    server: str = "oss1"
    start: str = "2026-03-01T00:00:00+00:00"
    days: int = 35
    heartbeat: int = 10 * MINUTE
    failures_per_node_day: float = 0.045
    chains: list[list[str]] = field(default_factory=lambda: CHAINS)
    cascade_chain: list[str] = field(default_factory=lambda: CASCADE_CHAIN)
    noise: list[str] = field(default_factory=lambda: NOISE)
    shutdown: list[str] = field(default_factory=lambda: SHUTDOWN)
    boot: list[str] = field(default_factory=lambda: BOOT)


@dataclass
class Outage:
    node: str
    start: float
    end: float
    kind: str  # single, job, cascade, server, rack_power, site_power, maintenance or reboot
    job: int | None = None


@dataclass
class BlackHole:
    node: str
    start: float
    end: float
    kill_chance: float
    illness: str
    jobs_lost: int = 0


@dataclass
class Job:
    id: int
    label: str
    user: str
    submit: float
    size: int
    run_time: float
    state: str
    crashes_nodes: bool = False
    start: float = 0.0
    end: float | None = None
    nodes: list[str] = field(default_factory=list)


def hostlist(nodes: list[str]) -> str:
    """Slurm's short form: gb001 gb002 gb005 becomes gb[001-002,005]."""
    runs: dict[str, list[list[str]]] = {}
    for node in nodes:
        prefix = node.rstrip("0123456789")
        digits, own = node[len(prefix):], runs.setdefault(prefix, [])
        if own and int(own[-1][-1]) + 1 == int(digits):
            own[-1].append(digits)
        else:
            own.append([digits])
    ranges = {prefix: ",".join(run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in own) for prefix, own in runs.items()}
    return ",".join(prefix + (text if text.isdigit() else f"[{text}]") for prefix, text in ranges.items())


class Incident:
    def __init__(self, cluster: Cluster, seed: int, null: bool = False) -> None:
        self.cluster, self.null, self.rng = cluster, null, random.Random(seed)
        self.span = cluster.days * DAY
        self.epoch = datetime.fromisoformat(cluster.start).timestamp()
        chassis_count = cluster.racks * cluster.chassis_per_rack
        self.nodes = [cluster.node_name.format(i + 1) for i in range(chassis_count * cluster.nodes_per_chassis)]
        self.chassis = {n: f"chassis{i // cluster.nodes_per_chassis + 1:02d}" for i, n in enumerate(self.nodes)}
        per_rack = cluster.nodes_per_chassis * cluster.chassis_per_rack
        self.rack = {n: f"rack{i // per_rack + 1}" for i, n in enumerate(self.nodes)}
        self.hosts = self.nodes + [cluster.server]
        self.outages: dict[str, list[Outage]] = {host: [] for host in self.hosts}
        self.lines: list[tuple[float, str, str]] = []
        self.holes: dict[str, BlackHole] = {}
        self.collector_gap = (-1.0, -1.0)
        self.hot_chassis = None if null else self.chassis[self.rng.choice(self.nodes)]
        if not null:
            self.plan_shared_events()
        self.plan_single_failures()
        self.jobs = self.submit_jobs()
        self.schedule()
        self.chatter()

    def say(self, time: float, host: str, message: str) -> None:
        numbers = [self.rng.randrange(1, 30000) for _ in range(message.count("{}"))]
        self.lines.append((time, host, message.format(*numbers).replace("SERVER", self.cluster.server)))

    def say_chain(self, end: float, host: str, phrases: list[str]) -> None:
        time = end
        for phrase in reversed(phrases):
            time -= self.rng.uniform(12, 70)
            if self.rng.random() > 0.08:
                self.say(time, host, phrase)

    def take_down(self, outage: Outage, chain: list[str] | None = None) -> bool:
        """Adds the outage unless it would blur into another one."""
        taken = [(o.start, o.end) for o in self.outages[outage.node]] + [self.collector_gap]
        if outage.node in self.holes:
            taken.append((self.holes[outage.node].start, self.holes[outage.node].end))
        if outage.end > self.span - HOUR or any(a - HOUR < outage.end and outage.start < b + HOUR for a, b in taken):
            return False
        self.outages[outage.node].append(outage)
        if outage.kind in ("maintenance", "reboot"):
            for step, message in enumerate(self.cluster.shutdown):
                self.say(outage.start - 9 + 3 * step, outage.node, message)
        elif chain:
            self.say_chain(outage.start, outage.node, chain)
        for step, message in enumerate(self.cluster.boot):
            self.say(outage.end + 0.01 + 8 * step, outage.node, message)
        return True

    def fail(self, node: str, time: float, kind: str, chain: list[str] | None, job: int | None = None) -> Outage | None:
        outage = Outage(node, time, time + self.rng.uniform(1, 4) * HOUR, kind, job)
        return outage if self.take_down(outage, chain) else None

    def plan_shared_events(self) -> None:
        rng = self.rng
        gap, maintenance, power, rack_power, cascade, *holes = (
            day * DAY + rng.uniform(0, 6 * HOUR) for day in rng.sample(range(1, 27, 2), 8))
        self.collector_gap = (gap, gap + 90 * MINUTE)
        dark_rack = self.rack[rng.choice(self.nodes)]
        for host in self.hosts:
            self.take_down(Outage(host, maintenance + rng.uniform(0, 240), maintenance + 6 * HOUR + rng.uniform(0, 900), "maintenance"))
            self.take_down(Outage(host, power, power + 3 * HOUR + rng.uniform(0, 900), "site_power"))
            if self.rack.get(host) == dark_rack:
                self.take_down(Outage(host, rack_power, rack_power + 2 * HOUR + rng.uniform(0, 300), "rack_power"))
        self.fail(self.cluster.server, cascade, "server", self.cluster.chains[-1])
        for node in rng.sample(self.nodes, 10):
            self.fail(node, cascade + rng.uniform(5, 12) * MINUTE, "cascade", self.cluster.cascade_chain)
        for node, start, chance, illness in zip(rng.sample(self.nodes[:len(self.nodes) // 2], 3), holes, (1.0, 1.0, 0.6), ILLNESSES):
            self.holes[node] = BlackHole(node, start, start + (10 if chance == 1 else 36) * HOUR, chance, illness)
        for _ in range(25):
            time = rng.uniform(DAY, self.span)
            self.take_down(Outage(rng.choice(self.nodes), time, time + rng.uniform(4, 8) * MINUTE, "reboot"))

    def plan_single_failures(self) -> None:
        rng = self.rng
        for node in self.nodes:
            rate = self.cluster.failures_per_node_day / DAY * (5 if self.chassis[node] == self.hot_chassis else 1)
            time = 2 * HOUR + rng.expovariate(rate)
            while time < self.span:
                self.fail(node, time, "single", None if rng.random() < 0.05 else rng.choice(self.cluster.chains))
                time += rng.expovariate(rate)

    def submit_jobs(self) -> list[Job]:
        rng, jobs, time = self.rng, [], 0.0
        users = {f"user{i:02d}": rng.choice([0.03, 0.08, 0.15, 0.4]) for i in range(30)}  # chance that a job fails
        while (time := time + rng.expovariate(len(self.nodes) * 0.2 / HOUR)) < self.span:
            user, run_time = rng.choice(list(users)), min(rng.lognormvariate(7.8, 1.0), DAY)
            state = "FAILED" if rng.random() < users[user] else rng.choices(["COMPLETED", "TIMEOUT", "CANCELLED by 1001"], [90, 4, 6])[0]
            if state == "FAILED" and rng.random() < 0.6:
                run_time = rng.uniform(2, 60)
            jobs.append(Job(0, "", user, time, rng.choices([1, 2, 4, 8, 16], [60, 15, 12, 8, 5])[0], run_time, state))
        for array in range(4):  # broken job arrays: they look like a black hole on whichever nodes are idle
            time = rng.uniform(DAY, self.span - DAY)
            jobs += [Job(0, f"{900000 + array}_{task}", f"user{array:02d}", time, 1, rng.uniform(2, 20), "FAILED") for task in range(200)]
        if not self.null:
            jobs += [Job(0, "", "user29", rng.uniform(DAY, 27 * DAY), 16, 5 * HOUR, "COMPLETED", True) for _ in range(4)]
        jobs.sort(key=lambda job: job.submit)
        for number, job in enumerate(jobs):
            job.id = 100000 + number
            job.label = job.label or str(job.id)
        return jobs

    def schedule(self) -> None:
        """First come, first served, on the first idle nodes, so a node that is always idle draws the most jobs."""
        events: list[tuple[float, int, str, Job | str]] = []
        pushed = 0

        def push(time: float, what: str, subject: Job | str) -> None:
            nonlocal pushed
            pushed += 1
            heapq.heappush(events, (time, pushed, what, subject))

        def push_outage(outage: Outage) -> None:
            push(outage.start, "down", outage.node)
            push(outage.end + 2 * MINUTE, "up", outage.node)

        def finish(job: Job, time: float) -> None:
            job.end = time
            for node in job.nodes:
                del running[node]

        running: dict[str, Job] = {}
        down: set[str] = set()
        queue: deque[Job] = deque()
        for job in self.jobs:
            push(job.submit, "submit", job)
        for node in self.nodes:
            for outage in self.outages[node]:
                push_outage(outage)
        while events and events[0][0] < self.span:
            time, _, what, subject = heapq.heappop(events)
            if isinstance(subject, Job):
                if what == "submit":
                    queue.append(subject)
                elif subject.end is None:
                    finish(subject, time)
            elif what == "up":
                down.discard(subject)
            else:
                down.add(subject)
                if subject in running:
                    running[subject].state = "NODE_FAIL"
                    finish(running[subject], time)
            while queue and len(idle := [n for n in self.nodes if n not in running and n not in down]) >= queue[0].size:
                job = queue.popleft()
                job.start, job.nodes = time, idle[:job.size]
                running.update(dict.fromkeys(job.nodes, job))
                for outage in self.start_job(job):
                    push_outage(outage)
                push(time + job.run_time, "end", job)

    def start_job(self, job: Job) -> list[Outage]:
        for hole in (self.holes[n] for n in job.nodes if n in self.holes):
            if hole.start <= job.start < hole.end and self.rng.random() < hole.kill_chance:
                job.state, job.run_time, job.crashes_nodes = "FAILED", self.rng.uniform(2, 30), False
                hole.jobs_lost += 1
                if message := ILLNESSES[hole.illness]:
                    self.say(job.start + 1, hole.node, message)
        if not job.crashes_nodes:
            return []
        crashes = (self.fail(n, job.start + 10 * MINUTE + self.rng.uniform(0, 90), "job", JOB_CHAIN, job.id)
                   for n in self.rng.sample(job.nodes, 6))
        return [outage for outage in crashes if outage]

    def chatter(self) -> None:
        """Heartbeats, harmless messages, and chains that start but lead to nothing."""
        rng = self.rng
        for host in self.hosts:
            for time in range(rng.randrange(self.cluster.heartbeat), self.span, self.cluster.heartbeat):
                if rng.random() > 0.01:
                    self.say(time + rng.random(), host, "CRON[{}]: (root) CMD (/usr/lib/sysstat/sa1 1 1)")
            for _ in range(20 * self.cluster.days):
                self.say(rng.uniform(0, self.span), host, rng.choice(self.cluster.noise))
            for _ in range(self.cluster.days):
                self.say(rng.uniform(0, self.span), host, rng.choice(rng.choice(self.cluster.chains)[:-1]))
            for length, per_day in ((2, 0.1), (3, 0.005)):
                for _ in range(self.cluster.days):
                    if rng.random() < per_day:
                        self.say_chain(rng.uniform(HOUR, self.span), host, rng.choice(self.cluster.chains)[:length])

    def heard_lines(self) -> list[tuple[float, str, str]]:
        silent = {host: [(o.start, o.end) for o in outages] + [self.collector_gap] for host, outages in self.outages.items()}
        return sorted(line for line in self.lines if not any(a <= line[0] <= b for a, b in silent[line[1]]))

    def date(self, time: float) -> datetime:
        return datetime.fromtimestamp(self.epoch + time, timezone.utc)

    def write_syslog(self, bundle: Path) -> None:
        with open(bundle / "messages", "w") as out:
            for time, host, message in self.heard_lines():
                out.write(f"{self.date(time).isoformat(timespec='microseconds')} {host} {message}\n")

    def write(self, folder: Path) -> None:
        bundle = folder / "bundle"
        bundle.mkdir(parents=True, exist_ok=True)
        self.write_syslog(bundle)
        places = "".join(f"{n},{self.chassis[n]},{self.rack[n]}\n" for n in self.nodes)
        (bundle / "topology.csv").write_text("node,chassis,rack\n" + places)
        with open(bundle / "sacct.txt", "w") as out:
            out.write("JobID|JobName|User|Partition|State|ExitCode|Submit|Start|End|NNodes|NCPUS|NodeList\n")
            for job in self.jobs:
                if job.end is not None:
                    times = "|".join(f"{self.date(t):%Y-%m-%dT%H:%M:%S}" for t in (job.submit, job.start, job.end))
                    partition = "large" if job.size > 4 else "small"
                    out.write(f"{job.label}|train|{job.user}|{partition}|{job.state}|{int(job.state == 'FAILED')}:0"
                              f"|{times}|{job.size}|{job.size * 128}|{hostlist(job.nodes)}\n")
        (folder / "truth.json").write_text(json.dumps(self.truth(), indent=1))

    def truth(self) -> dict[str, object]:
        def dated(item: Outage | BlackHole) -> dict[str, object]:
            return asdict(item) | {"start": self.date(item.start).isoformat(), "end": self.date(item.end).isoformat()}

        outages = sorted((o for per_host in self.outages.values() for o in per_host), key=lambda o: o.start)
        return {"outages": [dated(o) for o in outages],
                "black_holes": [dated(hole) for hole in self.holes.values()],
                "hot_chassis": self.hot_chassis,
                "collector_gap": None if self.null else [self.date(t).isoformat() for t in self.collector_gap]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--null", action="store_true")
    args = parser.parse_args()
    Incident(Cluster(), args.seed, args.null).write(args.folder)
