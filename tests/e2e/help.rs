//! `help` finds the commands and topics that a user asks about.

use crate::sandbox::run;

#[test]
fn help_has_topics_on_the_language() {
    for (topic, part) in [("strings", "${"), ("operators", "not in")] {
        assert!(run(&format!("help {topic}")).exits(0).stdout.contains(part));
    }
}

#[test]
fn help_finds_the_words_that_a_dealer_uses() {
    let found = |word| run(&format!("help {word}")).exits(0).stdout;
    assert!(["dealer set", "car sell", "car books"].iter().all(|name| found("tax").contains(name)));
    assert!(found("who").contains("car history") && !found("who").contains("round"));
}
