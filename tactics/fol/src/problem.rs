//! Formulas as typed first-order clauses, and back.
//!
//! A constant at each of its types, and each free variable, is a symbol. It takes as many arguments
//! as it has wherever it occurs. Further ones go through a symbol for application.

use holm_logic::prelude::*;

use crate::bank::{Bank, Id, Ids, Literal, TRUE};
use crate::clausify::{Clausifier, Draft};
use crate::justify::{Justifier, backwards, plain};

/// An assertion that is larger than this as a tree is left out.
const SIZE_LIMIT: u32 = 1 << 22;

pub(crate) struct Symbol {
    /// `None` for application.
    pub head: Option<Term>,
    pub arguments: Vec<u32>,
    pub result: u32,
    /// Whether the assertions hold it.
    pub is_given: bool,
}

pub(crate) struct Input {
    pub literals: Vec<Literal>,
    pub assertion: usize,
    pub is_goal: bool,
    draft: Draft,
    /// The variables of the draft, by their numbers in the literals.
    variables: Vec<Term>,
}

/// Formulas in clause form.
pub struct Problem {
    pub(crate) bank: Bank,
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) sorts: Vec<Type>,
    pub(crate) inputs: Vec<Input>,
    /// The hypotheses that are no literals: the assertions and the definitions.
    pub(crate) premises: Set<Term>,
    clausifier: Clausifier,
    arities: Map<Term, usize>,
    numbers: Map<(Option<Term>, Type), u32>,
}

/// The variable of the logic that stands for a clause's variable.
pub(crate) fn variable(number: usize, ty: &Type) -> Term {
    Term::var(format!("|x{number}"), ty)
}

/// The terms of an atom: the sides of an equation, or else the atom alone.
fn sides(atom: &Term) -> (&Term, Option<&Term>) {
    atom.as_eq().map_or((atom, None), |(left, right)| (left, Some(right)))
}

impl Problem {
    /// The clauses of `assertions`, of which the last `goals` state what is to be proved.
    pub fn new(assertions: &[Term], goals: usize) -> Result<Self> {
        let mut clausifier = Clausifier::default();
        let free = assertions.iter().flat_map(Term::free_vars);
        clausifier.taken = free.filter_map(|variable| variable.as_var().cloned()).collect();
        let (mut drafts, mut premises) = (Vec::new(), Set::default());
        // The goal comes first, so that it is the one that stays if an assertion is repeated.
        let first_goal = assertions.len().saturating_sub(goals);
        for number in (first_goal..assertions.len()).chain(0..first_goal) {
            let assertion = &assertions[number];
            if premises.insert(assertion.clone()) {
                let change = plain(assertion)?;
                let formula = conv::result(assertion, &change);
                if formula.size() <= SIZE_LIMIT {
                    drafts.extend(
                        clausifier.clauses(assertion, formula)?.into_iter().map(|d| (number, d)),
                    );
                }
            }
        }
        for (symbol, value) in &clausifier.definitions {
            premises.insert(symbol.equals(value)?);
        }
        let (symbols, inputs, arities, numbers) = Default::default();
        let (bank, sorts) = (Bank::new(Vec::new(), 1), vec![Type::bool()]);
        let mut problem =
            Self { bank, symbols, sorts, inputs, premises, clausifier, arities, numbers };
        problem.symbol(Some(&connective::truth()), &Type::bool(), 0);
        for (left, right) in drafts.iter().flat_map(|(_, d)| &d.atoms).map(|atom| sides(&atom.term))
        {
            [left].into_iter().chain(right).for_each(|side| problem.note_arities(side));
        }
        problem.allow_partial_application();
        for (assertion, draft) in drafts {
            interrupt::check()?;
            let (mut literals, mut variables) = (Vec::new(), Vec::new());
            for atom in &draft.atoms {
                let (left, right) = sides(&atom.term);
                let left = problem.encode(left, &mut variables);
                let right = right.map_or(TRUE, |right| problem.encode(right, &mut variables));
                literals.push(Literal::new(left, right, !atom.holds));
            }
            let is_goal = assertion >= first_goal;
            problem.inputs.push(Input { literals, assertion, is_goal, draft, variables });
        }
        Ok(problem)
    }

