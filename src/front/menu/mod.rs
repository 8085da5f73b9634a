//! The car lot's letter menu, for staff who do not type commands.
//!
//! These must stay true:
//!
//! - Apart from undoing a step, the menu changes the lot only by running the commands that scripts
//!   use.
//! - Going back a question runs the action again from its start. An action must therefore call
//!   `close_way_back` or `note_change` when it does anything that cannot be repeated.
//! - A customer may be watching, so selling or viewing a car shows no cost or profit unless the
//!   user asks for it.

mod asking;
mod corrections;
mod deal;
mod entering;
mod looking;
mod money;
mod office;
mod people;
mod picking;
mod refusals;
mod reports;
mod selling;
mod stock;

use crate::domain::lot::{Dealer, Label};
use crate::error::{Error, FailureKind, Result};
use crate::front::dialogue::{self, Parting};
use crate::session::{Command, Session};
use crate::state::UndoDirection;
use crate::{render, text};
use asking::{BACK, Menu};

const RULE: &str = "----------------------------------------";

/// The width in columns of one choice on a terminal.
const CHOICE_WIDTH: usize = 20;

struct MenuAction {
    /// The line that the menu shows, with the action's letter in brackets.
    line: &'static str,
    word: &'static str,
    run: fn(&mut Menu) -> Result<()>,
}

impl MenuAction {
    const fn new(line: &'static str, word: &'static str, run: fn(&mut Menu) -> Result<()>) -> Self {
        Self { line, word, run }
    }

    fn is_chosen_by(&self, answer: &str) -> bool {
        answer == self.word || self.line.contains(&format!("({answer})"))
    }
}

const ACTIONS: [MenuAction; 25] = [
    MenuAction::new("(a)dd a new car", "add", stock::add),
    MenuAction::new("(d)elete a car", "delete", stock::delete),
    MenuAction::new("(l)ist all cars", "list", looking::list),
    MenuAction::new("(b)uy a car by VIN", "buy", stock::buy),
    MenuAction::new("(f)ind cars", "find", looking::find),
    MenuAction::new("(v)iew a car", "view", looking::view),
    MenuAction::new("change a (p)rice", "price", stock::reprice),
    MenuAction::new("(c)hange a detail", "change", stock::change),
    MenuAction::new("(m)ove a car", "move", stock::transfer),
    MenuAction::new("(w)ork or expense", "expense", stock::expense),
    MenuAction::new("(h)old or release", "hold", selling::hold),
    MenuAction::new("f(i)nd a customer", "customer", office::customer),
    MenuAction::new("s(e)ll a car", "sell", selling::sell),
    MenuAction::new("d(o) a whole deal", "deal", deal::deal),
    MenuAction::new("ta(k)e back a sale", "unsell", selling::cancel),
    MenuAction::new("fi(x) an entry", "fix", corrections::correct),
    MenuAction::new("take a pa(y)ment", "pay", money::pay),
    MenuAction::new("(g) a bounced check", "bounce", money::bounce),
    MenuAction::new("ad(j)ust, write off", "adjust", money::adjust),
    MenuAction::new("prin(t) a page", "print", office::print),
    MenuAction::new("(r)eports", "reports", reports::reports),
    MenuAction::new("month e(n)d", "month", reports::month_end),
    MenuAction::new("(z) make a backup", "backup", office::back_up),
    MenuAction::new("(u)ndo", "undo", undo),
    MenuAction::new("(s)ave", "save", save),
];

/// The actions that the plain menu lists. The unlisted actions can still be chosen.
const PLAIN: [&str; 4] = ["add", "delete", "list", "save"];

pub fn command() -> Command {
    Command::new("car menu", "Open the letter menu, from which staff can run the lot")
        .details(
            "`<` goes back a question. Ctrl-C drops the action in progress, and so does an empty \
             answer when the menu asks for a car.",
        )
        .calls_back()
        .run(|oddlot| {
            oddlot.check_divisible("car menu")?;
            oddlot.skip_confirmations();
            visit(oddlot, oddlot.settings.interactive).map(drop)
        })
}

/// Runs the menu as the whole program. `is_typed` is true for a terminal, and false for a pipe.
pub fn run_alone(oddlot: &mut Session, is_typed: bool) -> Result<()> {
    oddlot.settings.keep_going = false;
    oddlot.settings.echo = false;
    dialogue::offer_recovery(oddlot)?;
    let mut parting = visit(oddlot, is_typed)?;
    if parting == Parting::Unanswered && oddlot.workspace.save_has_failed() {
        oddlot.status = 1;
    } else if parting == Parting::Unanswered && !is_typed {
        // Drop the recovery copy. Otherwise the next start would ask whether to restore it, and
        // that question would consume a piped line that was meant for something else.
        oddlot.console.note("note: the input ended, and changes were not saved");
        parting = Parting::Settled;
    }
    dialogue::leave(oddlot, parting);
    Ok(())
}

