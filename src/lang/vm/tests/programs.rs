//! Generating random programs that use every optimisation, and that often fail partway through.

use crate::dice::Dice;

/// The start of every program. Each sort of value has two variables, so most expressions work, and
/// one variable often shares its value with the other.
const START: &str = "let a = [1, 2, 3]; let b = (1..20); let s = \"a text that is too long to be inline\"; let u = x
let n = 3; let m = 2.50; let r = {n: 1, l: [1, 2], s: ab, g: [[1, 2], [3, 4]]}; let q = $r
let t = (1..40 | with k (it % 4) | with p (it * 1.25) | to csv | from csv)
def push(l, x) { return ($l | append $x) }
def spoil(l, x) { $l = (append $l $x); if $x > 2 { fail spoilt }; return $l }
def peek(l) { return (append $l (length $a)) }
def bump(x) { $n += 1; inv add gem; return $x }
def count_up(l) { $n += 1; inv add gem; return $l }
def grab(x) { $a = (append $a $x); return $x }
def put(o, x = 7) { $o.n = $x; return $o }
def down(x) { if $x < 1 { return 0 }; return 1 + (down ($x - 1)) }
";

const SHOW: &str = "echo end $a $b $s $u $n $m $r $q ($t | first 2)\n";

/// The patterns for one sort of code. In a pattern, `@` and a capital letter stand for a random
/// piece of code of that sort.
fn patterns(sort: char) -> &'static [&'static str] {
    match sort {
        // `L` is a list, and `P` is a place that holds a list.
        'L' => &[
            "@P",
            "@P",
            "[@I, @I]",
            "[]",
            "(append @L @I)",
            "(@L | append @I | append @V)",
            "(push @L @I)",
            "(spoil @L @I)",
            "(peek @L)",
            "(@L | first @I)",
            "(@L | last 2 | append @I)",
            "(@L + (@L | first 2))",
            "(@L | where it > @I)",
            "($t | where k == @I and p > @N | get k)",
            "(if @B { @L } else { @L })",
        ],
        'P' => &["$a", "$a", "$b", "$r.l", "$q.l", "$r.g.0"],
        // `I` is an integer, and `N` is any number.
        'I' => &[
            "0",
            "1",
            "2",
            "3",
            "-1",
            "$n",
            "$r.n",
            "(length @L)",
            "(@I + @I)",
            "(@I % 4)",
            "(@I % 3)",
            "(2 * @I)",
            "(bump @I)",
            "(grab @I)",
            "(down 3)",
            "$a.0",
            "$r.g.1.(@I % 2)",
            "$t.(@I).k",
        ],
        'N' => &[
            "@I",
            "@I",
            "$m",
            "1.25",
            "0.10",
            "(@N + @N)",
            "(@N - @N)",
            "(@N * @N)",
            "(@N / 4)",
            "(@N / @I)",
            "(-@N)",
            "(3 * @V)",
            "($t | with z (p * @N + k) | sum z)",
            "(9223372036854775807 + @I)",
        ],
        // `T` is text, `B` is a condition, and `V` is any value.
        'T' => &[
            "$s",
            "$u",
            "$r.s",
            "\"x\"",
            "\"2026-01\"",
            "\"$u-$(@I)\"",
            "(@T + \"y\")",
            "(upper @T)",
        ],
        'B' => &[
            "@I < @I",
            "@N >= @N",
            "@N == 2",
            "@V == @V",
            "@V != nothing",
            "@T == \"x\"",
            "@I in @L",
            "@I in ($b + $a)",
            "not (@B)",
            "(@B) and (@B)",
            "(@B) or (@B)",
            "@V < 1",
        ],
        'V' => &[
            "@I",
            "@N",
            "@T",
            "(@L | where it == 1 | first 1)",
            "$b.(@I)",
            "true",
            "nothing",
            "{n: @I}",
        ],
        // `W` is added to a list or to text. Each is short, so that no value grows very large.
        'W' => &["\"w\"", "[4]", "1"],
        // `S` is any statement, and `A` is a statement without a block.
        'S' => &[
            "@A",
            "@A",
            "@A",
            "@A",
            "if @B { @S; @S } else { @S }",
            "for i in 1..3 { @S; @S; $n = $n + $i }",
            "for j in [0] { let w = $j; for x in @L { @S; $w += 1; if $w > 2 or (@B) { break } } }",
            "for i in 1..20 { if $i in $b { $n += 1 }; @A }",
            "for i in 1..2 { let w = 0; while $w < 2 { $w += 1; if @B { continue }; @S } }",
            "try { @S; @S; @S } catch e { echo caught $e $a $s $r }",
            "try { transaction { @S; @S; @S; assert @B } } catch e { echo caught $e $a $r $n }",
            "if true { let a = @L; let s = @T; try { @S; @S } catch e { echo caught $e }; echo $a $s }",
            "def f(a, r) { @S; @S; return ($a | append $r.n) }; @Q = (f @Q $q)",
        ],
        'A' => &[
            "@P = @L",
            "@Q = (append @Q @I)",
            "@Q = (@Q | append @I | append @V)",
            "@Q = (push @Q @I)",
            "@Q = (spoil @Q @I)",
            "@Q = (peek @Q)",
            "@Q = (@Q | first @I)",
            "@Q = (@Q | last 5 | first @I)",
            "@Q = (@Q | append @I | spoil @I)",
            "@Q = (@Q | count_up | append $n)",
            "@Q = (append (count_up @Q) (inv total))",
            "@Q = (@Q | spoil @I | append (bump @I))",
            "@Q = (@Q | without 3 | append (bump @I))",
            "@Q = (@Q | count_up | append (grab (length @Q)))",
            "@Q = @Q + [@I] + [@V] + @W",
            "@P += (@L | first 2)",
            "@P.0 = @I",
            "$a.(@I) = @V",
            "$r.g.(@I).1 = @N",
            "$r.n = @I",
            "$r.n += @I",
            "$q = $r",
            "$r = (put $r @I)",
            "$r = (put $r)",
            "$q.(@T) = @V",
            "$r += {n: @I}",
            "$q = ($q | without s)",
            "$t.(@I).k = @I",
            "$s = \"$s.$(@I)\"",
            "$s = $s + \"z\" + @W",
            "$r.s += @W",
            "$u = $s",
            "$n = @I",
            "$n = $n + (bump 1)",
            "$m = @N",
            "$m += @N",
            "$m -= @N",
            "echo @V",
            "inv add gem @I",
            "inv remove gem @I",
            "assert @B",
        ],
        _ => unreachable!("{sort} is no sort"),
    }
}

