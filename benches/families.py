#!/usr/bin/env python3
"""Print a benchmark, valid by construction, as SMT-LIB 2.6, Lean 4, Coq or HOL Light."""

from __future__ import annotations

import argparse
import itertools
import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

# ---------------------------------------------------------------- terms and goals

# A sort is one of these names, or the width of a bit-vector. Arrays map Int to Int.
Sort = str | int
BOOL, INT, REAL, OBJECT, ARRAY = "Bool", "Int", "Real", "U", "Array"


@dataclass(frozen=True)
class Literal:
    value: int
    sort: Sort = INT


@dataclass(frozen=True)
class Apply:
    """An operator under its SMT-LIB name, or a declared symbol, with its arguments."""

    head: str
    args: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Power:
    base: Term
    exponent: int


@dataclass(frozen=True)
class Forall:
    """Universal quantification over the uninterpreted sort."""

    names: tuple[str, ...]
    body: Term


Term = Literal | Apply | Power | Forall


def app(head: str, *args: Term | int) -> Term:
    return Apply(head, tuple(Literal(a) if isinstance(a, int) else a for a in args))


def join(operator: str, operands: Iterable[Term]) -> Term:
    """Combine operands in a balanced tree, so that no parser meets deep nesting."""
    terms = list(operands)
    if len(terms) == 1:
        return terms[0]
    half = (len(terms) + 1) // 2
    return app(operator, join(operator, terms[:half]), join(operator, terms[half:]))


@dataclass
class Goal:
    """Symbols, hypotheses and a conclusion. The theory selects the peers' tactics."""

    rng: random.Random
    theory: str = ""
    symbols: dict[str, tuple[Sort, ...]] = field(default_factory=dict)
    hypotheses: list[Term] = field(default_factory=list)
    conclusion: Term = Apply("false")

    def declare(self, *signature: Sort) -> str:
        """Declare a randomly named symbol: argument sorts first, result sort last."""
        while True:
            name = f"{self.rng.choice('abcdepqrstuvw')}{self.rng.randrange(100, 10_000)}"
            if name not in self.symbols:
                self.symbols[name] = signature
                return name

    def variables(self, sort: Sort, count: int) -> list[Term]:
        return [app(self.declare(sort)) for _ in range(count)]

    def has_objects(self) -> bool:
        return any(OBJECT in signature for signature in self.symbols.values())

    def assume(self, *facts: Term) -> None:
        self.hypotheses += facts

    def show(self, theory: str, conclusion: Term) -> Goal:
        self.theory, self.conclusion = theory, conclusion
        self.rng.shuffle(self.hypotheses)
        return self

    def shuffled(self, terms: Sequence[Term]) -> list[Term]:
        return self.rng.sample(terms, len(terms))

    def coefficient(self, limit: int) -> int:
        return self.rng.choice((-1, 1)) * self.rng.randint(1, limit)


# ---------------------------------------------------------------- families


def pigeonhole(g: Goal, holes: int) -> Goal:
    """One pigeon more than there are holes."""
    sits = [g.variables(BOOL, holes) for _ in range(holes + 1)]
    g.assume(*(join("or", g.shuffled(pigeon)) for pigeon in sits))
    for one, other in itertools.combinations(sits, 2):
        g.assume(*(app("or", app("not", p), app("not", q)) for p, q in zip(one, other)))
    return g.show("prop", app("false"))


def chain(g: Goal, length: int, shared: bool = False) -> Goal:
    """Two chains of applications that start equal end equal.

    With `shared` each link also uses a random earlier one, so a good proof reuses its lemmas.
    """
    functions = [g.declare(OBJECT, OBJECT, OBJECT) for _ in range(3)]
    xs, ys = g.variables(OBJECT, length + 1), g.variables(OBJECT, length + 1)
    g.assume(app("=", xs[0], ys[0]))
    for i in range(length):
        f, earlier = g.rng.choice(functions), g.rng.randint(0, i) if shared else 0
        for v in (xs, ys):
            g.assume(app("=", *g.shuffled([v[i + 1], app(f, v[i], v[earlier])])))
    return g.show("congruence", app("=", xs[-1], ys[-1]))


