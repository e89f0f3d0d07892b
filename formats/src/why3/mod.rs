//! Why3's tasks, as holm's driver prints them, translated to SMT-LIB.
//!
//! Why3's printers for SMT-LIB drop the difference between inductive and coinductive predicates,
//! and its own syntax is printed ambiguously. Its XML for Isabelle keeps every kind of declaration
//! and the type of every symbol, so the driver uses that.

mod terms;
mod xml;

use std::collections::BTreeSet;

use terms::{Terms, list};
use xml::Node;

use crate::{Place, Result};

/// The extension of the files that the driver prints.
pub const EXTENSION: &str = "why3xml";

/// A script whose one `check-sat` is unsatisfiable if the task's goal is valid. Each assertion
/// stands under a comment with its name.
pub fn translate(text: &str) -> Result<String> {
    let top = xml::parse(text)?;
    let task = match &top[..] {
        [task] if task.is("theory") => task,
        _ => return Err(Place { line: 1, column: 1 }.error("expected one `theory` element")),
    };
    let Some((goal, context)) = task.children.split_last().filter(|(last, _)| last.is("lemma"))
    else {
        return Err(task.error("this task does not end in a goal"));
    };
    let mut script = Translation { terms: Terms::new(task), lines: tuples(task) };
    context.iter().try_for_each(|declaration| script.declare(declaration))?;
    let claim = script.statement(goal)?;
    let claim = generic(&script.terms.parameters(goal)?, claim);
    script.lines.push(format!(";; Goal {}\n(assert-not {claim})\n(check-sat)\n", title(goal)));
    Ok(script.lines.join("\n"))
}

/// The declarations of the tuples that a task uses, which the printer takes for granted.
fn tuples(task: &Node) -> Vec<String> {
    let uses = task.descendants().filter(|node| node.is("prodt") || node.is("prod"));
    let declare = |size: usize| {
        let parameters: Vec<String> = (1..=size).map(|index| format!("'{index}")).collect();
        let fields: String = (1..=size).map(|n| format!("(Tuple.{size}.{n} '{n})")).collect();
        let body = generic(&parameters, format!("((Tuple.{size} {fields}))"));
        format!("(declare-datatype tuple.{size} {body})")
    };
    uses.map(|node| node.children.len()).collect::<BTreeSet<_>>().into_iter().map(declare).collect()
}

/// What the user called a declaration, fit for a comment.
fn title(node: &Node) -> String {
    let name = node.attribute("altname").unwrap_or_default();
    name.replace("&#39;", "'").replace(char::is_control, " ")
}

fn generic(parameters: &[String], body: String) -> String {
    if parameters.is_empty() { body } else { format!("(par {} {body})", list(parameters)) }
}

fn conjunction(parts: &[String]) -> String {
    if let [only] = parts { only.clone() } else { format!("(and {})", parts.join(" ")) }
}

/// A function's defining equation.
struct Equation {
    name: String,
    parameters: Vec<String>,
    /// Its variables and its range.
    rank: String,
    body: String,
}

/// The function, its variables and its body, in a node that holds `f x1 .. xn = body`.
fn sides<'n, 't>(node: &'n Node<'t>) -> Result<(&'n Node<'t>, &'n [Node<'t>], &'n Node<'t>)> {
    let is_equality = |head: &Node| head.name == "=" || head.attribute("name") == Some("HOL.eq");
    match node.children.first().map(|equation| &equation.children[..]) {
        Some([head, call, body]) if is_equality(head) => match call.children.split_first() {
            Some((function, variables)) if call.is("app") => Ok((function, variables, body)),
            _ => Ok((call, &[], body)),
        },
        _ => Err(node.expected("a defining equation")),
    }
}

struct Translation<'t> {
    terms: Terms<'t>,
    lines: Vec<String>,
}

