//! The car lot's letter menu. It changes the lot only by running the commands that scripts use.

use crate::error::{Error, Kind, Result};
use crate::front::dialogue::{self, Parting};
use crate::language::syntax;
use crate::lot::{Car, Label, Money, Vin, Year};
use crate::record::Id;
use crate::session::{Argument, Command, Session};
use crate::source::Source;
use crate::{render, text};
use std::rc::Rc;

const RULE: &str = "----------------------------------------";
const FOR_A_STOCKED_LOT: &str = "s(e)ll a car\n(m)ove a car\n(f)ind cars\n";

pub fn command() -> Command {
    Command::new("car menu", "Open the letter menu: add, delete, list, sell, move, find and save")
        .details("Ctrl-C drops the action in progress, and so does an empty answer to which car.")
        .run(|oddlot| {
            oddlot.check_divisible("car menu")?;
            oddlot.skip_confirmations();
            visit(oddlot).map(drop)
        })
}

/// The menu as the whole program. `is_typed` tells a terminal from a pipe.
pub fn run_alone(oddlot: &mut Session, is_typed: bool) -> Result<()> {
    (oddlot.settings.keep_going, oddlot.settings.echo) = (false, false);
    dialogue::offer_recovery(oddlot)?;
    let mut parting = visit(oddlot)?;
    if parting == Parting::Unanswered && oddlot.workspace.save_has_failed() {
        oddlot.status = 1;
    } else if parting == Parting::Unanswered && !is_typed {
        // A question at the next start would take a line that was piped in for something else.
        oddlot.console.note("note: the input ended, and changes were not saved");
        parting = Parting::Settled;
    }
    dialogue::leave(oddlot, parting);
    Ok(())
}

fn visit(oddlot: &mut Session) -> Result<Parting> {
    // Someone with no cars yet meets only the five plainest choices; the others work all the same.
    let more =
        if oddlot.workspace.lot()?.in_stock().next().is_some() { FOR_A_STOCKED_LOT } else { "" };
    oddlot
        .print(&format!("{}\nWelcome to Bargain Bob's Discount Autos!", "=".repeat(RULE.len())))?;
    loop {
        oddlot.print(&format!(
            "{RULE}\n(a)dd a new car\n(d)elete a car\n(l)ist all \
             cars\n{more}(s)ave\n(q)uit\n{RULE}"
        ))?;
        let choice = match dialogue::ask(oddlot, "Enter your choice: ") {
            Err(error) if error.kind == Kind::Interrupted => Some("q".into()),
            answer => answer?.map(|answer| answer.to_lowercase()),
        };
        oddlot.cancel.store(false, std::sync::atomic::Ordering::Relaxed);
        oddlot.print(RULE)?;
        oddlot.workspace.ledger.settle();
        oddlot.workspace.expire();
        let outcome = match choice.as_deref() {
            Some("a" | "add") => add(oddlot),
            Some("d" | "delete") => delete(oddlot),
            Some("l" | "list") => list(oddlot),
            Some("e" | "sell") => sell(oddlot),
            Some("m" | "move") => transfer(oddlot),
            Some("f" | "find") => find(oddlot),
            Some("s" | "save") => save(oddlot),
            Some("q" | "quit") | None => match dialogue::offer_to_save(oddlot)? {
                Parting::Staying => Ok(()),
                parting => return Ok(parting),
            },
            Some(_) => oddlot.print("I'm sorry, Bob. I can't do that."),
        };
        match outcome {
            Err(error) if error.kind == Kind::Interrupted => {
                oddlot.print("Nothing was changed.")?
            }
            Err(error) => dialogue::explain(oddlot, error)?,
            Ok(()) => {}
        }
    }
}

/// Asks until `read` takes the answer. The end of input drops the action, as Ctrl-C does.
fn ask_until<T>(
    oddlot: &mut Session,
    prompt: &str,
    read: impl Fn(&mut Session, &str) -> Result<T>,
) -> Result<T> {
    loop {
        let answer =
            dialogue::ask(oddlot, &format!("{prompt}: "))?.ok_or_else(Error::interrupted)?;
        match read(oddlot, &answer) {
            Ok(value) => return Ok(value),
            Err(error) => dialogue::explain(oddlot, error)?,
        }
    }
}

