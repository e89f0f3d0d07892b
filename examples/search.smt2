; Conditions of a binary search, as a program verifier exports them.
(declare-const a (Array Int Int))
(declare-const length Int) (declare-const key Int)
(declare-const lo Int) (declare-const hi Int)
(define-fun mid () Int (+ lo (div (- hi lo) 2)))
(define-fun only-within ((from Int) (to Int)) Bool
  (forall ((i Int))
    (=> (and (<= 0 i) (< i length) (= (select a i) key)) (and (<= from i) (< i to)))))

; The array is sorted, and the loop's invariant and guard hold.
(assert (forall ((i Int) (j Int))
  (=> (and (<= 0 i) (<= i j) (< j length)) (<= (select a i) (select a j)))))
(assert (and (<= 0 lo) (< lo hi) (<= hi length) (only-within lo hi)))

; The probe is in bounds.
(push) (assert (not (and (<= 0 mid) (< mid length)))) (check-sat) (pop)
; Either branch keeps the invariant.
(push) (assert (< (select a mid) key)) (assert (not (only-within (+ mid 1) hi))) (check-sat) (pop)
(push) (assert (> (select a mid) key)) (assert (not (only-within lo mid))) (check-sat) (pop)
