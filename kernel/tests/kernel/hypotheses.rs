//! Sets of hypotheses, at sizes on both sides of that at which they are split.

use std::collections::BTreeSet;

use holm_kernel::{Term, Thm, Type};
use proptest::prelude::*;

use crate::seeded;
use crate::{assume, refl};

const ATOMS: usize = 6000;

/// `hypotheses ⊢ p`, where `p` is among them.
fn assuming(p: &Term, hypotheses: impl Iterator<Item = Term>) -> Thm {
    hypotheses.fold(assume(p), |theorem, other| theorem.prove_hyp(&assume(&other)))
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn they_behave_as_sets(
        steps in prop::collection::vec((0..ATOMS, 1..900_usize, 1..40_usize, any::<bool>()), 1..12),
    ) {
        let atoms: Vec<_> = (0..ATOMS).map(|n| Term::var(format!("p{n}"), &Type::bool())).collect();
        // A theorem with no hypothesis that concludes an equation, which is then a hypothesis.
        let claims: Vec<Thm> = atoms.iter().map(refl).collect();
        let claim = |number: usize| claims[number].concl().clone();
        let (mut theorem, mut model) = (claims[0].clone(), BTreeSet::new());
        for (first, count, stride, adds) in steps {
            let numbers: BTreeSet<_> = (0..count).map(|n| (first + n * stride) % ATOMS).collect();
            if adds {
                let more = assuming(&claim(first), numbers.iter().map(|&number| claim(number)));
                theorem = theorem.prove_hyp(&more);
                model.extend(numbers);
            } else {
                for number in numbers.into_iter().chain(model.clone().into_iter().take(count)) {
                    theorem = theorem.prove_hyp(&claims[number]);
                    model.remove(&number);
                }
            }
            prop_assert_eq!(theorem.hyp_count(), model.len());
            let expected: BTreeSet<Term> = model.iter().map(|&number| claim(number)).collect();
            prop_assert_eq!(theorem.hyps().len(), model.len());
            prop_assert!(theorem.hyps().iter().all(|hypothesis| expected.contains(hypothesis)));
            prop_assert!((0..ATOMS).all(|n| theorem.has_hyp(&claim(n)) == model.contains(&n)));
        }
    }
}