def diamond(g: Goal, length: int) -> Goal:
    """Each link applies a function by one of two routes: 2^length paths in all."""
    functions = [g.declare(OBJECT, OBJECT) for _ in range(3)]
    xs = g.variables(OBJECT, length + 1)
    image = xs[0]
    for start, end in itertools.pairwise(xs):
        f = g.rng.choice(functions)
        routes = [app("and", app("=", start, via), app("=", app(f, via), end))
                  for via in g.variables(OBJECT, 2)]
        g.assume(app("or", *routes))
        image = app(f, image)
    return g.show("diamond", app("=", xs[-1], image))


def farkas(g: Goal, count: int, sort: Sort) -> Goal:
    """2*count rows of three variables hold at a hidden point; half of them sum to the claim."""
    xs = g.variables(sort, count)
    point = [g.rng.randint(-9, 9) for _ in xs]
    divisors = {i: g.rng.randint(2, 5) for i in range(0, count, 5) if sort == INT}

    def at_most(row: dict[int, int], bound: int, split: bool) -> Term:
        parts: list[tuple[int, Term]] = []
        for i, c in row.items():
            if split and (k := divisors.get(i)):
                parts += [(c * k, app("div", xs[i], k)), (c, app("mod", xs[i], k))]
            else:
                parts.append((c, xs[i]))
        total = join("+", (app("*", Literal(c, sort), x) for c, x in parts))
        return app("<=", total, Literal(bound, sort))

    claim, claim_bound = dict.fromkeys(range(count), 0), 0
    for weight in [g.rng.randint(1, 3) for _ in xs] + [0] * count:
        row = {i: g.coefficient(4) for i in g.rng.sample(range(count), min(3, count))}
        bound = sum(c * point[i] for i, c in row.items()) + g.rng.randint(0, 5 if weight else 50)
        g.assume(at_most(row, bound, split=g.rng.random() < 0.5))
        for i, c in row.items():
            claim[i] += weight * c
        claim_bound += weight * bound
    return g.show("lia" if sort == INT else "lra", at_most(claim, claim_bound, split=False))


def ring(g: Goal, degree: int) -> Goal:
    """A power of a weighted sum of four variables equals its multinomial expansion."""
    xs = g.variables(INT, 4)
    weights = [g.coefficient(3) for _ in xs]
    monomials = []
    for picks in itertools.combinations_with_replacement(range(len(xs)), degree):
        exponents = [picks.count(i) for i in range(len(xs))]
        ways = math.factorial(degree) // math.prod(map(math.factorial, exponents))
        powers = [x if e == 1 else Power(x, e) for x, e in zip(xs, exponents) if e]
        monomials.append(app("*", ways * math.prod(weights[i] for i in picks), join("*", powers)))
    base = join("+", (app("*", w, x) for w, x in zip(weights, xs)))
    return g.show("ring", app("=", Power(base, degree), join("+", g.shuffled(monomials))))


def stores(g: Goal, count: int) -> Goal:
    """Stores at distinct indices commute."""
    array, probe = app(g.declare(ARRAY)), app(g.declare(INT))
    indices = g.variables(INT, count)
    values = dict(zip(indices, g.variables(INT, count)))
    g.assume(*(app("not", app("=", i, j)) for i, j in itertools.combinations(indices, 2)))
    while (reordered := g.shuffled(indices)) == indices and count > 1:
        pass

    def read_after(order: list[Term]) -> Term:
        written = array
        for i in order:
            written = app("store", written, i, values[i])
        return app("select", written, probe)

    return g.show("array", app("=", read_after(indices), read_after(reordered)))


def swaps(g: Goal, count: int) -> Goal:
    """A chain of swaps gives the same array whichever cell of each pair is written first."""
    left = right = app(g.declare(ARRAY))

    def swapped(a: Term, i: Term, j: Term) -> Term:
        result, half = app(g.declare(ARRAY)), app("store", a, i, app("select", a, j))
        g.assume(app("=", result, app("store", half, j, app("select", a, i))))
        return result

    indices = g.variables(INT, count + 1)
    for _ in range(count):
        i, j = g.rng.sample(indices, 2)
        left, right = swapped(left, i, j), swapped(right, j, i)
    probe = app(g.declare(INT))
    return g.show("array", app("=", app("select", left, probe), app("select", right, probe)))


