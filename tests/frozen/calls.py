"""The sets of simulated input, and the calls whose output is frozen for each."""
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

SIMULATORS = Path(__file__).resolve().parents[1] / "simulators"
sys.path.insert(0, str(SIMULATORS))
import make_incident  # noqa: E402
import make_results  # noqa: E402

CASE = "c.faultline"


@dataclass(frozen=True)
class Call:
    name: str
    command: str  # {name} stands for one of the set's values
    rows: int = 3  # how many items of a long list are kept in full
    text: bool = False  # without this, --format json is added
    files: tuple[str, ...] = ()  # what the call writes, to be frozen with its output
    stdin: str = os.devnull

    def arguments(self, values: dict[str, str]) -> list[str]:
        return shlex.split(self.command.format(case=CASE, **values)) + ([] if self.text else ["--format", "json"])


@dataclass(frozen=True)
class InputSet:
    write: Callable[[Path], None] | None = None  # fills the folder `bundle` of the given folder
    first: list[Call] = field(default_factory=list)  # the calls that fill it otherwise
    values: dict[str, str] = field(default_factory=dict)
    sequences: list[list[Call]] = field(default_factory=list)  # each runs in order, on its own copy of the case


def alone(*calls: Call) -> list[list[Call]]:
    return [[call] for call in calls]


# Those of docs/sql.md. The two largest are sampled, with a total over all their rows.
TABLES = ("templates", "signatures", "failures", "nodes", "bookmarks", "sources", "measurements", "topology", "aliases", "sensors",
          "nccl_runs", "nccl_results", "checks", "jobs", "job_nodes", "downtimes", "postmortems",
          "cables", "parts", "links", "attributes")
QUERIES = {table: f"SELECT * FROM {table}" for table in TABLES} | {
    "events": "SELECT * FROM events WHERE line % 101 = 1",
    "events-totals": "SELECT source, severity, program, signature, count(*), sum(time_us % 1000003), sum(template) FROM events "
                     "GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3, 4",
    "samples": "SELECT * FROM samples WHERE time_us % 86400000000 = 0",
    "samples-totals": "SELECT metric, unit, count(*), sum(value), min(time), max(time) FROM samples GROUP BY 1, 2 ORDER BY 1, 2",
}

IMPORT = Call("import", "import {case} bundle --sku gb300")

