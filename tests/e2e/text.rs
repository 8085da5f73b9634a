//! The commands on text pad, slice and replace it exactly.

use crate::fixtures::{each_fails, each_prints};

#[test]
fn text_is_padded_sliced_and_replaced_exactly() {
    each_prints(&[
        (
            "[(pad 日本 5), (pad 007 4 --left), (pad long 2)] | to json",
            r#"[" 日本","007 ","long"]"#,
        ),
        (
            "[(slice Škoda 0 1), (slice 007 1 99), (slice abc 2 1), (slice é 5)] | to json",
            r#"["Šk","07","",""]"#,
        ),
        ("$cars | slice 9 12 | to csv", "make,year,price,days"),
        ("replace aaa aa b", "ba"),
    ]);
    each_fails(&[
        ("pad a 9999999999999", "longer than"),
        ("replace (pad a 100000) ' ' (pad b 100000)", "longer than"),
        ("replace a '' b", "is empty"),
        ("slice abc 0 -1", "0 or more"),
    ]);
}
