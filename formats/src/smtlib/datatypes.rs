//! Datatypes: their declarations, and the hypotheses that characterise each instance.

use std::rc::Rc;

use holm_logic::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::At;
use super::declarations::par;
use super::signature::{Function, Meaning, Signature};
use super::sorts::{Instantiation, SortId};
use super::terms::Terms;
use super::vocabulary::{self as hol, Shape};
use crate::Result;
use crate::sexp::{Sexp, Text};

/// How many instances are searched for a value of a datatype. Some have infinitely many.
const MAX_INSTANCES: usize = 2000;

/// An instance of a datatype. Its type is a type variable and its functions are free variables.
#[derive(Clone, Debug)]
pub struct Datatype {
    pub ty: Type,
    pub constructors: Vec<Constructor>,
}

#[derive(Clone, Debug)]
pub struct Constructor {
    /// Its name in the script.
    pub name: Text,
    pub constructor: Term,
    pub selectors: Vec<Term>,
    pub tester: Term,
}

/// A datatype at its own sort parameters.
pub struct Schema {
    parameters: Rc<[Type]>,
    generic: Datatype,
    /// The datatypes that were declared with it, itself included.
    group: Rc<[SortId]>,
    /// Whether a parameter may end up in the key of an array.
    keyed_by_parameter: bool,
}

/// The text of one datatype's declaration.
struct Source<'a> {
    name: &'a Sexp,
    parameters: &'a [Sexp],
    constructors: &'a [Sexp],
}

impl<'a> Source<'a> {
    fn new(name: &'a Sexp, body: &'a Sexp) -> Result<Self> {
        let (parameters, body) = par(body);
        Ok(Source { name, parameters, constructors: body.expect_list("a list of constructors")? })
    }
}

impl Datatype {
    pub(super) fn fields(&self) -> impl Iterator<Item = Type> {
        self.constructors.iter().flat_map(Constructor::fields)
    }
}

impl Constructor {
    fn fields(&self) -> impl Iterator<Item = Type> {
        self.selectors.iter().map(|selector| selector.ty().uncurry().1.clone())
    }

    /// This constructor, applied to the fields of `value`.
    fn rebuild(&self, value: &Term) -> holm_logic::Result<Term> {
        let fields = self.selectors.iter().map(|selector| selector.apply(&[value]));
        self.constructor.apply(&fields.collect::<holm_logic::Result<Vec<_>>>()?)
    }
}

impl Signature {
    pub fn declare_datatype(&mut self, name: &Sexp, body: &Sexp) -> Result<()> {
        self.declare_group(&[Source::new(name, body)?], false)
    }

    /// `(declare-datatypes ((name arity)...) (body...))`, or the older form
    /// `(declare-datatypes (parameter...) ((name constructor...)...))`.
    pub fn declare_datatypes(&mut self, heads: &Sexp, bodies: &Sexp) -> Result<()> {
        let place = bodies.place;
        let heads = heads.expect_list("a list of sorts")?;
        let bodies = bodies.expect_list("a list of datatypes")?;
        let older = heads.iter().all(|head| head.symbol().is_some());
        if !older && heads.len() != bodies.len() {
            return Err(place.error(format!("expected {} datatypes", heads.len())));
        }
        let mut sources = Vec::new();
        for (index, body) in bodies.iter().enumerate() {
            sources.push(match (body.list(), heads.get(index).and_then(Sexp::list)) {
                (Some([name, constructors @ ..]), _) if older => {
                    Source { name, parameters: heads, constructors }
                }
                (_, Some([name, arity])) => Some(Source::new(name, body)?)
                    .filter(|source| arity.small_number() == Some(source.parameters.len() as u32))
                    .ok_or_else(|| arity.expected("the number of sort parameters"))?,
                _ => return Err(body.expected("a datatype whose sort is `(name arity)`")),
            });
        }
        self.declare_group(&sources, older)
    }

