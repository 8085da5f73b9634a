//! A fix that an error message suggests runs exactly as printed.

use crate::sandbox::Sandbox;

/// Each case has a script with a slip between `«` and `»`, the words that precede the fix in the
/// error message, and the script's output once the fix replaces the slip.
const SLIPS: &[(&str, &str, &str)] = &[
    ("for item in [rope] { inv add «item» }; inv count rope", "write ", "1"),
    ("def f(item) { inv add «item» }; f rope; inv count rope", "write ", "1"),
    ("let k = gem; get {gem: 5} «k» --default 0", "write ", "5"),
    ("let k = gem; let n = {}; $n.«k» = 1; echo $n", "write ", "{gem: 1}"),
    ("let n = 1; echo \"«{n}»\"", "write ", "1"),
    ("let n = 1; echo «'$n'»", "write ", "1"),
    ("for r in [{item: rope}] { echo «r.item» }", "write ", "rope"),
    ("echo «$1»", "write ", "first"),
    ("open f.csv | where «paid == ''» | get k", "write ", "b"),
    ("open f.csv | where «paid != 'word'» | count", "write ", "2"),
    ("open f.csv | where paid «is null» | get k", "write ", "b"),
    ("open f.csv | where paid «IS NOT NULL» | count", "write ", "2"),
    ("let x = 10.5; «$x in 5..20»", "write ", "true"),
    ("open f.csv | group k --sum paid «n» | sum n", "write ", "6"),
    ("try { «inv ad» gold }; inv total", "did you mean ", "1"),
    ("let u = (open f.csv); $u | with m ($u | where k == «k» | count) | sum m", "write ", "5"),
    ("let p = {a: 7}; open f.csv | with m ($p | get «k» --default 0) | sum m", "write ", "14"),
    ("let rows = [{id: A1}]; 'A1' in «$rows»", "column are ", "true"),
    ("for row in {gem: 1} { «$row» == 'gem' }", "as in ", "true"),
    ("for f in «*.csv» { echo $f }", "write ", "f.csv"),
    ("let x = 3; echo «($x ** 2)»", "write ", "9"),
    ("let x = 3; echo «($x ^ 2)»", "write ", "9"),
    ("'a' «||» 'b'", "conditions, or ", "ab"),
    ("true «&&» true", "write ", "true"),
    ("let a = 2026-05-02; let b = 2026-05-01; echo «($a - $b)»", "write ", "1"),
    ("let a = 2026-05-02; echo «($a + 30)»", "write ", "2026-06-01"),
    ("open f.csv | «slice 0» | sum 2025", "numbers with ", "1500"),
    ("open f.csv | «slice 0» | max day", "dates with ", "2026-01-13"),
    ("[{p: '$5'}, {p: '$6'}] | «slice 0» | sum p", "numbers with ", "11"),
    (
        "[{d: 'Aug 1, 2026'}, {d: 'Sep 1, 2025'}] | «slice 0» | sort d | get d | first",
        "one with ",
        "2025-09-01",
    ),
    ("«'2026-05-01 10:00'» == 2026-05-01T10:00Z", "as in ", "true"),
    ("date zone 2026-05-01T10:00Z «new_york»", "did you mean ", "2026-05-01T06:00:00-04:00"),
    ("let rows = [1]; length «rows»", "write ", "1"),
    ("let l = []; for i in 1..2 { «append $l $i» }; echo $l", "write ", "[1, 2]"),
    ("let x = «null»; type $x", "write ", "nothing"),
    ("let n = «9-3»; echo $n", "write ", "6"),
    ("let n = 1; if $n «=» 1 { echo same }", "write ", "same"),
    ("if false { } «elif» true { echo b }", "write ", "b"),
    ("let n = 1; «$n++»; echo $n", "write ", "2"),
    ("let list = [1]; let item = 2; «$list += $item»; echo $list", "write ", "[1, 2]"),
    ("let n = 3; «1 < $n < 5»", "`and`: ", "true"),
    ("open f.csv | sum «piad»", "did you mean ", "12"),
    ("[1, 2] | «head» 1", "did you mean ", "1"),
    ("«max 1 2»", "as in ", "2"),
];

/// Returns the code in backticks that follows `lead` in the message's help. Backticks inside that
/// code come in pairs, and each pair opens after a space.
fn cure(message: &str, lead: &str) -> Option<String> {
    let help = &message[message.find("= help")?..];
    let rest = help.split_once(&format!("{lead}`"))?.1;
    let mut is_inside = false;
    let end = rest.char_indices().find(|&(at, c)| {
        let is_end = c == '`' && !is_inside && !rest[..at].ends_with(' ');
        is_inside ^= c == '`';
        is_end
    });
    Some(rest[..end?.0].into())
}

#[test]
fn each_cure_runs_as_printed() {
    let sandbox = Sandbox::new()
        .with("f.csv", "k,paid,n,2025,day\na,5,1,1200,1/13/2026\nb,,2,300,1/2/2026\na,7,3,x,soon");
    for (script, lead, printed) in SLIPS {
        let (before, rest) = script.split_once('«').unwrap();
        let (slip, after) = rest.split_once('»').unwrap();
        let call = |middle: &str| {
            sandbox.call(&["-c", &format!("{before}{middle}{after}"), "--", "first"])
        };
        let refused = call(slip);
        assert_ne!(refused.status, Some(0), "{script}");
        let cure =
            cure(&refused.stderr, lead).unwrap_or_else(|| panic!("{script}\n{}", refused.stderr));
        call(&cure).prints(printed);
    }
}
