#!/usr/bin/env python3
"""Runs the real InfiniBand tools on a simulated fabric with planted faults, and keeps what they print.

    make_fabric.py SEED FOLDER [--sound]

FOLDER/in gets the output of ibnetdiscover, iblinkinfo and ibqueryerrors, of one collection or of two. FOLDER/planted.json
lists the bad cables, each as its two ends, and the bad switches. Every fabric has the counts of boots and of congestion.
It needs Debian's ibsim-utils, opensm and infiniband-diags, and neither root nor a network.
"""
import argparse
import json
import os
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

End = tuple[str, int]
# Where installers/setup.sh puts opensm.
UNPACKED = Path(__file__).resolve().parents[2] / "build/opensm/usr/sbin"


@dataclass
class Cable:
    lower: End
    upper: End
    options: str = ""

    def is_trunk(self) -> bool:
        return self.lower[0].startswith("leaf")


def design(draw: random.Random) -> tuple[list[Cable], int]:
    """Groups of hosts with a leaf for each rail, under spines. Returns the cables and the number of rails."""
    rails, groups, hosts, spines = draw.choice([1, 2, 4]), draw.randint(2, 3), draw.randint(6, 10), draw.randint(2, 4)
    cables = []
    for group in range(groups):
        for rail in range(rails):
            leaf = group * rails + rail + 1
            cables += [Cable((f"gpu{group * hosts + host:02} mlx5_{rail}", 1), (f"leaf{leaf}", host)) for host in range(1, hosts + 1)]
            cables += [Cable((f"leaf{leaf}", 20 + spine), (f"spine{spine}", leaf)) for spine in range(1, spines + 1)]
    return cables, rails


def net_file(cables: list[Cable]) -> str:
    ports: dict[str, list[str]] = {}
    for cable in cables:
        for (name, port), (peer, peer_port) in ((cable.lower, cable.upper), (cable.upper, cable.lower)):
            ports.setdefault(name, []).append(f'[{port}]\t"{peer}"[{peer_port}] {cable.options or "w=2 s=4"}\n')
    # The tools run on the first device of the file.
    names = sorted(ports, key=lambda name: not name.startswith("spine"))
    return "\n".join(("Hca 1" if " " in name else "Switch 32") + f' "{name}"\n' + "".join(ports[name]) for name in names)


def count(end: End, **counters: int) -> list[str]:
    return [f'PerformanceSet "{end[0]}"[{end[1]}] PortCounters.{name}={value}' for name, value in counters.items()]


