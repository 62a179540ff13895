"""Starts a ClickHouse with 50M simulated lines of 1,000 nodes on 2 March 2026, prints its URL, and ends with its standard input."""
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "pull"))
from servers import ClickHouse  # noqa: E402

LINES = 50_000_000
MESSAGES = ["'Accepted publickey for user', toString(a % 300), ' from 10.1.', toString(a % 250), '.7 port ', toString(b % 60000), ' ssh2'",
            "'Started Session ', toString(b % 1000000), ' of user user', toString(a % 300), '.'",
            "'launch task StepId=', toString(b % 900000), '.0 request from UID:', toString(a % 300), ' GID:100 HOST:10.1.0.2 PORT:41532'",
            "'mlx5_core 0000:3b:00.0: cmd_work_handler:', toString(a % 900), ':(pid ', toString(b % 90000), '): completed in 12 ms'"]

with ClickHouse() as server:
    server.run("CREATE TABLE logs (ts UInt64, host String, level String, program String, message String) ENGINE = MergeTree() ORDER BY ts")
    server.run(f"""INSERT INTO logs SELECT 1772409600000000 + number * {86_400_000_000 // LINES}, concat('n', toString(1000 + b % 1000)),
        if(a % 50 = 0, 'warning', 'info'), ['sshd', 'systemd', 'slurmd', 'kernel'][kind],
        [{", ".join(f"concat({m})" for m in MESSAGES)}][kind]
        FROM (SELECT number, intHash32(number) AS a, intHash64(number) AS b, intDiv(a, 7) % 4 + 1 AS kind FROM numbers({LINES}))""")
    # A merge would take a core from whatever is measured.
    server.run("OPTIMIZE TABLE logs FINAL")
    print(server.url, flush=True)
    sys.stdin.read()
