//! The ways in which people name a make.

/// Names that may stand for each other: nicknames, and badges that one car has been sold, titled
/// or filed under.
const KIN: &[&[&str]] = &[
    &["bmw", "alpina"],
    &["cadillac", "caddy"],
    &["chevrolet", "chevy", "geo", "brightdrop", "gm"],
    &["chrysler", "plymouth"],
    &["dodge", "ram", "srt"],
    &["hummer", "amgeneral"],
    &["hummer", "gmc"],
    &["hyundai", "genesis"],
    &["international", "navistar"],
    &["landrover", "rangerover", "rover"],
    &["mercedesbenz", "mercedesamg", "mercedesmaybach", "benz", "mb", "amg", "maybach"],
    &["mini", "cooper"],
    &["nissan", "datsun"],
    &["sprinter", "dodge"],
    &["sprinter", "freightliner"],
    &["sprinter", "mercedesbenz"],
    &["toyota", "scion"],
    &["volkswagen", "vw"],
];

/// Whether someone who typed `typed` could have meant `make`.
pub fn may_mean(typed: &str, make: &str) -> bool {
    let typed = letters(typed);
    let make = letters(make);
    let families = KIN.iter().filter(|names| names.contains(&make.as_str()));
    let mut kin = families.copied().flatten();
    resembles(&typed, &make) || kin.any(|name| resembles(&typed, name))
}

fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether `typed` is `name` cut short (`Chev`), extended (`Mini Cooper`) or mistyped (`Toyta`). A
/// short name allows no typo, as it is too close to other names.
fn resembles(typed: &str, name: &str) -> bool {
    let typos = match name.len() {
        0..=3 => 0,
        4..=6 => 1,
        _ => 2,
    };
    // Names of two letters are excluded, or `GMC` would match `GM` and so pass for Chevrolet.
    let has_more_words = name.len() > 2 && typed.starts_with(name);
    name.starts_with(typed) || has_more_words || strsim::osa_distance(typed, name) <= typos
}

#[cfg(test)]
mod tests {
    use super::may_mean;

    #[test]
    fn nicknames_sister_badges_and_slips_mean_the_make() {
        for (typed, make) in [
            ("Chevy", "Chevrolet"),
            ("CHEV", "Chevrolet"),
            ("V.W.", "Volkswagen"),
            ("Mercedes", "Mercedes-Benz"),
            ("Dodge", "Ram"),
            ("Dodge Ram", "Ram"),
            ("Scion", "Toyota"),
            ("Range Rover", "Land Rover"),
            ("Mini Cooper", "MINI"),
            ("Infinity", "Infiniti"),
            ("Hyundia", "Hyundai"),
            ("", "Ford"),
        ] {
            assert!(may_mean(typed, make), "{typed} for {make}");
        }
    }

    #[test]
    fn other_makes_do_not() {
        for (typed, make) in [
            ("Honda", "Hyundai"),
            ("Hyundai", "Honda"),
            ("Lexus", "Toyota"),
            ("Lotus", "Lexus"),
            ("Mercury", "Mercedes-Benz"),
            ("GMC", "Chevrolet"),
            ("Jeep", "Ram"),
            ("Dodge", "Mercedes-Benz"),
        ] {
            assert!(!may_mean(typed, make), "{typed} for {make}");
        }
    }
}
