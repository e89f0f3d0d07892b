//! Why3's types and terms, as the text of SMT-LIB's.

use rustc_hash::FxHashSet;

use super::xml::{LIST, Node};
use crate::Result;
use crate::scoped::Scoped;

/// What the printer calls the operators that no driver can rename, and what SMT-LIB calls them.
const OPERATORS: [(&str, &str); 11] = [
    ("HOL.True", "true"),
    ("HOL.False", "false"),
    ("HOL.Not", "not"),
    ("HOL.conj", "and"),
    ("HOL.disj", "or"),
    ("HOL.implies", "=>"),
    ("HOL.eq", "="),
    ("HOL.If", "ite"),
    ("Groups.uminus_class.uminus", "-"),
    ("Groups.times_class.times", "*"),
    ("Why3_Real.why3_divide", "/"),
];

/// Words that the translation writes, or that no script may declare.
const RESERVED: &str = "true false not and or ite distinct let forall exists match lambda as par \
    _ Bool Real";

const WILDCARD: &str = "Pure.dummy_pattern";

/// Writes the types and terms of one task.
pub struct Terms<'t> {
    /// Words of SMT-LIB that the task uses, which its own names must not hide.
    reserved: FxHashSet<&'t str>,
    /// The functions being defined, which the printer shows as variables.
    pub defined: Vec<String>,
    locals: Scoped<(), String>,
    /// The variables met that nothing binds, each with its sort.
    pub free: Vec<(String, String)>,
    free_names: FxHashSet<String>,
    /// The declared symbols met since those were last taken.
    constants: FxHashSet<String>,
}

/// `(items...)`
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut text = String::from("(");
    for item in items {
        text.push_str(item.as_ref());
        text.push(' ');
    }
    text + ")"
}

/// `head`, applied to `operands` if there are any.
pub fn call(head: String, operands: Vec<String>) -> String {
    if operands.is_empty() { head } else { list(std::iter::once(head).chain(operands)) }
}

/// Appends what [`call`] would make. An empty `head` leaves a bare list. Nested terms are written
/// into one text, since to copy each would be quadratic.
fn write_call(
    head: &str,
    operands: &[Node],
    out: &mut String,
    mut write: impl FnMut(&Node, &mut String) -> Result<()>,
) -> Result<()> {
    if operands.is_empty() && !head.is_empty() {
        out.push_str(head);
        return Ok(());
    }
    out.extend(["(", head, if head.is_empty() { "" } else { " " }]);
    for operand in operands {
        write(operand, out)?;
        out.push(' ');
    }
    out.push(')');
    Ok(())
}

/// The types of a symbol's arguments, and of its result unless it is a predicate.
fn rank<'n, 't>(symbol: &'n Node<'t>) -> Result<(&'n [Node<'t>], Option<&'n Node<'t>>)> {
    let ty = symbol.children.first().ok_or_else(|| symbol.expected("a typed symbol"))?;
    Ok(match ty.children.split_last() {
        _ if ty.is("pred") => (&ty.children, None),
        Some((range, domain)) if ty.is("fun") => (domain, Some(range)),
        _ => (&[], Some(ty)),
    })
}

/// The name of a constant that the task does not declare.
fn built_in<'t>(node: &Node<'t>) -> Option<&'t str> {
    node.attribute("name").filter(|_| node.is("const") && node.attribute("local").is_none())
}

impl<'t> Terms<'t> {
    pub fn new(task: &Node<'t>) -> Self {
        let words = task.descendants().filter(|node| node.is_word).map(|word| word.name);
        let reserved = words.chain(RESERVED.split_whitespace()).collect();
        let (defined, locals, free, free_names, constants) = Default::default();
        Terms { reserved, defined, locals, free, free_names, constants }
    }

    /// The variables that nothing has bound since the last call, as a list for a binder.
    pub fn take_variables(&mut self) -> String {
        self.free_names.clear();
        self.constants.clear();
        list(self.free.drain(..).map(|(name, sort)| list([name, sort])))
    }