def bit_tricks(g: Goal, count: int) -> Goal:
    """A conjunction of 32-bit and 64-bit identities, each on its own masked operands."""

    def identity(kind: int, width: int) -> Term:
        x, y = (app("bvxor", v, Literal(g.rng.getrandbits(width), width))
                for v in g.variables(width, 2))
        one = Literal(1, width)
        both, either, differ = (app(op, x, y) for op in ("bvand", "bvor", "bvxor"))
        return app("=", *[
            (app("bvadd", x, y), app("bvadd", differ, app("bvshl", both, one))),
            (differ, app("bvsub", either, both)),
            (app("bvand", x, app("bvsub", x, one)),
             app("bvsub", x, app("bvand", x, app("bvneg", x)))),
            (app("bvadd", x, y), app("bvadd", either, both)),
            (app("bvsub", x, y), app("bvsub", differ, app("bvshl", app("bvand", differ, y), one))),
        ][kind])

    identities = [identity(i % 5, (32, 64)[i % 2]) for i in range(count)]
    return g.show("bitvector", join("and", g.shuffled(identities)))


def multiplier(g: Goal, width: int) -> Goal:
    """x*y equals y*x, the latter spelt as shifts and additions so that rewriting cannot see it."""
    x, y = g.variables(width, 2)

    def partial_product(bit: Term) -> Term:
        mask = app("bvneg", app("bvand", app("bvlshr", x, bit), Literal(1, width)))
        return app("bvand", mask, app("bvshl", y, bit))

    rows = [partial_product(Literal(bit, width)) for bit in range(width)]
    return g.show("bitvector", app("=", app("bvmul", x, y), join("bvadd", g.shuffled(rows))))


def instances(g: Goal, length: int) -> Goal:
    """Each quantified rule feeds the next; as many again lead nowhere."""
    functions = [g.declare(OBJECT, OBJECT) for _ in range(3)]
    relations = [g.declare(OBJECT, OBJECT, BOOL) for _ in range(length + 1)]
    x, y = app("x"), app("y")
    a, b = g.variables(OBJECT, 2)
    g.assume(app(relations[0], a, b))
    for known, following in itertools.pairwise(relations):
        for target in (g.declare(OBJECT, OBJECT, BOOL), following):
            f = g.rng.choice(functions)
            g.assume(Forall(("x", "y"), app("=>", app(known, x, y), app(target, y, app(f, x)))))
        a, b = b, app(f, a)
    return g.show("quantifier", app(relations[-1], a, b))


def midpoint(g: Goal, parts: int) -> Goal:
    """The probe of a search stays inside the array."""
    low, high, length, probe = g.variables(INT, 4)
    g.assume(app("<=", 0, low), app("<", low, high), app("<=", high, length),
             app("=", probe, app("+", low, app("div", app("-", high, low), parts))))
    return g.show("lia", app("and", app("<=", low, probe), app("<", probe, length)))


def loop_step(g: Goal, stride: int) -> Goal:
    """A counting loop with a branch keeps its invariant."""
    i, limit, total, updated = g.variables(INT, 4)
    gains = (app("=", updated, app("+", total, g.rng.randint(0, stride))) for _ in range(2))
    g.assume(app("<", i, limit), app("<=", total, app("*", stride, i)), app("or", *gains))
    after = app("+", i, 1)
    return g.show("lia", app("and", app("<=", after, limit),
                             app("<=", updated, app("*", stride, after))))


Builder = Callable[[Goal, int], Goal]

# The builder, then its small, medium and large size.
FAMILIES: dict[str, tuple[Builder, tuple[int, int, int]]] = {
    "pigeonhole": (pigeonhole, (3, 4, 5)),
    "chain": (chain, (20, 250, 900)),
    "dag": (lambda g, n: chain(g, n, shared=True), (20, 120, 360)),
    "diamond": (diamond, (4, 8, 12)),
    "lia": (lambda g, n: farkas(g, n, INT), (5, 30, 70)),
    "lra": (lambda g, n: farkas(g, n, REAL), (5, 30, 70)),
    "ring": (ring, (3, 8, 16)),
    "stores": (stores, (4, 25, 60)),
    "swaps": (swaps, (2, 6, 9)),
    "bittricks": (bit_tricks, (2, 10, 80)),
    "multiplier": (multiplier, (4, 7, 9)),
    "instances": (instances, (10, 180, 600)),
}