    fn note_arities(&mut self, term: &Term) {
        let (head, arguments) = term.spine();
        let arity = self.arities.entry(head.clone()).or_insert(usize::MAX);
        *arity = arguments.len().min(*arity);
        arguments.into_iter().for_each(|argument| self.note_arities(argument));
    }

    /// Lowers arities, so that a variable for a function can stand for a partial application.
    fn allow_partial_application(&mut self) {
        let wanted: Set<&Type> = self.clausifier.variables.iter().map(Term::ty).collect();
        for (head, arity) in &mut self.arities {
            let mut types = std::iter::successors(Some(head.ty()), |ty| Some(ty.as_fun()?.1));
            *arity = types.position(|ty| wanted.contains(ty)).map_or(*arity, |n| n.min(*arity));
        }
    }

    fn sort(&mut self, ty: &Type) -> u32 {
        let known = self.sorts.iter().position(|sort| sort == ty);
        known.unwrap_or_else(|| {
            self.sorts.push(ty.clone());
            self.sorts.len() - 1
        }) as u32
    }

    fn symbol(&mut self, head: Option<&Term>, ty: &Type, arity: usize) -> u32 {
        let key = (head.cloned(), ty.clone());
        if let Some(&known) = self.numbers.get(&key) {
            return known;
        }
        let (mut arguments, mut result) = (Vec::new(), ty);
        while let Some((domain, range)) = result.as_fun().filter(|_| arguments.len() < arity) {
            arguments.push(self.sort(domain));
            result = range;
        }
        let is_free = |name| self.clausifier.taken.contains(name);
        let is_given =
            head.is_some_and(|head| !head.is_true() && head.as_var().is_none_or(is_free));
        let (result, number) = (self.sort(result), self.symbols.len() as u32);
        self.symbols.push(Symbol { head: head.cloned(), arguments, result, is_given });
        self.numbers.insert(key, number);
        number
    }

    fn encode(&mut self, term: &Term, variables: &mut Vec<Term>) -> Id {
        let (head, mut arguments) = term.spine();
        let symbol = match term.as_app() {
            None if self.clausifier.variables.contains(term) => {
                let known = variables.iter().position(|variable| variable == term);
                let (number, sort) = (known.unwrap_or(variables.len()), self.sort(term.ty()));
                variables.extend(known.is_none().then(|| term.clone()));
                return self.bank.variable(number, sort);
            }
            Some((function, argument)) if arguments.len() > self.arities[head] => {
                arguments = vec![function, argument];
                self.symbol(None, &Type::fun(function.ty(), function.ty()), 2)
            }
            _ => self.symbol(Some(head), head.ty(), arguments.len()),
        };
        let arguments: Ids =
            arguments.iter().map(|argument| self.encode(argument, variables)).collect();
        self.bank.make(symbol, self.symbols[symbol as usize].result, &arguments)
    }

    /// The symbol with this number, applied to `arguments`.
    pub fn apply(&self, symbol: usize, arguments: &[Term]) -> Result<Term> {
        match (self.symbols.get(symbol).map(|symbol| &symbol.head), arguments) {
            (Some(Some(head)), _) => head.apply(arguments),
            (Some(None), [function, argument]) => Ok(function.app(argument)?),
            _ => fail!("there is no symbol {symbol} with {} arguments", arguments.len()),
        }
    }

    /// The term of the logic that `term` of `bank` stands for.
    pub(crate) fn decode(&self, bank: &Bank, term: Id) -> Result<Term> {
        if let Some(number) = bank[term].variable() {
            return Ok(variable(number, &self.sorts[bank[term].sort as usize]));
        }
        let arguments = bank.arguments(term).iter().map(|&argument| self.decode(bank, argument));
        self.apply(bank[term].head as usize, &arguments.collect::<Result<Vec<_>>>()?)
    }

    /// The hypothesis that stands for a literal: its opposite.
    pub(crate) fn opposite(&self, bank: &Bank, literal: Literal) -> Result<Term> {
        let equation =
            self.decode(bank, literal.left)?.equals(&self.decode(bank, literal.right)?)?;
        if literal.positive { equation.not() } else { Ok(equation) }
    }