    fn declare_group(&mut self, sources: &[Source], older: bool) -> Result<()> {
        let ids = sources.iter().map(|s| self.sorts.declare(s.name, s.parameters.len()));
        let group = ids.collect::<Result<Rc<[SortId]>>>()?;
        let mut schemas = Vec::new();
        for (source, &id) in sources.iter().zip(group.iter()) {
            let mark = self.sorts.names.mark();
            let parameters = self.sorts.parameters(source.parameters)?;
            let ty = self.sorts.instance(id, parameters.to_vec());
            if older && !parameters.is_empty() {
                // There a datatype's bare name means its instance at the parameters.
                self.sorts.implicit = group.iter().map(|&id| (id, parameters.clone())).collect();
            }
            let constructors = source.constructors.iter();
            let constructors = constructors.map(|c| self.declare_constructor(c, &parameters, &ty));
            let constructors = constructors.collect::<Result<_>>();
            self.sorts.implicit.clear();
            self.sorts.names.undo(mark);
            let generic = Datatype { ty, constructors: constructors? };
            schemas.push(Schema {
                parameters,
                generic,
                group: group.clone(),
                keyed_by_parameter: false,
            });
        }
        let keyed = schemas.iter().any(|s| self.is_keyed(s, |ty| s.parameters.contains(ty)));
        for (schema, &id) in schemas.into_iter().zip(group.iter()) {
            self.datatypes.insert(id, Rc::new(Schema { keyed_by_parameter: keyed, ..schema }));
        }
        // Hypotheses about a datatype that cannot exist would be contradictory.
        let inhabited =
            self.inhabited(&group).at(sources.first().map(|s| s.name.place).unwrap_or_default())?;
        for (Source { name, .. }, id) in sources.iter().zip(group.iter()) {
            let schema = &self.datatypes[id];
            if self.is_keyed(schema, |ty| self.belongs(ty, &group)) {
                return Err(name.place.error(format!("`{name}` recurses through an array's key")));
            }
            if !inhabited.contains(&schema.generic.ty) {
                return Err(name.place.error(format!("the datatype `{name}` has no finite value")));
            }
        }
        Ok(())
    }

    fn declare_constructor(
        &mut self,
        source: &Sexp,
        parameters: &Rc<[Type]>,
        ty: &Type,
    ) -> Result<Constructor> {
        let (name, fields) = source.list().and_then(<[Sexp]>::split_first).unwrap_or((source, &[]));
        let (mut domain, mut selectors) = (Vec::new(), Vec::new());
        for field in fields {
            let Some([selector, sort]) = field.list() else {
                return Err(field.expected("`(selector sort)`"));
            };
            let sort = self.sorts.read(sort)?;
            selectors.push(self.declare(selector, parameters, vec![ty.clone()], sort.clone())?);
            domain.push(sort);
        }
        let constructor = self.variable(name, &domain, ty)?;
        let tester = format!("|is-{}", hol::name(&constructor));
        let tester = Term::var(tester, &Type::curried(std::slice::from_ref(ty), &Type::bool()));
        let meaning = Meaning::Declared(constructor.clone());
        self.add(
            name,
            Function { parameters: parameters.clone(), domain, range: ty.clone(), meaning },
        )?;
        Ok(Constructor {
            name: name.expect_symbol("a name")?.clone(),
            constructor,
            selectors,
            tester,
        })
    }

    fn belongs(&self, ty: &Type, group: &[SortId]) -> bool {
        self.sorts.meaning(ty).is_some_and(|(id, _)| group.contains(&id))
    }

    fn mentions(&self, ty: &Type, group: &[SortId]) -> bool {
        self.sorts.parts(ty).iter().any(|part| self.belongs(part, group))
    }

    /// Whether a field may put a `wanted` sort in the key of an array.
    fn is_keyed(&self, schema: &Schema, wanted: impl Fn(&Type) -> bool) -> bool {
        let parts = schema.generic.fields().flat_map(|field| self.sorts.parts(&field));
        let mut keys = parts.flat_map(|part| match (hol::shape(&part), self.schema(&part)) {
            (Shape::Map(key, _), _) => vec![key],
            (_, Some(other)) if other.keyed_by_parameter => self.sorts.arguments(&part).to_vec(),
            _ => Vec::new(),
        });
        keys.any(|key| self.sorts.parts(&key).iter().any(&wanted))
    }

