; What holm knows of strings. Each line is valid in SMT-LIB's theory, and is a hypothesis of the
; problems that use strings. A test has a solver confirm each.
(forall ((s String)) (! (and (<= 0 (str.len s)) (=> (= (str.len s) 0) (= s ""))) :pattern ((str.len s))))
(forall ((s String) (t String)) (! (= (str.len (str.++ s t)) (+ (str.len s) (str.len t))) :pattern ((str.++ s t))))
(forall ((s String)) (! (= (str.++ s "") s) :pattern ((str.++ s ""))))
(forall ((s String)) (! (= (str.++ "" s) s) :pattern ((str.++ "" s))))
(forall ((s String) (t String) (u String)) (! (= (str.++ (str.++ s t) u) (str.++ s (str.++ t u))) :pattern ((str.++ (str.++ s t) u))))
(forall ((s String) (i Int)) (! (= (str.at s i) (str.substr s i 1)) :pattern ((str.at s i))))
(forall ((s String) (i Int) (n Int)) (! (= (str.len (str.substr s i n)) (ite (and (<= 0 i) (< i (str.len s)) (< 0 n)) (ite (<= (+ i n) (str.len s)) n (- (str.len s) i)) 0)) :pattern ((str.substr s i n))))
(forall ((s String) (n Int)) (! (=> (<= (str.len s) n) (= (str.substr s 0 n) s)) :pattern ((str.substr s 0 n))))
(forall ((s String) (t String) (i Int) (n Int)) (! (=> (<= (+ i n) (str.len s)) (= (str.substr (str.++ s t) i n) (str.substr s i n))) :pattern ((str.substr (str.++ s t) i n))))
(forall ((s String) (t String) (i Int) (n Int)) (! (=> (<= (str.len s) i) (= (str.substr (str.++ s t) i n) (str.substr t (- i (str.len s)) n))) :pattern ((str.substr (str.++ s t) i n))))
