//! Carves mutually recursive datatypes out of the binary trees of `Std.Datatype`.
//!
//! A constructor's value is a list, itself a tree: its size, the bits of the constructor's number,
//! and the fields. A field of the family is a subtree, and all else is a leaf. Since a value carries
//! its size, no recursion is needed to define that.

use holm_data::arbitrary;
use holm_logic::number::Number;
use holm_logic::prelude::*;

use super::{
    Built, Declaration, Family, Size, branches, clauses, size_name, stand_in, subject, total,
};
use crate::deduce;
use crate::equate::{Rewriter, paired};
use crate::inductive::{Least, Rule};
use crate::publish::name_of;
use crate::slots::{self, Slots};
use crate::typedef::Subset;

constants! {
    LEAF = "_tree.leaf";
    CONS = "_tree.cons";
    VALUE = "_tree.value";
    HEAD = "_tree.head";
    TAIL = "_tree.tail";
}
lemmas! {
    VALUE_LEAF = "_tree.value_leaf";
    HEAD_CONS = "_tree.head_cons";
    TAIL_CONS = "_tree.tail_cons";
}

/// The trees whose leaves can hold a value of each of some types.
struct Universe {
    labels: Vec<Type>,
    slots: Slots,
    ty: Type,
    /// The stand-ins of the family.
    members: Vec<Type>,
}

/// How many bits number the constructors.
fn bits(declaration: &Declaration) -> usize {
    declaration.constructors.len().next_power_of_two().trailing_zeros() as usize
}

/// The item at this place of a list.
fn item(list: &Term, place: usize) -> Result<Term> {
    HEAD.call(&[(0..place).try_fold(list.clone(), |rest, _| TAIL.call(&[rest]))?])
}

impl Universe {
    fn new(parameters: &[Type], declarations: &[Declaration]) -> Result<Self> {
        let members: Vec<Type> =
            declarations.iter().map(|declaration| stand_in(&declaration.name)).collect();
        let fields =
            declarations.iter().flat_map(|d| &d.constructors).flat_map(|c| &c.fields).map(Term::ty);
        let (mut labels, mut seen) = (vec![Number::Nat.ty()?, Type::bool()], Set::default());
        labels.extend(parameters.iter().chain(fields).filter(|ty| !members.contains(ty)).cloned());
        labels.retain(|ty| seen.insert(ty.clone()));
        let slots = Slots::new(&labels)?;
        let ty = LEAF.call(&[arbitrary(&slots.ty)?])?.ty().clone();
        Ok(Self { labels, slots, ty, members })
    }

    fn member(&self, ty: &Type) -> Option<usize> {
        self.members.iter().position(|member| member == ty)
    }

    fn slot(&self, ty: &Type) -> usize {
        self.labels.iter().position(|label| label == ty).unwrap_or_default()
    }

    fn leaf(&self, value: &Term) -> Result<Term> {
        LEAF.call(&[self.slots.store(self.slot(value.ty()), value)?])
    }

    /// The value of type `ty` at this place of a list.
    fn read(&self, list: &Term, place: usize, ty: &Type) -> Result<Term> {
        self.slots.load(self.slot(ty), &VALUE.call(&[item(list, place)?])?)
    }

    fn size(&self, tree: &Term) -> Result<Term> {
        self.read(tree, 0, &self.labels[0])
    }

    /// The rule that says which trees a constructor makes. A field of the family is a tree in it.
    fn rule(
        &self,
        predicates: &[Term],
        (member, declaration): (usize, &Declaration),
        number: usize,
    ) -> Result<Rule> {
        let constructor = &declaration.constructors[number];
        let (mut variables, mut premises, mut sizes, mut fields) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for field in &constructor.fields {
            let Some(member) = self.member(field.ty()) else {
                variables.push(field.clone());
                fields.push(self.leaf(field)?);
                continue;
            };
            let tree = Term::var(name_of(field), &self.ty);
            premises.push(predicates[member].app(&tree)?);
            sizes.push(self.size(&tree)?);
            variables.push(tree.clone());
            fields.push(tree);
        }
        let bit = |place: usize| connective::boolean(number >> place & 1 == 1);
        let header = std::iter::once(total(sizes)?).chain((0..bits(declaration)).map(bit));
        let items =
            [header.map(|value| self.leaf(&value)).collect::<Result<_>>()?, fields].concat();
        let tree =
            items.iter().try_rfold(arbitrary(&self.ty)?, |rest, item| CONS.call(&[item, &rest]))?;
        let conclusion = predicates[member].app(&tree)?;
        Ok(Rule {
            name: constructor.name.clone(),
            span: declaration.span.clone(),
            variables,
            premises,
            conclusion,
        })
    }

