//! The commands on numbers format, round and raise them exactly.

use crate::fixtures::{each_fails, each_prints};
use crate::sandbox::run;

#[test]
fn numbers_are_formatted_and_rounded_exactly() {
    each_prints(&[
        ("format -1234567.895 --places 2 --commas", "-1,234,567.90"),
        ("format 999.995 --places 2 --commas", "1,000.00"),
        ("format -0.004 --places 2", "0.00"),
        ("format 2.5 --places 0", "3"),
        ("format 1200.50 --commas", "1,200.50"),
        ("format 9223372036854775807 --places 12", "9223372036854775807.000000000000"),
        ("[(floor -2.5), (floor 7), (abs -1.50), (abs 0)] | to json", "[-3,7,1.50,0]"),
    ]);
    each_fails(&[
        ("abs -9223372036854775808", "overflows"),
        ("format 1 --places 29", "at most 28"),
    ]);
}

/// The expected digits come from Python's `decimal` module.
#[test]
fn powers_and_roots_are_carried_to_28_digits() {
    each_prints(&[
        ("sqrt 2", "1.4142135623730950488016887242"),
        ("sqrt 1.44", "1.2"),
        ("pow 10 0.3", "1.9952623149688796013524553967"),
        ("pow 1.05 360", "42476396.408680020395604158953"),
        ("pow 2 62", "4611686018427387904"),
        ("pow -2 -3", "-0.125"),
        ("pow 0.5 200", "0"),
        ("ceil -0.5", "0"),
        ("let x = 3; $x *= 2; $x /= 4; $x", "1.5"),
    ]);
    each_fails(&[
        ("pow 2 63", "overflows"),
        ("pow 1.1 999999999999", "overflows"),
        ("sqrt -1", "below zero"),
        ("pow 0 -1", "by zero"),
    ]);
}

#[test]
fn the_last_digits_of_a_quotient_do_not_decide_how_it_is_rounded() {
    run("[1, 2, 3] | with h (date diff 9:00 9:40 --unit hours) | sum h | ceil").prints("2");
    run("round ((date diff 9:00 9:50 --unit hours) * 15.03) 2").prints("12.53");
    run("echo (floor (1 / 3 * 3)) (ceil (2 / 3 * 3 - 2)) (ceil 0.000000000000000001)")
        .prints("1 0 1");
    run("round (1 / 3) 27").prints("0.333333333333333333333333333");
}