def everyday_counts(cables: list[Cable], draw: random.Random, earlier: dict[str, int]) -> list[str]:
    """Boots take all the links of a host down, and a link that trains counts a few errors. `earlier` keeps the boots so far."""
    lines = []
    hosts = sorted({cable.lower[0].split()[0] for cable in cables if not cable.is_trunk()})
    for host in hosts:
        earlier[host] = earlier[host] + draw.choice([0, 0, 1, 2]) if host in earlier else draw.choice([0, 1, 1, 2, 4])
    for cable in cables:
        if boots := earlier.get(cable.lower[0].split()[0], 0):
            lines += count(cable.upper, LinkDownedCounter=boots, SymbolErrorCounter=boots * 9, LinkErrorRecoveryCounter=boots // 2)
        if draw.random() < 0.4:
            lines += count(draw.choice([cable.lower, cable.upper]), PortXmitWait=draw.randint(10**4, 2 * 10**9),
                           PortXmitDiscards=draw.randint(0, 9000), PortRcvSwitchRelayErrors=draw.randint(0, 700))
    return lines


def planted_counts(cable: Cable, draw: random.Random) -> list[str]:
    end = draw.choice([cable.lower, cable.upper])
    return draw.choice([count(end, SymbolErrorCounter=draw.randint(800, 60000)),
                        count(end, SymbolErrorCounter=65535, LinkErrorRecoveryCounter=255),
                        count(end, PortRcvErrors=draw.randint(500, 20000)),
                        count(end, LinkDownedCounter=draw.randint(30, 255))])


class Simulator:
    def __init__(self, net: str, work: Path) -> None:
        (work / "net").write_text(net)
        self.work = work
        self.env = dict(os.environ, PATH=f"{os.environ['PATH']}:/usr/sbin:{UNPACKED}", IBSIM_SOCKNAME=f"faultline{os.getpid()}",
                        OSM_TMP_DIR=str(work), OSM_CACHE_DIR=str(work))
        self.process = subprocess.Popen(["ibsim", "-s", "net"], cwd=work, env=self.env, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)

    def await_prompt(self) -> None:
        assert self.process.stdout is not None
        said = b""
        while not said.endswith(b"sim> "):
            more = self.process.stdout.read(4096)
            if not more:
                raise RuntimeError(f"ibsim ended: {said.decode()}")
            said += more

    def tell(self, lines: list[str]) -> None:
        assert self.process.stdin is not None
        for line in lines:
            self.process.stdin.write(line.encode() + b"\n")
            self.await_prompt()

    def run(self, *command: str) -> bytes:
        # ibqueryerrors exits with 1 when it finds errors.
        return subprocess.run(["ibsim-run", *command], cwd=self.work, env=self.env, capture_output=True, timeout=120, check=False).stdout

    def collect(self, folder: Path, days_ago: int) -> None:
        # The dump's stamp is in local time.
        self.env["TZ"] = f"UTC+{24 * days_ago}"
        folder.mkdir(parents=True)
        (folder / "ibnetdiscover.txt").write_bytes(self.run("ibnetdiscover"))
        (folder / "iblinkinfo.txt").write_bytes(self.run("iblinkinfo"))
        (folder / "ibqueryerrors.txt").write_bytes(self.run("ibqueryerrors", "--skip-sl", "--report-port"))


def plant_in_cabling(cables: list[Cable], rails: int, free: list[Cable], draw: random.Random) -> list[Cable]:
    """A narrow or slow link, and perhaps two cables of one host that are swapped."""
    bad = [free.pop()]
    bad[0].options = draw.choice(["w=1 s=4", "w=2 s=1", "w=2 s=2"])
    if rails > 1 and draw.random() < 0.5:
        host = next(cable.lower[0].split()[0] for cable in free if not cable.is_trunk() and cable.lower[0][:5] != bad[0].lower[0][:5])
        first, second = [cable for cable in cables if cable.lower[0].startswith(host)][:2]
        first.upper, second.upper = second.upper, first.upper
        bad += [first, second]
        free[:] = [cable for cable in free if cable not in bad]
    return bad


def simulate(seed: int, folder: Path, is_sound: bool, work: Path) -> tuple[list[Cable], list[str]]:
    draw = random.Random(seed)
    cables, rails = design(draw)
    switches = ["leaf2"] if seed % 5 == 0 and not is_sound else []
    of_switch = [cable for cable in cables if {cable.lower[0], cable.upper[0]} & set(switches)]
    free = draw.sample([cable for cable in cables if cable not in of_switch], 8)
    bad = [] if is_sound else plant_in_cabling(cables, rails, free, draw)
    simulator = Simulator(net_file(cables), work)
    try:
        simulator.await_prompt()
        simulator.run("opensm", "--once", "-f", str(work / "opensm.log"))
        boots: dict[str, int] = {}
        simulator.tell(everyday_counts(cables, draw, boots))
        if seed % 2 == 0:
            # A large count that does not grow is no fault.
            simulator.tell(count(free.pop().lower, PortRcvErrors=30000))
            simulator.collect(folder / "before", 1)
            simulator.tell(everyday_counts(cables, draw, boots))
            if not is_sound:
                bad.append(free.pop())
                simulator.tell([f'Unlink "{bad[-1].upper[0]}"[{bad[-1].upper[1]}]'])
                simulator.run("opensm", "--once", "-f", str(work / "opensm.log"))
        for _ in range(0 if is_sound else draw.randint(1, 3)):
            bad.append(free.pop())
            simulator.tell(planted_counts(bad[-1], draw))
        for cable in of_switch:
            simulator.tell(count(cable.lower if cable.is_trunk() else cable.upper, SymbolErrorCounter=draw.randint(2000, 9000)))
        simulator.collect(folder / "after", 0)
    finally:
        simulator.process.kill()
        simulator.process.wait()
    return bad, switches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sound", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        bad, switches = simulate(arguments.seed, arguments.folder / "in", arguments.sound, Path(work))
    ends = [sorted(f"{name}[{port}]" for name, port in (cable.lower, cable.upper)) for cable in bad]
    (arguments.folder / "planted.json").write_text(json.dumps({"cables": sorted(" - ".join(pair) for pair in ends), "switches": switches}))


if __name__ == "__main__":
    main()