/// An answer that is a sound `T`, as it was typed.
fn field<T: Argument>(
    oddlot: &mut Session,
    prompt: &str,
    check: impl Fn(&mut Session, T) -> Result<()>,
) -> Result<String> {
    ask_until(oddlot, prompt, |oddlot, answer| {
        if answer.is_empty() {
            return Err(Error::new("an answer is needed; Ctrl-C goes back to the menu"));
        } else if answer.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Error::new("that is not UTF-8 text"));
        }
        check(oddlot, T::from_value(&answer.into())?).map(|()| answer.into())
    })
}

fn any<T>(_: &mut Session, _: T) -> Result<()> {
    Ok(())
}

/// Runs a command as a step of its own, to be undone, autosaved and recovered by itself.
fn change(oddlot: &mut Session, command: &str, args: &[String]) -> Result<()> {
    let line = args.iter().fold(command.to_owned(), |line, arg| line + " " + &syntax::quote(arg));
    oddlot.evaluate(&Rc::new(Source::new("<menu>", line)))?;
    oddlot.workspace.ledger.settle();
    oddlot.store_changes().map_err(|error| error.context("the change is made, but not yet saved"))
}

fn add(oddlot: &mut Session) -> Result<()> {
    let answers = [
        field(oddlot, "Year", |oddlot, year: Year| {
            Ok(year.possible_on(oddlot.today()).map(drop)?)
        })?,
        field(oddlot, "Make", any::<Label>)?,
        field(oddlot, "Model", any::<Label>)?,
        field(oddlot, "Color", any::<Label>)?,
        field(oddlot, "VIN", |oddlot, vin: Vin| {
            Ok(oddlot
                .workspace
                .lot()?
                .check_vin_is_free(None, &Car { vin: Some(vin), ..Car::default() })?)
        })?,
        field(oddlot, "Price", any::<Money>)?,
    ];
    change(oddlot, "car add", &answers)
}

/// Lists the stock with numbers, and returns the id of the car chosen.
fn pick(oddlot: &mut Session, verb: &str) -> Result<String> {
    let cars = oddlot.workspace.lot()?.sorted();
    if cars.is_empty() {
        return Err(Error::new(format!("there are no cars to {verb}")));
    }
    let ids: Vec<Id> = cars.iter().map(|(id, _)| *id).collect();
    let listing = render::lines(
        (1..).zip(cars).map(|(number, (_, car))| format!("({number}) {}", render::lot::line(car))),
    );
    oddlot.print(&listing)?;
    ask_until(oddlot, &format!("Car to {verb}"), |_, answer| {
        let chosen =
            answer.parse::<usize>().ok().and_then(|number| ids.get(number.checked_sub(1)?));
        chosen.map(Id::to_string).ok_or_else(|| match answer {
            "" => Error::interrupted(),
            _ => {
                Error::new(format!("type a number from 1 to {}, or nothing to go back", ids.len()))
            }
        })
    })
}

fn delete(oddlot: &mut Session) -> Result<()> {
    let car = pick(oddlot, "delete")?;
    change(oddlot, "car remove", &[car])
}

fn sell(oddlot: &mut Session) -> Result<()> {
    let answers = [pick(oddlot, "sell")?, field(oddlot, "Sale price", any::<Money>)?];
    change(oddlot, "car sell", &answers)?;
    oddlot.print("Sold.")
}

fn transfer(oddlot: &mut Session) -> Result<()> {
    let answers = [pick(oddlot, "move")?, field(oddlot, "Location", any::<Label>)?];
    change(oddlot, "car move", &answers)?;
    oddlot.print("Moved.")
}

fn list(oddlot: &mut Session) -> Result<()> {
    let listing = render::lot::list(oddlot.workspace.lot()?.sorted().iter().map(|(_, car)| *car));
    oddlot.print(&listing)
}

fn find(oddlot: &mut Session) -> Result<()> {
    let words: Vec<_> = field(oddlot, "Words to find", any::<String>)?
        .split_whitespace()
        .map(text::searchable)
        .collect();
    let line = |(_, car): (Id, &Car)| match car.location.known() {
        Some(location) => format!("{}, at {}", render::lot::line(car), text::visible(location)),
        None => render::lot::line(car),
    };
    let found = render::lines(oddlot.workspace.lot()?.matching(&words).into_iter().map(line));
    oddlot.print(if found.is_empty() { "No car in stock matches." } else { &found })
}

fn save(oddlot: &mut Session) -> Result<()> {
    match (dialogue::save(oddlot)?, oddlot.workspace.store_name()) {
        (true, Some(store)) => oddlot.print(&format!("Saved to {store}.")),
        (true, None) => oddlot.print("This is scratch state, so nothing was saved."),
        (false, _) => Ok(()),
    }
}
