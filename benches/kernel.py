#!/usr/bin/env python3
"""Time holm's kernel and HOL Light's (Debian's package) on the same inferences."""

from __future__ import annotations

import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# The same as kernel/benches/inferences.rs.
WORKLOAD = """
let a = mk_vartype "a";;
let arrow d r = mk_type("fun",[d;r]);;
let f = mk_var("f",arrow a a) and x = mk_var("x",a) and g = mk_var("g",arrow a (arrow a a));;
let atoms = Array.init 1000 (fun n -> mk_var("v"^string_of_int n,a));;
let lemma = REFL(mk_comb(f,x));;
let round t =
  let applied = MK_COMB(REFL f,INST [t,x] lemma) in
  let chained = TRANS applied applied in
  let same = DEDUCT_ANTISYM_RULE (ASSUME(concl chained)) chained in
  TRANS (EQ_MP same chained) applied;;
let measure name distinct =
  let started = Sys.time() in
  for i = 0 to 999999 do
    let n = i mod distinct in
    ignore(round(mk_comb(mk_comb(g,Array.get atoms (n / 1000)),Array.get atoms (n mod 1000))))
  done;
  Printf.printf "\\nRATE %s %.2f\\n" name (8.0 /. (Sys.time() -. started));;
measure "repeated" 1;;
measure "fresh" 1000000;;
"""


def output(command: list[str], script: str = "") -> list[list[str]]:
    done = subprocess.run(command, input=script, cwd=ROOT, text=True, stdout=subprocess.PIPE, check=True)
    return [line.split() for line in done.stdout.splitlines()]


def main() -> None:
    ours = output(["cargo", "bench", "--quiet", "--package", "holm-kernel", "--bench", "inferences"])
    lines = output([str(ROOT / "tests/hol-light/kernel")], WORKLOAD)
    theirs = {line[1]: float(line[2]) for line in lines if line[:1] == ["RATE"]}
    print("terms      holm  HOL Light  ratio   (million inferences a second)")
    for name, rate, *_ in ours:
        print(f"{name:8} {float(rate):6.1f} {theirs[name]:10.1f} {float(rate) / theirs[name]:6.1f}")


if __name__ == "__main__":
    main()