    /// Chooses among `values` by the bits from `place` on, of the constructors `first`, `first + 2^place`, ..
    fn choose(&self, tree: &Term, values: &[Term], first: usize, place: usize) -> Result<Term> {
        let other = first + (1 << place);
        if other >= values.len() {
            return Ok(values[first].clone());
        }
        let (set, clear) = (
            self.choose(tree, values, other, place + 1)?,
            self.choose(tree, values, first, place + 1)?,
        );
        connective::ite(&self.read(tree, 1 + place, &Type::bool())?, &set, &clear)
    }
}

/// For each type, `⊢ predicate tree` for some tree.
fn witnesses(
    declarations: &[Declaration],
    predicates: &[Term],
    rules: &[Rule],
    least: &Least,
) -> Result<Vec<Thm>> {
    let mut found: Map<&Term, Thm> = Map::default();
    while let Some((rule, proof)) = rules.iter().zip(&least.rules).find(|(rule, _)| {
        !found.contains_key(rule.conclusion.head())
            && rule.premises.iter().all(|premise| found.contains_key(premise.head()))
    }) {
        let (mut values, mut known) = (Vec::new(), Vec::new());
        for variable in &rule.variables {
            let witness = rule
                .premises
                .iter()
                .find(|premise| premise.has_free(variable))
                .map(|premise| &found[premise.head()]);
            values.push(
                witness
                    .and_then(|w| w.concl().as_app())
                    .map_or_else(|| arbitrary(variable.ty()), |(_, tree)| Ok(tree.clone()))?,
            );
            known.extend(witness.cloned());
        }
        found.insert(
            rule.conclusion.head(),
            deduce::cut(proof.subst(&[], &paired(&rule.variables, &values))?, &known),
        );
    }
    let witness = |(declaration, predicate): (&Declaration, &Term)| {
        let Declaration { name, span, .. } = declaration;
        let advice = error!(
            "each of its constructors needs a value that cannot be built first: add one that does not"
        );
        found
            .get(predicate)
            .cloned()
            .ok_or_else(|| error!("the datatype `{name}` is empty").note(advice).at(span.clone()))
    };
    declarations.iter().zip(predicates).map(witness).collect()
}

/// The family once its types exist.
struct Carving<'a> {
    universe: Universe,
    subsets: Vec<Subset>,
    /// Takes apart what the constructors build.
    rewriter: Rewriter,
    /// What stands between a type's name and those of its constructors and `case`.
    infix: &'a str,
}

/// Defines the family. No field's type may hold a stand-in, unless it is one.
pub(super) fn define(
    env: &Env,
    parameters: &[Type],
    declarations: &[Declaration],
    infix: &str,
) -> Result<Family> {
    let universe = Universe::new(parameters, declarations)?;
    let is_tree = Type::fun(&universe.ty, &Type::bool());
    let predicates: Vec<Term> =
        declarations.iter().map(|d| Term::var(format!("{}._valid", d.name), &is_tree)).collect();
    let mut rules = Vec::new();
    for member in declarations.iter().enumerate() {
        for number in 0..member.1.constructors.len() {
            rules.push(universe.rule(&predicates, member, number)?);
        }
    }
    let least = Least::define(env, &[], &predicates, &rules)?;
    let mut rewriter = slots::projections()?;
    [&VALUE_LEAF, &HEAD_CONS, &TAIL_CONS]
        .iter()
        .try_for_each(|lemma| rewriter.add(lemma.fact()?))?;
    let mut subsets = Vec::new();
    for (Declaration { name, .. }, witness) in
        declarations.iter().zip(witnesses(declarations, &predicates, &rules, &least)?)
    {
        let subset = Subset::define(name, &format!("{name}._"), parameters, witness)?;
        rewriter.add(subset.mk_rep.clone())?;
        subsets.push(subset);
    }
    let mut carving = Carving { universe, subsets, rewriter, infix };

    let (mut constructors, mut proofs) = (Vec::new(), rules.iter().zip(&least.rules));
    for (member, declaration) in declarations.iter().enumerate() {
        let own = proofs.by_ref().take(declaration.constructors.len()).enumerate();
        constructors.push(
            own.map(|(number, proof)| carving.constructor(member, declaration, number, proof))
                .collect::<Result<Vec<_>>>()?,
        );
    }
    let fields: Vec<Vec<Vec<Term>>> =
        declarations.iter().map(|declaration| carving.fields(declaration)).collect();
    let cases = carving.exhaust(&least, &constructors, &fields)?;
    let sizes = if rules.iter().any(|rule| !rule.premises.is_empty()) {
        carving.sizes(declarations, &constructors)?
    } else {
        Vec::new()
    };
    let mut types = Vec::new();
    for (member, (constructors, cases)) in constructors.into_iter().zip(cases).enumerate() {
        let case_equations =
            carving.case(member, &declarations[member], &constructors, parameters)?;
        types.push(Built {
            operator: carving.subsets[member].operator.clone(),
            constructors,
            case_equations,
            cases,
        });
    }
    Ok(Family { types, sizes })
}

