//! The prompt and the menu respond to keys that are typed on a pseudo-terminal.

use crate::manual;
use crate::sandbox::Sandbox;
use expectrl::process::unix::{Signal, WaitStatus};
use expectrl::{Eof, Expect, session::OsSession};
use std::time::Duration;

/// The line editor sends this sequence when it has taken over the terminal to read a line.
const READY: &str = "\x1b[?2004h";
/// What the editor sends once it has read a whole line.
const DONE: &str = "\x1b[?2004l";

struct Screen(OsSession);

impl Screen {
    fn open(sandbox: &Sandbox, args: &[&str]) -> Self {
        let mut command = sandbox.command(args);
        command.env("TERM", "xterm");
        let mut session = OsSession::spawn(command).unwrap();
        session.set_expect_timeout(Some(Duration::from_secs(60)));
        Self(session)
    }

    /// Waits for `text`, and returns the output that came before it.
    #[track_caller]
    fn sees(&mut self, text: &str) -> String {
        let found = self.0.expect(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        String::from_utf8_lossy(found.before()).into()
    }

    /// Waits for the next prompt, and then types `keys`.
    #[track_caller]
    fn types(&mut self, keys: &str) -> &mut Self {
        self.sees(READY);
        self.presses(keys)
    }

    fn presses(&mut self, keys: &str) -> &mut Self {
        self.0.send(keys).unwrap();
        self
    }

    #[track_caller]
    fn ends(&mut self, status: i32) {
        self.0.expect(Eof).unwrap();
        assert!(
            matches!(self.0.get_process().wait().unwrap(), WaitStatus::Exited(_, code) if code == status)
        );
    }

    fn dies(&mut self, signal: Signal) {
        self.sees(READY);
        self.dies_at_work(signal);
    }

    fn dies_at_work(&mut self, signal: Signal) {
        self.0.get_process_mut().kill(signal).unwrap();
        self.0.get_process().wait().unwrap();
    }
}

/// In a `prompt` block, the lines that start with `oddlot> ` are typed, and the other lines are
/// what the screen then shows. The blocks of one page are typed into one session.
#[test]
fn the_manual_shows_what_the_prompt_shows() {
    let escapes = regex::Regex::new("\x1b\\[[0-9;?]*[a-zA-Z]|\r").unwrap();
    let mut count = 0;
    for page in manual::pages() {
        let blocks = page.blocks().filter(|(kind, _)| *kind == "prompt");
        let transcript: String = blocks.map(|(_, block)| block).collect();
        if transcript.is_empty() {
            continue;
        }
        let sandbox = page.sandbox();
        let mut screen = Screen::open(&sandbox, &["--seed", "1", "--today", "2026-06-01"]);
        screen.sees(READY);
        for exchange in transcript.split("oddlot> ").skip(1) {
            let (typed, expected) = exchange.split_once('\n').unwrap();
            screen.presses(typed).presses("\r").sees(DONE);
            let shown = escapes.replace_all(&screen.sees(READY), "").into_owned();
            let shown: Vec<_> = shown.lines().skip(1).map(str::trim_end).collect();
            assert_eq!(shown, expected.lines().collect::<Vec<_>>(), "{}", page.path.display());
            count += 1;
        }
    }
    assert!(count > 15);
}

#[test]
fn it_confirms_survives_errors_and_offers_to_save() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("inv add rope 2\r").sees("Added 2 rope (now 2).");
    screen.types("inv remove rope 3\r").sees("error");
    screen.types("echo )\r").sees("error");
    screen.types("inv clear\x03").types("\x04").sees("Save your changes?");
    screen.presses("\x03").types("exit 3\r").types("y\r").ends(3);
    sandbox.run("inv total").prints("2");
}

#[test]
fn blocks_can_be_typed_or_pasted() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("for i in 6..7 {\recho ($i * 111)\r}\r").sees("666\r\n777");
    // Up goes to an earlier line of the block, where a `1` is put before the `2`.
    screen.types("if true {\recho (2\r* 37) }\x1b[A\x05\x021\x1b>\r").sees("444");
    screen.types("\x1b[200~def f(n) {\n  return $n * 3\n}\nf 111\x1b[201~\r").sees("333");
    screen.types("f 1\rf 148\r").sees("444");
    screen.types("if true {\r\x03").types("f 185\r").sees("555");
    screen.types("\x04").ends(0);
}

#[test]
fn tab_completes_and_a_grey_hint_follows() {
    let sandbox = Sandbox::new().with("my loot/a.cmd", "inv add 'gold coin' 5");
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("ru\tmy\t\t\r").types("inv rem\t").sees("\x1b[90mITEM [N]");
    screen.presses("go\t\r").sees("Removed 1 gold coin (now 4).");
}

