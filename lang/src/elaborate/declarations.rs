//! The terms of declarations: statements, definitions and inductive rules.

use holm_logic::{Env, Set, Term, Type, TypeExt};
use holm_syntax::ast::{self, Binder, Span};

use super::unify::Ty;
use super::{Draft, Elaborator};
use crate::diagnostic::{Diagnostic, Result};

/// What a theorem or an axiom claims.
pub struct Statement {
    /// The parameters, which are free in the claim.
    pub parameters: Vec<Term>,
    pub claim: Term,
}

/// `function parameters = body`, where the functions being defined are free variables.
pub struct Definition {
    pub function: Term,
    pub parameters: Vec<Term>,
    pub body: Term,
    /// What `decreasing` gives.
    pub measures: Vec<Term>,
}

/// An inductive predicate, as a free variable that takes the parameters first, and its rules.
pub struct Inductive {
    pub predicate: Term,
    pub parameters: Vec<Term>,
    /// The parameters are free in these; a rule's own are quantified.
    pub rules: Vec<Term>,
}

/// Elaborates `name (x : T) : claim`.
pub fn statement(env: &Env, locals: &[Term], written: &ast::Statement) -> Result<Statement> {
    let mut elaborator = Elaborator::new(env, locals);
    let parameters = elaborator.parameters(&written.parameters)?;
    let bool = elaborator.types.bool();
    let claim = elaborator.infer(&written.claim, bool)?;
    elaborator.finish()?;
    let parameters = elaborator.all_free(&parameters);
    Ok(Statement { parameters, claim: elaborator.build(&claim, written.claim.span)? })
}

/// Elaborates the parameters of a section.
pub fn parameters(env: &Env, locals: &[Term], written: &[Binder]) -> Result<Vec<Term>> {
    let mut elaborator = Elaborator::new(env, locals);
    let parameters = elaborator.parameters(written)?;
    Ok(elaborator.all_free(&parameters))
}

/// Elaborates a value for each of `parameters`, whose type variables may stand for any types.
pub fn arguments(env: &Env, parameters: &[Term], written: &[ast::Term]) -> Result<Vec<Term>> {
    let mut elaborator = Elaborator::new(env, &[]);
    let types: Vec<_> = parameters.iter().map(Term::ty).collect();
    let mut rest = elaborator.types.instance(&Type::curried(&types, &Type::bool()));
    let mut drafts = Vec::new();
    for term in written {
        let Some((domain, range)) = elaborator.types.as_function(rest) else { break };
        drafts.push((elaborator.infer(term, domain)?, term.span));
        rest = range;
    }
    elaborator.finish()?;
    drafts.iter().map(|(draft, span)| elaborator.build(draft, *span)).collect()
}

/// Elaborates functions that may call each other. Types that are not written are inferred.
pub fn definitions(
    env: &Env,
    locals: &[Term],
    written: &[ast::Definition],
) -> Result<Vec<Definition>> {
    let mut elaborator = Elaborator::new(env, locals);
    let heads = written.iter().map(|d| (&d.name, &d.parameters[..], d.result.as_ref()));
    let heads = elaborator.heads(&heads.collect::<Vec<_>>())?;
    let mut drafts = Vec::new();
    for (definition, head) in written.iter().zip(&heads) {
        elaborator.enter(head);
        let mut terms =
            vec![(elaborator.infer(&definition.body, head.result)?, definition.body.span)];
        for measure in definition.decreasing.iter().flat_map(|clause| &clause.measures) {
            terms.push((elaborator.typed(measure)?.0, measure.span));
        }
        drafts.push(terms);
    }
    let built = elaborator.build_all(&heads, &drafts)?;
    let definition = |(function, parameters, mut terms): Built| {
        let body = terms.remove(0);
        Definition { function, parameters, body, measures: terms }
    };
    Ok(built.into_iter().map(definition).collect())
}

