#!/usr/bin/env python3
"""Time what a user waits for: start-up, an edit, a step, a definition. holm is $HOLM, or on PATH."""

from __future__ import annotations

import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

HOLM = os.environ.get("HOLM", "holm")


def median_seconds(work: Callable[[int], object], runs: int = 9) -> float:
    def timed(run: int) -> float:
        started = time.perf_counter()
        work(run)
        return time.perf_counter() - started

    return statistics.median(map(timed, range(runs)))


def holm(*arguments: str | Path, text: str = "") -> str:
    return subprocess.run([HOLM, *arguments], input=text, text=True, check=True,
                          stdout=subprocess.PIPE).stdout


def development(theorems: int) -> str:
    """One theorem a line, proved by arith, simp, ring and smt in turn."""
    rng, lines = random.Random(1), []
    for i in range(theorems):
        a, b, f = rng.randint(2, 50), rng.randint(1, 99), f"f{i // 40}"
        if i % 40 == 0:
            lines.append(f"def {f} (n : int) : int := {a} * n + {b}")
        lines.append(f"theorem t{i} " + [
            f"(x y : int) : x < y -> {f} x < {f} y + {b} by {{ unfold {f}; arith }}",
            f"(xs ys : list int) : length (reverse (xs ++ {a} :: ys)) > length xs by simp <;> arith",
            f"(x y : int) : (x + {a}) * (y + {b}) = x * y + {b} * x + {a} * y + {a * b} by ring",
            f"(x : int) : {f} x < {f} (x + {b}) + 100 by smt [t{i - 3}]",
        ][i % 4])
    return "\n".join(lines) + "\n"


def enumeration(size: int) -> str:
    constructors = " | ".join(f"C{i} int t" for i in range(1, size))
    arms = " ".join(f"| C{i} n rest => n + {i} + f rest" for i in range(1, size))
    return (f"datatype t = C0 | {constructors}\n"
            f"def f (x : t) : int := match x with | C0 => 0 {arms} end\n")


def pipes(*arguments: str) -> tuple[subprocess.Popen[bytes], IO[bytes], IO[bytes]]:
    process = subprocess.Popen([HOLM, *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdin and process.stdout
    return process, process.stdin, process.stdout


def json_step() -> float:
    """A round trip: each request waits for the answer before it."""
    process, requests, answers = pipes("repl", "--json")

    def ask(**request: object) -> int:
        requests.write(json.dumps(request).encode() + b"\n")
        requests.flush()
        return int(json.loads(answers.readline())["state"])

    with process:
        ask(declare="theorem t (a b : int) (p : bool) : a < b /\\ p -> p /\\ a + 0 < b")
        ask(state=1, step="intro h")
        steps = ["split", "cases h with h1 h2", "rw [add_zero]"]
        return median_seconds(lambda _: [ask(state=2, step=step) for step in steps * 333], 5) / 999


def diagnostics_after_edit(path: Path) -> float:
    process, requests, answers = pipes("lsp")

    def send(**message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        requests.flush()

    def receive() -> Any:
        length = int(answers.readline().split()[1])
        answers.readline()
        return json.loads(answers.read(length))

    def edit(run: int) -> None:
        text = path.read_text() + f"theorem last (x : int) : x < x + {run + 1} by sorry\n"
        send(method="textDocument/didChange", params={
            "textDocument": {"uri": path.as_uri(), "version": run}, "contentChanges": [{"text": text}]})
        while not receive()["params"]["diagnostics"]:
            pass

    with process:
        send(id=0, method="initialize", params={"capabilities": {}})
        receive()
        send(method="initialized", params={})
        edit(100)
        return median_seconds(edit)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        os.environ["XDG_CACHE_HOME"] = name
        path, large = Path(name, "file.holm"), development(1000)

        def check(text: str, *options: str) -> None:
            path.write_text(text)
            holm("check", path, *options)

        one_line = "theorem t (x y : int) : x < y -> 2 * x + 1 < 2 * y by arith"
        steps = "theorem t (p : bool) : p -> p\n" + "intro h\nrevert h\n" * 500 + ":quit\n"
        rows: dict[str, Callable[[], float]] = {
            "the prompt": lambda: median_seconds(lambda _: holm(text=":quit\n")),
            "a one-line arithmetic theorem": lambda: median_seconds(lambda _: check(one_line, "--fresh")),
            "100 constructors and 100 equations": lambda: median_seconds(lambda _: check(enumeration(100))),
            "1,000 theorems, one core": lambda: median_seconds(lambda _: check(large, "--fresh", "-j1"), 3),
            "1,000 theorems, two cores": lambda: median_seconds(lambda _: check(large, "--fresh", "-j2"), 3),
            "the same after an edit to one proof": lambda: median_seconds(
                lambda run: check(large.replace("; arith", "; skip" * run + "; arith", 1))),
            "diagnostics after an edit at its end": lambda: diagnostics_after_edit(path),
            "a step over JSON": json_step,
            "a step in the REPL": lambda: median_seconds(
                lambda _: subprocess.run([HOLM], input=steps, text=True, check=False, capture_output=True)) / 1000,
        }
        for label, measure in rows.items():
            print(f"{label:40} {1000 * measure():9.2f} ms", flush=True)


if __name__ == "__main__":
    main()