    /// The sorts that mention `group` and are known to have a value.
    fn inhabited(&mut self, group: &[SortId]) -> holm_logic::Result<FxHashSet<Type>> {
        let mut pending: Vec<Type> =
            group.iter().map(|id| self.datatypes[id].generic.ty.clone()).collect();
        // A sort has a value if, for one of its ways, all the listed sorts have.
        let mut ways: FxHashMap<Type, Vec<Vec<Type>>> = FxHashMap::default();
        let mut next = 0;
        while let Some(ty) =
            pending.get(next).filter(|_| ways.len() < group.len() + MAX_INSTANCES).cloned()
        {
            next += 1;
            if ways.contains_key(&ty) {
                continue;
            }
            let mut needs: Vec<Vec<Type>> = match (self.datatype(&ty)?, hol::shape(&ty)) {
                (Some(datatype), _) => {
                    datatype.constructors.iter().map(|c| c.fields().collect()).collect()
                }
                (_, Shape::Map(_, element)) => vec![vec![element]],
                _ => vec![Vec::new()],
            };
            needs.iter_mut().for_each(|need| need.retain(|ty| self.mentions(ty, group)));
            pending.extend(needs.iter().flatten().cloned());
            ways.insert(ty, needs);
        }
        let mut inhabited = FxHashSet::default();
        loop {
            interrupt::check()?;
            let before = inhabited.len();
            for (ty, needs) in &ways {
                if needs.iter().any(|need| need.iter().all(|ty| inhabited.contains(ty))) {
                    inhabited.insert(ty.clone());
                }
            }
            if inhabited.len() == before {
                return Ok(inhabited);
            }
        }
    }

    fn schema(&self, ty: &Type) -> Option<&Rc<Schema>> {
        self.datatypes.get(&self.sorts.meaning(ty)?.0)
    }

    /// The constructors of `ty`, if it is a datatype.
    pub fn datatype(&mut self, ty: &Type) -> holm_logic::Result<Option<Rc<Datatype>>> {
        if let Some(known) = self.instances.get(ty) {
            return Ok(Some(known.clone()));
        }
        let Some(schema) = self.schema(ty).cloned() else { return Ok(None) };
        let arguments = self.sorts.arguments(ty);
        let by: Instantiation =
            schema.parameters.iter().cloned().zip(arguments.iter().cloned()).collect();
        let mut constructors = schema.generic.constructors.clone();
        for Constructor { constructor, selectors, tester, .. } in &mut constructors {
            for function in selectors.iter_mut().chain([constructor, tester]) {
                *function = self.instantiate(function, &by)?;
            }
        }
        let datatype = Rc::new(Datatype { ty: ty.clone(), constructors });
        self.instances.insert(ty.clone(), datatype.clone());
        Ok(Some(datatype))
    }

    /// Whether a value of sort `field` may hold one of the datatype `ty`.
    fn may_hold(&self, field: &Type, ty: &Type) -> bool {
        let holds_own_group = |schema: &Rc<Schema>| {
            let nests = |inner: Type| self.sorts.parts(&inner).contains(ty);
            self.mentions(ty, &schema.group) && schema.generic.fields().any(nests)
        };
        self.schema(ty).is_some_and(|schema| self.mentions(field, &schema.group))
            || self.schema(field).is_some_and(holds_own_group)
    }