impl Carving<'_> {
    /// Each constructor's fields, with the new types in place of their stand-ins.
    fn fields(&self, declaration: &Declaration) -> Vec<Vec<Term>> {
        declaration
            .constructors
            .iter()
            .map(|constructor| constructor.fields.iter().map(|field| self.field(field)).collect())
            .collect()
    }

    fn field(&self, field: &Term) -> Term {
        self.subset(field).map_or_else(
            || field.clone(),
            |subset| Term::var(name_of(field), &subset.operator.ty()),
        )
    }

    /// The type of the family that a declared field has.
    fn subset(&self, field: &Term) -> Option<&Subset> {
        self.universe.member(field.ty()).map(|member| &self.subsets[member])
    }

    /// Defines a constructor from its rule and the proof of that, and learns its representation.
    fn constructor(
        &mut self,
        member: usize,
        declaration: &Declaration,
        number: usize,
        (rule, proof): (&Rule, &Thm),
    ) -> Result<Const> {
        interrupt::check()?;
        let declared = &declaration.constructors[number];
        let fields: Vec<Term> = declared.fields.iter().map(|field| self.field(field)).collect();
        let (mut trees, mut are_valid) = (Vec::new(), Vec::new());
        for ((declared, field), tree) in declared.fields.iter().zip(&fields).zip(&rule.variables) {
            if let Some(subset) = self.subset(declared) {
                trees.push((tree.clone(), subset.rep.app(field)?));
                are_valid.push(subset.rep_spec.apply(&[field], &[])?);
            }
        }
        let is_valid = deduce::cut(proof.subst(&[], &trees)?, &are_valid);
        let (subset, tree) = (&self.subsets[member], rule.arguments()[0].subst(&[], &trees)?);
        let name = format!("{}.{}{}", declaration.name, self.infix, declared.name);
        let constructor = Const::define(name, &Term::abs_all(&fields, &subset.mk.app(&tree)?)?)?;
        let unfolded = conv::unfold(&constructor.term().apply(&fields)?)?.ap_term(&subset.rep)?;
        self.rewriter.add_open(&unfolded.trans(&subset.rep_mk.apply(&[&tree], &[&is_valid])?)?)?;
        Ok(constructor)
    }

    /// Defines `T.case`, and gives its equations.
    fn case(
        &mut self,
        member: usize,
        declaration: &Declaration,
        constructors: &[Const],
        parameters: &[Type],
    ) -> Result<Vec<Thm>> {
        let (subset, fields) = (&self.subsets[member], self.fields(declaration));
        let (subject, branches) =
            (subject(&subset.operator.ty(), &fields), branches(&fields, parameters));
        let (tree, start) = (subset.rep.app(&subject)?, 1 + bits(declaration));
        let mut values = Vec::new();
        for (constructor, branch) in declaration.constructors.iter().zip(&branches) {
            let field = |(place, field): (usize, &Term)| match self.subset(field) {
                Some(subset) => Ok(subset.mk.app(&item(&tree, start + place)?)?),
                None => self.universe.read(&tree, start + place, field.ty()),
            };
            values.push(branch.apply(
                &constructor.fields.iter().enumerate().map(field).collect::<Result<Vec<_>>>()?,
            )?);
        }
        let arguments = [std::slice::from_ref(&subject), &branches].concat();
        let body = Term::abs_all(&arguments, &self.universe.choose(&tree, &values, 0, 0)?)?;
        let case = Const::define(format!("{}.{}case", declaration.name, self.infix), &body)?;
        let unfolded = conv::unfold(&case.term().apply(&arguments)?)?;
        let mut equations = Vec::new();
        for ((constructor, fields), branch) in constructors.iter().zip(&fields).zip(&branches) {
            let instance =
                unfolded.subst(&[], &[(subject.clone(), constructor.term().apply(fields)?)])?;
            equations.push(
                instance.trans(&self.rewriter.equate(instance.rhs()?, &branch.apply(fields)?)?)?,
            );
        }
        Ok(equations)
    }

    fn sizes(
        &mut self,
        declarations: &[Declaration],
        constructors: &[Vec<Const>],
    ) -> Result<Vec<Size>> {
        let mut constants = Vec::new();
        for (declaration, subset) in declarations.iter().zip(&self.subsets) {
            let t = Term::var("t", &subset.operator.ty());
            let size = Const::define(
                size_name(declaration),
                &Term::abs(&t, &self.universe.size(&subset.rep.app(&t)?)?)?,
            )?;
            self.rewriter.add_definition(&size.term().app(&t)?)?;
            constants.push(size);
        }
        let mut sizes = Vec::new();
        for ((declaration, constructors), constant) in
            declarations.iter().zip(constructors).zip(&constants)
        {
            let mut equations = Vec::new();
            for ((declared, constructor), fields) in
                declaration.constructors.iter().zip(constructors).zip(self.fields(declaration))
            {
                let size = |(declared, field): (&Term, &Term)| {
                    Some(constants[self.universe.member(declared.ty())?].term().app(field))
                };
                let parts = declared
                    .fields
                    .iter()
                    .zip(&fields)
                    .filter_map(size)
                    .collect::<Result<_, _>>()?;
                let whole = constant.term().app(&constructor.term().apply(&fields)?)?;
                equations
                    .push((declared.name.clone(), self.rewriter.equate(&whole, &total(parts)?)?));
            }
            sizes.push(Size { constant: constant.clone(), equations });
        }
        Ok(sizes)
    }

    /// Proves that the constructors make every value, by the rules for its tree.
    fn exhaust(
        &self,
        least: &Least,
        constructors: &[Vec<Const>],
        fields: &[Vec<Vec<Term>>],
    ) -> Result<Vec<Thm>> {
        let (mut claims, mut cases, mut subjects) = (Vec::new(), Vec::new(), Vec::new());
        for (member, subset) in self.subsets.iter().enumerate() {
            let subject = subject(&subset.operator.ty(), &fields[member]);
            let clauses = clauses(&subject, &constructors[member], &fields[member])?;
            let value = subset.mk.app(&least.induction.conclusions[member].0[0])?;
            let claim = connective::disjunction(&clauses)?;
            claims.push(claim.subst(&[], &[(subject.clone(), value)])?);
            let rules = deduce::disjunct_rules(&clauses)?;
            cases.extend(
                constructors[member]
                    .iter()
                    .zip(clauses)
                    .zip(rules)
                    .map(|((c, clause), rule)| (member, c, clause, rule)),
            );
            subjects.push((subject, claim));
        }
        let proofs = least.induction.prove(&claims, |number, variables, premises, _| {
            let (member, constructor, clause, implied) = &cases[number];
            let (mut fields, mut returns, mut premises) = (Vec::new(), Vec::new(), premises.iter());
            for (variable, ty) in variables.iter().zip(constructor.ty().uncurry().0) {
                let subset = self.subsets.iter().find(|subset| subset.operator.ty() == *ty);
                let Some((subset, is_valid)) =
                    subset.and_then(|subset| Some((subset, premises.next()?)))
                else {
                    fields.push(variable.clone());
                    continue;
                };
                fields.push(subset.mk.app(variable)?);
                returns.push(subset.rep_mk.apply(&[variable], &[is_valid])?);
            }
            let unfolded = conv::unfold(&constructor.term().apply(&fields)?)?;
            let mut rewriter = Rewriter::default();
            rewriter.assume(&returns)?;
            let built = conv::equation(
                unfolded.lhs()?,
                conv::then(Some(unfolded.clone()), rewriter.normalize(unfolded.rhs()?)?)?,
            )?;
            let instance = [(subjects[*member].0.clone(), built.rhs()?.clone())];
            Ok(implied.subst(&[], &instance)?.prove_hyp(&deduce::witness(
                &clause.subst(&[], &instance)?,
                &fields,
                &built.sym()?,
            )?))
        })?;
        let mut theorems = Vec::new();
        for (((subset, proof), (subject, claim)), (trees, _)) in
            self.subsets.iter().zip(proofs).zip(subjects).zip(&least.induction.conclusions)
        {
            let proof = proof.subst(&[], &[(trees[0].clone(), subset.rep.app(&subject)?)])?;
            let proof = proof.prove_hyp(&subset.rep_spec.apply(&[&subject], &[])?);
            let same =
                subset.mk_rep.apply(&[&subject], &[])?.ap_term(&Term::abs(&subject, &claim)?)?;
            theorems.push(
                Thm::beta(same.lhs()?)?
                    .sym()?
                    .trans(&same)?
                    .trans(&Thm::beta(same.rhs()?)?)?
                    .eq_mp(&proof)?,
            );
        }
        Ok(theorems)
    }
}
