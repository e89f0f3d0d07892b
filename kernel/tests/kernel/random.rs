//! Random well-typed terms with named variables, whose few names often clash.

use holm_kernel::{Term, Type};

/// A term as a textbook has it.
#[derive(Clone, Debug)]
pub enum Named {
    Var(String, Type),
    App(Box<Named>, Box<Named>),
    Abs(String, Type, Box<Named>),
    Eq(Box<Named>, Box<Named>),
}

impl Named {
    pub fn term(&self) -> Term {
        match self {
            Self::Var(name, ty) => Term::var(name.as_str(), ty),
            Self::App(f, x) => f.term().app(&x.term()).unwrap(),
            Self::Abs(name, ty, body) => {
                Term::abs(&Term::var(name.as_str(), ty), &body.term()).unwrap()
            }
            Self::Eq(a, b) => a.term().equals(&b.term()).unwrap(),
        }
    }
}

/// A supply of choices, which shrinks towards the simplest.
#[derive(Clone, Debug)]
pub struct Dice(pub Vec<u8>);

impl Dice {
    pub fn roll(&mut self, sides: usize) -> usize {
        usize::from(self.0.pop().unwrap_or(0)) % sides
    }

    pub fn name(&mut self) -> String {
        ["x", "y"][self.roll(2)].into()
    }

    pub fn base_type(&mut self) -> Type {
        if self.roll(2) == 0 { Type::bool() } else { Type::var("a") }
    }

    pub fn ty(&mut self) -> Type {
        if self.roll(4) < 3 {
            self.base_type()
        } else {
            Type::fun(&self.base_type(), &self.base_type())
        }
    }

    pub fn named(&mut self, ty: &Type, depth: u32) -> Named {
        let below = |dice: &mut Self, ty: &Type| Box::new(dice.named(ty, depth - 1));
        match (if depth == 0 { 0 } else { self.roll(5) }, ty.as_fun()) {
            (0, _) => Named::Var(self.name(), ty.clone()),
            (_, Some((domain, range))) => {
                Named::Abs(self.name(), domain.clone(), below(self, range))
            }
            (1 | 2, _) if ty.is_bool() => {
                let sides = self.ty();
                Named::Eq(below(self, &sides), below(self, &sides))
            }
            _ => {
                let domain = self.base_type();
                Named::App(below(self, &Type::fun(&domain, ty)), below(self, &domain))
            }
        }
    }
}
