//! Random programs that always end, and mostly make sense.
//!
//! A grammar is a list of templates, in which `<name>` stands for another rule and `@` for the
//! program's own suffix. A variable's first letter tells its usual type. No value may be made from
//! two that can grow, so sizes stay small.
//!
//! `for`, and `in` with a number, are kept from records, since the first release refused those.

use oddlot::dandelions::Dice;

/// A script for the programs to run. It uses the globals of whichever does.
pub const NESTED: &str =
    "for i in 1..2 { $shared = $shared + $i; $log = (append $log $args); inv add nested }
assert $args.0 % 3 != 0; echo nested $shared";

#[rustfmt::skip]
const RULES: &[(&str, &[&str])] = &[
    // The first four of a rule must soon lead to an end.
    ("small", &["0", "1", "2", "1"]),
    ("key", &["a", "b", "c", "7", "d", "e", "f", "g", "h", "j", "k"]),
    ("nvar", &["$n@", "$m@", "$r@.n", "$x", "$l@.<small>", "$g@.<small>.<small>", "$r@.inner.n", "$l@.$i@",
        "$g@.$i@.$i@", "$t@.<small>.n", "$shared", "$r@.l.0", "$n@", "$m@", "$x"]),
    ("svar", &["$s@", "$r@.s", "$s@", "$y", "$t@.<small>.s", "$d@.$k@"]),
    ("lvar", &["$l@", "$r@.l", "$z", "$g@.<small>", "$r@.inner.l", "$g@.$i@", "$l@"]),
    ("number", &["<small>", "<nvar>", "7", "<nvar>", "-3", "2.50", "$1,200.10", "9223372036854775807", "3000000000",
        "(<number> <arithmetic> <number>)", "(<number> + <number> - <number>)", "(<number> * <number> % 7)",
        "(<nvar> <arithmetic> <small>)", "(-<nvar>)", "(length <list>)", "(length <text>)", "(<list> | count)",
        "(<list> | sum)", "(<list> | first)", "(<list> | last)", "(<list> | max)", "(<call>)", "(<call>)",
        "(inv count <key>)", "(random 0 2)", "(round <number> 1)", "[<number>, <number>].<small>",
        "{a: <number>}.a", "(get <list> <small>)", "(<table> | avg n)", "(down@ <small>)", "(length $d@)"]),
    ("arithmetic", &["+", "-", "*", "%", "+", "/"]),
    ("short", &["\"ab\"", "'x y'", "\"$n@\"", "\"<key>\"", "\"a rather longer text é\"", "\"$(<number>)!\"", "\"\"",
        "\"$k@.csv\"", "\"$r@.n.x\"", "\"$(<call>)\"", "$env.LOT", "(<list> | first 2 | join ,)"]),
    ("text", &["<svar>", "<short>", "<svar>", "<short>", "(<text> + <short>)", "(<svar> + <short> + <short>)",
        "\"<svar>-$(<number>)\"", "(upper <text>)", "\"$m@ $(<call>) $m@\""]),
    ("few", &["[1, 2, 3]", "[<nvar>, 5, 6]", "(0..3)", "[4 -5 6]", "[<number>, <number>, <number>]", "(<list> | last 3)"]),
    ("list", &["<lvar>", "<few>", "<lvar>", "<lvar>", "(<list> + <few>)", "(append <list> <number>)", "(<list> | sort desc)",
        "(<list> | first <small>)", "(<list> | where it <order> <number>)", "(<table> | get n)", "$t@.n", "[]",
        "(<list> | where it in ([] + <few>) or (<few> | where it > 1 | count) == it)"]),
    ("row", &["{n: <small>, s: a}", "{s: b, n: <nvar>}", "{n: nothing, s: 7}", "{n: <number>, s: <short>, more: 1}"]),
    ("table", &["$t@", "$t@", "$t@", "[<row>, <row>]", "(<table> | where <cells>)", "(<table> | sort n)", "(<table> | select s n)",
        "(<table> | first <small>)", "(<table> | group s --sum n)", "(inv show)"]),
    ("cells", &["n <order> <small>", "s == \"a\"", "n + 1 > <nvar>", "s in [a, 7]", "(<cells>) and not (<cells>)", "nn > 1",
        "(n * 2) == <number>", "(upper s) != \"A\"", "-n < 0 or n == (<call>)", "n", "{a: n}.a != 1"]),
    ("order", &["<", "==", ">=", "!=", ">", "<="]),
    ("test", &["<nvar> <order> <small>", "true", "<nvar> <order> <nvar>", "false", "<number> <order> <number>",
        "<text> <order> <text>", "<list> == <list>", "<test> and <test>", "<test> or <test> or <test>", "not <test>",
        "(<test> or <test>) and <test>", "<number> in ([] + <list>)", "$k@ not in $d@", "<short> in <text>", "$r@ == $q@", "$b@"]),
    ("any", &["<number>", "<text>", "<list>", "nothing", "(<test>)", "<table>", "$r@", "$d@", "$g@"]),
    ("odd", &["nothing", "\"odd\"", "[]", "1.5", "true", "{}", "$nope", "n@", "null", "(nope 1)", "(length)", "(1 / 0)", "$r@.nope",
        "$l@.99", "(f0@)", "(upper a --x (<call>))", "$t@.n.0", "$n@.0"]),
    ("call", &["f<callee>@ <nvar> a <few>", "f<callee>@ 1 <svar> <lvar>", "<nvar> | f<callee>@ b [7, 8, 9]", "f<callee>@ 2 c $l@",
        "f<callee>@ <number> <short> <list>"]),
    ("ntarget", &["$n@", "$m@", "$r@.n", "$x", "$l@.<small>", "$g@.<small>.<small>", "$r@.inner.n", "$r@.l.$i@", "$g@.$i@.$i@",
        "$t@.<small>.n", "$d@.$k@", "$d@.<key>", "$z.<small>", "$shared", "$r@.inner.<key>"]),
    ("assignment", &["<ntarget> = <number>", "<nvar=> = <=> <arithmetic> <number>", "<svar=> = <=> + <short>",
        "<lvar=> = (append <=> <number>)", "<nvar=> = <=> + <number> + <number>", "<nvar=> = <=> + (<call>)",
        "<svar=> = <=> + <short> + <short>", "<svar=> = \"<=>$(<number>),\"", "<svar> = <text>", "<lvar> = <list>",
        "<lvar=> = (<=> | append <number>)", "<lvar=> = <=> + <few>", "<lvar=> = <=> + <few> + <few>", "<lvar=> = (append <=> (<call>))",
        "<lvar=> = (<=> | first ((length <=>) - 1))", "<lvar=> = (<=> | last <number>)", "<lvar=> = (first <=> 4)",
        "$q@ = $r@", "$r@ = $q@", "$i@ = <small>", "$k@ = \"<key>\"", "$b@ = <test>", "$b@ = not $b@ and <test>", "$t@ = (append $t@ <row>)",
        "$t@ = (<table> | first 4)", "$g@ = [<few>, <few>, $l@]", "$r@.l = (append $r@.inner.l <number>)", "$n@ = \"$n@\"",
        "$r@ = {n: $r@.n, s: <text>, l: <list>, inner: $r@.inner}", "$nope = <number>", "$t@.n.0 = 1"]),
    ("simple", &["<assignment>", "echo <any> <any>", "<assignment>", "inv add <key> <small>", "<assignment>", "<assignment>",
        "<call>", "inv remove <key>", "<any>", "let x = <number>", "let y = <text>", "let z = <list>", "let n@ = <number>", "let l@ = <list>",
        "assert <test>", "assert <number> <order> <number> \"at $(<number>)\"", "<table> | to csv", "inv show", "<jump>", "<jump>",
        "run nested.cmd <number>", "<assignment>", "<assignment>", "inv add <key>"]),
    ("statement", &["<simple>", "<simple>", "<simple>", "<simple>", "<simple>", "<simple>", "if <test> <block>",
        "if <test> <block> else if <test> <block> else <block>", "for x in <small>..2 <loop>", "for x in ([] + <few>) <loop>",
        "for row in (<table> | first 2) <loop>", "if true { let w = 0; while $w < 3 and (<test>) { $w = $w + 1; if true <loop> } }",
        "try <block> catch e { echo $e; <statement> }", "try <block>", "try { transaction <block> } catch e { echo $e }",
        "transaction <block>", "expect-error { <statement>; assert <test> and false }", "expect-error 'no' { <simple>; echo <odd> }", "try { <simple> } catch e { echo $e }",
        "try { <assignment> } catch e { echo $e }"]),
    ("block", &["{ <statement> }", "{ <statement>; <statement> }", "{\n<statement>\n<statement>\n<statement>\n}", "{ <simple>; <simple> }"]),
];

