//! Tests of the log: folding, undoing, saving, copying and shortening.

use super::*;
use crate::dice::Dice;
use crate::domain::inventory::{Bag, Count};
use crate::state::State;

/// A log beside the state that it describes.
#[derive(Default)]
struct Rig {
    log: Log,
    state: State,
}

impl Rig {
    fn add(&mut self, item: &str, count: i64) {
        let (name, count) = (item.parse().unwrap(), Count::new(count).unwrap());
        let edit = Edit::from(self.state.inventory.add(&Bag::MAIN, &name, count).unwrap());
        edit.apply(&mut self.state);
        self.log.push(edit);
    }

    fn statement(&mut self, items: &[&str]) {
        items.iter().for_each(|item| self.add(item, 1));
        self.log.close_step(StatementNote::default());
    }

    fn reverse(&mut self, direction: UndoDirection) -> bool {
        let Some((edits, mark)) = self.log.next_step(direction) else { return false };
        for edit in edits.iter().map(Edit::reversed).collect::<Vec<_>>() {
            edit.apply(&mut self.state);
            self.log.push(edit);
        }
        self.log.close_reversal(direction, StatementNote { fate: Fate::Live, ..mark });
        true
    }

    fn save(&mut self) {
        self.log.begin_save();
        self.log.end_save(true);
    }

    /// Each unsaved statement, as in `rope: 0 to 1, gem: 2 to 3`.
    fn unsaved(&self) -> Vec<String> {
        self.log.unsaved().map(summary).collect()
    }
}

fn summary((edits, _): (&[Edit], StatementNote)) -> String {
    edits.iter().map(|edit| edit.difference().summary()).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_statement_has_one_edit_for_each_record() {
    let mut rig = Rig::default();
    rig.statement(&["rope", "gem", "rope"]);
    assert_eq!(rig.unsaved(), ["rope: 0 to 2, gem: 0 to 1"]);
}

#[test]
fn undoing_unsaved_work_leaves_nothing_to_save_and_undoing_saved_work_does() {
    let mut rig = Rig::default();
    rig.statement(&["rope"]);
    rig.save();
    rig.statement(&["gem"]);
    rig.reverse(UndoDirection::Undo);
    assert_eq!(rig.unsaved(), [""; 0]);
    rig.reverse(UndoDirection::Undo);
    assert_eq!(rig.unsaved(), ["rope: 1 to 0"]);
    rig.reverse(UndoDirection::Redo);
    rig.reverse(UndoDirection::Redo);
    assert_eq!(rig.unsaved(), ["gem: 0 to 1"]);
}

#[test]
fn work_that_is_undone_during_a_doubtful_save_is_undone_in_the_store_too() {
    let mut rig = Rig::default();
    rig.statement(&["rope"]);
    rig.log.begin_save();
    rig.reverse(UndoDirection::Undo);
    rig.log.end_save(true);
    assert_eq!(rig.unsaved(), ["rope: 1 to 0"]);
}

#[test]
fn the_copy_gets_each_statement_once_and_starts_again_after_a_save() {
    let mut rig = Rig::default();
    let copy = |rig: &mut Rig| {
        let (starts_again, parts) = rig.log.copy(false);
        (starts_again, parts.map(|part| part.map(summary).collect::<String>()))
    };
    rig.statement(&["rope"]);
    assert_eq!(copy(&mut rig), (true, ["".into(), "rope: 0 to 1".into()]));
    rig.statement(&["gem"]);
    assert_eq!(copy(&mut rig), (false, ["".into(), "gem: 0 to 1".into()]));
    rig.save();
    rig.statement(&["axe"]);
    rig.log.begin_save();
    rig.statement(&["gem"]);
    assert_eq!(copy(&mut rig), (true, ["axe: 0 to 1".into(), "gem: 1 to 2".into()]));
}

#[test]
fn a_statement_that_a_merge_has_emptied_stops_undo() {
    let mut rig = Rig::default();
    rig.statement(&["rope"]);
    rig.statement(&["gem"]);
    let kept = rig.log.unsaved().next().unwrap().0.to_vec();
    rig.log.replace_unsaved(vec![kept, Vec::new()], 1);
    assert_eq!(rig.unsaved(), ["rope: 0 to 1"]);
    assert_eq!(rig.log.next_step(UndoDirection::Undo).unwrap().1.fate, Fate::Lost);
}

#[test]
fn old_statements_are_joined_only_where_they_share_a_record() {
    let mut rig = Rig::default();
    for items in [&["a"][..], &["b"], &["c", "d"], &["a"], &["d", "b"]] {
        rig.statement(items);
    }
    rig.log.steps = Default::default();
    rig.log.shorten();
    assert_eq!(rig.unsaved(), ["a: 0 to 2", "b: 0 to 2, c: 0 to 1, d: 0 to 2"]);
}

#[test]
fn the_log_stops_growing_however_often_the_same_records_change() {
    let mut rig = Rig::default();
    for _ in 0..10 * SLACK {
        rig.add("rope", 1);
        rig.log.fold_open_if_due(0);
    }
    assert!(rig.log.size() <= 2 * SLACK);
    for _ in 0..10 * SLACK {
        rig.statement(&["rope"]);
        rig.reverse(UndoDirection::Undo);
        rig.reverse(UndoDirection::Redo);
    }
    assert!(rig.log.size() <= 6 * SLACK);
}

#[test]
fn the_store_with_the_unsaved_edits_is_always_the_state() {
    for seed in 0..20 {
        let (mut dice, mut rig, mut stored) = (Dice::new(seed), Rig::default(), State::default());
        let mut views = [vec![], vec![]];
        for _ in 0..300 {
            let before = rig.state.clone();
            match dice.below(20) {
                0 => {
                    rig.save();
                    stored = before;
                }
                1 => rig.log.shorten(),
                2 => {
                    rig.log.forget_step(UndoDirection::Redo);
                    rig.log.steps[0].pop_front();
                    views[0].drain(..views[0].len().min(1));
                    rig.log.steps[1].clear();
                    views[1].clear();
                }
                roll @ 3..10 => {
                    let direction =
                        if roll < 7 { UndoDirection::Undo } else { UndoDirection::Redo };
                    let expected: Option<State> = views[direction as usize].pop();
                    assert_eq!(rig.reverse(direction), expected.is_some());
                    if let Some(expected) = expected {
                        assert!(expected.differences(&rig.state).is_empty());
                        views[direction.reversed() as usize].push(before);
                    }
                }
                _ => {
                    rig.statement(
                        &[(); 2].map(|()| ["a", "b", "c", "d", "e", "f"][dice.below(6) as usize]),
                    );
                    views[0].push(before);
                    views[1].clear();
                }
            }
            let mut replayed = stored.clone();
            rig.log.unsaved_edits().for_each(|edit| edit.apply(&mut replayed));
            assert!(replayed.differences(&rig.state).is_empty(), "seed {seed}");
        }
    }
}