# The goals of "many", drawn in turn: the builder, then its least and greatest size.
CONDITIONS: list[tuple[Builder, int, int]] = [
    (midpoint, 2, 8), (loop_step, 2, 16), (FAMILIES["lia"][0], 2, 3), (chain, 2, 5),
    (stores, 2, 3), (midpoint, 2, 8), (loop_step, 2, 16), (ring, 2, 2), (instances, 2, 4),
    (diamond, 1, 2),
]
SIZES = {name: sizes for name, (_, sizes) in FAMILIES.items()} | {"many": (10, 100, 500)}
SIZE_NAMES = ("small", "medium", "large")


def resolve_size(family: str, size: str) -> int:
    return SIZES[family][SIZE_NAMES.index(size)] if size in SIZE_NAMES else int(size)


def build(family: str, size: int, seed: int) -> list[Goal]:
    """One goal, or `size` small ones for the family "many"."""
    rng = random.Random(f"{family} {size} {seed}")
    if family != "many":
        return [FAMILIES[family][0](Goal(rng), size)]
    plan = itertools.islice(itertools.cycle(CONDITIONS), size)
    return [builder(Goal(rng), rng.randint(least, most)) for builder, least, most in plan]


# ---------------------------------------------------------------- SMT-LIB

LOGICS = {"prop": "QF_UF", "congruence": "QF_UF", "diamond": "QF_UF", "lia": "QF_LIA",
          "lra": "QF_LRA", "ring": "QF_NIA", "array": "QF_ALIA", "bitvector": "QF_BV",
          "quantifier": "UF"}


def smt_sort(sort: Sort) -> str:
    if isinstance(sort, int):
        return f"(_ BitVec {sort})"
    return "(Array Int Int)" if sort == ARRAY else sort


def smt_term(term: Term) -> str:
    match term:
        case Literal(value, int(width)):
            return f"(_ bv{value} {width})"
        case Literal(value, sort):
            digits = f"{abs(value)}.0" if sort == REAL else str(abs(value))
            return f"(- {digits})" if value < 0 else digits
        case Power(base, exponent):
            return smt_term(app("*", *[base] * exponent) if exponent > 1 else base)
        case Forall(names, body):
            return f"(forall ({' '.join(f'({n} {OBJECT})' for n in names)}) {smt_term(body)})"
        case Apply(head, args):
            return f"({head} {' '.join(map(smt_term, args))})" if args else head


def smt_file(goals: Sequence[Goal]) -> str:
    batch = len(goals) != 1
    lines = [f"(set-logic {'ALL' if batch else LOGICS[goals[0].theory]})"]
    if any(goal.has_objects() for goal in goals):
        lines.append(f"(declare-sort {OBJECT} 0)")
    for goal in goals:
        commands = [f"(declare-fun {name} ({' '.join(map(smt_sort, args))}) {smt_sort(result)})"
                    for name, (*args, result) in goal.symbols.items()]
        commands += [f"(assert {smt_term(h)})" for h in goal.hypotheses]
        commands += [f"(assert (not {smt_term(goal.conclusion)}))", "(check-sat)"]
        lines += ["(push 1)", *commands, "(pop 1)"] if batch else commands
    return "\n".join(lines) + "\n"


# ---------------------------------------------------------------- proof assistants

# Operator: its spelling in Lean, Coq and HOL Light. A spelling without {} is infix.
OPERATORS: dict[str, tuple[str, ...]] = {
    "false": ("False", "False", "F"),
    "not": ("¬ {}", "~ {}", "~ {}"),
    "and": ("∧", "/\\", "/\\"),
    "or": ("∨", "\\/", "\\/"),
    "=>": ("→", "->", "==>"),
    "div": ("/", "/", "div"),
    "mod": ("%", "mod", "rem"),
    "select": ("sel {} {}", "{} {}", "{} {}"),
    "store": ("upd {} {} {}",) * 3,
    **{op: (op,) * 3 for op in ("=", "<", "<=", "+", "-", "*")},
    "bvadd": ("+",), "bvsub": ("-",), "bvmul": ("*",), "bvneg": ("- {}",), "bvand": ("&&&",),
    "bvor": ("|||",), "bvxor": ("^^^",), "bvshl": ("<<<",), "bvlshr": (">>>",),
}