const START: &str = "inv clear; let shared = 0; let log = []; let x = 1; let y = \"y\"; let z = [3, 2, 1]
let n@ = 5; let m@ = 2; let i@ = 1; let k@ = \"a\"; let b@ = true; let s@ = \"a text that is not short\"
let l@ = [1, 2, 3, 4]; let g@ = [[1, 2, 3], [4, 5, 6], $l@]; let d@ = {a: \"1\"}
let r@ = {n: 1, s: $s@, l: [5, 6, 7], inner: {n: 2, l: $l@}}; let q@ = $r@
let t@ = ([{n: 1, s: a}, {n: 2, s: b}, {n: 0, s: a}] | select n s)
def down@(x) { if $x <= 0 { return $m@ }; $m@ = $m@ + 1; return $x + (down@ ($x - 1)) }
def f0@(x, y, z) { $n@ = $x; $l@ = (append $l@ 0); $r@.s = $r@.s + \"+\"; $i@ = 0; inv add a; return $x }
";

const END: &str = "echo $n@ $m@ $s@ $l@ $g@ $d@ $r@ $q@ $t@ $b@ $x $y $z $shared $log; inv show\n";

struct Generator {
    dice: Dice,
    text: String,
    /// How many procedures there are to call, besides the first.
    procedures: u64,
    in_loop: bool,
    in_def: bool,
    may_exit: bool,
}

pub fn program(seed: u64, may_exit: bool) -> String {
    let dice = Dice::new(seed);
    let mut generator = Generator {
        dice,
        text: START.into(),
        procedures: 0,
        in_loop: false,
        in_def: true,
        may_exit,
    };
    for number in 1..=2 {
        // So many variables call for the machine's other way of finding registers.
        let count = if generator.dice.below(25) == 0 { 300 } else { 0 };
        let padding: String = (0..count).map(|index| format!("let v{index} = 0; ")).collect();
        let body = "<statement>; <statement>; return <number>";
        generator.expand(&format!("def f{number}@(x, y, z) {{ {padding}{body} }}\n"), 0);
        generator.procedures = number;
    }
    generator.in_def = false;
    for _ in 0..5 {
        let statement =
            if generator.dice.below(3) == 0 { "for x in 0..1 <loop>\n" } else { "<statement>\n" };
        generator.expand(statement, 0);
    }
    if generator.dice.below(4) == 0 {
        generator.text += "undo\n";
    }
    (generator.text + END).replace('@', &format!("_{}", seed % 1000))
}

impl Generator {
    /// `<name=>` also remembers its text, for `<=>` to repeat.
    fn expand(&mut self, mut template: &str, depth: u64) {
        let mut remembered = String::new();
        while let Some((before, name, after)) = next_rule(template) {
            self.text += before;
            template = after;
            let start = self.text.len();
            match name {
                "=" => self.text += &remembered,
                _ => self.rule(name.trim_end_matches('='), depth + 1),
            }
            if name.ends_with('=') {
                remembered = self.text[start..].into();
            }
        }
        self.text += template;
    }

    fn rule(&mut self, name: &str, depth: u64) {
        match name {
            "callee" => self.text += &self.dice.below(self.procedures + 1).to_string(),
            "loop" => {
                let was_in_loop = std::mem::replace(&mut self.in_loop, true);
                self.rule("block", depth);
                self.in_loop = was_in_loop;
            }
            "jump" => {
                let jump = match self.dice.below(4) {
                    0 if self.in_loop => "break",
                    1 if self.in_loop => "continue",
                    2 if self.in_def => "return <number>",
                    3 if self.may_exit => "exit <small>",
                    _ => "echo stay",
                };
                self.expand(jump, depth);
            }
            "number" | "text" | "short" | "list" | "few" | "test" if self.dice.below(60) == 0 => {
                self.rule("odd", depth)
            }
            _ => {
                let (_, choices) = RULES.iter().find(|(known, _)| *known == name).unwrap();
                let is_deep = self.dice.below(14) < depth;
                let count = if is_deep { 4 } else { choices.len() as u64 };
                let choice = choices[self.dice.below(count) as usize];
                self.expand(choice, depth);
            }
        }
    }
}

fn next_rule(template: &str) -> Option<(&str, &str, &str)> {
    template.match_indices('<').find_map(|(start, _)| {
        let (name, after) = template[start + 1..].split_once('>')?;
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c == '=');
        is_name.then_some((&template[..start], name, after))
    })
}
