//! A small stand-in for the library: its names and types, with no meanings.

use holm_lang::{elaborate, notation};
use holm_logic::prelude::*;
use holm_logic::{Item, Space, Subtype};
use holm_syntax::ast::DeclarationKind;

const LIBRARY: &str = "
    nat; int; real; char; unit; list a; set a; prod a b; option a; map a b; word a; bit0 a; bit1 a
    nat.zero : nat; nat.succ nat.bit0 nat.bit1 : nat -> nat
    nat.add nat.sub nat.mul nat.pow nat.min nat.gcd : nat -> nat -> nat
    int.add int.sub int.mul int.div int.min : int -> int -> int; int.neg : int -> int
    real.add real.div : real -> real -> real; int.pow : int -> nat -> int
    nat.le nat.lt nat.dvd : nat -> nat -> bool; int.le int.lt : int -> int -> bool
    int.of_nat : nat -> int; real.of_nat : nat -> real; char.of_nat : nat -> char
    word.of_nat : nat -> word 'n; word.not : word 'n -> word 'n
    word.add word.and word.lshr : word 'n -> word 'n -> word 'n
    nat.case : nat -> 'r -> (nat -> 'r) -> 'r; unit.Unit : unit
    list.Nil : list 'a; list.Cons : 'a -> list 'a -> list 'a; list.length : list 'a -> nat
    list.case : list 'a -> 'r -> ('a -> list 'a -> 'r) -> 'r; list.mem : 'a -> list 'a -> bool
    list.append : list 'a -> list 'a -> list 'a; list.map : ('a -> 'b) -> list 'a -> list 'b
    option.None : option 'a; option.Some : 'a -> option 'a
    option.case : option 'a -> 'r -> ('a -> 'r) -> 'r; option.map : ('a -> 'b) -> option 'a -> option 'b
    prod.Pair : 'a -> 'b -> 'a * 'b; prod.fst : 'a * 'b -> 'a; prod.snd : 'a * 'b -> 'b
    prod.case : 'a * 'b -> ('a -> 'b -> 'r) -> 'r; map.get : map 'k 'v -> 'k -> 'v
    set.empty : set 'a; set.insert : 'a -> set 'a -> set 'a; set.mem : 'a -> set 'a -> bool
    set.collect : ('a -> bool) -> set 'a; set.union : set 'a -> set 'a -> set 'a
    let_in : 'a -> ('a -> 'b) -> 'b; exists_unique : ('a -> bool) -> bool
    constructors nat = nat.zero nat.succ; constructors list = list.Nil list.Cons
    constructors option = option.None option.Some; constructors prod = prod.Pair";

/// Some of these hide the library's.
const USERS: &str = "
    account; real; account.mk : int -> nat -> account
    account.balance : account -> int; account.length : account -> nat
    gcd plus int.mul : int -> int -> int; ite : nat
    constructors account = account.mk; fields account = account.balance account.length";

/// Some value of a type.
pub fn any(ty: &Type) -> Term {
    let always = Term::lambda("x", ty, &library::constant("true").unwrap().term()).unwrap();
    Const::select().call(&[always]).unwrap()
}

fn declare_type(env: &mut Env, name: &str, parameters: Vec<Type>) {
    let value = any(&Type::curried(&parameters, &Type::bool()));
    let (abs_name, rep_name) = (format!("{name}.{}", env.module()).into(), "rep".into());
    let witness = Thm::refl(&value).unwrap();
    let subtype = Subtype { name: name.into(), abs_name, rep_name, parameters, witness };
    env.declare(name, Item::Type(TypeOp::define(subtype).unwrap()));
}

fn declare(env: &mut Env, signature: &str) {
    for item in signature.split([';', '\n']).map(str::trim).filter(|item| !item.is_empty()) {
        let words: Vec<_> = item.split(' ').collect();
        if let Some((names, ty)) = item.split_once(" : ") {
            let ty = elaborate::ty(env, &holm_syntax::parse_type(ty).unwrap()).unwrap();
            // The module is in the body, so that a user's constant differs from the one it hides.
            let mark = Const::define(env.module().clone(), &any(&ty)).unwrap().term();
            for name in names.split(' ') {
                env.declare(name, Item::Constant(Const::define(name, &mark).unwrap()));
            }
        } else if let Some((_, value)) = item.split_once(" = ") {
            env.tag(&env.get(Space::Type, words[1]).unwrap().clone(), words[0], value);
        } else {
            declare_type(env, words[0], words[1..].iter().map(|name| Type::var(*name)).collect());
        }
    }
}

/// The library, installed on this thread.
pub fn library_env() -> Env {
    let mut env = library::env();
    if env.get(Space::Type, "nat").is_none() {
        declare(&mut env, LIBRARY);
        library::install(env.clone());
    }
    env
}

/// The library and a user's file.
pub fn users_env() -> Env {
    let mut env = library_env();
    env.enter_module("user");
    declare(&mut env, USERS);
    if let DeclarationKind::Infix { associativity, precedence, symbol, function } =
        &holm_syntax::parse("infixr 65 <+> := plus")[0].kind
    {
        notation::declare_infix(&mut env, *associativity, *precedence, symbol, function).unwrap();
    }
    env
}