impl Translation<'_> {
    fn declare(&mut self, node: &Node) -> Result<()> {
        node.place().check()?;
        self.terms.defined.clear();
        match (node.name, &node.children[..]) {
            // Abbreviations are expanded wherever they are used.
            ("realized", []) | ("typedecl", [_, _]) => {}
            ("typedecl", [parameters]) => {
                let (name, arity) = (self.terms.name(node)?, parameters.children.len());
                self.lines.push(format!("(declare-sort {name} {arity})"));
            }
            ("param", [_]) => self.symbol(node)?,
            ("axiom", _) => drop(self.assert(node)?),
            ("datatypes", datatypes) => self.datatypes(datatypes)?,
            ("definition", _) if is_operator(node) => {
                let Equation { name, parameters, rank, body } = self.equation(node)?;
                let parameters = list(parameters);
                self.lines.push(format!("(define-fun {name} (par {parameters} {rank} {body}))"));
            }
            ("definition", _) => self.functions(std::slice::from_ref(node))?,
            ("function", equations) => self.functions(equations)?,
            ("inductive", _) => self.predicates(node)?,
            _ => return Err(node.expected("a declaration")),
        }
        Ok(())
    }

    fn symbol(&mut self, node: &Node) -> Result<()> {
        let (name, domain, range) =
            (self.terms.name(node)?, self.terms.domain(node)?, self.terms.range(node)?);
        let [parameters, domain] = [self.terms.parameters(&node.children[0])?, domain].map(list);
        self.lines.push(format!("(declare-fun {name} (par {parameters} {domain} {range}))"));
        Ok(())
    }

    /// The claim of an axiom, a rule or a goal. The printer leaves out the outer quantifiers.
    fn statement(&mut self, node: &Node) -> Result<String> {
        let (premises, conclusions) = match &node.children[..] {
            [premises, all] if all.is("concls") => (premises, &all.children[..]),
            [premises, only] => (premises, std::slice::from_ref(only)),
            _ => return Err(node.expected("premises and a conclusion")),
        };
        let premises = self.terms.all(&premises.children)?;
        let mut claim = conjunction(&self.terms.all(conclusions)?);
        if !premises.is_empty() {
            claim = format!("(=> {} {claim})", premises.join(" "));
        }
        let (is_closed, variables) = (self.terms.free.is_empty(), self.terms.take_variables());
        Ok(if is_closed { claim } else { format!("(forall {variables} {claim})") })
    }

    /// Asserts an axiom or a rule, and returns its claim.
    fn assert(&mut self, node: &Node) -> Result<String> {
        let claim = self.statement(node)?;
        let closed = generic(&self.terms.parameters(node)?, claim.clone());
        self.lines.push(format!(";; {}\n(assert {closed})", title(node)));
        Ok(claim)
    }

    fn datatypes(&mut self, datatypes: &[Node]) -> Result<()> {
        let (mut heads, mut bodies) = (Vec::new(), Vec::new());
        for datatype in datatypes {
            let [parameters, constructors] = &datatype.children[..] else {
                return Err(datatype.expected("a datatype"));
            };
            let parameters = parameters.children.iter().map(|node| self.terms.parameter(node));
            let parameters = parameters.collect::<Result<Vec<_>>>()?;
            let all = constructors.children.iter();
            let is_record = constructors.children.len() == 1;
            let all = all.map(|each| self.constructor(each, is_record));
            heads.push(format!("({} {})", self.terms.name(datatype)?, parameters.len()));
            bodies.push(generic(&parameters, list(all.collect::<Result<Vec<_>>>()?)));
        }
        self.lines.push(format!("(declare-datatypes {} {})", list(heads), list(bodies)));
        datatypes.iter().try_for_each(|datatype| self.shared_fields(datatype))
    }

    fn constructor(&self, node: &Node, is_record: bool) -> Result<String> {
        let mut items = vec![self.terms.name(node)?];
        for (index, field) in node.children.iter().enumerate() {
            let selector = match field.attribute("name") {
                Some(_) if is_record => self.terms.name(field)?,
                _ => format!("{}.{}", items[0], index + 1),
            };
            items.push(list([selector, self.terms.range(field)?]));
        }
        Ok(list(items))
    }

    /// Defines each field that all of a datatype's several constructors have.
    fn shared_fields(&mut self, datatype: &Node) -> Result<()> {
        let [parameters, constructors] = [0, 1].map(|index| &datatype.children[index].children);
        let [first, _, ..] = &constructors[..] else { return Ok(()) };
        let parameters = parameters.iter().map(|node| self.terms.parameter(node));
        let parameters = parameters.collect::<Result<Vec<_>>>()?;
        let sort = terms::call(self.terms.name(datatype)?, parameters.clone());
        for field in first.children.iter().filter(|field| field.attribute("name").is_some()) {
            let mut cases = Vec::new();
            for constructor in constructors {
                let is_it = |other: &Node| other.attribute("name") == field.attribute("name");
                let slots = constructor.children.iter().map(|f| if is_it(f) { "x." } else { "_" });
                let slots = slots.collect::<Vec<_>>().join(" ");
                cases.push(format!("(({} {slots}) x.)", self.terms.name(constructor)?));
            }
            let (name, range) = (self.terms.name(field)?, self.terms.range(field)?);
            let (parameters, cases) = (list(&parameters), list(cases));
            let rest = format!("((z. {sort})) {range} (match z. {cases})");
            self.lines.push(format!("(define-fun-rec {name} (par {parameters} {rest}))"));
        }
        Ok(())
    }

    fn equation(&mut self, node: &Node) -> Result<Equation> {
        let (function, variables, body) = sides(node)?;
        let names = self.terms.all(variables)?;
        let body = self.terms.term(body)?;
        if !self.terms.free.iter().map(|(name, _)| name).eq(&names) {
            return Err(node.expected("an equation whose variables are the function's parameters"));
        }
        let rank = format!("{} {}", self.terms.take_variables(), self.terms.range(function)?);
        let (name, parameters) = (self.terms.name(function)?, self.terms.parameters(function)?);
        Ok(Equation { name, parameters, rank, body })
    }

    /// These keep their names in the goal, and their equations become hypotheses.
    fn functions(&mut self, equations: &[Node]) -> Result<()> {
        let names = equations.iter().map(|node| self.terms.name(sides(node)?.0));
        self.terms.defined = names.collect::<Result<_>>()?;
        let (mut headers, mut bodies) = (Vec::new(), Vec::new());
        for node in equations {
            let Equation { name, parameters, rank, body } = self.equation(node)?;
            headers.push(generic(&parameters, list([name, rank])));
            bodies.push(body);
        }
        self.lines.push(format!("(define-funs-rec {} {})", list(headers), list(bodies)));
        Ok(())
    }

    fn predicates(&mut self, group: &Node) -> Result<()> {
        for predicate in &group.children {
            self.symbol(predicate)?;
            self.terms.defined.push(self.terms.name(predicate)?);
        }
        let (mut claims, mut parameters) = (Vec::new(), BTreeSet::new());
        for rule in group.children.iter().flat_map(|predicate| &predicate.children[1..]) {
            claims.push(self.assert(rule)?);
            parameters.extend(self.terms.parameters(rule)?);
        }
        let kind = if group.attribute("coind").is_some() { "coinductive" } else { "inductive" };
        let rules = generic(&Vec::from_iter(parameters), conjunction(&claims));
        self.lines.push(format!("(assert-{kind} {rules})"));
        Ok(())
    }
}

/// Whether a definition is of a symbol like `[]`, whose body reads better than `mixfix_lbrb`.
fn is_operator(definition: &Node) -> bool {
    definition.attribute("altname").is_some_and(|name| name.starts_with("mixfix "))
}
