#!/usr/bin/env python3
"""Export verification conditions from Why3's example programs, as two sets of problems.

Each program goes wholly to `tuning` or to `held-out`, by a hash of its name. Work on the prover
with the first set, and run the second only to report. Each set has a manifest.tsv that holds what
z3 or cvc5 answers. Needs Debian's why3, why3-examples, z3 and cvc5, or the like.
"""

from __future__ import annotations

import argparse
import csv
import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

SETS = ("tuning", "held-out")
DRIVERS = ("cvc4_16", "z3_471")


def digest(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "big")


def conditions(program: Path, driver: str, count: int) -> Iterator[Path]:
    """Up to `count` of a program's conditions, the same on each run, in a folder that is removed."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["why3", "prove", "-D", driver, "-a", "split_vc", "-o", folder, str(program)]
        if subprocess.run(command, capture_output=True, check=False).returncode != 0:
            print(f"why3 cannot export {program.name}", file=sys.stderr)
            return
        yield from sorted(Path(folder).iterdir(), key=lambda path: digest(path.name))[:count]


def answers(problem: Path, seconds: float) -> str:
    """For each goal, `unsat` if a solver says so. A `sat` may be owed to the export."""
    known = ["unknown"] * problem.read_text(encoding="utf-8").count("(check-sat)")
    limit = round(seconds * 1000)
    for solver in (["z3", f"-t:{limit}"], ["cvc5", "--incremental", f"--tlimit-per={limit}"]):
        if "unknown" not in known:
            break
        try:
            run = subprocess.run([*solver, str(problem)], capture_output=True, text=True,
                                 timeout=seconds * len(known) + 5, check=False)
        except subprocess.TimeoutExpired:
            continue
        said = [line for line in run.stdout.splitlines() if line in ("sat", "unsat", "unknown")]
        for index, word in enumerate(said[:len(known)]):
            if word == "unsat":
                known[index] = word
    return " ".join(known)


def export(programs: list[Path], folder: Path, count: int, seconds: float) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "manifest.tsv", "w", encoding="utf-8", newline="") as manifest:
        rows = csv.writer(manifest, delimiter="\t", lineterminator="\n")
        rows.writerow(["file", "expected", "origin"])
        for program in programs:
            driver = DRIVERS[digest(program.stem) % len(DRIVERS)]
            for problem in conditions(program, driver, count):
                shutil.copy(problem, folder)
                origin = f"{program.name} driver={driver}"
                rows.writerow([problem.name, answers(problem, seconds), origin])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path, help="the folder to put the two sets in")
    parser.add_argument("--examples", type=Path,
                        default=Path("/usr/share/doc/why3-examples/examples"))
    parser.add_argument("--goals", type=int, default=3, help="conditions to keep of each program")
    parser.add_argument("--timeout", type=float, default=2, help="seconds for each solver")
    args = parser.parse_args()
    programs = sorted(args.examples.glob("*.mlw"))
    if not programs:
        parser.error(f"no .mlw file in {args.examples}")
    for index, name in enumerate(SETS):
        share = [program for program in programs if digest(program.name) % len(SETS) == index]
        export(share, args.output / name, args.goals, args.timeout)


if __name__ == "__main__":
    main()