    /// Why3 prints no name with a `'` or a `.`, so these mark the names made here.
    pub fn name(&self, node: &Node) -> Result<String> {
        let is_plain = |name: &&str| {
            name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let name = node.attribute("name").filter(is_plain);
        let name = name.ok_or_else(|| node.expected("an element with a plain name"))?;
        Ok(if self.reserved.contains(name) { format!("{name}'") } else { name.into() })
    }

    pub fn parameter(&self, node: &Node) -> Result<String> {
        Ok(format!("'{}", self.name(node)?))
    }

    /// The type variables in `node`.
    pub fn parameters(&self, node: &Node) -> Result<Vec<String>> {
        let (mut names, mut seen) = (Vec::new(), FxHashSet::default());
        for variable in node.descendants().filter(|node| node.is("tvar")) {
            if seen.insert(variable.attribute("name")) {
                names.push(self.parameter(variable)?);
            }
        }
        Ok(names)
    }

    pub fn sort(&self, node: &Node) -> Result<String> {
        let mut text = String::new();
        self.write_sort(node, &mut text).map(|()| text)
    }

    fn write_sort(&self, node: &Node, out: &mut String) -> Result<()> {
        let head = match node.name {
            word if node.is_word => word.into(),
            LIST => String::new(),
            "tvar" => self.parameter(node)?,
            "type" if node.attribute("name") == Some("Real.real") => "Real".into(),
            "type" => self.name(node)?,
            "prodt" => format!("tuple.{}", node.children.len()),
            _ => return Err(node.expected("a type")),
        };
        write_call(&head, &node.children, out, |child, out| self.write_sort(child, out))
    }

    /// The domain of a symbol, whose type is its first child.
    pub fn domain(&self, symbol: &Node) -> Result<Vec<String>> {
        rank(symbol)?.0.iter().map(|sort| self.sort(sort)).collect()
    }

    pub fn range(&self, symbol: &Node) -> Result<String> {
        rank(symbol)?.1.map_or_else(|| Ok("Bool".into()), |sort| self.sort(sort))
    }

    pub fn all(&mut self, nodes: &[Node]) -> Result<Vec<String>> {
        nodes.iter().map(|node| self.term(node)).collect()
    }

    pub fn term(&mut self, node: &Node) -> Result<String> {
        let mut text = String::new();
        self.write(node, &mut text).map(|()| text)
    }

    fn write(&mut self, node: &Node, out: &mut String) -> Result<()> {
        node.place().check()?;
        let (head, operands) = match (node.name, &node.children[..]) {
            (word, _) if node.is_word => (word.into(), &[][..]),
            (LIST, items) => (String::new(), items),
            ("var" | "const", _) => (self.symbol(node)?, &[][..]),
            ("num", sort) => (self.number(node, sort.first())?, &[][..]),
            ("prod", parts) => (format!("Tuple.{}", parts.len()), parts),
            ("case", [subject, branches @ ..]) => return self.case(subject, branches, out),
            ("app", all @ [head, operands @ ..]) => match (built_in(head), operands) {
                (Some("HOL.All"), [_]) => return self.quantifier("forall", node, out),
                (Some("HOL.Ex"), [_]) => return self.quantifier("exists", node, out),
                (Some("HOL.Let"), [value, function]) => return self.let_in(value, function, out),
                _ => (String::new(), all),
            },
            _ => return Err(node.expected("a term")),
        };
        write_call(&head, operands, out, |operand, out| self.write(operand, out))
    }

    fn let_in(&mut self, value: &Node, function: &Node, out: &mut String) -> Result<()> {
        let (name, _, body) = self.binder(function)?;
        out.extend(["(let ((", &name, " "]);
        self.write(value, out)?;
        out.push_str(")) ");
        self.under(&[name], body, out)?;
        out.push(')');
        Ok(())
    }

    fn symbol(&mut self, node: &Node) -> Result<String> {
        if let Some(name) = built_in(node) {
            let operator = OPERATORS.iter().find(|(own, _)| *own == name);
            let unknown = || node.error(format!("holm has no meaning for `{name:.60}`"));
            return Ok(operator.ok_or_else(unknown)?.1.into());
        }
        let name = self.name(node)?;
        let is_local = self.free_names.contains(&name) || self.locals.newest(&name).is_some();
        let hidden = |name| Err(node.error(format!("a variable hides `{name}`")));
        if node.is("const") || self.defined.contains(&name) {
            let text = ["(as ", &name, " ", &self.range(node)?, ")"].concat();
            return if is_local {
                hidden(name)
            } else {
                self.constants.insert(name);
                Ok(text)
            };
        } else if !is_local {
            if self.constants.contains(&name) {
                return hidden(name);
            }
            self.free_names.insert(name.clone());
            self.free.push((name.clone(), self.range(node)?));
        }
        Ok(name)
    }

    fn number(&self, node: &Node, sort: Option<&Node>) -> Result<String> {
        let is_numeral = |text: &&str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        let value = node.attribute("val").filter(is_numeral);
        let value = value.ok_or_else(|| node.expected("a numeral"))?;
        // A number with no type is the second part of a real fraction.
        let sort = sort.map_or(Ok("Real".into()), |sort| self.sort(sort))?;
        match (sort.as_str(), sort.strip_prefix("(_ BitVec ")) {
            ("Int", _) => Ok(value.into()),
            ("Real", _) => Ok(format!("{value}.0")),
            (_, Some(width)) => Ok(format!("(_ bv{value} {width}")),
            _ => Err(node.error(format!("holm has no numerals of type `{sort}`"))),
        }
    }

    /// The variable, its sort and the body of a function.
    fn binder<'n, 's>(&self, function: &'n Node<'s>) -> Result<(String, String, &'n Node<'s>)> {
        match &function.children[..] {
            [sort, body] if function.is("abs") => {
                Ok((self.name(function)?, self.sort(sort)?, body))
            }
            _ => Err(function.expected("a binder")),
        }
    }

    fn under(&mut self, variables: &[String], body: &Node, out: &mut String) -> Result<()> {
        let outer = self.locals.mark();
        variables.iter().for_each(|variable| self.locals.bind(variable, ()));
        self.write(body, out)?;
        self.locals.undo(outer);
        Ok(())
    }

    /// A run of quantifiers of one kind, as one.
    fn quantifier(&mut self, keyword: &str, mut node: &Node, out: &mut String) -> Result<()> {
        let (kind, mut names, mut variables) = (built_in(&node.children[0]), vec![], vec![]);
        while let [head, function] = &node.children[..]
            && node.is("app")
            && built_in(head) == kind
        {
            let (name, sort, body) = self.binder(function)?;
            variables.push(list([&name, &sort]));
            names.push(name);
            node = body;
        }
        out.extend(["(", keyword, " ", &list(variables), " "]);
        self.under(&names, node, out)?;
        out.push(')');
        Ok(())
    }

    /// The text and the variables of a pattern, which `compile_match` has made flat.
    fn pattern(&self, node: &Node) -> Result<(String, Vec<String>)> {
        let variable = |node: &Node| match built_in(node) {
            Some(WILDCARD) => Ok("_".into()),
            _ if node.is("var") => self.name(node),
            _ => Err(node.expected("a variable: the driver must compile nested patterns")),
        };
        let (constructor, fields) = match (node.name, &node.children[..]) {
            ("prod", parts) => (format!("Tuple.{}", parts.len()), parts),
            ("app", [head, fields @ ..]) => (self.name(head)?, fields),
            ("const", _) if built_in(node).is_none() => (self.name(node)?, &[][..]),
            _ => return variable(node).map(|name| (name.clone(), vec![name])),
        };
        let fields = fields.iter().map(variable).collect::<Result<Vec<_>>>()?;
        Ok((call(constructor, fields.clone()), fields))
    }

    fn case(&mut self, subject: &Node, branches: &[Node], out: &mut String) -> Result<()> {
        let mut arms = Vec::new();
        for branch in branches {
            let [pattern, body] = &branch.children[..] else {
                return Err(branch.expected("a pattern and a term"));
            };
            let (pattern, variables) = match pattern.is_word {
                true => (pattern.name.into(), Vec::new()),
                false => self.pattern(pattern)?,
            };
            arms.push((pattern, variables, body));
        }
        // `Bool` is no datatype in SMT-LIB.
        let is_truth = |pattern: &str| pattern == "true" || pattern == "false";
        match &arms[..] {
            [(test, _, yes), (other, _, no)]
                if is_truth(test) && (is_truth(other) || other == "_") =>
            {
                out.push_str("(ite ");
                for part in if test == "true" { [subject, yes, no] } else { [subject, no, yes] } {
                    self.write(part, out)?;
                    out.push(' ');
                }
            }
            [(only, _, body)] if only == "_" => {
                // Its variables are quantified all the same.
                self.term(subject)?;
                return self.write(body, out);
            }
            _ => {
                out.push_str("(match ");
                self.write(subject, out)?;
                out.push_str(" (");
                for (pattern, variables, body) in &arms {
                    out.extend(["(", pattern, " "]);
                    self.under(variables, body, out)?;
                    out.push(')');
                }
                out.push(')');
            }
        }
        out.push(')');
        Ok(())
    }
}
