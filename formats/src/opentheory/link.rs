//! What an article takes from those before it: constants, types and theorems.

use holm_logic::matching::Match;
use holm_logic::prelude::*;
use holm_logic::{Origin, Subtype, axioms};

use super::read;

/// What an article proves and assumes.
#[derive(Default)]
pub struct Article {
    /// The theorems that it exports.
    pub theorems: Vec<Thm>,
    /// Those of HOL's three axioms that it asks for, by name.
    pub axioms: Vec<&'static str>,
    /// What else it asks for that no earlier article proves.
    pub assumptions: Vec<Term>,
    assumed: Set<Term>,
}

/// Checks articles one after another.
pub struct Linker {
    standard: Vec<(&'static str, Const)>,
    constants: Map<Name, Const>,
    operators: Map<Name, TypeOp>,
    /// By conclusion.
    theorems: Map<Term, Vec<Thm>>,
}

impl Default for Linker {
    fn default() -> Self {
        let standard = super::standard_constants();
        let constants =
            standard.iter().map(|(name, constant)| ((*name).into(), constant.clone())).collect();
        Self { standard, constants, operators: Map::default(), theorems: Map::default() }
    }
}

impl Linker {
    /// Checks an article through the kernel, and offers what it exports to later ones.
    /// An error comes with its line.
    pub fn check(&mut self, text: &str) -> Result<Article, (usize, Error)> {
        let article = read::run(self, text)?;
        let mut offered = Set::default();
        for theorem in &article.theorems {
            interrupt::check().map_err(|error| (text.lines().count(), error))?;
            self.theorems.entry(theorem.concl().clone()).or_default().push(theorem.clone());
            for term in theorem.hyps().iter().chain([theorem.concl()]).flat_map(Term::subterms) {
                if let Some(constant) = term.as_const() {
                    self.constants.insert(constant.name().clone(), constant.clone());
                }
                if term.as_app().is_none() {
                    self.offer_operators(term.ty(), &mut offered);
                }
            }
        }
        Ok(article)
    }

    fn offer_operators(&mut self, ty: &Type, offered: &mut Set<Type>) {
        if let Some((operator, _)) = ty.as_app() {
            self.operators.insert(operator.name().clone(), operator.clone());
        }
        if offered.insert(ty.clone()) {
            ty.kind().children().for_each(|child| self.offer_operators(child, offered));
        }
    }

    /// The constant of this name. One that nothing defines is an arbitrary value of any type.
    pub(super) fn constant(&self, name: &Name) -> Result<Const> {
        if let Some(known) = self.constants.get(name) {
            return Ok(known.clone());
        }
        let anything = Term::abs(&Term::var("x", &Type::var("a")), &connective::truth())?;
        Ok(Const::define(name.clone(), &connective::select(&anything)?)?)
    }

    /// The type `name` of `arguments`. An article cannot see into one that nothing defines.
    pub(super) fn ty(&self, name: &Name, arguments: Vec<Type>) -> Result<Type> {
        let operator = match (&**name, &arguments[..]) {
            ("bool", []) => return Ok(Type::bool()),
            ("ind", []) => return Ok(Type::ind()),
            ("->", [domain, range]) => return Ok(Type::fun(domain, range)),
            ("bool" | "ind" | "->", _) => {
                fail!("`{name}` cannot take {} arguments", arguments.len())
            }
            _ => self
                .operators
                .get(name)
                .cloned()
                .map_or_else(|| opaque(name, arguments.len()), Ok)?,
        };
        Ok(Type::app(&operator, arguments)?)
    }

    /// Defines a constant. One of the standard library that is defined as holm's becomes holm's.
    pub(super) fn define(&self, name: Name, body: &Term) -> Result<(Const, Thm)> {
        if let Some((_, ours)) = self.standard.iter().find(|(own, _)| **own == *name)
            && let Origin::Defined(our_body) = ours.origin()
            && let Some(definition) = renamed(&ours.definition()?, our_body, body)?
        {
            return Ok((ours.clone(), definition));
        }
        let constant = Const::define(name, body)?;
        Ok((constant.clone(), constant.definition()?))
    }

