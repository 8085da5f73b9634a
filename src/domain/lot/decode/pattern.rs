//! Matches the VIN patterns of NHTSA's vPIC database: `*` is any character, and `[A-C5]` is any
//! character of a class.

/// Whether `text` starts with something that fits the pattern.
pub fn matches(pattern: &str, text: &str) -> bool {
    let mut pattern = pattern.bytes();
    let mut text = text.bytes();
    while let Some(wanted) = pattern.next() {
        let Some(found) = text.next() else { return false };
        let fits = match wanted {
            b'*' => true,
            b'[' => {
                let class: Vec<_> = pattern.by_ref().take_while(|&byte| byte != b']').collect();
                is_in_class(found, &class)
            }
            _ => wanted == found,
        };
        if !fits {
            return false;
        }
    }
    true
}

fn is_in_class(found: u8, class: &[u8]) -> bool {
    match class {
        [] => false,
        [low, b'-', high, rest @ ..] => (*low..=*high).contains(&found) || is_in_class(found, rest),
        [one, rest @ ..] => *one == found || is_in_class(found, rest),
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_pattern_fits_the_start_of_a_text() {
        for text in ["XYB1", "X7C1Z", "XY51"] {
            assert!(matches("X*[A-C5]1", text), "{text}");
        }
        for text in ["YYB1", "XYD1", "XY-1", "XYB2", "XYB"] {
            assert!(!matches("X*[A-C5]1", text), "{text}");
        }
    }
}