#[test]
fn history_is_shared_and_holds_no_password() {
    let sandbox = Sandbox::new();
    let mut first = Screen::open(&sandbox, &[]);
    let mut second = Screen::open(&sandbox, &[]);
    first.types("echo postgres://bob:hunter2@db/lot\r");
    second.types("echo (100 + 23)\r").types("\x04").ends(0);
    first.types("echo (400 + 56)\r").dies(Signal::SIGKILL);
    let mut third = Screen::open(&sandbox, &[]);
    third.types("\x1b[A\r").sees("456");
    third.types("history\r").sees("echo (100 + 23)");
    let file = std::fs::read_to_string(sandbox.home().join("history")).unwrap();
    assert!(file.contains("postgres://bob:") && !file.contains("hunter2"), "{file}");
}

#[test]
fn ctrl_c_stops_long_work_and_rolls_it_back() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("inv add rope\r");
    screen
        .types("if true { inv add rope; echo (100 + 23); while true { try { inv add rope } } }\r")
        .sees("123");
    screen.presses("\x03").sees("interrupted");
    screen.types("game tournament --games 9000000000000\r").sees("Ctrl-C stops");
    screen.presses("\x03").sees("interrupted");
    screen.types("echo \"total $(inv total).\"\r").sees("total 1.");
}

#[test]
fn unsaved_work_survives_a_kill_or_a_closed_terminal_once() {
    for signal in [Signal::SIGKILL, Signal::SIGHUP] {
        let sandbox = Sandbox::new();
        Screen::open(&sandbox, &[])
            .types("inv add rope 2\r")
            .types("save\r")
            .types("inv add rope 3\r")
            .dies(signal);
        sandbox.run("inv add rope 10; save").exits(0);
        let mut screen = Screen::open(&sandbox, &[]);
        screen.sees("rope: 2 to 5");
        screen.types("y\r").types("save\r").types("\x04").ends(0);
        sandbox.run("inv total").prints("15");
        Screen::open(&sandbox, &[]).types("inv add rope\r").types("\x04").types("n\r").ends(0);
        Screen::open(&sandbox, &[]).types("\x04").ends(0);
    }
}

#[test]
fn what_a_killed_statement_saved_is_not_restored() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox, &[]);
    screen
        .types("if true { inv add g 5; save; echo (upper saved); while true { } }\r")
        .sees("SAVED");
    screen.dies_at_work(Signal::SIGKILL);
    Screen::open(&sandbox, &[]).types("for i in 1..20 { inv add x; save }\r").types("\x04").ends(0);
    Screen::open(&sandbox, &[]).types("\x04").ends(0);
    sandbox.run("inv count g").prints("5");
}

#[test]
fn work_from_two_killed_prompts_adds_up() {
    let sandbox = Sandbox::new();
    sandbox.run("inv add coin 10; car add 1998 Ford Ka Red 8YY 900; save").exits(0);
    let mut screens = [(); 2].map(|()| Screen::open(&sandbox, &[]));
    screens[0].types("inv add coin 1; car set 8YY --price 800\r");
    screens[1].types("inv add coin 2; car move 8YY North\r");
    for screen in &mut screens {
        screen.dies(Signal::SIGKILL);
    }
    sandbox.run("inv add coin 100; save").exits(0);
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("y\r").types("y\r").sees(READY);
    sandbox.run("inv add coin 1000; save").exits(0);
    screen.presses("save\r").types("\x04").ends(0);
    sandbox.run("inv total; car total; car list | get location").prints("1113\n800\nNorth");
}

#[test]
fn the_menu_opens_from_the_prompt_and_settles_a_conflict() {
    let sandbox = Sandbox::new();
    sandbox.run("car add 1998 Ford Ka Red 8YY 900; save").exits(0);
    let mut screen = Screen::open(&sandbox, &[]);
    screen
        .types("car menu\r")
        .types("a\r")
        .types("1998\r")
        .types("\x03")
        .sees("Nothing was changed.");
    screen.types("m\r").types("1\r").types("North\r").types("\r").sees("(8YY) to North.");
    screen.types("y\r").sees("Entered");
    sandbox.run("car move 8YY South; save").exits(0);
    screen.types("q\r").types("y\r").sees("someone else to South");
    screen.types("m\r").types("\x04").ends(0);
    sandbox.run("car list | get location").prints("North");
}

