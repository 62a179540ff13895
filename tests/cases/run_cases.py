#!/usr/bin/env python3
"""Runs small inputs with known right answers against the program, and lists those that it gets wrong.

    run_cases.py PROGRAM FOLDER...

Each folder at or below FOLDER that holds a case.toml is one case:

    what   = "A drained node that was resumed is not drained again"
    basis  = "where the right answer comes from"
    run    = "faultline verdicts in --format json"      # a bash command, run in a scratch copy of the folder
    expect = "action('n1') == 'healthy'"                # a Python expression

`expect` sees `code` (the exit status), `text` and `err` (the two outputs), `out` (the standard output as JSON, or None),
`action(node)` (from `verdicts`), `near(a, b)` and the module `re`. A case's scripts can import case_inputs.

$SIMULATORS is tests/simulators. The cases in real/, and no others, get $REAL_FILES: the folder ../shared/data beside the
repository. The exit status is 1 if a case failed, and 77 if a case was skipped because that folder is absent.
"""
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
REAL_FILES = HERE.parents[2] / "shared" / "data"
SKIPPED = 77
# A case must see neither the user's display nor the user's own catalogs and settings.
HIDDEN = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "XDG_CONFIG_HOME")


def needs_real_files(folder: Path) -> bool:
    return folder.parent.name == "real"


def run(program: Path, folder: Path, command: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as scratch:
        work, tools = Path(scratch, "work"), Path(scratch, "bin")
        shutil.copytree(folder, work, ignore=shutil.ignore_patterns("case.toml"))
        subprocess.run(["chmod", "-R", "u+w", work], check=True)
        tools.mkdir()
        (tools / "faultline").symlink_to(program)
        env = {k: v for k, v in os.environ.items() if k not in HIDDEN}
        env |= {"PATH": f"{tools}:{env['PATH']}", "HOME": scratch, "SIMULATORS": str(HERE.parent / "simulators"),
                "PYTHONPATH": str(HERE), "PYTHONDONTWRITEBYTECODE": "1"}
        if needs_real_files(folder):
            env["REAL_FILES"] = str(REAL_FILES)
        return subprocess.run(["timeout", "120", "bash", "-c", command], cwd=work, env=env, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace")


def fault_of(program: Path, folder: Path) -> str | None:
    case = tomllib.loads((folder / "case.toml").read_text())
    done = run(program, folder, case["run"])
    try:
        out = json.loads(done.stdout)
    except ValueError:
        out = None
    names = {"code": done.returncode, "text": done.stdout, "err": done.stderr, "out": out, "re": re,
             "action": lambda node: next((n["action"] for n in out["nodes"] if n["node"] == node), None),
             "near": lambda a, b: a is not None and abs(a - b) <= 1e-3 * max(abs(b), 1e-9)}
    try:
        return None if eval(f"({case['expect']})", names) else case["what"]
    except (LookupError, TypeError, ValueError, AttributeError, StopIteration) as error:
        last_words = "".join(f"; {line}" for line in done.stderr.splitlines()[-1:])
        return f"{case['what']} [exit {done.returncode}; {type(error).__name__}: {error}{last_words}]"


def main() -> int:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    program = Path(sys.argv[1]).resolve()
    folders = [found.parent for root in sys.argv[2:] for found in sorted(Path(root).resolve().rglob("case.toml"))]
    skipped = failed = 0
    for folder in folders:
        name = f"{folder.parent.name}/{folder.name}"
        if needs_real_files(folder) and not REAL_FILES.is_dir():
            skipped += 1
            print(f"{name}: skipped, since {REAL_FILES} is absent", flush=True)
        elif fault := fault_of(program, folder):
            failed += 1
            print(f"{name}: {fault}", flush=True)
    print(f"{len(folders) - failed - skipped} passed, {failed} failed, {skipped} skipped")
    if failed or not folders:
        return 1
    return SKIPPED if skipped else 0


if __name__ == "__main__":
    sys.exit(main())
