//! The kernel's rate on small inferences. benches/kernel.py runs the same in HOL Light.

use std::hint::black_box;
use std::time::Instant;

use holm_kernel::{Result, Term, Thm, Type, inferences};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const ROUNDS: usize = 1_000_000;

/// Eight inferences, one of each common kind, about `f x` and `t`.
fn round(f: &Term, x: &Term, t: &Term, lemma: &Thm) -> Result<Thm> {
    let instance = lemma.subst(&[], &[(x.clone(), t.clone())])?;
    let applied = Thm::refl(f)?.app(&instance)?;
    let chained = applied.trans(&applied)?;
    let assumed = Thm::assume(chained.concl())?;
    let same = assumed.deduct_antisym(&chained)?;
    same.eq_mp(&chained)?.trans(&applied)
}

fn main() -> Result<()> {
    let a = Type::var("a");
    let (f, x) = (Term::var("f", &Type::fun(&a, &a)), Term::var("x", &a));
    let g = Term::var("g", &Type::fun(&a, f.ty()));
    let atoms: Vec<_> = (0..1000).map(|number| Term::var(format!("v{number}"), &a)).collect();
    let lemma = Thm::refl(&f.app(&x)?)?;
    for (name, distinct) in [("repeated", 1), ("fresh", ROUNDS)] {
        let (before, started) = (inferences(), Instant::now());
        for number in (0..ROUNDS).map(|number| number % distinct) {
            let t = g.app(&atoms[number / 1000])?.app(&atoms[number % 1000])?;
            black_box(round(&f, &x, &t, &lemma)?);
        }
        let rate = (inferences() - before) as f64 / started.elapsed().as_secs_f64();
        println!("{name} {:.2} million inferences a second", rate / 1e6);
    }
    Ok(())
}
