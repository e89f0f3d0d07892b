(* A second opinion: runs an OpenTheory article of version 6 on HOL Light's kernel.
   It takes the commands that holm writes, and no axiom but HOL's three. *)

type thing =
  | Number of int | Word of string | Items of thing list
  | Operator of (hol_type list -> hol_type) | Typ of hol_type
  | Constant of string | Trm of term | Theorem of thm;;

let arrow domain range = mk_type("fun",[domain;range]);;
let a_ty = mk_vartype "a" and b_ty = mk_vartype "b";;
new_type("ind",0);;
new_constant("select",arrow (arrow a_ty bool_ty) a_ty);;

let rec match_types general instance found =
  if is_vartype general then insert (instance,general) found
  else itlist2 match_types (snd(dest_type general)) (snd(dest_type instance)) found;;

let constant name ty =
  let term = mk_const(name,match_types (get_const_type name) ty []) in
  if type_of term = ty then term else failwith "ill-typed constant";;

(* Rules that this kernel does not have as they are. *)

let sym th =
  let same = REFL(fst(dest_eq(concl th))) in
  let equality = fst(dest_comb(fst(dest_comb(concl th)))) in
  EQ_MP (MK_COMB(MK_COMB(REFL equality,th),same)) same;;

let beta redex =
  let abstraction,argument = dest_comb redex in
  let variable = fst(dest_abs abstraction) in
  INST [argument,variable] (BETA(mk_comb(abstraction,variable)));;

let prove_hyp proof th =
  if exists (fun h -> alphaorder h (concl proof) = 0) (hyp th)
  then EQ_MP (DEDUCT_ANTISYM_RULE proof th) proof else th;;

(* The three axioms, with every connective spelled out by equality alone. *)

let definitions = Hashtbl.create 1000;;

let rec spell_out term = match term with
  | Const(name,ty) when Hashtbl.mem definitions name ->
      let body = Hashtbl.find definitions name in
      spell_out (inst (match_types (type_of body) ty []) body)
  | Comb(f,x) -> (match spell_out f with
      | Abs(v,body) -> spell_out (vsubst [x,v] body)
      | g -> mk_comb(g,spell_out x))
  | Abs(v,body) -> mk_abs(v,spell_out body)
  | _ -> term;;

let three_axioms =
  let ind = mk_type("ind",[]) and v name ty = mk_var(name,ty) and app f x = mk_comb(f,x) in
  let q = v "q" bool_ty and g = v "g" (arrow bool_ty (arrow bool_ty bool_ty)) in
  let truth = mk_eq(mk_abs(q,q),mk_abs(q,q)) in
  let all x body = mk_eq(mk_abs(x,body),mk_abs(x,truth)) in
  let pair l r = mk_abs(g,app (app g l) r) in
  let conj l r = mk_eq(pair l r,pair truth truth) in
  let imp l r = mk_eq(conj l r,l) in
  let some x body = all q (imp (all x (imp body q)) q) in
  let f = v "f" (arrow a_ty b_ty) and p = v "p" (arrow a_ty bool_ty) and x = v "x" a_ty in
  let s = v "s" (arrow ind ind) and i = v "i" ind and j = v "j" ind in
  [all f (mk_eq(mk_abs(x,app f x),f));
   all p (all x (imp (app p x) (app p (app (mk_const("select",[])) p))));
   some s (conj (all i (all j (imp (mk_eq(app s i,app s j)) (mk_eq(i,j)))))
                (imp (all j (some i (mk_eq(j,app s i)))) (all q q)))];;

let axiom claim =
  if exists (fun known -> alphaorder known (spell_out claim) = 0) three_axioms
  then new_axiom claim else failwith "an axiom that is not HOL's";;

(* The machine. *)

let define_type name abs rep parameters witness =
  let abs_rep,rep_abs = new_basic_type_definition name (abs,rep) witness in
  let a = snd(dest_eq(concl abs_rep)) and r = snd(dest_comb(fst(dest_eq(concl rep_abs)))) in
  (* This kernel puts the parameters in an order of its own. *)
  let operator arguments = type_subst (zip arguments parameters) (type_of a) in
  [Theorem(ABS r (sym rep_abs)); Theorem(ABS a abs_rep); Constant rep; Constant abs; Operator operator];;

let ill_formed _ = failwith "ill-formed list";;
let terms = map (function Trm t -> t | other -> ill_formed other);;
let dictionary = Hashtbl.create 100000 and exported = ref 0;;

let step command stack = match command,stack with
  | "ref",Number k::s -> Hashtbl.find dictionary k::s
  | "def",Number k::x::s -> Hashtbl.replace dictionary k x; x::s
  | "pop",_::s -> s
  | "nil",s -> Items []::s
  | "cons",Items t::h::s -> Items(h::t)::s
  | "version",[Number 6] -> []
  | "varType",Word n::s -> Typ(mk_vartype n)::s
  | "typeOp",Word n::s -> Operator(fun l -> mk_type((if n = "->" then "fun" else n),l))::s
  | "opType",Items l::Operator f::s -> Typ(f (map (function Typ t -> t | x -> ill_formed x) l))::s
  | "const",Word n::s -> Constant n::s
  | "constTerm",Typ t::Constant n::s -> Trm(constant n t)::s
  | "var",Typ t::Word n::s -> Trm(mk_var(n,t))::s
  | "varTerm",s -> s
  | "appTerm",Trm x::Trm f::s -> Trm(mk_comb(f,x))::s
  | "absTerm",Trm b::Trm v::s -> Trm(mk_abs(v,b))::s
  | "refl",Trm t::s -> Theorem(REFL t)::s
  | "assume",Trm t::s -> Theorem(ASSUME t)::s
  | "betaConv",Trm t::s -> Theorem(beta t)::s
  | "sym",Theorem a::s -> Theorem(sym a)::s
  | "trans",Theorem b::Theorem a::s -> Theorem(TRANS a b)::s
  | "appThm",Theorem b::Theorem a::s -> Theorem(MK_COMB(a,b))::s
  | "absThm",Theorem a::Trm v::s -> Theorem(ABS v a)::s
  | "eqMp",Theorem b::Theorem a::s -> Theorem(EQ_MP a b)::s
  | "deductAntisym",Theorem b::Theorem a::s -> Theorem(DEDUCT_ANTISYM_RULE a b)::s
  | "proveHyp",Theorem b::Theorem a::s -> Theorem(prove_hyp a b)::s
  | "subst",Theorem a::Items[Items types; Items values]::s ->
      let types = map (function Items[Word n; Typ t] -> t,mk_vartype n | x -> ill_formed x) types
      and values = map (function Items[Trm v; Trm t] -> t,v | x -> ill_formed x) values in
      Theorem(INST values (INST_TYPE types a))::s
  | "axiom",Trm t::Items []::s -> Theorem(axiom t)::s
  | "defineConst",Trm t::Word n::s ->
      Hashtbl.add definitions n t;
      Theorem(new_basic_definition(mk_eq(mk_var(n,type_of t),t)))::Constant n::s
  | "defineTypeOp",Theorem w::Items l::Word rep::Word abs::Word n::s ->
      define_type n abs rep (map (function Word v -> mk_vartype v | x -> ill_formed x) l) w @ s
  | "thm",Trm t::Items l::Theorem a::s ->
      let is_listed h = exists (fun k -> alphaorder h k = 0) (terms l) in
      if alphaorder t (concl a) = 0 && forall is_listed (hyp a) then (incr exported; s)
      else failwith "a theorem differs from its statement"
  | _ -> failwith ("cannot run " ^ command);;

let check path =
  let input = open_in path and stack = ref [] in
  try
    while true do
      let line = input_line input in
      stack := match String.get line 0 with
        | '"' -> Word(String.sub line 1 (String.length line - 2))::(!stack)
        | '0'..'9' -> Number(int_of_string line)::(!stack)
        | _ -> step line (!stack)
    done
  with End_of_file -> Printf.printf "\nACCEPTED %d theorems\n" (!exported)
     | failure -> Printf.printf "\nREJECTED %s\n" (Printexc.to_string failure);;

check (Sys.getenv "ARTICLE");;