    /// Hypotheses that make constructors distinct, injective, exhaustive and acyclic. A selector
    /// on another constructor's value stays unspecified.
    pub fn characterise(&self, datatype: &Datatype) -> holm_logic::Result<Vec<Term>> {
        let Datatype { ty, constructors } = datatype;
        let measure =
            |name, term: &Term| hol::uninterpreted(name, std::slice::from_ref(term), &hol::int()?);
        let subject = Term::var("|x", ty);
        let (mut hypotheses, mut cases, mut triggers) = (Vec::new(), Vec::new(), Vec::new());
        for (index, constructor) in constructors.iter().enumerate() {
            interrupt::check()?;
            let fields = constructor.fields().enumerate();
            let fields: Vec<Term> =
                fields.map(|(n, ty)| Term::var(format!("|x{n}"), &ty)).collect();
            let value = constructor.constructor.apply(&fields)?;
            let mut facts = Vec::new();
            if constructors.len() > 1 {
                let tag = number::numeral(&hol::int()?, &index.into())?;
                facts.push(hol::equal(&measure("|tag", &value)?, &tag)?);
            }
            for (selector, field) in constructor.selectors.iter().zip(&fields) {
                facts.push(hol::equal(&selector.apply(&[&value])?, field)?);
                if self.schema(field.ty()).is_some() && self.may_hold(field.ty(), ty) {
                    facts.push(hol::relation(
                        "lt",
                        &measure("|size", field)?,
                        &measure("|size", &value)?,
                    )?);
                }
                triggers.push(vec![selector.apply(&[&subject])?]);
            }
            if !facts.is_empty() {
                hypotheses.push(hol::rule(
                    &fields,
                    &[vec![value]],
                    connective::conjunction(&facts)?,
                )?);
            }
            let case = hol::equal(&subject, &constructor.rebuild(&subject)?)?;
            let test = constructor.tester.apply(&[&subject])?;
            hypotheses.push(hol::definition(std::slice::from_ref(&subject), &test, &case)?);
            cases.push(case);
            triggers.push(vec![test]);
        }
        if !datatype.fields().any(|field| self.may_hold(&field, ty)) {
            triggers.push(vec![subject.clone()]);
        }
        hypotheses.push(hol::rule(&[subject], &triggers, connective::disjunction(&cases)?)?);
        Ok(hypotheses)
    }
}

impl Terms<'_> {
    /// The test for the constructor of `ty` that has this name.
    pub fn tester(&mut self, name: &str, ty: &Type) -> holm_logic::Result<Option<Term>> {
        let datatype = self.signature.datatype(ty)?;
        let all = datatype.iter().flat_map(|datatype| &datatype.constructors);
        let mut named = all.filter(|other| *other.name == *name);
        Ok(named.next().filter(|_| named.next().is_none()).map(|found| found.tester.clone()))
    }

    /// `((_ is constructor) subject)`. z3 may write the constructor with its sorts.
    pub fn test(&mut self, constructor: &Sexp, subject: &Term) -> Result<Term> {
        let name = match constructor.list() {
            Some([word, name, _]) if word.word() == Some("as") => name,
            Some([name, _, _]) => name,
            _ => constructor,
        };
        let tester =
            self.tester(name.expect_symbol("a constructor")?, subject.ty()).at(name.place)?;
        let tester = tester.ok_or_else(|| name.expected("a constructor of the argument's sort"))?;
        tester.apply(&[subject]).at(name.place)
    }

    /// `((_ update-field selector) subject value)`, which leaves other constructors' values alone.
    pub fn update(&mut self, name: &Sexp, subject: &Term, value: &Term) -> Result<Term> {
        let wanted = name.expect_symbol("a selector")?;
        let is_wanted = |selector: &Term| hol::declared_name(selector) == &**wanted;
        let datatype = self.signature.datatype(subject.ty()).at(name.place)?;
        let mut constructors = datatype.iter().flat_map(|datatype| &datatype.constructors);
        let Some(owner) = constructors.find(|c| c.selectors.iter().any(is_wanted)) else {
            return Err(name.expected("a selector of the argument's sort"));
        };
        let field = |selector: &Term| match is_wanted(selector) {
            true => self.coerce(value, &selector.ty().uncurry().1.clone()),
            false => selector.apply(&[subject]),
        };
        let fields = owner.selectors.iter().map(field).collect::<holm_logic::Result<Vec<_>>>();
        let updated = owner.constructor.apply(&fields.at(name.place)?).at(name.place)?;
        connective::ite(&owner.tester.apply(&[subject]).at(name.place)?, &updated, subject)
            .at(name.place)
    }
}
