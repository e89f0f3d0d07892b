#!/usr/bin/env python3
"""Time each workload at a size n and at 10n, in CPU seconds. holm is $HOLM, or on PATH.

Work that is linear takes about 10 times as long at 10n. Start-up is taken off both times.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HOLM = os.environ.get("HOLM", "holm")
CAPPED = ["prlimit", "--cpu=60", f"--as={6 << 30}"]


@dataclass(frozen=True)
class Workload:
    name: str
    size: int
    source: Callable[[int], str]
    status: int = 0
    """The exit status of a run that has done the job."""
    is_piped: bool = False
    """Whether the text goes to the REPL, and not to `holm check`."""
    is_script: bool = False
    """Whether the text is SMT-LIB, for `holm prove`."""


def each(template: str, count: int, separator: str = " ") -> str:
    """The template for each i from 1 to count, with h for i - 1 and j for i + 1."""
    return separator.join(template.format(h=i - 1, i=i, j=i + 1) for i in range(1, count + 1))


def reflexive(term: str, parameters: str = "(f : int -> int) (p : bool) (x0 : int)") -> str:
    """A theorem whose cost is all in reading the term."""
    return f"theorem t {parameters} : (fun t => t = t) ({term}) \\/ true by {{ right; trivial }}\n"


def ring_of(template: str, count: int, separator: str) -> str:
    """The template for each i below count, with j for the next one round."""
    return separator.join(template.format(i=i, j=(i + 1) % count) for i in range(count))


READING = [
    Workload("lets", 10_000, lambda n: reflexive(f"{each('let x{i} := x{h} + 1 in', n)} x{n}")),
    Workload("lets under a binder", 10_000,
             lambda n: reflexive(f"fun y => {each('let x{i} := x{h} + y in', n)} x{n}")),
    Workload("applications", 10_000, lambda n: reflexive("f (" * n + "x0" + ")" * n)),
    Workload("parentheses", 10_000, lambda n: reflexive("(" * n + "x0" + ")" * n)),
    Workload("sum", 10_000, lambda n: reflexive(each("{i}", n, " + "))),
    Workload("sum in parentheses", 10_000, lambda n: reflexive("1 + (" * n + "x0" + ")" * n)),
    Workload("conjunction", 10_000, lambda n: reflexive(each("f {i} + 1 < x0", n, " /\\ "))),
    Workload("negations", 10_000, lambda n: reflexive("~ " * n + "p")),
    Workload("conditionals", 10_000, lambda n: reflexive(f"{each('if x0 = {i} then {i} else', n)} 0")),
    Workload("quantifiers", 10_000,
             lambda n: reflexive(f"{each('forall x{i}, x{h} < x{i} ->', n)} x1 < x{n}")),
    Workload("variables of one binder", 10_000,
             lambda n: reflexive(f"forall {each('x{i}', n)} : int, {each('x{i}', n, ' + ')} = 0")),
    Workload("parameters", 10_000,
             lambda n: reflexive(each("x{i}", n, " + "), f"({each('x{i}', n)} : int)")),
    Workload("list", 10_000, lambda n: reflexive(f"[{each('{i}', n, ', ')}]")),
    Workload("string", 10_000, lambda n: reflexive('"' + "a" * n + '"')),
    Workload("overloaded names", 10_000,
             lambda n: reflexive("abs (" * n + "0" + ")" * n)),
    Workload("fields", 10_000, lambda n: reflexive("[x0]" + ".reverse" * n)),
    Workload("matches", 10_000,
             lambda n: reflexive(each("match Some x{h} with | None => 0 | Some x{i} =>", n) + " 0" + " end" * n)),
    Workload("shared patterns", 1_000,
             lambda n: reflexive(f"{each('let (x{i}, _) := (x{h} + x{h}, p) in', n)} x{n}")),
    Workload("arms", 1_000, lambda n: reflexive(f"match x0 with {each('| {i} => {j}', n)} | _ => 0 end")),
    Workload("digits", 1_000, lambda n: reflexive("7" * n)),
    Workload("theorems", 2_000,
             lambda n: each("theorem t{i} (p q : bool) : p -> q -> p by {{ intro h _; exact h }}", n, "\n")),
    Workload("comments", 100_000, lambda n: "-- A line of fifty bytes, which holm has to skip.\n" * n),
    Workload("errors", 1_000, lambda n: each("theorem t{i} : x{i} by simp", n, "\n"), status=2),
]

PRINTING = [
    Workload("print a list", 10_000, lambda n: f"eval [{each('{i}', n, ', ')}]"),
    Workload("print digits", 1_000, lambda n: f"eval {'7' * n}"),
    Workload("print a goal's variables", 1_000,
             lambda n: f"theorem t ({each('x{i}', n)} : int) : {each('x{h} < x{i} ->', n).replace('x0', '0')} true\n"
                       "intros\n:goals\ntrivial\n", is_piped=True),
    Workload("print a shared term", 100,
             lambda n: "theorem t (g : 'a -> 'a -> 'a) (x0 : 'a) : "
                       f"{each('let x{i} := g x{h} x{h} in', n)} x{n} = x0\nsimp\n", status=1, is_piped=True),
    Workload("lines of one input", 1_000,
             lambda n: f"def xs : list int := [\n{each('  {i},', n, chr(10))}\n  0]\n", is_piped=True),
    Workload("declarations in the REPL", 1_000, lambda n: each("def f{i} := {i}", n, "\n"), is_piped=True),
]

DEFINING = [
    Workload("definitions", 1_000,
             lambda n: "def f0 (x : int) := x\n" + each("def f{i} (x : int) := f{h} x + 1", n, "\n")),
    Workload("recursive functions", 50, lambda n: each(
        "def f{i} (xs : list int) : int := match xs with | [] => {i} | x :: r => x + f{i} r end", n, "\n")),
    Workload("datatypes", 50, lambda n: each("datatype t{i} = Leaf | Node t{i} int t{i}", n, "\n")),
    Workload("constructors", 30, lambda n: f"datatype t = C0 | {each('C{i} int t', n, ' | ')}"),
    Workload("record fields", 20, lambda n: f"record r = {{ {each('f{i} : int', n, ', ')} }}"),
    Workload("mutual datatypes", 5, lambda n: "datatype " + ring_of("t{i} = A{i} | B{i} int t{j}", n, " and ")),
    Workload("mutual functions", 5, lambda n: "def " + ring_of(
        "f{i} (n : nat) : nat := match n with | 0 => {i} | k + 1 => f{j} k end", n, " and ")),
    Workload("recursive calls", 20,
             lambda n: f"def f (n : nat) : nat := {each('if n = {i} then f (n - 1) else', n)} 0"),
    Workload("rules", 30, lambda n: f"inductive p : int -> bool {each('| r{i} x : p x -> p (x + {i})', n)}"),
    Workload("mutual predicates", 5, lambda n: "inductive " + ring_of(
        "p{i} : nat -> bool | z : p{i} 0 | s n : p{j} n -> p{i} (n + 1)", n, " and ")),
]

PROVING = [
    Workload("intro", 300,
             lambda n: f"theorem t (p : int -> bool) : {each('p {i} ->', n)} p 1 "
                       f"by {{ intro {each('h{i}', n)}; exact h1 }}"),
    Workload("intros", 300,
             lambda n: f"theorem t (p : int -> bool) : {each('forall x, p x ->', n)} true by {{ intros; trivial }}"),
    Workload("obtain", 300,
             lambda n: "theorem t (p : int -> bool) : " + each("p {i}", n, " /\\ ")
                       + f" -> p 1 by {{ intro ({each('h{i}', n, ', ')}); exact h1 }}"),
    Workload("have", 300,
             lambda n: "theorem t (p : int -> bool) : p 0 -> p 0 "
                       f"by {{ intro h0; {each('have h{i} : p 0 by exact h{h};', n)} exact h{n} }}"),
    Workload("apply", 1_000,
             lambda n: "theorem t (p : 'a -> bool) (f : 'a -> 'a) (a : 'a) : (forall x, p x -> p (f x)) -> p a -> "
                       f"p ({'f (' * n}a{')' * n}) by {{ intro step h; {'apply step; ' * n}exact h }}"),
    Workload("split", 1_000,
             lambda n: "theorem t (p : bool) : p -> " + "p /\\ " * n
                       + f"p by {{ intro h; {'split; exact h; ' * n}exact h }}"),
    Workload("calc", 1_000,
             lambda n: f"theorem t (x : int) : x = x by calc x = x by rfl {'_ = x by rfl ' * n}"),
    Workload("cases", 300,
             lambda n: f"theorem t (x : nat) : true by {{ {'cases x with x; trivial; ' * n}trivial }}"),
    Workload("induction", 30,
             lambda n: f"datatype t = C0 | {each('C{i} int t', n, ' | ')}\n"
                       "theorem u (x : t) : x = x by induction x <;> rfl"),
    Workload("steps in the REPL", 500,
             lambda n: "theorem t (p : bool) : p -> p\n" + "intro h\nrevert h\n" * n + "intro h; exact h\n",
             is_piped=True),
]

def nested(function: str, count: int, inner: str) -> str:
    return f"{function} (" * count + inner + ")" * count


def claim(text: str, proof: str) -> str:
    return f"theorem t (f g : int -> int) (p : int -> bool) (a b x0 : int) : {text} by {proof}\n"


def backwards(template: str, count: int, separator: str) -> str:
    return separator.join(template.format(i=i) for i in range(count, 0, -1))


TOTAL = "def total (n sum : nat) : nat := if n = 0 then sum else total (n - 1) (sum + n)\n"

REWRITING = [
    Workload("simp: depth", 10_000, lambda n: claim(f"{nested('f', n, 'a + 0')} = {nested('f', n, 'a')}", "simp")),
    Workload("simp: hypotheses", 300,
             lambda n: claim(each("p {i} ->", n) + each("p {i}", n, " /\\ "), "{ intros; simp [*] }")),
    Workload("simp: premises", 300, lambda n: claim(each("p {i} ->", n) + each("p {i}", n, " /\\ "), "simp")),
    Workload("simp: rules", 300,
             lambda n: "def c0 (x : int) : int := x\n" + each("def c{i} (x : int) : int := c{h} x", n, "\n")
                       + "\n" + claim(f"c{n} a = a", f"simp [c0, {each('c{i}', n, ', ')}]")),
    Workload("simp: list", 1_000,
             lambda n: claim(f"map (fun x => f x) [{each('{i}', n, ', ')}] = [{each('f {i}', n, ', ')}]", "simp")),
    Workload("simp: recursion", 300, lambda n: TOTAL + claim(f"total {n} 0 = {n * (n + 1) // 2}", "simp [total]")),
    Workload("simp: sharing", 1_000,
             lambda n: claim(f"p ({each('let x{i} := if p x{h} then x{h} else f x{h} in', n)} x{n}) \\/ true", "simp")),
    Workload("simp_all: hypotheses", 30,
             lambda n: claim(f"p 0 -> {each('(p {h} -> p {i}) ->', n)} p {n}", "{ intros; simp_all }")),
    Workload("rw: depth", 10_000,
             lambda n: claim(f"{nested('f', n, 'a + 0')} = {nested('f', n, 'a')}", "rw [int.add_zero]")),
    Workload("rw: rules", 300,
             lambda n: claim(f"{each('f {h} = f {i} ->', n)} f 0 = f {n}",
                             f"{{ intro {each('h{i}', n)}; rw [{each('h{i}', n, ', ')}] }}")),
    Workload("egg: depth", 10_000, lambda n: claim(f"a = b -> {nested('f', n, 'a')} = {nested('f', n, 'b')}", "egg")),
    Workload("egg: equations", 300, lambda n: claim(f"{each('f {h} = f {i} ->', n)} g (f 0) = g (f {n})", "egg")),
    Workload("ring: sum", 1_000, lambda n: claim(f"{each('f {i}', n, ' + ')} = {backwards('f {i}', n, ' + ')}", "ring")),
    Workload("ring: depth", 10_000,
             lambda n: claim(f"{nested('f', n, 'a + b')} = {nested('f', n, 'b + a')}", "ring")),
    Workload("decide: loop", 2_000, lambda n: TOTAL + claim(f"total {n} 0 = {n * (n + 1) // 2}", "decide")),
    Workload("decide: list", 1_000,
             lambda n: claim(f"length (reverse (map (fun x => x + 1) (list.range {n}))) = {n}", "decide")),
    Workload("eval: digits of a product", 100, lambda n: f"eval ({7 ** (n * 71 // 60)} * {3 ** (n * 21 // 10)} : nat)\n"),
]

PROGRAMS = [
    Workload("program statements", 100,
             lambda n: f"program p (x : int) returns (r : int) ensures r = x + {n} "
                       f"{{ r := x; {'r := r + 1; ' * n}}}"),
    Workload("program variables", 12,
             lambda n: f"program p (x0 : int) returns (r : int) ensures r = x0 + {n} "
                       f"{{ {each('var x{i} := x{h} + 1;', n)} r := x{n}; }}"),
    Workload("program branches", 10,
             lambda n: "program p (x : int) returns (r : int) ensures x <= r "
                       f"{{ r := x; {each('if r < {i} {{ r := r + 1; }}', n)} }}"),
]


def script(name: str, size: int, commands: Callable[[int], str]) -> Workload:
    prelude = "(declare-fun f (Int) Int) (declare-const x0 Int)"
    return Workload(f"smt: {name}", size, lambda n: f"{prelude} {commands(n)} (check-sat)", is_script=True)


SOLVING = [
    script("lets", 10_000,
           lambda n: f"(assert {each('(let ((x{i} (+ x{h} 1)))', n)} (< x{n} x0){')' * n})"),
    script("depth", 10_000,
           lambda n: f"(assert (= x0 0)) (assert (distinct {'(f ' * n}x0{')' * n} {'(f ' * n}0{')' * n}))"),
    script("needless assertions", 37_000,
           lambda n: each("(declare-const a_variable_with_a_name_{i} Int) (assert (< (f a_variable_with_a_name_{i}) "
                          "(+ a_variable_with_a_name_{i} {i})))", n, "\n") + "(assert (< (f 0) (f 0)))"),
    script("chain", 10_000,
           lambda n: each("(declare-const x{i} Int) (assert (< x{h} x{i}))", n) + f"(assert (< x{n} x0))"),
    script("goals", 1_000,
           lambda n: each("(push) (declare-const y{i} Int) (assert (forall ((z Int)) (< z (f z)))) "
                          "(assert (< (f (f y{i})) (- y{i} {i}))) (check-sat) (pop)", n) + "(assert false)"),
]

WORKLOADS = READING + PRINTING + DEFINING + PROVING + REWRITING + PROGRAMS + SOLVING


def measure(workload: Workload, size: int, folder: Path) -> tuple[float, int, bool]:
    """The CPU seconds and megabytes of one run, and whether it did the job."""
    path = folder / f"{workload.name.replace(' ', '-')}-{size}.{'smt2' if workload.is_script else 'holm'}"
    path.write_text(workload.source(size))
    batch = ["prove"] if workload.is_script else ["check", "--fresh"]
    command = ["repl"] if workload.is_piped else [*batch, str(path), "-j1"]
    with path.open() as text, path.with_suffix(".out").open("w") as output:
        process = subprocess.Popen([*CAPPED, HOLM, *command, "--solvers", "none", "--timeout", "0"],
                                   stdin=text, stdout=output, stderr=output,
                                   env={**os.environ, "XDG_CACHE_HOME": str(folder)})
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss >> 10, process.returncode == workload.status


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="run the workloads whose names hold one of these")
    parser.add_argument("--scale", type=float, default=1, help="multiply each n by this")
    parser.add_argument("--keep", type=Path, help="leave the inputs and outputs in this folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        start_up = min(measure(Workload("start-up", 0, lambda _: ""), 0, folder)[0] for _ in range(3))
        print(f"{'workload':28} {'n':>7} {'s at n':>8} {'s at 10n':>9} {'ratio':>6} {'MB at 10n':>10}")
        for workload in WORKLOADS:
            if arguments.names and not any(name in workload.name for name in arguments.names):
                continue
            size = max(2, round(workload.size * arguments.scale))
            runs = [measure(workload, count, folder) for count in (size, 10 * size)]
            small, large = (max(seconds - start_up, 0.001) for seconds, _, _ in runs)
            verdict = "" if all(is_done for _, _, is_done in runs) else "  FAILED"
            print(f"{workload.name:28} {size:7} {small:8.3f} {large:9.3f} {large / small:6.0f} "
                  f"{runs[1][1]:10}{verdict}", flush=True)


if __name__ == "__main__":
    main()
