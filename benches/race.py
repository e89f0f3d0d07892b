#!/usr/bin/env python3
"""Time holm and its peers on the goals of families.py, one process at a time.

Tools are taken from $HOLM, $LEAN, $COQC and $Z3, or else from PATH; missing ones are left out.
Times are CPU seconds (user + system, child processes included). "net" subtracts the time
the tool takes on a file with the same imports and no goal.
"""

from __future__ import annotations

import argparse
import contextlib
import functools
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import families
from families import Coq, Goal, HolLight, Lean

# Tool: its executable, the arguments before the file, and the file's name.
TOOLS = {
    "holm": ("holm", ["prove"], "goal.smt2"),
    "lean": ("lean", ["--tstack=1048576"], "Goal.lean"),
    "coq": ("coqc", ["-q", "-noglob"], "Goal.v"),
    "z3": ("z3", [], "goal.smt2"),
}
# Shown for reference, but never the "best peer": no kernel checks these proofs.
UNCHECKED = {"z3", "lean bv_decide"}
WALL_SECONDS_PER_CPU_SECOND = 10


@dataclass(frozen=True)
class Entry:
    """One tool with one tactic: the file to prove, and the same file without its goals."""

    tool: str
    label: str
    source: str
    empty_source: str


@dataclass(frozen=True)
class Run:
    status: str  # "ok", "timeout" or "failed"
    cpu: float
    megabytes: float
    output: str


def locate(tool: str) -> str | None:
    program = TOOLS[tool][0]
    path = shutil.which(os.environ.get(program.upper(), program))
    if path is None and program.upper() in os.environ:
        sys.exit(f"${program.upper()} is not an executable")
    return path and os.path.abspath(path)


def entries(tool: str, goals: Sequence[Goal]) -> Iterator[Entry]:
    if tool == "lean":
        for name in families.tactic_names(Lean, goals):
            yield Entry(tool, f"lean {name}", Lean(name).file(goals), Lean(name).file([]))
    elif tool == "coq":
        header = Coq().header(goal.theory for goal in goals)
        for name in families.tactic_names(Coq, goals):
            yield Entry(tool, f"coq {name}", Coq(name).file(goals), header)
    else:
        yield Entry(tool, tool, families.smt_file(goals), families.smt_file([]))


def kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def execute(tool: str, source: str, cap: int) -> Run:
    """Run the tool on the source in a fresh directory, so that no cache survives."""

    def set_limits() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (cap, cap))
        hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
        resource.setrlimit(resource.RLIMIT_STACK, (1 << 30 if hard < 0 else hard, hard))

    _, arguments, filename = TOOLS[tool]
    with tempfile.TemporaryDirectory() as directory, tempfile.TemporaryFile() as log:
        Path(directory, filename).write_text(source, encoding="utf-8")
        process = subprocess.Popen(
            [str(locate(tool)), *arguments, filename], cwd=directory, stdin=subprocess.DEVNULL,
            stdout=log, stderr=log, start_new_session=True,
            preexec_fn=set_limits)  # noqa: PLW1509 (no other thread runs at this point)
        watchdog = threading.Timer(cap * WALL_SECONDS_PER_CPU_SECOND, kill_group, [process.pid])
        watchdog.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            watchdog.cancel()
            watchdog.join()
            kill_group(process.pid)
        process.returncode = code = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read().decode(errors="replace")
    cpu = usage.ru_utime + usage.ru_stime
    proved = code == 0
    if tool == "lean":
        proved &= "sorry" not in output
    elif tool == "z3":
        proved &= output.split() == ["unsat"] * source.count("(check-sat)")
    late = cpu >= cap or code == -signal.SIGKILL
    return Run("timeout" if late else "ok" if proved else "failed",
               cpu, usage.ru_maxrss / 1024, output)


@functools.cache
def start_up(tool: str, empty_source: str, cap: int) -> float:
    return min(execute(tool, empty_source, cap).cpu for _ in range(3))


def ratios(times: dict[str, tuple[float, float]]) -> str:
    """Best kernel-checked peer over holm, from each finisher's whole and net time."""
    peers = [time for label, time in times.items() if label not in {"holm", *UNCHECKED}]
    if not peers:
        return "no kernel-checked peer finished"
    whole, net = (min(column) / max(own, 0.001)
                  for column, own in zip(zip(*peers), times["holm"]))
    return f"{whole:.1f}x whole, {net:.1f}x net"


