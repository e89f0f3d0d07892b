//! The second pass: which constant an overloaded name, an operator or a field means.
//!
//! A choice is made as soon as the types leave one candidate. When nothing more follows from the
//! types, the defaults apply: the user's own names, then those of `int`, `nat`, `set` and `list`.

use holm_logic::{Const, Space, Type};
use holm_syntax::ast::{self, Span};

use super::infer::Typed;
use super::unify::{Head, Ty};
use super::{Draft, Elaborator};
use crate::diagnostic::{Diagnostic, Result};
use crate::notation::{self, Shape};
use crate::{implicit, names};

/// The types whose constants are meant when nothing else decides, in order.
const DEFAULT_TYPES: [&str; 4] = ["int", "nat", "set", "list"];

/// One thing that a name may mean.
#[derive(Clone)]
pub(super) struct Candidate {
    name: String,
    pub draft: Draft,
    ty: Ty,
    is_users: bool,
    /// For `x.f`, how many arguments of `f` come before `x`. `ty` has `x` first.
    pub position: usize,
}

/// A name whose meaning depends on types.
pub(super) struct Choice {
    /// The last part of the name.
    name: String,
    /// What the user wrote.
    pub shown: String,
    pub span: Span,
    pub ty: Ty,
    state: State,
}

enum State {
    /// An operator: `T.name`, once this type is known to be a `T`.
    Operator(Ty),
    /// A field, likewise.
    Field(Ty),
    Among(Vec<Candidate>),
    Made(Candidate),
}

impl Choice {
    /// The candidate that was chosen.
    pub fn made(&self) -> &Candidate {
        match &self.state {
            State::Made(candidate) => candidate,
            _ => unreachable!("`settle` makes every choice or fails"),
        }
    }

    pub fn is_made(&self) -> bool {
        matches!(self.state, State::Made(_))
    }

    /// The type that selects the meaning of an operator, as long as it is not known to do so.
    pub fn operand_type(&self) -> Option<Ty> {
        if let State::Operator(owner) = self.state { Some(owner) } else { None }
    }

    pub fn is_arithmetic(&self) -> bool {
        let names = ["add", "sub", "mul", "div", "mod", "neg", "pow", "le", "lt", "dvd"];
        self.operand_type().is_some() && names.contains(&self.name.as_str())
    }
}