fn pick<'a>(dice: &mut Dice, choices: &[&'a str]) -> &'a str {
    choices[dice.below(choices.len() as u64) as usize]
}

/// Makes a random piece of code of this sort. Every `@Q` in one pattern becomes the same place, for
/// an assignment that builds on its own target.
fn expand(dice: &mut Dice, sort: char, depth: u32) -> String {
    let all = patterns(sort);
    // Past this depth, use only the first two patterns of each sort, which end the recursion.
    let pattern = pick(dice, if depth > 3 { &all[..2] } else { all });
    let pattern = pattern.replace("@Q", pick(dice, patterns('P')));
    let mut pieces = pattern.split('@');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let inner = piece.chars().next().unwrap_or_default();
        let depth = if inner == 'A' { 1 } else { depth + 1 + dice.below(2) as u32 };
        text += &expand(dice, inner, depth);
        text += &piece[1..];
    }
    text
}

pub fn with_variables(dice: &mut Dice) -> String {
    let statements = (0..8).map(|_| {
        let statement = expand(dice, 'S', 0);
        // Leave some statements outside `try`. A value is taken out of a global only where no `try`
        // could find the global empty.
        if dice.below(3) > 0 {
            format!("try {{ {statement} }} catch e {{ echo caught $e }}\n")
        } else {
            statement + "\n"
        }
    });
    [START, &statements.collect::<String>(), SHOW].concat()
}

/// Makes lines that are, or nearly are, one command with constant arguments.
pub fn of_command_lines(dice: &mut Dice) -> String {
    const STARTS: &[&str] = &[
        "inv add",
        "inv add",
        "inv  add",
        "inv remove",
        "inv loot",
        "inv count",
        "warn",
        "inv",
        "undo",
    ];
    const USUAL: &[&str] = &["a", "b", "1", "12", "\"a b\"", "'a'", "Épée", "--bag b"];
    const ODD: &[&str] = &[
        "\"\"",
        "\"a\"b",
        "'$a'",
        "\"$a\"",
        "\"a\\tb\"",
        "“a”",
        "a\"b",
        "$5",
        "$5.00",
        "a$",
        "$a",
        "-1",
        "-",
        "007",
        "1.50",
        "--bag",
        "--bag=b",
        "--",
        "--x",
        "a#b",
        "#a",
        "[a]",
        "a]",
        "(1)",
        "a(",
        "{",
        "}",
        "|",
        "| count",
        "&&",
        ">",
        "a\u{a0}b",
        "\u{feff}",
        "true",
        "nothing",
        "`a`",
        "\"a",
        "a;b",
    ];
    const ENDS: &[&str] = &[
        "\n",
        "\n",
        "\n",
        "\r\n",
        "\r",
        ";",
        " ; ",
        " # c\n",
        "\n\n",
        "\n  | count\n",
        "\n# c\n| count\n",
    ];
    let mut text =
        String::from(if dice.below(10) == 0 { "def warn(x) { inv add $x }\n" } else { "" });
    for _ in 0..1 + dice.below(3) {
        text += pick(dice, STARTS);
        for _ in 0..1 + dice.below(2) {
            text += pick(dice, &[" ", " ", " ", "\t", "  "]);
            let words = if dice.below(5) == 0 { ODD } else { USUAL };
            text += pick(dice, words);
        }
        text += pick(dice, ENDS);
    }
    text
}