/// Elaborates predicates whose rules may mention each other.
pub fn inductives(
    env: &Env,
    locals: &[Term],
    written: &[ast::Inductive],
) -> Result<Vec<Inductive>> {
    let mut elaborator = Elaborator::new(env, locals);
    let heads = written.iter().map(|p| (&p.name, &p.parameters[..], p.ty.as_ref()));
    let heads = elaborator.heads(&heads.collect::<Vec<_>>())?;
    let mut drafts = Vec::new();
    for (predicate, head) in written.iter().zip(&heads) {
        elaborator.enter(head);
        let rule = |rule: &ast::Statement| {
            let (binders, span) = (rule.parameters[..].into(), rule.claim.span);
            let kind =
                ast::TermKind::Bind(ast::Quantifier::Forall, binders, rule.claim.clone().into());
            Ok((elaborator.typed(&ast::Term { kind, span })?.0, span))
        };
        drafts.push(predicate.rules.iter().map(rule).collect::<Result<Vec<_>>>()?);
    }
    let built = elaborator.build_all(&heads, &drafts)?;
    let inductive = |(predicate, parameters, rules)| Inductive { predicate, parameters, rules };
    Ok(built.into_iter().map(inductive).collect())
}

/// The variables of `name (x : T) : U`, and the type `U`.
struct Head {
    function: usize,
    parameters: Vec<usize>,
    result: Ty,
}

type WrittenHead<'w> = (&'w ast::Name, &'w [Binder], Option<&'w ast::Type>);

/// The error for a variable whose name another has.
pub(crate) fn taken(name: &str, span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("the name `{name}` is already taken here: choose another"))
}

/// A function, its parameters and its terms.
type Built = (Term, Vec<Term>, Vec<Term>);

impl Elaborator<'_> {
    /// Brings parameters into scope. They will be free variables, so their names must differ.
    fn parameters(&mut self, written: &[Binder]) -> Result<Vec<usize>> {
        let mut parameters = Vec::new();
        for Binder { name, ty, .. } in written {
            let text = match name.text.as_str() {
                "_" => format!("_{}", parameters.len() + 1),
                text => text.into(),
            };
            self.require_new(&text, name.span)?;
            let ty = self.annotation(ty.as_ref())?;
            parameters.push(self.introduce(&text, ty));
        }
        Ok(parameters)
    }

    fn require_new(&mut self, name: &str, span: Span) -> Result<()> {
        let is_recursive = self.recursive.iter().any(|&index| self.variables[index].name == name);
        if is_recursive || self.variable(name).is_some() {
            return Err(taken(name, span));
        }
        Ok(())
    }

    /// The functions and their parameters will all be free variables, so their names must differ.
    fn heads(&mut self, written: &[WrittenHead]) -> Result<Vec<Head>> {
        let functions: Set<&str> = written.iter().map(|(name, ..)| name.text.as_str()).collect();
        let parameters = written.iter().flat_map(|&(own, parameters, _)| {
            parameters.iter().map(|binder| &binder.name).filter(move |name| name.text != own.text)
        });
        if let Some(name) = parameters.into_iter().find(|name| functions.contains(&*name.text)) {
            return Err(taken(&name.text, name.span));
        }
        written.iter().map(|&head| self.head(head)).collect()
    }

    /// Makes the parameters of `head` the variables in scope.
    fn enter(&mut self, head: &Head) {
        self.scope.truncate(0);
        for &parameter in &head.parameters {
            self.scope.push(&self.variables[parameter].name, parameter);
        }
    }

    fn head(&mut self, (name, written, result): WrittenHead) -> Result<Head> {
        self.scope.truncate(0);
        self.require_new(&name.text, name.span)?;
        let (parameters, result) = (self.parameters(written)?, self.annotation(result)?);
        let domains: Vec<_> = parameters.iter().map(|&index| self.variables[index].ty).collect();
        let ty = self.types.function(&domains, result);
        let function = self.introduce(&name.text, ty);
        self.recursive.push(function);
        Ok(Head { function, parameters, result })
    }

    fn finish(&mut self) -> Result<()> {
        self.settle()?;
        self.refuse_holes()
    }

    fn all_free(&mut self, variables: &[usize]) -> Vec<Term> {
        variables.iter().map(|&variable| self.free(variable)).collect()
    }

    fn build_all(&mut self, heads: &[Head], drafts: &[Vec<(Draft, Span)>]) -> Result<Vec<Built>> {
        self.finish()?;
        let build = |(head, drafts): (&Head, &Vec<(Draft, Span)>)| {
            let (function, parameters) =
                (self.free(head.function), self.all_free(&head.parameters));
            let terms = drafts.iter().map(|(draft, span)| self.build(draft, *span));
            Ok((function, parameters, terms.collect::<Result<_>>()?))
        };
        heads.iter().zip(drafts).map(build).collect()
    }
}
