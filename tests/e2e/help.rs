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

#[test]
fn a_commands_help_says_what_it_does_then_gives_an_example_and_a_line_for_each_flag() {
    let page = run("help car sell").exits(0).stdout;
    let places = ["Record a sale", "> car sell", "\n  --buyer NAME  ", "\n  --trade VIN  "];
    assert!(places.map(|part| page.find(part).unwrap()).is_sorted(), "{page}");
    assert_eq!(page.lines().filter(|line| line.starts_with("  --")).count(), 24);
}

#[test]
fn each_topic_of_the_overview_lists_commands_and_together_they_list_all() {
    let overview = run("help").exits(0).stdout;
    let topics = overview.lines().filter_map(|line| line.strip_prefix("  ")?.split("  ").next());
    let listed: String = topics.map(|topic| run(topic).exits(0).stdout).collect();
    let all = run("help all").exits(0).stdout;
    let names: Vec<_> = all.split('`').skip(1).step_by(2).collect();
    assert!(names.len() > 100);
    for name in names {
        assert!(listed.contains(&format!("  {name}  ")), "{name}");
    }
}

#[test]
fn a_newcomers_slip_is_told_its_cure() {
    let lot = "car add 2018 Honda Civic Red A123 100; car add 2019 Kia Rio Red B456 100";
    for (slip, cure) in [
        ("inv list", "did you mean `inv show`?"),
        ("inv ls", "did you mean `inv show`?"),
        ("inv drop rope", "did you mean `inv remove`?"),
        ("inv add 3 potion --bag ann", "did you mean `inv add potion 3 --bag ann`?"),
        ("car sell 900 A123", "did you mean `car sell A123 900`?"),
        ("car add 2018 Honda Civic 12000", "`12000` as the COLOR"),
        ("car sell civic 900", "these match:\n            2018 Honda Civic, Red (A123)\n"),
        ("car sell A123 900 --to Bob", "did you mean `--buyer`?"),
        ("car sell A123 --price 900", "give the PRICE without a flag"),
        ("car report", "owed        Who owes you"),
    ] {
        let outcome = run(&format!("{lot}; {slip}")).says(cure);
        assert_ne!(outcome.status, Some(0), "{slip}");
    }
}
