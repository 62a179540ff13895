#!/usr/bin/env python3
"""Compares the program's output on simulated input with the output frozen in expected/.

    run_frozen.py PROGRAM [SET]            compare
    run_frozen.py PROGRAM [SET] --renew    rewrite the expected files; read their diff before you commit it

calls.py lists the sets and the calls. expected/SET/NAME.json holds one call's exit status, its two outputs and the files
that it wrote. These files say what the program did, and not that it was right.

A long list keeps its first rows, and then a count and a hash of the rest. To see what changed behind a hash, run both
programs with --whole DIR and compare the two folders.
"""
import argparse
import hashlib
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, zip_longest
from pathlib import Path

sys.dont_write_bytecode = True
from calls import CASE, SETS, Call, InputSet  # noqa: E402

EXPECTED = Path(__file__).resolve().parent / "expected"
# The inputs' modification time, 2026-04-10, from which the program may infer a year or the order of results.
WRITTEN = 1_775_779_200
TOLERANCE = 1e-9
HASHED_DIGITS = 7
SHORT_LIST = 300  # characters; such a list is never cut
LONG_LINE = 240  # characters; a longer value is spread over lines, unless it is a row
SHOWN_DIFFERENCES = 3
PASSED_ON = ("PATH", "LD_LIBRARY_PATH", "LD_PRELOAD", "ASAN_OPTIONS", "LSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS",
             "LLVM_PROFILE_FILE")