fn visit(oddlot: &mut Session, is_typed: bool) -> Result<Parting> {
    oddlot.console.set_paging(is_typed);
    let parting = take_choices(oddlot, is_typed);
    oddlot.console.set_paging(false);
    parting
}

fn take_choices(oddlot: &mut Session, is_typed: bool) -> Result<Parting> {
    let is_plain = !is_typed && oddlot.workspace.lot()?.len() == 0;
    let dealer = Dealer::at(&oddlot.workspace.state()?.dealers, &Label::default());
    let name = text::visible(dealer.name.known().unwrap_or("Bargain Bob's Discount Autos"));
    let mut menu = Menu::new(oddlot, is_typed, is_plain);
    menu.print(&format!("{}\nWelcome to {name}!", "=".repeat(RULE.len())))?;
    introduce(&mut menu)?;
    loop {
        let choices = format!("{RULE}\n{}\n{RULE}", choices(&menu));
        menu.oddlot.console.make_room(choices.lines().count() + 1);
        menu.print(&choices)?;
        let choice = match dialogue::ask(menu.oddlot, "Enter your choice: ") {
            Err(error) if error.kind == FailureKind::Interrupted => None,
            answer => answer?,
        };
        let choice = choice.map_or("q".into(), |answer| answer.to_lowercase());
        menu.oddlot.cancel.store(false, std::sync::atomic::Ordering::Relaxed);
        menu.print(RULE)?;
        menu.oddlot.workspace.ledger.settle();
        match ACTIONS.iter().find(|action| action.is_chosen_by(&choice)) {
            Some(action) => {
                if action.word != "save" {
                    menu.perform(catch_up)?;
                }
                menu.perform(action.run)?;
            }
            None if choice == "q" || choice == "quit" => {
                match dialogue::offer_to_save(menu.oddlot)? {
                    Parting::Staying => {}
                    parting => return Ok(parting),
                }
            }
            None if dealer.name.known().is_some() => {
                menu.print("Type one of the letters in brackets.")?
            }
            None => menu.print("I'm sorry, Bob. I can't do that.")?,
        }
    }
}

/// Says where the lot is kept, so that someone in the wrong folder does not mistake an empty lot
/// for their own.
fn introduce(menu: &mut Menu) -> Result<()> {
    let workspace = &menu.oddlot.workspace;
    let line = match workspace.whereabouts() {
        Some(store) if workspace.store_exists() => format!("The lot is kept in {store}."),
        Some(store) => format!("This is a new, empty lot: nothing is saved in {store} yet."),
        None => "This is scratch state; nothing will be saved.".into(),
    };
    if !menu.is_plain {
        menu.print(&text::visible(&line))?;
    }
    if menu.is_typed {
        menu.print(&format!("At any question, {BACK} goes back, and Ctrl-C cancels."))
    } else {
        Ok(())
    }
}

fn catch_up(menu: &mut Menu) -> Result<()> {
    if menu.refresh()? {
        return Ok(());
    }
    menu.print("Some of your changes clash with someone else's; (s)ave to settle that.")
}

/// Lays out the list of choices. On a terminal the choices stand side by side, so that the previous
/// action's output stays on the screen.
fn choices(menu: &Menu) -> String {
    let actions = ACTIONS.iter().filter(|action| !menu.is_plain || PLAIN.contains(&action.word));
    let lines: Vec<_> = actions.map(|action| action.line).chain(["(q)uit"]).collect();
    let width = menu.oddlot.console.screen().width.filter(|_| menu.is_typed);
    let side_by_side = width.map_or(1, |width| (width / CHOICE_WIDTH).clamp(1, 4));
    let mut rows = Vec::new();
    for choices in lines.chunks(side_by_side) {
        let row: String =
            choices.iter().map(|line| render::align_left(line, CHOICE_WIDTH)).collect();
        rows.push(row.trim_end().to_owned());
    }
    rows.join("\n")
}

/// Undoes the latest step. An undo may move money, so the user sees its effect and must agree
/// before it is kept.
fn undo(menu: &mut Menu) -> Result<()> {
    menu.oddlot.workspace.state()?;
    let changes = menu.oddlot.workspace.ledger.step_when_settled(UndoDirection::Undo)?;
    let is_kept = menu
        .print(&format!(
            "This will be recorded:\n{}",
            render::stepped(UndoDirection::Undo, &changes)
        ))
        .and_then(|()| menu.agrees("Undo it?"));
    if !matches!(is_kept, Ok(true)) {
        menu.oddlot.workspace.ledger.step_when_settled(UndoDirection::Redo)?;
        return is_kept.and(Err(Error::interrupted()));
    }
    menu.store()
}

fn save(menu: &mut Menu) -> Result<()> {
    if !dialogue::save(menu.oddlot)? {
        return Ok(());
    }
    match menu.oddlot.workspace.store_name() {
        Some(store) => menu.print(&format!("Saved to {store}.")),
        None => menu.print("This is scratch state, so nothing was saved."),
    }
}