    /// Each occurrence of a symbol in an input clause.
    pub(crate) fn symbols_of(&self, input: &Input) -> Vec<usize> {
        let mut found = Vec::new();
        for side in input.literals.iter().flat_map(|literal| [literal.left, literal.right]) {
            self.bank.walk(side, &mut |term| {
                let node = &self.bank[term];
                found.extend(node.variable().is_none().then_some(node.head as usize));
                true
            });
        }
        found
    }

    pub(crate) fn justifier(&self) -> Justifier<'_> {
        Justifier::new(&self.clausifier.steps, &self.clausifier.definitions)
    }

    /// The sequent of an input clause, but for the direction of its equations.
    pub(crate) fn prove_input(&self, justifier: &mut Justifier, number: usize) -> Result<Thm> {
        let Input { draft, variables, .. } = &self.inputs[number];
        let mut theorem = justifier.step(draft.step)?;
        for atom in draft.atoms.iter().filter(|atom| atom.term.as_eq().is_none()) {
            let is_true = Thm::assume(&atom.term.equals(&connective::truth())?)?;
            let same = is_true.holds()?.deduct_antisym(&Thm::assume(&atom.term)?.eq_true()?)?;
            theorem = theorem.prove_hyp(&backwards(&same, atom.holds)?);
        }
        let renaming =
            variables.iter().enumerate().map(|(n, old)| (old.clone(), variable(n, old.ty())));
        Ok(theorem.subst(&[], &renaming.collect::<Vec<_>>())?)
    }

    /// The input clause with this number as a closed formula, and whether it is from the goal.
    /// Its hypotheses are assertions and the definitions that [`Problem::finish`] removes.
    pub fn clause(&self, number: usize) -> Result<(Thm, bool)> {
        let Some(input) = self.inputs.get(number) else { fail!("there is no clause {number}") };
        let mut theorem = self.prove_input(&mut self.justifier(), number)?;
        theorem = self.settle(theorem, &self.bank, &input.literals)?;
        for &literal in &input.literals {
            theorem = theorem.discharge(&self.opposite(&self.bank, literal)?)?;
        }
        let variables = input.variables.iter().enumerate().map(|(n, old)| variable(n, old.ty()));
        Ok((theorem.generalize_all(&variables.collect::<Vec<_>>())?, input.is_goal))
    }

    /// Turns or proves each hypothesis that is neither a premise nor the opposite of a literal.
    pub(crate) fn settle(
        &self,
        mut theorem: Thm,
        bank: &Bank,
        literals: &[Literal],
    ) -> Result<Thm> {
        let wanted =
            literals.iter().map(|&l| self.opposite(bank, l)).collect::<Result<Vec<_>>>()?;
        for hypothesis in self.open_hypotheses(&theorem).iter().filter(|h| !wanted.contains(h)) {
            let equation = hypothesis.as_not().unwrap_or(hypothesis);
            let Some((left, right)) = equation.as_eq() else {
                fail!("{} is no literal", hypothesis)
            };
            let proof = if left == right {
                Thm::refl(left)?
            } else {
                let turned = Thm::assume(&right.equals(left)?)?.sym()?;
                let same = turned.deduct_antisym(&Thm::assume(equation)?.sym()?)?;
                backwards(&same, equation == hypothesis)?
            };
            theorem = theorem.prove_hyp(&proof);
        }
        Ok(theorem)
    }

    /// The hypotheses that stand for literals.
    pub(crate) fn open_hypotheses(&self, theorem: &Thm) -> Vec<Term> {
        let mut open =
            Vec::from_iter(theorem.hyps().iter().filter(|h| !self.premises.contains(h)).cloned());
        open.sort();
        open
    }

    /// Removes the definitions of the new symbols from the hypotheses of a refutation.
    pub fn finish(&self, mut theorem: Thm) -> Result<Thm> {
        for (symbol, value) in self.clausifier.definitions.iter().rev() {
            if theorem.has_hyp(&symbol.equals(value)?) {
                let filled = theorem.subst(&[], &[(symbol.clone(), value.clone())])?;
                theorem = filled.prove_hyp(&Thm::refl(value)?);
            }
        }
        Ok(theorem)
    }
}