impl Elaborator<'_> {
    fn candidate(&mut self, constant: Const) -> Candidate {
        let (name, ty) = (constant.name().to_string(), self.types.instance(constant.ty()));
        let is_users = names::is_users(self.env, &constant);
        let unwritten = implicit::arguments(self.env, &constant);
        let (mut draft, mut ty) = (Draft::Constant(constant, ty), ty);
        for argument in unwritten {
            let Some((domain, range)) = self.types.as_function(ty) else { break };
            let given = self.types.known(argument.ty());
            self.types.unify(domain, given);
            (draft, ty) = (draft.apply(vec![Draft::Term(argument)]), range);
        }
        Candidate { name, draft, ty, is_users, position: 0 }
    }

    /// The functions being defined whose names `is_wanted`.
    fn recursive_candidates(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Candidate> {
        let candidate = |&index: &usize| {
            let (name, ty) = (self.variables[index].name.clone(), self.variables[index].ty);
            Candidate { name, draft: Draft::Variable(index), ty, is_users: true, position: 0 }
        };
        let wanted = self.recursive.iter().filter(|&&index| is_wanted(&self.variables[index].name));
        wanted.map(candidate).collect()
    }

    fn candidates(&mut self, mut found: Vec<Candidate>, constants: Vec<Const>) -> Vec<Candidate> {
        let hiding = found.len();
        for constant in constants {
            if found[..hiding].iter().all(|known| known.name != **constant.name()) {
                found.push(self.candidate(constant));
            }
        }
        found
    }

    /// Every `T.name`.
    fn overloads(&mut self, name: &str) -> Vec<Candidate> {
        let recursive = self.recursive_candidates(|full| names::last_part(full) == name);
        self.candidates(recursive, names::overloads(self.env, name))
    }

    fn open_choice(&mut self, name: &str, shown: &str, span: Span, ty: Ty, state: State) -> usize {
        self.choices.push(Choice { name: name.into(), shown: shown.into(), span, ty, state });
        self.choices.len() - 1
    }

    /// What a name means outside all binders, if anything.
    pub(super) fn global(&mut self, name: &str, span: Span) -> Result<Option<Typed>> {
        if names::is_absolute(name) {
            return Ok(names::meanings(self.env, name).pop().map(|constant| {
                let ty = self.types.instance(constant.ty());
                (Draft::Constant(constant, ty), ty)
            }));
        }
        let mut found = self.recursive_candidates(|full| full == name);
        if found.is_empty() {
            let recursive = self.recursive_candidates(|full| names::last_part(full) == name);
            found = self.candidates(recursive, names::meanings(self.env, name));
        }
        self.one_of(name, found, span)
    }

    /// The function `name` behind `symbol`. A later definition of that name does not change it.
    pub(super) fn symbol_function(
        &mut self,
        symbol: &str,
        name: &str,
        span: Span,
    ) -> Result<Typed> {
        let declared = notation::declared_functions(self.env, symbol);
        let latest = self.env.get(Space::Constant, name).filter(|entry| !entry.in_library());
        let is_hidden = !self.recursive_candidates(|full| full == name).is_empty()
            || latest.is_some_and(|entry| !entry.constant().is_ok_and(|c| declared.contains(&c)));
        let found = match is_hidden && !declared.is_empty() {
            true => self.constant_among(name, declared, span)?,
            false => self.global(name, span)?,
        };
        found.ok_or_else(|| self.unbound(name, span))
    }

    /// One of `constants`, by type.
    pub(super) fn constant_among(
        &mut self,
        name: &str,
        constants: Vec<Const>,
        span: Span,
    ) -> Result<Option<Typed>> {
        let found = self.candidates(Vec::new(), constants);
        self.one_of(name, found, span)
    }

    fn one_of(
        &mut self,
        name: &str,
        mut found: Vec<Candidate>,
        span: Span,
    ) -> Result<Option<Typed>> {
        if found.len() <= 1 {
            return Ok(found.pop().map(|only| (only.draft, only.ty)));
        }
        let types: Vec<_> = found.iter().map(|candidate| candidate.ty).collect();
        let ty = self.types.generalise(&types, &mut Vec::new());
        Ok(Some((Draft::Choice(self.open_choice(name, name, span, ty, State::Among(found))), ty)))
    }

    /// The function behind an operator.
    pub(super) fn method(&mut self, name: &str, shape: Shape, shown: &str, span: Span) -> Typed {
        let types = &mut self.types;
        let (owner, other, bool) = (types.unknown(), types.unknown(), types.bool());
        let ty = match shape {
            Shape::Unary => types.function(&[owner], owner),
            Shape::Binary => types.function(&[owner, owner], owner),
            Shape::Relation => types.function(&[owner, owner], bool),
            Shape::Scaling => types.function(&[owner, other], owner),
            Shape::Membership => types.function(&[other, owner], bool),
            Shape::Lookup => {
                let element = types.unknown();
                types.function(&[owner, other], element)
            }
        };
        if name == "pow" {
            self.default_to(other, "nat");
        }
        (Draft::Choice(self.open_choice(name, shown, span, ty, State::Operator(owner))), ty)
    }

    /// `owner.name`. On a pair, `.1` and `.2` are `.fst` and `.snd`.
    pub(super) fn projection(&mut self, (owner, of): Typed, field: &ast::Name) -> Result<Typed> {
        let name = match field.text.as_str() {
            "1" => "fst",
            "2" => "snd",
            name => name,
        };
        let result = self.types.unknown();
        let (ty, shown) = (self.types.function(&[of], result), format!(".{}", field.text));
        let choice = self.open_choice(name, &shown, field.span, ty, State::Field(of));
        self.try_choice(choice)?;
        Ok((Draft::Field(choice, owner.into()), result))
    }

    /// The name under which a type's constants live.
    fn namespace(&self, ty: Ty) -> Option<String> {
        Some(match self.types.view(ty)?.0 {
            Head::Operator(operator) => operator.name().to_string(),
            Head::Function => "function".into(),
            Head::Rigid(ty) => format!("{ty:?}"),
        })
    }

    /// Moves to the front the first parameter whose type is the one the candidate lives under.
    fn receiver_first(&mut self, candidate: Candidate) -> Candidate {
        let home = candidate.name.rsplit_once('.').map(|(home, _)| home.to_string());
        let (mut before, mut rest) = (Vec::new(), candidate.ty);
        while let Some((domain, range)) = self.types.as_function(rest) {
            if self.namespace(domain) == home {
                let position = before.len();
                before.insert(0, domain);
                return Candidate {
                    ty: self.types.function(&before, range),
                    position,
                    ..candidate
                };
            }
            before.push(domain);
            rest = range;
        }
        candidate
    }

    /// Turns an operator or a field into a choice among `found`.
    fn offer(&mut self, index: usize, mut found: Vec<Candidate>) {
        if matches!(self.choices[index].state, State::Field(_)) {
            found = found.into_iter().map(|candidate| self.receiver_first(candidate)).collect();
        }
        self.choices[index].state = State::Among(found);
    }

    /// Narrows a choice by what is known of its type. Returns whether that taught anything.
    pub(super) fn try_choice(&mut self, index: usize) -> Result<bool> {
        self.may_go_on(self.choices[index].span)?;
        let mut has_learnt = false;
        if let State::Operator(owner) | State::Field(owner) = self.choices[index].state {
            let Some(home) = self.namespace(owner) else { return Ok(false) };
            let full = format!("{home}.{}", self.choices[index].name);
            let recursive = self.recursive_candidates(|name| name == full);
            let found = self.candidates(recursive, names::versions(self.env, &full));
            if found.is_empty() {
                return Err(self.undefined_on(index, owner, &home));
            }
            self.offer(index, found);
            has_learnt = true;
        }
        let Choice { ty, state: State::Among(all), .. } = &self.choices[index] else {
            return Ok(false);
        };
        let (ty, types) = (*ty, &mut self.types);
        let mut left: Vec<_> =
            all.iter().filter(|found| types.fits(found.ty, ty)).cloned().collect();
        has_learnt |= left.len() < all.len() || left.len() == 1;
        if left.is_empty() {
            self.may_go_on(self.choices[index].span)?;
            return Err(self.none_fits(&self.choices[index], all));
        } else if left.len() == 1 {
            self.types.unify(left[0].ty, ty);
            self.choices[index].state = State::Made(left.remove(0));
        } else if has_learnt {
            let each: Vec<_> = left.iter().map(|candidate| candidate.ty).collect();
            let common = self.types.generalise(&each, &mut Vec::new());
            self.types.unify(common, ty);
            self.choices[index].state = State::Among(left);
        }
        Ok(has_learnt)
    }

    /// Makes `ty` the library's type of this name, if it is still unknown.
    pub(super) fn default_to(&mut self, ty: Ty, name: &str) {
        if self.types.view(ty).is_none()
            && let Some(default) = self.number_type(name)
        {
            let default = self.types.known(&default);
            self.types.unify(ty, default);
        }
    }

    /// Before the library has `int`, its numerals are of type `nat`.
    fn number_type(&self, name: &str) -> Option<Type> {
        let named = |name| names::type_named(self.env, &names::notation_type(self.env, name));
        Some(named(name).or_else(|| named("nat"))?.1)
    }

    /// Narrows a choice on which the types have no more to say.
    pub(super) fn apply_default(&mut self, index: usize) -> Result<()> {
        let State::Among(all) = &self.choices[index].state else {
            let found = self.overloads(&self.choices[index].name.clone());
            if found.is_empty() {
                let Choice { name, shown, span, .. } = &self.choices[index];
                let message = format!("`{shown}` needs a constant `T.{name}`, and no type has one");
                return Err(Diagnostic::new(*span, message));
            }
            self.offer(index, found);
            return Ok(());
        };
        let rank = |candidate: &Candidate| {
            let home = candidate.name.split('.').next().unwrap_or_default();
            let place = DEFAULT_TYPES.iter().position(|name| *name == home);
            (
                !candidate.is_users,
                candidate.name.contains('.'),
                place.unwrap_or(DEFAULT_TYPES.len()),
            )
        };
        let best = all.iter().map(rank).min();
        let mut left: Vec<_> =
            all.iter().filter(|found| Some(rank(found)) == best).cloned().collect();
        // Of two with one name, the first is the user's, which hides the library's.
        left.dedup_by(|later, earlier| later.name == earlier.name);
        // Of the library's the oldest is meant, so that an addition changes no user's file.
        left.truncate(if left[0].is_users { usize::MAX } else { 1 });
        if left.len() > 1 {
            let Choice { shown, span, .. } = &self.choices[index];
            let listed: Vec<_> = left.iter().map(|found| format!("`{}`", found.name)).collect();
            let message = format!("`{shown}` is ambiguous here: it may be {}", listed.join(" or "));
            return Err(
                Diagnostic::new(*span, message).note("write the full name, or state a type")
            );
        }
        self.choices[index].state = State::Among(left);
        Ok(())
    }

    fn undefined_on(&self, index: usize, owner: Ty, home: &str) -> Diagnostic {
        let Choice { name, shown, span, state, .. } = &self.choices[index];
        let [ty] = self.show([owner]);
        let error = Diagnostic::new(*span, format!("`{shown}` is not defined on the type `{ty}`"));
        let prefix = format!("{home}.");
        let siblings =
            names::visible(self.env, Space::Constant).filter_map(|full| full.strip_prefix(&prefix));
        match (state, names::did_you_mean(name, siblings)) {
            _ if home.starts_with('\'') => error.note("a type variable has no operations"),
            (State::Field(_), _) if self.env.get(Space::Constant, name).is_some() => {
                error.note(format!("to apply the function `{name}`, write it before its argument"))
            }
            (State::Field(_), Some(suggestion)) => error.note(suggestion),
            _ if home == "function" => error.note("an argument may be missing"),
            _ if (home, name.as_str()) == ("nat", "neg") => {
                error.note("`int.of_nat` makes an `int` of it")
            }
            _ if home == "int" && ["and", "or", "xor", "shl", "lshr"].contains(&name.as_str()) => {
                error.note("bits belong to words: use a type such as `word 32`")
            }
            _ => error.note(format!("it would mean `{home}.{name}`, which does not exist")),
        }
    }

    fn none_fits(&self, choice: &Choice, all: &[Candidate]) -> Diagnostic {
        let [wanted] = self.show([choice.ty]);
        let message = format!("`{}` is used here with the type `{wanted}`", choice.shown);
        all.iter().fold(Diagnostic::new(choice.span, message), |error, candidate| {
            error.note(format!(
                "`{}` has the type `{}`",
                candidate.name,
                self.show([candidate.ty])[0]
            ))
        })
    }
}
