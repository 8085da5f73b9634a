//! Help entries for the keywords and the syntax that the parser handles itself.

use crate::session::Command;

pub fn all() -> Vec<Command> {
    vec![
        Command::keyword(
            "let",
            "let NAME = EXPRESSION",
            "Declare a variable; change it later with `$NAME = …`",
        )
        .details(
            "The value may be a command with its arguments. `$n += 1` and `$n -= 1` change a \
             variable by an amount.",
        )
        .example("let n = (inv total) + 2; $n = $n * 10; echo $n", "20"),
        Command::keyword("operators", "A + B", "Arithmetic, comparisons and logic")
            .details(
                "Loosest first: `or`; `and`; `not`; `== != < <= > >= in` and `not in`; `..`; `+ -`; \
                 `* / %`. `+` also joins text, lists and records. Among a command's arguments, put an \
                 expression in ( ).",
            )
            .example("echo (7 / 2) (2 in 1..3 and not false)", "3.5 true"),
        Command::keyword("strings", "\"TEXT\" or 'TEXT'", "Text in quotes")
            .details(
                "Double quotes take `$name`, `${name}`, `$(command)` and the escapes `\\t \\n \\r \\\" \\\\ \\$ \\u{e9}`; \
                 single quotes take none. `help text` lists the commands on text.",
            )
            .example(r#"let n = 3; echo "${n}px, $($n * 2)" '$n'"#, "3px, 6 $n"),
        Command::keyword(
            "if",
            "if CONDITION { … } [else if CONDITION { … }] [else { … }]",
            "Choose between blocks",
        )
        .details("With an `else`, it can also give a value: `(if C { A } else { B })`.")
        .example("if 7 % 2 == 0 { echo even } else { echo odd }", "odd"),
        Command::keyword(
            "for",
            "for NAME in LIST { … }",
            "Repeat for each item of a list, table, record or inclusive range",
        )
        .example("for i in 1..3 { echo $i }", "1\n2\n3"),
        Command::keyword("while", "while CONDITION { … }", "Repeat while a condition holds")
            .example("let n = 1; while $n < 100 { $n = $n * 2 }; echo $n", "128"),
        Command::keyword("break", "break", "Leave the innermost loop")
            .example("for i in 1..9 { if $i > 1 { break }; echo $i }", "1"),
        Command::keyword("continue", "continue", "Go on to the next turn of the innermost loop")
            .example("for i in 1..2 { if $i == 1 { continue }; echo $i }", "2"),
        Command::keyword(
            "def",
            "def NAME(PARAMETER [= DEFAULT], …) { … }",
            "Define a procedure, which is called like any command",
        )
        .details(
            "It sees its own variables and the top-level ones of its file. If it fails, what it \
             changed in the state is taken back.",
        )
        .example(
            "def restock(item, n) { inv add $item $n; return (inv count $item) }\nrestock rope 2",
            "2",
        ),
        Command::keyword("return", "return [EXPRESSION]", "Leave a procedure, with a result")
            .example("def double(n) { return $n * 2 }; double 21", "42"),
        Command::keyword(
            "assert",
            "assert CONDITION [\"MESSAGE\"]",
            "Fail unless a condition holds, showing both sides",
        )
        .example(
            "try { assert 1 + 1 == 3 } catch e { echo $e }",
            "assertion failed\n left: 2\nright: 3",
        ),
        Command::keyword(
            "try",
            "try { … } [catch [NAME] { … }]",
            "Go on after a failure, with its message in a variable",
        )
        .example(
            "try { inv remove rope } catch e { echo $e }",
            "there is no `rope` in the inventory",
        ),
        Command::keyword(
            "expect-error",
            "expect-error [TEXT] { … }",
            "Fail unless the block fails with TEXT in its message",
        )
        .details("Without TEXT, any error will do but an unknown name or a miswritten call.")
        .example(r#"expect-error "rope" { inv remove rope 99 }; echo refused"#, "refused"),
        Command::keyword("expect-exit", "expect-exit STATUS { … }", "Fail unless the block ends with `exit STATUS`")
            .details("The program goes on after the block, so a test can check the status of a job that it runs.")
            .example("expect-exit 3 { exit 3 }; echo passed", "passed"),
        Command::keyword(
            "transaction",
            "transaction { … }",
            "Make all of a block's changes, to variables too, or none",
        )
        .example("try { transaction { inv add sword; inv remove coin 10 } }; inv count sword", "0"),
        Command::keyword(
            "test",
            "test \"NAME\" { … }",
            "A case for `oddlot test`, run on empty state of its own",
        )
        .details("A failure ends only the case. Outside `oddlot test`, the block is skipped.")
        .example("test \"rope\" { inv add rope; assert (inv total) == 1 }; inv total", "0"),
    ]
}