# The present time, where the program tells it.
PRESENT = [(re.compile(r'("made": ")[^"]+'), r"\1<now>"),
           (re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d(:\d\d)?( UTC)?(?= by Faultline)"), "<now>")]

Json = None | bool | int | float | str | list["Json"] | dict[str, "Json"]


class Program:
    def __init__(self, path: Path, scratch: Path) -> None:
        self.path, self.scratch = path, scratch
        self.env = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        self.env |= {"HOME": str(scratch), "TMPDIR": str(scratch), "TZ": "UTC", "LC_ALL": "C"}
        version = self.run(["--version"], scratch).stdout.split()[-1]
        self.version = re.compile(rf'([Ff]aultline |"version": "){re.escape(version)}')

    def run(self, arguments: list[str], folder: Path, stdin: str = os.devnull) -> subprocess.CompletedProcess[str]:
        with open(folder / stdin) as source:
            return subprocess.run([self.path, *arguments], cwd=folder, env=self.env, stdin=source, capture_output=True,
                                  encoding="utf-8", errors="backslashreplace", timeout=500)

    def verbs(self) -> set[str]:
        listing = self.run(["--help"], self.scratch).stdout.partition("Verbs:\n")[2]
        return set(re.findall(r"^  (\S+)", listing, re.MULTILINE)) | set(re.findall(r"(?:Also:|,) (health \w+)", listing))

    def parsed(self, text: str, folder: Path) -> Json:
        """JSON as its value and any other text as its lines, without what differs from run to run."""
        text = self.version.sub(r"\1<version>", text.replace(str(folder), "<folder>"))
        for pattern, replacement in PRESENT:
            text = pattern.sub(replacement, text)
        try:
            value: Json = json.loads(text)
        except ValueError:
            value = [*text.split("\n")] if text else []
        return value

    def outcome(self, call: Call, values: dict[str, str], folder: Path) -> dict[str, Json]:
        arguments = call.arguments(values)
        done = self.run(arguments, folder, call.stdin)
        outcome: dict[str, Json] = {"call": shlex.join(["faultline", *arguments]), "exit": done.returncode,
                                    "stderr": self.parsed(done.stderr, folder), "stdout": self.parsed(done.stdout, folder)}
        for name in call.files:
            file = folder / name
            outcome[name] = self.parsed(file.read_bytes().decode(errors="backslashreplace"), folder) if file.exists() else None
        return outcome


def run_set(program: Program, inputs: InputSet) -> list[tuple[Call, dict[str, Json]]]:
    origin = Path(tempfile.mkdtemp(dir=program.scratch))
    if inputs.write:
        inputs.write(origin)
    outcomes = []
    for call in inputs.first:
        for file in origin.rglob("*"):
            os.utime(file, (WRITTEN, WRITTEN))
        outcomes.append((call, program.outcome(call, inputs.values, origin)))

    def run_sequence(calls: list[Call]) -> list[tuple[Call, dict[str, Json]]]:
        with tempfile.TemporaryDirectory(dir=program.scratch) as name:
            folder = Path(name)
            if (origin / CASE).exists():
                shutil.copy(origin / CASE, folder)
                (folder / "bundle").symlink_to(origin / "bundle")
            return [(call, program.outcome(call, inputs.values, folder)) for call in calls]

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        return outcomes + [outcome for done in pool.map(run_sequence, inputs.sequences) for outcome in done]


def rounded_text(value: Json) -> str:
    def rounded(digits: str) -> float | int:
        number = float(f"{float(digits):.{HASHED_DIGITS}g}")
        return int(number) if number.is_integer() else number  # the program writes 2.0 as 2

    return json.dumps(json.loads(json.dumps(value), parse_float=rounded))


def abridged(value: Json, rows: int) -> Json:
    if isinstance(value, dict):
        return {key: abridged(item, rows) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    kept = [abridged(item, rows) for item in value[:rows]]
    rest = rounded_text(value[rows:])
    if len(rest) <= SHORT_LIST:
        return kept + value[rows:]
    return kept + [f"<{len(value) - rows} more, sha256 {hashlib.sha256(rest.encode()).hexdigest()[:16]}>"]


def laid_out(value: Json, indent: str = "", is_row: bool = False) -> str:
    """JSON with a row on each line. A row that holds a table of its own is spread out as well."""
    line = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, (dict, list)) or (indent and len(line) <= LONG_LINE * (10 if is_row else 1)):
        return line
    inner = indent + " "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + laid_out(item, inner, True) for item in value) + f"\n{indent}]"
    return "{\n" + ",\n".join(f"{inner}{json.dumps(key)}: {laid_out(item, inner)}" for key, item in value.items()) + f"\n{indent}}}"


def differences(expected: Json, got: Json, place: str = "") -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(got, dict):
        if list(expected) != list(got):
            yield difference(f"the keys of {place or 'the file'}", list(expected), list(got))
        for key in expected:
            if key in got:
                yield from differences(expected[key], got[key], f"{place}.{key}".lstrip("."))
    elif isinstance(expected, list) and isinstance(got, list):
        if len(expected) != len(got):
            yield difference(f"the length of {place}", len(expected), len(got))
        for index, pair in enumerate(zip_longest(expected, got, fillvalue="<absent>")):
            yield from differences(*pair, f"{place}[{index}]")
    elif isinstance(expected, float | int) and isinstance(got, float | int) and {type(expected), type(got)} in ({float}, {float, int}):
        if not math.isclose(expected, got, rel_tol=TOLERANCE):
            yield difference(place, expected, got)
    elif type(expected) is not type(got) or expected != got:
        yield difference(place, expected, got)


def difference(place: str, expected: Json, got: Json) -> str:
    old, new = (json.dumps(value, ensure_ascii=False) for value in (expected, got))
    start = max(0, len(os.path.commonprefix([old, new])) - 50)
    cut = "..." if start else ""
    return f"  {place}\n    expected {cut}{old[start:start + 120]}\n    got      {cut}{new[start:start + 120]}"


def write_all(folder: Path, outcomes: dict[str, dict[str, Json]]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, outcome in outcomes.items():
        (folder / f"{name}.json").write_text(laid_out(outcome) + "\n", encoding="utf-8")


def faults_of(folder: Path, outcomes: dict[str, dict[str, Json]]) -> Iterator[str]:
    for name in sorted(outcomes.keys() | {file.stem for file in folder.glob("*.json")}):
        file = folder / f"{name}.json"
        if name not in outcomes:
            yield f"{folder.name}/{name}: no call has this name"
        elif not file.exists():
            yield f"{folder.name}/{name}: it has no expected file"
        elif found := list(islice(differences(json.loads(file.read_bytes()), outcomes[name]), SHOWN_DIFFERENCES)):
            yield "\n".join([f"{folder.name}/{name}: {outcomes[name]['call']}", *found])


def calls_of_other_verbs(program: Program) -> list[list[Call]]:
    """One for each verb that calls.py does not name, so that a new verb is frozen too."""
    commands = [call.command for inputs in SETS.values() for calls in (inputs.first, *inputs.sequences) for call in calls]
    verbs = program.verbs()
    if not verbs:
        sys.exit("`faultline --help` lists no verbs")
    return [[Call(verb.replace(" ", "-"), verb + " {case}")] for verb in sorted(verbs)
            if not any(f"{command} ".startswith(f"{verb} ") for command in commands)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", type=Path)
    parser.add_argument("set", nargs="?", choices=SETS)
    parser.add_argument("--renew", action="store_true", help="rewrite the expected files")
    parser.add_argument("--whole", type=Path, metavar="DIR", help="also write the output here, with no list cut short")
    args = parser.parse_intermixed_args()

    with tempfile.TemporaryDirectory() as scratch:
        program = Program(args.program.resolve(), Path(scratch).resolve())
        SETS["demo"].sequences.extend(calls_of_other_verbs(program))
        faults: list[str] = []
        for name in [args.set] if args.set else SETS:
            whole = run_set(program, SETS[name])
            outcomes = {call.name: {key: abridged(value, call.rows) for key, value in outcome.items()} for call, outcome in whole}
            if len(outcomes) != len(whole):
                faults.append(f"{name}: two calls have one name")
            if args.whole:
                write_all(args.whole / name, {call.name: outcome for call, outcome in whole})
            if args.renew:
                shutil.rmtree(EXPECTED / name, ignore_errors=True)
                write_all(EXPECTED / name, outcomes)
            found = list(faults_of(EXPECTED / name, outcomes))
            print(f"{name}: {len(outcomes)} calls, " + ("renewed" if args.renew else f"{len(found)} differ"), flush=True)
            faults += found
    if faults:
        print(*faults, "If the change is meant, run: tests/frozen/run_frozen.py PROGRAM --renew", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