Sorts = dict[Sort, str]
Tactics = dict[str, dict[str, str]]  # theory -> name -> script, the default first


class Assistant:
    """What the three proof assistants' printers share."""

    column: int  # in OPERATORS
    sorts: ClassVar[Sorts]
    power: str
    forall: str
    tactics: ClassVar[Tactics]

    def __init__(self, tactic: str | None = None) -> None:
        self.tactic = tactic

    def literal(self, value: int, sort: Sort) -> str:
        raise NotImplementedError

    def file(self, goals: Sequence[Goal]) -> str:
        raise NotImplementedError

    def script(self, goal: Goal) -> str:
        """The chosen tactic where it applies to the goal's theory, otherwise the default."""
        scripts = self.tactics[goal.theory]
        return scripts.get(self.tactic or "") or next(iter(scripts.values()))

    def binders(self, goal: Goal) -> list[str]:
        return [f"({name} : {' -> '.join(map(self.sort, signature))})"
                for name, signature in goal.symbols.items()]

    def sort(self, sort: Sort) -> str:
        return self.sorts[sort]

    def term(self, term: Term) -> str:
        match term:
            case Literal(value, sort):
                return self.literal(value, sort)
            case Power(base, exponent):
                return self.power.format(self.term(base), exponent)
            case Forall(names, body):
                return self.forall.format(" ".join(f"({n} : U)" for n in names), self.term(body))
            case Apply(head, ()):
                return OPERATORS[head][self.column] if head in OPERATORS else head
            case Apply(head, args):
                operands = [self.term(a) for a in args]
                if head not in OPERATORS:
                    return f"({head} {' '.join(operands)})"
                spelling = OPERATORS[head][self.column]
                pattern = spelling if "{}" in spelling else f"{{}} {spelling} {{}}"
                return f"({pattern.format(*operands)})"


GRIND_LIMITS = ("splits", "ematch", "gen", "genLocal", "instances", "canonHeartbeats",
                "ringSteps", "liaSteps")
GRIND = "grind " + " ".join(f"({limit} := 100000000)" for limit in GRIND_LIMITS)
BV_DECIDE = "bv_decide (timeout := 3600) (maxSteps := 100000000)"
LEAN_ARRAYS = """\
def Arr := Int → Int
def sel (a : Arr) (i : Int) : Int := a i
def upd (a : Arr) (i v : Int) : Arr := fun j => if j = i then v else a j
@[grind =] theorem sel_upd (a : Arr) (i v j : Int) :
    sel (upd a i v) j = if j = i then v else sel a j := rfl"""
COQ_CLAUSE_SEARCH = r"""repeat match goal with
  | H : ?p, K : ~ ?p \/ _ |- _ => destruct K as [K | K]; [exact (K H) |]
  | H : ?p, K : _ \/ ~ ?p |- _ => destruct K as [K | K]; [| exact (K H)]
  | H : ?p \/ _ |- _ => lazymatch p with ~ _ => fail | _ => destruct H; try contradiction end
  end"""