    /// The theorem for an `axiom` command. What is not proved already is noted in `article`.
    pub(super) fn assume(
        &self,
        hypotheses: &[Term],
        claim: &Term,
        article: &mut Article,
    ) -> Result<Thm> {
        let (mut proved, allowed) =
            (self.theorems.get(claim).into_iter().flatten(), Set::from_iter(hypotheses));
        if let Some(known) = proved.find(|known| known.hyps().iter().all(|h| allowed.contains(h))) {
            return Ok(known.clone());
        }
        let statement = connective::implication(hypotheses, claim)?;
        if let Some((name, theorem)) =
            Error::attempt(self.as_axiom(&statement))?.flatten().filter(|_| hypotheses.is_empty())
        {
            article.axioms.extend((!article.axioms.contains(&name)).then_some(name));
            return Ok(theorem);
        }
        let theorem = Thm::axiom(&statement)?;
        article.assumptions.extend(article.assumed.insert(statement.clone()).then_some(statement));
        hypotheses.iter().try_fold(theorem, |theorem, _| theorem.undischarge())
    }

    /// The theorem of `claim`, with the axiom's name, if it is one of HOL's. An article may spell
    /// out the connectives, so both are compared in that form.
    fn as_axiom(&self, claim: &Term) -> Result<Option<(&'static str, Thm)>> {
        let is_standard = |constant: &Const| self.standard.iter().any(|(_, own)| own == constant);
        if claim.size() > LARGEST_AXIOM
            || !claim.subterms().filter_map(Term::as_const).all(is_standard)
        {
            return Ok(None);
        }
        let theirs = conv::equation(claim, spell_out(claim)?)?;
        let hols = axioms::with(|a| {
            [
                ("extensionality", a.extensionality.clone()),
                ("choice", a.choice.clone()),
                ("infinity", a.infinity.clone()),
            ]
        });
        for (name, axiom) in hols {
            let ours = Thm::axiom(&axiom)?.convert(spell_out)?;
            if let Some(theorem) = renamed(&ours, ours.concl(), theirs.rhs()?)? {
                return Ok(Some((name, theirs.sym()?.eq_mp(&theorem)?)));
            }
        }
        Ok(None)
    }
}

/// Several times the size of the axiom of infinity with every definition in it spelled out.
const LARGEST_AXIOM: u32 = 5000;

/// Unfolds every defined constant, and reduces.
fn spell_out(term: &Term) -> Result<conv::Change> {
    let mut unfold = |part: &Term| match part.as_const().map(Const::origin) {
        Some(Origin::Defined(_)) => {
            let once = conv::unfold(part)?;
            conv::then(Some(once.clone()), spell_out(once.rhs()?)?)
        }
        _ => Ok(None),
    };
    let unfolded = conv::bottom_up(term, &[], &|_| true, &mut unfold)?;
    let reduced = conv::beta_normalize(conv::result(term, &unfolded))?;
    conv::then(unfolded, reduced)
}

/// The instance of `theorem` in which the types of `ours` are those of `theirs`, if it has one.
fn renamed(theorem: &Thm, ours: &Term, theirs: &Term) -> Result<Option<Thm>> {
    let mut found = Match::new(&[], &[]);
    let is_instance = found.extend(ours, theirs) && found.term(ours)? == *theirs;
    is_instance.then(|| found.theorem(theorem)).transpose()
}

/// The most arguments of a type operator.
const MAX_ARITY: usize = 1000;

fn opaque(name: &Name, arity: usize) -> Result<TypeOp> {
    if arity > MAX_ARITY {
        fail!("a type may take at most {MAX_ARITY} arguments");
    }
    let parameters: Vec<_> = (0..arity).map(|number| Type::var(format!("a{number}"))).collect();
    let x = Term::var("x", &Type::curried(&parameters, &Type::ind()));
    let member = Term::abs(&x, &connective::truth())?.app(&x)?;
    let witness = Thm::beta(&member)?.holds()?;
    let [abs_name, rep_name] = ["abs", "rep"].map(|map| format!("{name}.{map}").into());
    Ok(TypeOp::define(Subtype { name: name.clone(), abs_name, rep_name, parameters, witness })?)
}
