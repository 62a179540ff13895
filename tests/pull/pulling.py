"""What the tests of `pull` share. They run the program that $FAULTLINE names."""
import json
import os
import subprocess
import tempfile
import unittest
from collections import Counter
from datetime import datetime, timezone
from pathlib import Path

PROGRAM = Path(os.environ.get("FAULTLINE", Path(__file__).resolve().parents[2] / "build" / "faultline")).resolve()
START = 1_772_409_600  # 2026-03-02 00:00 UTC
HOUR, DAY = 3600, 86400


def iso(second):
    return datetime.fromtimestamp(second, timezone.utc).isoformat()


def span(start, end):
    return "--since", iso(start), "--until", iso(end)


class PullTest(unittest.TestCase):
    maxDiff = 3000

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.case = self.folder / "pulled.faultline"

    def start(self, *arguments, env=None):
        own = {name: value for name, value in os.environ.items() if name not in ("FAULTLINE_TOKEN", "XDG_CONFIG_HOME", "DISPLAY")}
        return subprocess.Popen([PROGRAM, *arguments], cwd=self.folder, env=own | {"HOME": str(self.folder)} | (env or {}), text=True,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def call(self, *arguments, env=None):
        process = self.start(*arguments, env=env)
        out, err = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def json(self, *arguments, env=None):
        done = self.call(*arguments, "--format", "json", env=env)
        self.assertEqual(done.returncode, 0, done.stderr)
        return json.loads(done.stdout)

    def pull(self, *arguments, env=None):
        return self.json("pull", self.case, *arguments, env=env)["sources"]

    def refusal(self, *arguments, env=None):
        """All that a pull which fails prints."""
        done = self.call("pull", self.case, *arguments, env=env)
        self.assertEqual(done.returncode, 2, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def rows(self, query, case=None):
        return [tuple(row) for row in self.json("sql", case or self.case, query)["rows"]]

    def assertSameItems(self, found, expected):
        """As assertCountEqual, but quick and short for long lists."""
        found, expected = Counter(found), Counter(expected)
        self.assertTrue(expected)
        self.assertEqual({"doubled or wrong": list(found - expected)[:3], "lost": list(expected - found)[:3]},
                         {"doubled or wrong": [], "lost": []}, f"{found.total()} in place of {expected.total()}")

    def messages(self):
        """The time, the node and the last word of each line."""
        return [(time, node, text.split()[-1]) for time, node, text in self.rows("SELECT time_us, node, text FROM events")]

    def verdicts(self, case=None):
        return {row["node"]: (row["action"], row["fault"]) for row in self.json("verdicts", case or self.case)["nodes"]}

    def demo(self):
        self.assertEqual(self.call("demo", "-o", "demo").returncode, 0)
        return self.folder / "demo"