# Every set gets all of these. Where it lacks what a verb needs, the refusal is what is frozen.
ON_A_CASE = [
    [Call("note-overrule", "note {case} 'Reseated and retested' --verdict healthy --nodes {node}"),
     Call("note-pin", "note {case} 'For the vendor' --pin {page} --nodes {nodes} --since {since}"),
     Call("note-list", "note {case}"),
     Call("note-verdicts", "verdicts {case} --nodes {node}"),
     Call("note-report", "report {case} -o x.md --sections verdicts,notes", rows=40, files=("x.md",)),
     Call("note-upgrade", "upgrade {case}"),
     Call("note-remove", "note {case} --remove 1")],
    [Call("bisect-start", "bisect {case} start --nodes {suspects}", rows=20),
     Call("bisect-next", "bisect {case} next --command srun"),
     Call("bisect-record", "bisect {case} record --fail {suspects}"),
     Call("bisect-undo", "bisect {case} undo"),
     Call("bisect-run", "bisect {case} run --fail-on ghr --launcher \"sh -c 'for n; do test $n != {culprit} || exit 1; done' sh\"",
          rows=20),
     Call("bisect-halves", "bisect {case} start --nodes {suspects} --strategy halves"),
     Call("bisect-report", "report {case} -o x.json --sections bisection", files=("x.json",))],
    [Call("remove", "remove {case} {source}"),
     Call("remove-verdicts", "verdicts {case}")],
    [Call("predict", "predict {case} --save-model model.json --fail-on warning", rows=10, files=("model.json",)),
     Call("predict-model", "predict {case} --model model.json")],
    *alone(
        Call("report-json", "report {case} -o x.json", files=("x.json",), rows=2),
        Call("report-md", "report {case} -o x.md", rows=500, files=("x.md",)),
        Call("report-pseudonyms", "report {case} -o x.md --pseudonyms --key key.csv", rows=40, files=("x.md", "key.csv")),
        Call("report-csv", "report {case} -o x.csv", files=("x.csv",)),
        Call("sources", "sources {case}", rows=20),
        Call("verdicts", "verdicts {case} --fail-on ghr", rows=25),
        Call("verdicts-as-of", "verdicts {case} --until {until}"),
        Call("verdicts-selection", "verdicts {case} --since {since} --nodes {nodes}"),
        Call("verdicts-set", "verdicts {case} --set outliers.ghr_pct=3 --set verdicts.quiet_days=1 --set verdicts.monitor_days=2"),
        Call("actions", "actions {case} --fail-on warning", rows=10),
        Call("compare", "compare {case} --fail-on warning", rows=20),
        Call("compare-split", "compare {case} --split {since}"),
        Call("outliers", "outliers {case} --fail-on ghr", rows=10),
        Call("nccl", "nccl {case} --fail-on ghr", rows=15),
        Call("logs", "logs {case} --limit 2000", rows=10),
        Call("logs-selection", "logs {case} --nodes {nodes} --since {since} --until {until} --severity warning"),
        Call("logs-grep", "logs {case} --grep 'Xid.*: 79'"),
        Call("logs-count", "logs {case} --count --text error --hide 1"),
        Call("templates", "templates {case}", rows=15),
        Call("templates-selection", "templates {case} --since {since} --until {until}"),
        Call("signatures", "signatures {case}", rows=10),
        Call("jobs", "jobs {case} --nodes {nodes} --since {since} --until {until}", rows=10),
        Call("failures", "failures {case} --fail-on ghr", rows=20),
        Call("correlate", "correlate {case} --fail-on ghr", rows=20),
        Call("blackholes", "blackholes {case} --fail-on ghr", rows=10),
        Call("postmortem", "postmortem {case} --fail-on ghr", rows=10),
        Call("fabric", "fabric {case} --fail-on ghr", rows=10),
        Call("parts", "parts {case} --fail-on ghr", rows=10),
        Call("health", "health {case} --fail-on ghr", rows=15),
        Call("health-replay", "health replay {case}", rows=10),
        Call("telemetry", "telemetry {case}", rows=10),
        Call("settings", "settings {case} -o profile.toml --set outliers.z=-2.5", rows=20, files=("profile.toml",)),
        Call("faults", "faults {case}", rows=1),
        Call("health-checks", "health checks {case}", rows=1),
        Call("baselines-make", "baselines {case} --make ours -o ours.toml", rows=20, files=("ours.toml",)),
        *(Call(f"sql-{name}", f'sql {{case}} "{query}"', rows=5) for name, query in QUERIES.items())),
]

ON_RESULTS = alone(
    Call("outliers-by-gpu", "outliers {case} --by gpu --method mad --test gemm"),
    Call("outliers-peers", "outliers {case} --sku none --method z --set outliers.z=-2"),
    Call("outliers-expected", "outliers {case} --test gemm --expected 1900 --nodes {nodes}"),
    Call("nccl-set", "nccl {case} --sku none --set nccl.slow_pct=30"))

ON_OUTAGES = alone(
    Call("failures-selection", "failures {case} --rack rack2 --since {since} --set failures.least_silence_min=240"),
    Call("correlate-window", "correlate {case} --window 1h --set correlation.permutations=199"),
    Call("blackholes-set", "blackholes {case} --set blackholes.quick_s=15 --until {until}"),
    Call("health-selection", "health {case} --nodes {nodes} --until {until}"),
    Call("health-replay-rule", "health replay {case} --failures 5 --users 3 --window 30m --drained-for 2h"))

