use crate::sandbox::{Outcome, Sandbox, run};

#[test]
fn each_illegal_move_is_refused_by_name() {
    for (moves, attempt, reason) in [
        ("", "plant f1", "off the"),
        ("c3 n", "plant C3", "already"),
        ("c3 n d2", "blow North", "already"),
        ("c3", "blow up", "direction"),
        ("", "blow n", "turn"),
        ("c3", "plant a1", "turn"),
        ("c3 n d2 se c5 nw b1 e e5 ne d4 sw a3 s", "plant a1", "over"),
    ] {
        run(&format!("game new {moves}; game {attempt}")).fails(reason);
    }
}

#[test]
fn the_computer_answers_a_human_and_undo_takes_back_both_moves() {
    run("game new --dandelions fixed; game moves; game blow e; game moves | join ' '; undo; game moves").prints("c3\nc3 e d2\nc3");
}

#[test]
fn a_saved_game_resumes() {
    let sandbox = Sandbox::new();
    sandbox.run("game new --size 4 --wind fixed; game plant a1; save").exits(0);
    sandbox
        .run("game plant d4; game moves | join ' '; game legal | count")
        .prints("a1 n d4 se\n14");
}

#[test]
fn a_procedure_is_a_strategy_and_its_faults_bear_its_name() {
    let first = "def lazy(position) { return $position.legal.0 }";
    run(&format!(
        "{first}; game new --dandelions lazy --wind lazy; game step; game step; game moves"
    ))
    .prints("a1\nn");
    run(&format!(
        "{first}; game tournament --dandelions perfect --wind lazy --games 2 | get dandelion_wins"
    ))
    .prints("2");
    run(
        "def stubborn(p) { return \"c3\" }; game new --dandelions stubborn --wind fixed; game play",
    )
    .fails("stubborn")
    .says("c3");
    run("def mute(p) { }; game new --dandelions mute").fails("strategy `mute` gave no move");
    run("game new --size 3 --dandelions fixed --wind fixed; game play").fails("fixed");
}

#[test]
fn a_strategy_can_study_its_own_game() {
    let wise = "def wise(p) { inv add asked; let move = (game hint); game plant $move; return $move }; game new a1";
    run(&format!("{wise}; game tournament --dandelions wise --size 4 --games 2 | get dandelion_wins; game moves; (inv total) > 2"))
        .prints("2\na1\ntrue");
}

#[test]
fn a_tournament_is_the_same_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let on = |threads| {
        let script = "game tournament --dandelions random,greedy --wind random,greedy --games 3000";
        let output = sandbox
            .command(&["--seed", "5", "-c", script])
            .env("RAYON_NUM_THREADS", threads)
            .output();
        Outcome::from(output.unwrap()).exits(0).stdout
    };
    assert_eq!(on("1"), on("5"));
}

#[test]
fn solve_proves_or_says_that_it_has_not() {
    run("game new; let s = (game solve); echo $s.winner (length $s.moves)").prints("dandelions 25");
    run("game new --size 8; let s = (game solve --time 0); echo ($s.winner == nothing) (length $s.undecided)").prints("true 64").says("unproved");
    run("game new --size 9").fails("3 to 8");
}