def race(family: str, sizes: list[int], tools: list[str], args: argparse.Namespace) -> bool:
    """Print a family's rows, dropping a peer once it times out. False if holm missed a goal."""
    timed_out: set[str] = set()
    holm_proved_all = True
    for size in sizes:
        goals = families.build(family, size, args.seed)
        times: dict[str, tuple[float, float]] = {}
        for entry in (entry for tool in tools for entry in entries(tool, goals)):
            if entry.label in timed_out or entry.label in args.skip:
                continue
            run = execute(entry.tool, entry.source, args.cap)
            net = max(0.0, run.cpu - start_up(entry.tool, entry.empty_source, args.cap))
            label = entry.label + "*" * (entry.label in UNCHECKED)
            print(f"{family:<11}{size:>5}  {label:<17}{run.status:<8}"
                  f"{run.cpu:>7.2f}{net:>7.2f}{run.megabytes:>7.0f}", flush=True)
            if run.status == "ok":
                times[entry.label] = run.cpu, net
            elif entry.tool == "holm":
                holm_proved_all = False
            elif run.status == "timeout":
                timed_out.add(entry.label)
            if run.status == "failed":
                print("    " + run.output.strip().partition("\n")[0][:200], file=sys.stderr)
        if "holm" in times:
            print(f"{family:<11}{size:>5}  best peer / holm: {ratios(times)}", flush=True)
    return holm_proved_all


HOL_TIMER = """\
#load "unix.cma";;
unset_jrh_lexer;;
exception Out_of_time;;
let alarm_rang = ref false;;
let set_alarm seconds =
  ignore (Unix.setitimer Unix.ITIMER_PROF {Unix.it_value = seconds; Unix.it_interval = seconds});;
Sys.set_signal Sys.sigprof (Sys.Signal_handle (fun _ -> alarm_rang := true; raise Out_of_time));;
set_jrh_lexer;;
verbose := false;;
let timed_out = ref ([] : (string * string) list);;
let race cap family size tactic problems =
  if mem (family,tactic) !timed_out then () else
  let start = Sys.time() in
  let parsed = ref start in
  let status =
    try alarm_rang := false; set_alarm cap;
        let goals = problems() in
        parsed := Sys.time();
        do_list (fun goal -> ignore(prove goal)) goals; "ok"
    with _ when !alarm_rang -> timed_out := (family,tactic) :: !timed_out; "timeout"
       | _ -> "failed" in
  set_alarm 0.0;
  let now = Sys.time() in
  Printf.printf "\\nRACE %-11s%5d  hol %-13s%-8s%7.2f%7.2f\\n%!"
    family size tactic status (now -. start) (now -. !parsed);;
"""


def hol_script(plan: dict[str, list[int]], args: argparse.Namespace) -> str:
    """A script that prints a RACE line per run: CPU seconds with and without parsing."""
    parts = [HOL_TIMER, HolLight.header]
    for family, sizes in plan.items():
        for size in sizes:
            goals = families.build(family, size, args.seed)
            for name in families.tactic_names(HolLight, goals):
                if f"hol {name}" not in args.skip:
                    problems = ";\n ".join(map(HolLight(name).problem, goals))
                    parts.append(f'race {args.cap}.0 "{family}" {size} "{name}" '
                                 f"(fun () -> [\n {problems}]);;\n")
    return "".join(parts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--families", nargs="+", choices=families.SIZES,
                        default=list(families.SIZES), metavar="FAMILY")
    parser.add_argument("--sizes", nargs="+", default=families.SIZE_NAMES, metavar="SIZE",
                        help="small, medium, large or numbers from 2 up")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cap", type=int, default=20, help="CPU seconds for each run")
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--skip", nargs="+", default=[], metavar="LABEL",
                        help="entrants to leave out, such as 'lean omega'")
    parser.add_argument("--hol-light", type=Path, metavar="FILE.ml",
                        help="only write a script that times the goals inside HOL Light")
    args = parser.parse_args()
    try:
        plan = {family: sorted(families.resolve_size(family, size) for size in args.sizes)
                for family in args.families}
    except ValueError as error:
        parser.error(str(error))
    if args.hol_light:
        args.hol_light.write_text(hol_script(plan, args), encoding="utf-8")
        return
    tools = [tool for tool in args.tools if locate(tool)]
    if not tools:
        parser.error("no tool found")
    print(f"{'family':<11}{'size':>5}  {'entrant':<17}{'status':<8}{'whole':>7}{'net':>7}{'MB':>7}")
    outcomes = [race(family, sizes, tools, args) for family, sizes in plan.items()]
    print("* not checked by a kernel")
    sys.exit(0 if all(outcomes) else 1)


if __name__ == "__main__":
    main()
