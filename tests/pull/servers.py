"""Real servers on loopback, from the Debian packages that installers/setup.sh unpacks into build/servers."""
import hashlib
import json
import os
import socket
import subprocess
import tempfile
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

UNPACKED = Path(__file__).resolve().parents[2] / "build" / "servers" / "usr"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass
class Series:
    labels: dict[str, str]  # with __name__
    samples: list[tuple[int, float]]  # seconds since 1970, and the value


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


class Server:
    """A process with a folder of its own. Both end with the `with` block."""

    def __init__(self) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        self.host = f"127.0.0.1:{free_port()}"
        self.url = f"http://{self.host}"
        self.process: subprocess.Popen[bytes] | None = None

    def start(self, command: Sequence[str | Path], ready: str) -> None:
        with (self.folder / "output").open("wb") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output, cwd=self.folder, env=os.environ | {"TZ": "UTC"})
        for _ in range(1200):
            try:
                self.ask(ready)
                return
            except (OSError, RuntimeError):
                if self.process.poll() is not None:
                    break
                time.sleep(0.1)
        self.kill()
        raise RuntimeError(f"{command[0]} did not start:\n{(self.folder / 'output').read_text()}")

    def ask(self, path: str, body: bytes | None = None) -> bytes:
        request = urllib.request.Request(self.url + path, body, {"Content-Type": "application/octet-stream"})
        try:
            with DIRECT.open(request) as answer:
                return bytes(answer.read())
        except urllib.error.HTTPError as error:
            raise RuntimeError(error.read().decode(errors="replace")) from error

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        self.scratch.cleanup()


class Prometheus(Server):
    def __init__(self, series: Iterable[Series], *options: str) -> None:
        super().__init__()
        with (self.folder / "samples").open("w") as file:
            for each in series:
                labels = ",".join(f"{name}={json.dumps(value)}" for name, value in each.labels.items() if name != "__name__")
                file.writelines(f"{each.labels['__name__']}{{{labels}}} {value} {second}\n" for second, value in each.samples)
            file.write("# EOF\n")
        subprocess.run([UNPACKED / "bin/promtool", "tsdb", "create-blocks-from", "openmetrics", "--max-block-duration=500h", "samples",
                        "data"], cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        (self.folder / "empty.yml").touch()
        self.start([UNPACKED / "bin/prometheus", "--config.file=empty.yml", "--storage.tsdb.path=data",
                    "--storage.tsdb.retention.time=100y", f"--web.listen-address={self.host}", *options], "/-/ready")


class VictoriaMetrics(Server):
    def __init__(self, series: Sequence[Series], *options: str) -> None:
        super().__init__()
        self.start([UNPACKED / "bin/victoria-metrics", "-storageDataPath=data", "-retentionPeriod=100y", f"-httpListenAddr={self.host}",
                    *options], "/health")
        lines = (json.dumps({"metric": each.labels, "values": [value for _, value in each.samples],
                             "timestamps": [second * 1000 for second, _ in each.samples]}) for each in series)
        self.ask("/api/v1/import", "\n".join(lines).encode())
        self.ask("/internal/force_flush")
        # Its index of names follows a moment later.
        while len(json.loads(self.ask("/api/v1/series?match[]={__name__!=%22%22}&start=1"))["data"]) < len(series):
            time.sleep(0.2)
        self.ask("/internal/resetRollupResultCache")


class ClickHouse(Server):
    """`profiles` gives further users, each with its settings. All but `default` have the password PASSWORD and may only read."""

    PASSWORD = "s3cret-of-clickhouse"

    def __init__(self, profiles: dict[str, dict[str, object]] | None = None) -> None:
        super().__init__()
        settings = {name: own | {"readonly": 1} for name, own in (profiles or {}).items()}
        settings["default"] = {}
        secret = f"<password_sha256_hex>{hashlib.sha256(self.PASSWORD.encode()).hexdigest()}</password_sha256_hex>"
        users = {name: f"{'<password/>' if name == 'default' else secret}<profile>{name}</profile><quota>default</quota>"
                       "<networks><ip>127.0.0.1</ip></networks>" for name in settings}
        (self.folder / "config.xml").write_text(self.elements({"yandex": {
            "logger": {"level": "error", "console": 1}, "listen_host": "127.0.0.1", "http_port": self.host.split(":")[1],
            "path": f"{self.folder}/data/", "tmp_path": f"{self.folder}/tmp/", "mark_cache_size": 1 << 28, "timezone": "Europe/Berlin",
            "profiles": settings, "users": users, "quotas": {"default": ""}}}))
        self.start([UNPACKED / "sbin/clickhouse-server", f"--config-file={self.folder}/config.xml"], "/ping")

    @classmethod
    def elements(cls, tree: object) -> str:
        return "".join(f"<{name}>{cls.elements(inner)}</{name}>" for name, inner in tree.items()) if isinstance(tree, dict) else str(tree)

    def run(self, statement: str, data: bytes = b"") -> str:
        return self.ask("/?" + urllib.parse.urlencode({"query": statement}), data).decode()

    def fill(self, table: str, columns: str, rows: Iterable[Sequence[object]]) -> None:
        """The table is in order of its first column."""
        self.run(f"CREATE TABLE {table} ({columns}) ENGINE = MergeTree() ORDER BY {columns.split()[0]}")
        escapes = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n"})
        text = "".join("\t".join("\\N" if cell is None else str(cell).translate(escapes) for cell in row) + "\n" for row in rows)
        self.run(f"INSERT INTO {table} FORMAT TabSeparated", text.encode())
