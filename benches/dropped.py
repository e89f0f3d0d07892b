#!/usr/bin/env python3
"""Drop one needed, quantifier-free hypothesis from proved goals, and see whether holm suggests it.

A trial succeeds if one of the first three suggestions follows from the hypotheses before the drop,
and proves the goal in place of the dropped one. z3 is the judge of both. The problems are SMT-LIB
files with one goal each, such as those that export_why3.py writes.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TOKEN = re.compile(r';[^\n]*|\|[^|]*\||"[^"]*"|[()]')


def commands(text: str) -> Iterator[str]:
    depth = start = 0
    for token in TOKEN.finditer(text):
        if token.group() == "(":
            start, depth = (token.start() if depth == 0 else start), depth + 1
        elif token.group() == ")":
            depth -= 1
            if depth == 0:
                yield text[start : token.end()]


def digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def output(command: list[str], script: list[str]) -> str:
    text = "\n".join(script)
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False).stdout


@dataclass
class Trials:
    holm: str
    seconds: int
    steps: int | None

    def ours(self, subcommand: str, script: list[str]) -> str:
        limits = ["--solvers", "none", "--timeout", str(self.seconds)]
        limits += [] if self.steps is None else ["--steps", str(self.steps)]
        return output([self.holm, *subcommand.split(), *limits, "/dev/stdin"], script)

    def is_contradictory(self, script: list[str]) -> bool:
        answer = output(["z3", "-in", f"-T:{self.seconds}"], [*script, "(check-sat)"])
        return answer.split()[-1:] == ["unsat"] and "(error" not in answer

    def core(self, context: list[str], goal: str) -> list[int]:
        """The places of the quantifier-free hypotheses that holm's proof uses."""
        named = [
            f"(assert (! {line[len('(assert') : -1]} :named dropped{place}))"
            if line.startswith("(assert") and not re.search(r"\((forall|exists)\b", line)
            else line
            for place, line in enumerate(context)
        ]
        answer = self.ours("smt", [*named, goal, "(check-sat)", "(get-unsat-core)"])
        places = [int(place) for place in re.findall(r"dropped(\d+)", answer)]
        return sorted(places, key=lambda place: digest(context[place]))

    def run(self, problem: Path) -> tuple[bool, str] | None:
        """Whether the trial succeeds, with a description, or nothing if no hypothesis is needed."""
        script = list(commands(problem.read_text()))
        if script.count("(check-sat)") != 1:
            return None
        *context, goal = script[: script.index("(check-sat)")]
        for place in self.core(context, goal):
            rest = context[:place] + context[place + 1 :]
            verdict = json.loads(self.ours("prove --json", [*rest, goal, "(check-sat)"]))
            if verdict["status"] == "proved":
                continue
            suggestions = verdict.get("suggestions", [])[:3]
            is_found = any(
                self.is_contradictory([*context, f"(assert (not {suggestion}))"])
                and self.is_contradictory([*rest, f"(assert {suggestion})", goal])
                for suggestion in suggestions
            )
            return is_found, f"{' '.join(context[place].split()):.100} -> {suggestions}"
        return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of SMT-LIB problems")
    parser.add_argument("--holm", default="holm", help="the program to measure")
    parser.add_argument("--timeout", type=int, default=2, help="seconds for each goal")
    parser.add_argument("--steps", type=int, help="the budget for each proof, besides the time")
    parser.add_argument("--trials", type=int, help="stop after this many")
    arguments = parser.parse_args()
    trials = Trials(arguments.holm, arguments.timeout, arguments.steps)
    results: list[bool] = []
    for problem in sorted(arguments.folder.rglob("*.smt2"), key=lambda path: digest(path.name)):
        if len(results) == arguments.trials:
            break
        if trial := trials.run(problem):
            results.append(trial[0])
            print("found " if trial[0] else "missed", problem.name, trial[1], flush=True)
    print(f"{sum(results)} of {len(results)} dropped hypotheses were recovered")


if __name__ == "__main__":
    main()
