//! Tests of the parser's trees, its error recovery, and its reading from a pipe.

use super::ast::{Chain, Expr, ExprKind, Stage, StatementKind};
use super::{Arena, Parser};

/// Prints the tree, with brackets around each node.
fn shape(expr: &Expr) -> String {
    let all =
        |parts: &[Expr]| parts.iter().map(|part| format!(" {}", shape(part))).collect::<String>();
    match &expr.node {
        ExprKind::Literal(literal) => literal.value().literal().to_string(),
        ExprKind::Word(word) => (*word).into(),
        ExprKind::Flag(name) => format!("--{name}"),
        ExprKind::Column(name) => format!("`{name}`"),
        ExprKind::Variable(variable) => {
            format!("${}{}", variable.name.text, all(variable.path).replace(' ', "."))
        }
        ExprKind::Text(parts) => format!("(text{})", all(parts)),
        ExprKind::List(items) => format!("(list{})", all(items)),
        ExprKind::Not(inner) => format!("(not {})", shape(inner)),
        ExprKind::Call(call) => format!("(call {}{})", call.name.text, all(call.arguments)),
        ExprKind::Binary(Chain { first, steps }) => {
            steps.iter().fold(shape(first), |left, (op, right)| {
                format!("({left} {} {})", op.symbol(), shape(right))
            })
        }
        ExprKind::Pipeline(Chain { first, steps }) => {
            steps.iter().fold(shape(first), |left, stage| match stage {
                Stage::Call(call) => {
                    format!("{left} | {}{}", call.node.name.text, all(call.node.arguments))
                }
                Stage::Rows(stage) => format!("{left} | rows {}", shape(&stage.value)),
            })
        }
        other => format!("{other:?}"),
    }
}

#[test]
fn each_text_has_its_tree() {
    for (text, tree) in [
        ("1 + 2 * 3 - 4", "((1 + (2 * 3)) - 4)"),
        ("not $a == 1 or $b.c.0", "((not ($a == 1)) or $b.\"c\".0)"),
        (
            "inv add F-150 9-3 --bag=a $d/x $5",
            "(call inv add F-150 9-3 --bag a (text $d \"/x\") $5)",
        ),
        ("[1 -2, 9-3]", ""),
        ("[1 -2 9-3 2026-10]", "(list 1 -2 \"9-3\" \"2026-10\")"),
        ("“a ${n}b”", "(text \"a \" $n \"b\")"),
        ("f\n\n | where a-b > `c d` | g (h)", "(call f) | rows ((a - b) > `c d`) | g (call h)"),
        ("f | with x (h) + (h i)", "(call f) | rows (h + (call h i))"),
    ] {
        let arena = Arena::new();
        let mut parser = Parser::new(&arena, text, 0);
        let Some(StatementKind::Show(expr)) = parser.next_statement().map(|it| it.node) else {
            panic!("{text}")
        };
        assert_eq!(
            if parser.errors.is_empty() { shape(&expr) } else { String::new() },
            tree,
            "{text}"
        );
    }
}

/// `«` and `»` enclose the span of each expected error.
#[test]
fn each_mistake_is_placed_and_the_next_statement_is_read() {
    for marked in [
        "let «=» 1\necho a\nlet «$n» = 2",
        "if true «{»\n  echo a",
        "echo «\"»open\necho «)»",
        "def f(a, «a») { }\ndef g(a = 1, «b») { }\ndef «if»() { }",
        "let n = «9-3»; echo 9-3\nlet d = «1/20/2026»",
        "if 1 < 2 «<» 3 {\n  «break»\n}\n«catch» { }",
        "{a: 1, «a»: 2}\n[a, b «c» ]\n«}»",
        "echo \"a«\\qb\"»\n$a «&&» $b",
        "for x in [] {\n  def f() { «continue» }\n}\n«return» 1",
    ] {
        let text = marked.replace(['«', '»'], "");
        let arena = Arena::new();
        let mut parser = Parser::new(&arena, &text, 0);
        while parser.next_statement().is_some() {}
        let mut found = text.clone();
        for place in parser.errors.iter().rev().filter_map(|error| error.span) {
            found.insert(place.range().end, '»');
            found.insert(place.range().start, '«');
        }
        assert_eq!(found, marked);
    }
}

#[test]
fn a_pipe_is_asked_for_just_the_lines_of_a_statement() {
    for (text, left) in [
        ("echo a\necho b\n", 1),
        ("if true {\n  echo '}' # }\n}\necho b\n", 1),
        ("[1,\n\n2] |\n count\necho b\n", 1),
        ("if true {\n if false { }\n else { }\n}\necho b\n", 1),
        ("let = {\n echo a\n}\necho b\n", 1),
        ("echo \"(\nx\ny\n", 2),
        ("echo (1 +\n", 0),
    ] {
        let mut lines = text.split_inclusive('\n');
        let first = lines.next().unwrap();
        let arena = Arena::new();
        let mut more = |next: &mut String| next.extend(lines.next());
        let mut parser = Parser::new(&arena, first, 0);
        parser.more = Some(&mut more);
        while parser.next_statement().is_some() {}
        assert_eq!((parser.is_unfinished, lines.count()), (left == 0, left), "{text}");
    }
}