ON_DEMO = alone(
    Call("telemetry-racks", "telemetry {case} --level rack --resolution 1h --since {since}"),
    Call("telemetry-pairs", "telemetry {case} --level rack --pairs power"),
    Call("telemetry-series", "telemetry {case} --series --resolution 6h"),
    Call("compare-two", "compare bundle/2026-03-02 bundle/2026-03-16 --sku gb300"),
    Call("logs-raw", "logs {case} --raw --nodes {node} --severity notice", text=True),
    Call("postmortem-one-job", "postmortem {case} --job 6126", text=True, rows=60),
    Call("verdicts-csv", "verdicts {case} --format csv", text=True),
    Call("verdicts-table", "verdicts {case}", text=True, rows=60),
    Call("verdicts-one-node", "verdicts {case} --nodes {node}", text=True, rows=60))

ON_INCIDENT = [
    [Call("predict-weeks", "predict {case} --train 14d --test 7d --save-model model.json"),
     Call("predict-live", "predict --model model.json -", text=True, rows=10, stdin="bundle/messages")]]

WITHOUT_INPUT = alone(
    Call("help", "--help", text=True, rows=100),
    Call("unknown-verb", "verdict", text=True),
    Call("settings", "settings", rows=200),
    Call("faults", "faults", rows=200),
    Call("formats", "formats", rows=200),
    Call("baselines", "baselines", rows=200),
    Call("signatures", "signatures", rows=500),
    Call("health-checks", "health checks", rows=200),
    Call("health-checks-toml", "health checks --toml", text=True, rows=20),
    Call("health-script", "health script", text=True, rows=20),
    Call("collect-script", "collect-script", text=True, rows=20),
    Call("collect-script-kubernetes", "collect-script --kubernetes", text=True, rows=20),
    Call("pull-help", "pull --help", text=True, rows=100))


def write_results(folder: Path) -> None:
    make_results.write_results(folder, seed=1, rack_count=4)


def write_incident(folder: Path) -> None:
    make_incident.Incident(make_incident.Cluster(racks=2, heartbeat=make_incident.HOUR), seed=1).write(folder)


def write_syslog(folder: Path) -> None:
    (folder / "bundle").mkdir()
    with open(folder / "bundle" / "messages", "w") as out:
        subprocess.run([sys.executable, SIMULATORS / "make_syslog.py", "3000"], stdout=out, check=True)


DAYS = {"since": "2026-03-08", "until": "2026-03-14"}
SETS = {
    "demo": InputSet(
        first=[Call("demo", "demo -o bundle", text=True), IMPORT],
        values=DAYS | {"node": "gb047", "nodes": "gb[037-054]", "suspects": "gb[109-126]", "culprit": "gb119", "page": "Outliers",
                       "source": "bundle/2026-03-16"},
        sequences=ON_A_CASE + ON_RESULTS + ON_OUTAGES + ON_DEMO),
    "results": InputSet(
        write_results, [IMPORT],
        DAYS | {"node": "ccw-gpu-1", "nodes": "ccw-gpu-[1-30]", "suspects": "ccw-gpu-[1-12]", "culprit": "ccw-gpu-5",
                "page": "Outliers", "source": "bundle/pairs"},
        ON_A_CASE + ON_RESULTS + alone(Call("sql-schema", "sql {case} --schema", rows=300))),
    "incident": InputSet(
        write_incident, [IMPORT],
        DAYS | {"node": "gb003", "nodes": "gb[001-012]", "suspects": "gb[001-018]", "culprit": "gb007", "page": "Failures",
                "source": "bundle/messages"},
        ON_A_CASE + ON_OUTAGES + ON_INCIDENT),
    "syslog": InputSet(
        write_syslog, [IMPORT],
        DAYS | {"node": "gpu-r000-n01", "nodes": "gpu-r000-n[00-15]", "suspects": "gpu-r000-n[00-07]", "culprit": "gpu-r000-n03",
                "page": "Failures", "source": "bundle/messages"},
        ON_A_CASE),
    "built-in": InputSet(sequences=WITHOUT_INPUT),
}