class Lean(Assistant):
    """bv_decide checks its certificate with compiled code, outside the kernel."""

    column = 0
    sorts: ClassVar[Sorts] = {BOOL: "Prop", INT: "Int", REAL: "Rat", OBJECT: "U", ARRAY: "Arr"}
    power, forall = "({} ^ ({} : Nat))", "(∀ {}, {})"
    tactics: ClassVar[Tactics] = {
        "prop": {"grind": GRIND, "bv_decide": BV_DECIDE},
        "congruence": {"grind": GRIND, "subst": "subst_vars; rfl"},
        "diamond": {"grind": GRIND},
        "lia": {"omega": "omega", "grind": GRIND},
        "lra": {"grind": GRIND},
        "ring": {"grind": GRIND},
        "array": {"grind": GRIND, "unfold": f"subst_vars; simp only [sel, upd]; {GRIND}"},
        "bitvector": {"bv_decide": BV_DECIDE},
        "quantifier": {"grind": GRIND},
    }

    def sort(self, sort: Sort) -> str:
        if isinstance(sort, int):
            return f"BitVec {sort}"
        return "Bool" if sort == BOOL and self.tactic == "bv_decide" else self.sorts[sort]

    def literal(self, value: int, sort: Sort) -> str:
        return f"{value}#{sort}" if isinstance(sort, int) else f"({value} : {self.sorts[sort]})"

    def term(self, term: Term) -> str:
        match term:
            case Apply("bvshl" | "bvlshr" as shift, (word, Literal(bits))):
                return f"({self.term(word)} {OPERATORS[shift][0]} ({bits} : Nat))"
        return super().term(term)

    def file(self, goals: Sequence[Goal]) -> str:
        native = self.tactic == "bv_decide" or any(g.theory == "bitvector" for g in goals)
        lines = ["import Std.Tactic.BVDecide" if native else "module"]
        lines += ["set_option maxHeartbeats 0", "set_option maxRecDepth 1000000",
                  "set_option linter.unusedVariables false", "set_option Elab.async false"]
        if any(g.theory == "array" for g in goals):
            lines.append(LEAN_ARRAYS)
        for number, goal in enumerate(goals):
            universe = " (U : Type)" * goal.has_objects()
            lines.append(f"theorem goal_{number}{universe} {' '.join(self.binders(goal))}")
            lines += [f"    (h{i} : {self.term(h)})" for i, h in enumerate(goal.hypotheses)]
            lines += [f"    : {self.term(goal.conclusion)} := by", f"  {self.script(goal)}"]
        return "\n".join(lines) + "\n"


class Coq(Assistant):
    column = 1
    sorts: ClassVar[Sorts] = {BOOL: "Prop", INT: "Z", REAL: "R", OBJECT: "U", ARRAY: "(Z -> Z)"}
    power, forall = "({} ^ {})", "(forall {}, {})"
    tactics: ClassVar[Tactics] = {
        "prop": {"cases": COQ_CLAUSE_SEARCH, "rtauto": "rtauto"},
        "congruence": {"congruence": "congruence", "subst": "subst; reflexivity"},
        "diamond": {"congruence": "repeat match goal with H : _ \\/ _ |- _ => "
                                  "destruct H as [[? ?] | [? ?]] end; congruence"},
        "lia": {"lia": "Z.div_mod_to_equations; lia"},
        "lra": {"lra": "lra"},
        "ring": {"ring": "ring"},
        "array": {"congruence": "subst; unfold upd; repeat match goal with "
                                "|- context [Z.eq_dec ?i ?j] => "
                                "destruct (Z.eq_dec i j); try congruence end"},
        "quantifier": {"auto": "auto 100000 with nocore"},
    }
    imports: ClassVar[dict[str, str]] = {
        "prop": "Rtauto", "lia": "ZArith Lia", "lra": "Rbase Lra", "ring": "ZArith",
        "array": "ZArith"}

    def literal(self, value: int, sort: Sort) -> str:
        return f"({value})" if value < 0 else str(value)

    def header(self, theories: Iterable[str]) -> str:
        libraries = sorted({w for t in theories for w in self.imports.get(t, "").split()})
        lines = [f"Require Import {library}." for library in libraries]
        if "ZArith" in libraries:
            lines += ["Open Scope Z_scope.",
                      "Definition upd (a : Z -> Z) (i v j : Z) : Z := if Z.eq_dec j i then v else a j."]
        if "Lia" in libraries:
            lines.append("Unset Lia Cache.")
        if "Lra" in libraries:
            lines.append("Open Scope R_scope.")
        return "\n".join(lines) + "\n"

    def file(self, goals: Sequence[Goal]) -> str:
        """Coq is several times faster with a section for one big goal, and without for a batch."""
        lines = [self.header(goal.theory for goal in goals)]
        for number, goal in enumerate(goals):
            context = ["(U : Type)"] * goal.has_objects() + self.binders(goal)
            context += [f"(h{i} : {self.term(h)})" for i, h in enumerate(goal.hypotheses)]
            claim = f": {self.term(goal.conclusion)}.\nProof. {self.script(goal)}. Qed."
            # destruct cannot clear a section's hypothesis, so case splitting would never end.
            if len(goals) == 1 and goal.theory not in ("prop", "diamond"):
                lines += ["Section S.", *(f"Variables {binder}." for binder in context),
                          f"Lemma goal_{number} {claim}", "End S."]
            else:
                lines += [f"Lemma goal_{number}", *context, claim]
        return "\n".join(lines) + "\n"