#[test]
fn two_menus_cannot_sell_one_car() {
    let sandbox = Sandbox::new();
    let mut screens = [(); 2].map(|()| Screen::open(&sandbox, &["menu"]));
    screens.iter_mut().for_each(|screen| drop(screen.sees("a new, empty lot")));
    sandbox.run("car add 1998 Ford Ka Red 8YY 900; save").exits(0);
    for (screen, price) in screens.iter_mut().zip(["800\r", "700\r"]) {
        for answer in ["o\r", "1\r", "Bob\r", "<\r", "Ann\r", "\r", "\r", "\r", price] {
            screen.types(answer);
        }
        screen.types("\r").types("\r").sees("Left to pay");
        screen.types("\r").types("\r").sees("to Ann;");
    }
    screens[0].types("y\r").sees("Entered and saved.");
    screens[1].types("y\r").sees("is not in stock");
    sandbox.run("car sold | get price").prints("800");
}

#[test]
fn a_quick_sale_on_a_terminal_asks_for_the_buyer_and_a_yes() {
    let sandbox = Sandbox::new();
    sandbox.run("dealer set --tax-rate 10; car add 1998 Ford Ka Red 8YY 900; save").exits(0);
    let mut screen = Screen::open(&sandbox, &["menu"]);
    screen.types("e\r").types("1\r").types("800\r").types("Ann\r").sees("$880");
    screen.types("n\r").sees("Nothing was changed.");
    screen.types("\r").types("e\r").types("1\r").types("800\r").types("Ann\r").types("y\r");
    screen.sees("Take a payment now?");
    sandbox.run("car report owed | select who amount | to csv").prints("who,amount\nAnn,880");
}

#[test]
fn the_menu_shows_a_long_list_a_screen_at_a_time() {
    let sandbox = Sandbox::new();
    let lot = "for n in 101..160 { car add 1998 Ford 'Ka Sport Special Edition With A Very Long Name' \
        'Metallic Dark Red' \"8Y$n\" 900 --location 'North Avenue' }; save";
    sandbox.run(lot).exits(0);
    let mut screen = Screen::open(&sandbox, &["menu"]);
    screen.types("l\r").sees("┌");
    let page = screen.sees(READY);
    assert!(page.lines().count() <= 24 && page.contains("900 │"), "{page}");
    assert!(page.lines().skip(1).all(|line| line.trim_end().chars().count() <= 80), "{page}");
    screen.presses("\r").sees("8Y130");
    screen.types("q\r");
    assert!(!screen.sees("(q)uit").contains("8Y160"));
}

#[test]
fn a_terminal_gets_fitted_tables_bars_and_colour_but_no_raw_escapes() {
    let script = format!(
        "car add 1998 Ford {} \x1b]0 8YY 900; car table; car list; car report aging; echo \x1b]0",
        "Ka".repeat(99)
    );
    let sandbox = Sandbox::new();
    let shown = Screen::open(&sandbox, &["-c", &format!("{script}; echo END")]).sees("END");
    assert!(
        shown.lines().filter(|line| line.contains('│')).all(|line| line.chars().count() <= 80),
        "{shown}"
    );
    assert!(shown.contains('█') && !shown.contains("\x1b]"), "{shown}");
    let game = ["-c", "game new c3 n; game show; echo END"];
    assert!(Screen::open(&sandbox, &game).sees("END").contains('\x1b'));
    assert!(
        !Screen::open(&sandbox, &[&game[..], &["--color=never"]].concat())
            .sees("END")
            .contains('\x1b')
    );
}

#[test]
fn a_hint_says_what_its_move_achieves() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("game new b4 w a3 s\r").types("hint\r").sees("Plant d5. It wins");
    screen.types("game plant (game hint)\r").types("game hint\r").sees("No move wins");
    screen.types("match --size 4\r").types("hint\r").sees("It holds the wind to 0 points");
}

#[test]
fn in_a_game_its_commands_need_no_first_word() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("game new b4 w a3 s\r").types("solve | get moves\r").sees("d5");
    screen.types("a1\r").types("why\r").sees("punished by");
    screen.types("match abc 'b.'\r").sees("\nbc");
    screen.types("new --dandelions fixed --wind fixed\r").types("play\r").sees("Wind blows n");
    screen.sees("a b c d e");
    screen.types("puzzle --size 4\r").sees("Find the one winning move");
}

#[test]
fn the_first_tab_lists_commands_flags_and_choices_with_what_they_do() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("inv \t").sees("remove  Take away N");
    screen.presses("\x15car pay 1 --\t").sees("--bounce  Reverse a payment");
    screen.presses("\x15car report \t").sees("owed        Who owes you");
}

