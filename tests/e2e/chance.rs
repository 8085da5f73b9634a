//! Dice, shuffles and random choices are fair, and they repeat under a seed.

use crate::fixtures::each_fails;
use crate::sandbox::Sandbox;
use std::collections::BTreeMap;

#[test]
fn chance_is_fair_and_repeats_under_a_seed() {
    let script = "let drops = [{n: a, w: 0}, {n: b, w: 0.5}, {n: c, w: 0}, {n: d, w: 1.5}, {n: e, w: 0}]
        let seen = []
        for i in 1..6000 {
            $seen = (append $seen {drop: (random $drops --weight w).n, roll: (roll 2d6-d2+1), order: (shuffle [a, b, c] | join)})
        }
        let counts = ($seen | group drop | sort drop)
        assert $counts.drop == [b, d] and (abs ($counts.0.count - 1500)) < 150
        assert ($seen | min roll) == 1 and ($seen | max roll) == 12 and (abs (($seen | avg roll) - 6.5)) < 0.15
        assert ($seen | group order | where (abs (count - 1000)) < 120 | count) == 6
        $seen | first 20 | to csv";
    let printed = |seed| Sandbox::new().call(&["--seed", seed, "-c", script]).exits(0).stdout;
    let first = printed("1");
    assert_eq!(first, printed("1"));
    assert_ne!(first, printed("2"));
    each_fails(&[
        ("random $cars --weight price", "not nothing"),
        ("random [{w: -1}] --weight w", "0 or more"),
        ("random [{w: 0}] --weight w", "every weight is 0"),
        ("random 1 6 --weight w", "needs a table"),
        ("roll 2d0", "expected dice"),
        ("roll 2d6+", "expected dice"),
        ("roll 4000000000d6", "more than 1000000 dice"),
    ]);
}

#[test]
fn each_form_of_dice_has_its_distribution() {
    type Total = fn(&[i64]) -> i64;
    const ROLLS: usize = 20_000;
    let forms: [(&str, u32, i64, Total); 7] = [
        ("4d6kh3", 4, 6, |faces| faces[1..].iter().sum()),
        ("4d6dl1", 4, 6, |faces| faces[1..].iter().sum()),
        ("2d20kl1", 2, 20, |faces| faces[0]),
        ("2d20kh", 2, 20, |faces| faces[1]),
        ("d%", 1, 100, |faces| faces[0]),
        ("3d6*10", 3, 6, |faces| faces.iter().sum::<i64>() * 10),
        ("1d20+-1", 1, 20, |faces| faces[0] - 1),
    ];
    for (form, count, sides, total) in forms {
        let mut expected = BTreeMap::new();
        for throw in 0..sides.pow(count) {
            let mut faces =
                Vec::from_iter((0..count).map(|die| 1 + throw / sides.pow(die) % sides));
            faces.sort_unstable();
            *expected.entry(total(&faces)).or_insert(0.0) += ROLLS as f64 / sides.pow(count) as f64;
        }
        let script =
            format!("1..{ROLLS} | with n (roll '{form}') | group n | sort n | to csv; roll {form}");
        let outcome = Sandbox::new().call(&["--seed", "1", "-c", &script]).exits(0);
        let rows = outcome.stdout.lines().skip(1).filter_map(|line| line.split_once(','));
        let seen: BTreeMap<i64, f64> =
            rows.map(|(n, count)| (n.parse().unwrap(), count.parse().unwrap())).collect();
        assert!(seen.keys().eq(expected.keys()), "{form}: {seen:?}");
        let chi_squared: f64 =
            expected.iter().map(|(n, mean)| (seen[n] - mean).powi(2) / mean).sum();
        // The bound is four standard deviations above the mean of the chi-squared distribution.
        let freedom = expected.len() as f64 - 1.0;
        assert!(chi_squared < freedom + 4.0 * (2.0 * freedom).sqrt(), "{form}: {chi_squared}");
    }
}

#[test]
fn a_seed_repeats_everything_random() {
    let script = "random 1 1000000; game new --dandelions random --wind random; game play";
    let with = |seed| Sandbox::new().call(&["--seed", seed, "-c", script]).exits(0).stdout;
    assert_eq!(with("7"), with("7"));
    assert_ne!(with("7"), with("8"));
}
