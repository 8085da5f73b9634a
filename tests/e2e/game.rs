//! The `game` commands play, solve and review games of Dandelions.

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
    run("game new --size 17").fails("3 to 16");
    for command in ["solve", "score", "analyze", "review", "puzzle --size 9"] {
        run(&format!("game new --size 9; game {command}")).fails("only up to 8x8");
    }
}

#[test]
fn after_looks_ahead_and_changes_nothing() {
    run("game new --size 3 --wind fixed a1 n; let p = (game after a2 w [a3, e])
         echo $p.size (length $p.moves) $p.empty $p.winner; game moves; (game after) == (game show)")
    .prints("3 6 0 dandelions\na1\nn\ntrue");
    run("game new c3; game after n c3").fails("move 2, c3");
}

#[test]
fn double_planting_opens_with_two_flowers_and_ends_with_two_gusts() {
    run("game new --rules double --dandelions fixed --wind fixed; game play | get move | join ' '")
        .prints("c3 d2 n c5 se b1 nw e5 e d4 ne a3 sw s");
    run("game new --rules double --dandelions fixed; game moves").prints("c3\nd2");
    run("game new --rules double c3 n").fails("out of turn");
    run("game new --rules double c3 d2 n; game paths").prints("20350915200");
    run("game new --rules triple").fails("classic or double");
    run("def first(p) { return $p.legal.0 }
         game tournament --rules double --size 4 --dandelions perfect --wind first,perfect --games 2 | get dandelion_wins")
    .prints("2\n2");

    let sandbox = Sandbox::new();
    sandbox.run("game new --rules double --wind fixed; game plant c3; save").exits(0);
    sandbox
        .run("game plant (game hint); game review | get side")
        .prints("dandelions\ndandelions\nwind");
}

#[test]
fn a_score_is_reached_by_its_line_or_is_not_claimed() {
    for (flag, empty) in [("", 2), ("--together", 0)] {
        run(&format!(
            "game new --size 6 a1 n a2 w; let s = (game score {flag}); echo $s.empty (game after $s.line).empty"
        ))
        .prints(&format!("{empty} {empty}"));
    }
    run("game new --size 7 d4 n; let s = (game score --time 0); echo ($s.empty == nothing) $s.low ($s.high == (game after $s.line).empty)")
        .prints("true 0 true")
        .says("time ran out");
}

#[test]
fn a_puzzle_judges_the_answer_even_after_a_save() {
    for level in ["easy", "medium", "hard"] {
        let sandbox = Sandbox::new();
        sandbox
            .call(&["--seed", "1", "-c", &format!("game puzzle --level {level}; save")])
            .exits(0);
        let answer = |choice: &str| {
            sandbox.run(&format!(
                "let right = (game solve).moves.0; let choice = {choice}
                 if (game show).turn == 'wind' {{ game blow $choice }} else {{ game plant $choice }}
                 game review | get blunder"
            ))
        };
        answer("$right").prints("false").says("Right: ");
        answer("(game legal | where it != $right).0").prints("true").says("Wrong: ");
    }
}

#[test]
fn a_review_says_why_only_when_asked() {
    let script =
        "game puzzle --level medium; let side = (game show).turn; let right = (game solve).moves.0
        let wrong = (game legal | where it != $right).0
        if $side == 'wind' { game blow $wrong } else { game plant $wrong }
        echo ('line' in (game review).0); let line = (game review --why).0.line
        undo; echo ((game after $wrong $line).winner not in [$side, nothing])";
    Sandbox::new().call(&["--seed", "1", "-c", script]).prints("false\ntrue");
}

#[test]
#[ignore = "slow"]
fn hints_and_analysis_go_by_the_score() {
    run("game new --size 6 c4 w; let all = (game analyze); let hint = (game hint)
         echo ($all | count) ($all | min empty); $all | where move == $hint or move == 'd4' | sort empty | get empty")
    .prints("35 1\n1\n2");
    let compass = run("game new --size 6 c4 w d4; game analyze").exits(0).stdout;
    assert!(
        compass.contains(" w  -") && compass.contains("Best for the wind, with 2"),
        "{compass}"
    );
}

#[test]
#[ignore = "slow"]
fn a_review_accounts_for_every_point() {
    run("game new --size 6 c4 w d4 n a1 e a2 s a3 ne a4 nw a5 se; let moves = (game review --why)
         let lost = ($moves | group side --sum lost | get lost)
         echo (1 + $lost.0 - $lost.1 == (game show).empty) $moves.2.lost
         let mistake = $moves.2; game new --size 6 c4 w d4; let end = (game after $mistake.line)
         echo $end.empty (length $mistake.survivors) ($mistake.skipped in $end.compass)")
    .prints("true 1\n2 2 false");
}

#[test]
fn every_move_of_a_puzzle_is_judged() {
    let script = "game puzzle --level hard --side wind; game blow (game hint)
        game blow (game analyze | sort empty | first).move";
    Sandbox::new().call(&["--seed", "3", "-c", script]).exits(0).says("Right: ").says("Wrong: ");
}

#[test]
fn a_match_is_two_rounds_and_survives_a_save() {
    let sandbox = Sandbox::new();
    sandbox.run("game match --against fixed --size 5; for cell in [a1, b1, c1, d1, e1, a2, b2] { game plant $cell }; save").exits(0);
    sandbox
        .run("echo (game show).round (game show).to_beat; for gust in [n, se, nw, e, ne, sw, s] { game blow $gust }")
        .prints("2 0")
        .says("You win the match");
}

#[test]
fn a_tournament_gives_scores_and_games_and_the_position_of_a_failure() {
    run("game tournament --dandelions fixed --wind fixed --size 7 | select low high | to json")
        .prints(r#"[{"low":null,"high":null}]"#);
    let of = |flag| {
        let script =
            format!("game tournament --size 12 --games 50 {flag} | avg empty | format --places 2");
        Sandbox::new().call(&["--seed", "2", "-c", &script]).exits(0).stdout
    };
    assert_eq!(of(""), of("--each"));
    run("let g = (game tournament --games 1 --each).0; game new $g.moves; (game show).empty == $g.empty").prints("true");
    run("def stuck(p) { return 'c3' }; game tournament --dandelions stuck --wind fixed --rules double")
        .fails("game new --size 5 --rules double c3;");
    run("game tournament --dandelions fixed --wind fixed --size 4")
        .fails("game new --size 4 c3 n d2 se;");
}

#[test]
fn the_largest_board_is_played_saved_and_helped_on() {
    let sandbox = Sandbox::new();
    sandbox.run("game new --size 16 p16 nw; save").exits(0);
    sandbox.run("game plant q1").fails("past p16");
    sandbox.run("echo (game show).empty (game show).rules").prints("240 classic");
    run("game new --size 9 --wind together g8 ne g9 w e5 nw; while not (game done) { game plant (game hint) }; game winner")
        .prints("dandelions");
}

#[test]
fn a_position_always_gets_the_same_hint() {
    run("game new; 1..20 | with move (game hint) | uniq move | count").prints("1");
}

#[test]
fn a_strategy_that_plays_out_its_own_game_prints_nothing() {
    let strategy = "def rollout(position) { game new --dandelions random --wind random; game play
        return $position.legal.0 }";
    run(&format!("{strategy}; game new --wind rollout c3; game moves | count")).prints("2");
}