#[test]
fn the_grey_suggestion_is_of_a_line_that_worked_here_or_in_an_earlier_run() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("echo (600 + 54)\r").types("echo (600 / 0)\r");
    screen.types("echo (6\x1b[C\r").sees("654");
    screen.types("echo (600 / 0)\r").types("\x04").ends(0);
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("\x1b[A\r").sees("divide by zero");
    screen.types("echo (6\x1b[C\r").sees("654");
}

#[test]
fn errors_warnings_and_help_wrap_at_words_and_help_fits_the_screen() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox, &["--color", "never"]);
    let words = "one two three four ".repeat(12);
    let typed = [format!("fail '{words}'"), format!("warn {words}"), "help".into()];
    screen.sees(READY);
    for line in typed.iter().map(String::as_str).chain(["help lookup", "car add 1 2 3"]) {
        screen.presses(&format!("{line}\r")).sees("\x1b[?2004l");
        let shown = screen.sees(READY);
        assert!((3..=23).contains(&shown.lines().count()), "{shown}");
        assert!(shown.lines().all(|line| line.trim_end().chars().count() <= 80), "{shown}");
    }
}

#[test]
fn a_customer_who_has_only_a_name_survives_a_kill() {
    let sandbox = Sandbox::new();
    Screen::open(&sandbox, &[]).types("customer set Ann --new-customer\r").dies(Signal::SIGKILL);
    let mut screen = Screen::open(&sandbox, &[]);
    screen.sees("Ann");
    screen.types("y\r").types("save\r").types("\x04").ends(0);
    sandbox.run("customer list | count").prints("1");
}

#[test]
fn a_newcomer_is_told_what_to_type_and_a_bare_move_is_played() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("c3\r").sees("unknown command");
    screen.types("game new\r").sees("You play the dandelions");
    for choice in ["c3", "North", "a3"] {
        screen.types(&format!("{choice}\r")).sees("Unused");
    }
    screen.sees("sure to be seeded");
    screen.types("no\r").sees("unknown command");
    screen.types("def e() { return 6 * 7 }\r").types("e\r").sees("42");
    screen.types("n\r").sees("already used");
    screen.types("save; exit\r").ends(0);
    sandbox.run("game moves").prints("c3\nn\na3");
}

#[test]
fn a_newcomer_gets_a_game_by_its_name_and_then_a_review_and_a_rematch() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("dandelions\r").sees("`greedy` plays the wind");
    screen.types("1a\r").sees("Wind blows");
    screen.types("a2\ra3\ra4\ra5\rb1\rb2\r").sees("Score: ");
    screen.sees("`rematch`");
    screen.types("review\r").sees("Points lost");
    screen.types("rematch\r").sees("Turn 1 of 7");
}

#[test]
fn a_terminal_keeps_the_stock_number_and_says_which_column_matched() {
    let feed = "year,make,model,color,vin,price,mileage,cost,stock,location,Notes\n\
                2012,Toyota,Land Cruiser,Midnight Blue,JTDJTUD38CD514425,17400,161200,15100,NORTHLOT,North,very affordable car\n";
    let sandbox = Sandbox::new().with("feed.csv", feed);
    sandbox.run("car import feed.csv; save").exits(0);
    sandbox.run("car find ford | length").prints("1").quietly();
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("car find ford\r");
    assert!(screen.sees("affordable").contains("Notes"));
    assert!(screen.sees("no room for").contains("NORTHLOT"));
}

#[test]
fn a_long_result_shows_its_ends_and_can_be_paged_or_stopped() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("100001..100900\r").sees("100001\r\n");
    assert!(!screen.sees("100900\r\n").contains("100450"));
    screen.sees("900 items");
    screen.types("$last | count\r").sees("900\r\n");
    screen.types("5001..5900 | page\r").sees("5002\r\n");
    screen.types("\r").sees("5030\r\n");
    screen.types("q\r").types("for n in 1..90000000 { $n }\r").sees("500\r\n");
    screen.presses("\x03").sees("interrupted");
    screen.types("{a: {b: [{c: 41}]}}\r").sees("│ 41 │");
}

#[test]
fn history_suggests_and_columns_complete() {
    let sandbox = Sandbox::new().with("a.csv", "item,Unit Price\nrope,111\n");
    let mut screen = Screen::open(&sandbox, &[]);
    screen.types("echo (600 + 54)\r").types("echo (6").sees("\x1b[90m00 + 54)");
    screen.presses("\x1b[C\r").sees("654");
    screen.types("open a.csv | with twice (2 * Un\t) | sum tw\t\r").sees("222");
}
