//! Tests of the position and the timing of the resolver's diagnostics.

use super::{Problem, Resolver, Timing};
use crate::lang::Definitions;
use crate::lang::syntax::{Arena, Parser};
use crate::text::source::Source;
use std::sync::Arc;

/// Resolves a text that has at most one diagnostic. Returns the text with `«` and `»` around the
/// diagnostic's span, and the diagnostic's problem and timing.
fn resolve(text: &str) -> (String, Option<(Problem, Timing)>) {
    let (mut definitions, commands, arena) =
        (Definitions::default(), crate::commands::all(), Arena::new());
    let mut resolver = Resolver::default();
    resolver.start(0, &Arc::new(Source::new("", text)));
    let mut parser = Parser::new(&arena, text, 0);
    while let Some(mut statement) = parser.next_statement() {
        resolver.statement(&mut definitions, &commands, &arena, &mut statement);
        resolver.settle(&definitions, &commands);
    }
    resolver.finish(&definitions, &commands, true);
    assert!(parser.errors.is_empty() && resolver.diagnostics.len() < 2, "{text}");
    let Some(found) = resolver.diagnostics.pop() else { return (text.into(), None) };
    let place = found.error.span.unwrap().range();
    (
        format!("{}«{}»{}", &text[..place.start], &text[place.clone()], &text[place.end..]),
        Some((found.problem, found.timing)),
    )
}

#[test]
fn each_problem_is_placed() {
    use Problem::*;
    for (marked, problem) in [
        ("let a = «$a»", UnknownVariable),
        ("if true { let a = 1 }; echo «$a»", UnknownVariable),
        ("if true { let a = 1; def f() { «$a» = 2 } }", UnknownVariable),
        ("«f»; def f() { }", UnknownCommand),
        ("def f(a) { «f 1 2» }", Argument),
        ("roll «2x6»", Argument),
        ("inv add a b «c»", Usage),
        ("inv show «--bog» x", Usage),
        ("[{a: 1}] | with b a | without a | where «a» > 1", UnknownColumn),
        ("let c = (car list | first); echo $c.«prise»", UnknownColumn),
        ("inv show | select count,«itme»", Type),
        ("inv show | group item --avg count | «sum item»", Type),
        ("def f() { return }; [(«f»)]", NoResult),
        ("let a = 1; {a: «a»}", BareWord),
        ("let a = «null»", BareWord),
        ("[1] | where «1 > 0»", ConstantCondition),
        ("def f(p) { echo $p; for i in 1..2 { «$p.n» = $p.n + 1 } }", NoEffect),
        ("let n = 1; def f() { let «n» = 2 }", NoEffect),
    ] {
        assert_eq!(
            resolve(&marked.replace(['«', '»'], "")),
            (marked.into(), Some((problem, Timing::BeforeTheRun)))
        );
    }
}

#[test]
fn a_guard_defers_a_problem() {
    for (text, timing) in [
        ("try { f }", Timing::BeforeTheRun),
        ("try { } catch { f }", Timing::BeforeTheRun),
        ("expect-error { try { f } }", Timing::Expected),
        ("transaction { f }", Timing::BeforeTheRun),
    ] {
        assert_eq!(resolve(text).1, Some((Problem::UnknownCommand, timing)), "{text}");
    }
    assert_eq!(resolve("try { $n }").1, Some((Problem::UnknownVariable, Timing::WhereItStands)));
}