class HolLight(Assistant):
    column = 2
    sorts: ClassVar[Sorts] = {BOOL: "bool", INT: "int", REAL: "real", OBJECT: "U", ARRAY: "(int->int)"}
    power, forall = "({} pow {})", "(!{}. {})"
    substitute = "REPEAT STRIP_TAC THEN REPEAT(FIRST_X_ASSUM SUBST_VAR_TAC)"
    tactics: ClassVar[Tactics] = {
        "prop": {"taut": "CONV_TAC TAUT"},
        "congruence": {"subst": f"{substitute} THEN REFL_TAC"},
        "diamond": {"subst": f"{substitute} THEN REFL_TAC"},
        "lia": {"int_arith": "DIV_MOD_TAC THEN INT_ARITH_TAC"},
        "lra": {"real_arith": "REAL_ARITH_TAC"},
        "ring": {"int_ring": "CONV_TAC INT_RING"},
        "array": {"cases": f"{substitute} THEN REWRITE_TAC[upd] THEN "
                           "REPEAT(COND_CASES_TAC THEN ASM_REWRITE_TAC[]) THEN ASM_MESON_TAC[]"},
        "quantifier": {"meson": "MESON_TAC[]", "metis": "METIS_TAC[]"},
    }
    header = """\
let upd = new_definition `upd (a:int->int) i v (j:int) = if j = i then v else a j`;;
let DIV_MOD_TAC (asl,w) =
  let divides tm = is_binary "div" tm || is_binary "rem" tm in
  let division tm =
    let th = SPECL [lhand tm; rand tm] INT_DIVISION in
    MP th (EQT_ELIM(INT_REDUCE_CONV(lhand(concl th)))) in
  MAP_EVERY MP_TAC (setify(map division (find_terms divides w))) (asl,w);;
"""

    def literal(self, value: int, sort: Sort) -> str:
        return f"({'-- ' * (value < 0)}(&{abs(value)}:{self.sorts[sort]}))"

    def problem(self, goal: Goal) -> str:
        """An ML pair of the statement and its tactic."""
        claim = goal.conclusion
        if goal.hypotheses:
            claim = app("=>", join("and", goal.hypotheses), claim)
        statement = f"!{' '.join(self.binders(goal))}. {self.term(claim)}"
        return f"(`{statement}`,\n  REPEAT GEN_TAC THEN {self.script(goal)})"

    def file(self, goals: Sequence[Goal]) -> str:
        return self.header + "".join(f"prove {self.problem(goal)};;\n" for goal in goals)


ASSISTANTS: dict[str, type[Assistant]] = {"lean": Lean, "coq": Coq, "hol": HolLight}


def tactic_names(assistant: type[Assistant], goals: Sequence[Goal]) -> list[str]:
    """The competing tactics for these goals; none if the assistant lacks one of the theories."""
    theories = {goal.theory for goal in goals}
    if not theories <= assistant.tactics.keys():
        return []
    if len(theories) == 1:
        return list(assistant.tactics[theories.pop()])
    return ["mixed", "grind"] if assistant is Lean else ["mixed"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=SIZES)
    parser.add_argument("size", help="small, medium, large or a number from 2 up")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--format", choices=["smt", *ASSISTANTS], default="smt")
    parser.add_argument("--tactic", help="one of the competing tactics, such as omega or grind")
    args = parser.parse_args()
    if args.size not in SIZE_NAMES and not (args.size.isdecimal() and int(args.size) >= 2):
        parser.error(f"bad size: {args.size}")
    goals = build(args.family, resolve_size(args.family, args.size), args.seed)
    if args.format == "smt":
        print(smt_file(goals), end="")
        return
    assistant = ASSISTANTS[args.format]
    names = tactic_names(assistant, goals)
    if not names or args.tactic not in (None, *names):
        parser.error(f"{args.format} tactics for {args.family}: {', '.join(names) or 'none'}")
    print(assistant(args.tactic).file(goals), end="")


if __name__ == "__main__":
    main()
