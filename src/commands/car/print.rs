//! The commands that write a sticker, a quote, a bill of sale or a receipt for printing.

use super::deal_flags::DEAL_FLAGS;
use super::deal_flags::{DealFlags, deal_flags};
use super::deals::{find_sale, quote};
use super::names::{CarName, find, named};
use super::stays::find_dealt;
use crate::commands::types::refuse_store;
use crate::domain::lot::{Among, Car, Dealer, Money};
use crate::error::{Error, Result};
use crate::formats::disk::{self, Destination};
use crate::formats::encoding;
use crate::render::pages::{self, Page, PageSubject, PaymentReceipt};
use crate::session::parameters::{Located, Parameters, flag, optional, repeated, required};
use crate::session::{Choice, Command, Session};
use crate::{limits, text};
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Choice for Page {
    const WORDS: &[&str] = &Self::NAMES;
    const MEANINGS: &[Self] = &[Self::Sticker, Self::Quote, Self::Bill, Self::Receipt];
}

/// The arguments of `car print` that apply only to a quote.
struct Proposal {
    price: Option<Money>,
    price_flag: Located<Option<Money>>,
    offer: DealFlags,
}

pub fn commands() -> Vec<Command> {
    let page = (named(), required::<Page>("PAGE"), required::<PathBuf>("FILE").located());
    let proposal = (optional("PRICE"), flag("--price", "P").located(), deal_flags())
        .map(|(price, price_flag, offer)| Proposal { price, price_flag, offer });
    let columns = repeated::<String>("--with", "COLUMN");
    let template = flag::<PathBuf>("--template", "FILE").located();
    vec![
        Command::new(
            "car print",
            "Write a sticker, a quote, a bill of sale or a receipt, ready to print",
        )
        .details(
            "PAGE is sticker, quote, bill or receipt. FILE ends in .html; open it in a \
                 browser to print it. A quote takes the flags of `car quote`, and is at the \
                 asking price unless you give another. A bill is of the car's latest sale, and a \
                 receipt is for the payment that was entered last. No page shows costs or profit.",
        )
        .explains(DEAL_FLAGS)
        .explains(&[
            ("--price", "The price of a quote; the same as PRICE"),
            ("--with", "Show an imported column too, such as Trim"),
            ("--template", "Use a page of your own; see `car template`"),
        ])
        .example(
            "car add 1998 Ford Ka Red 8YY 900; car print 8YY sticker ka.html\ncar print 8YY \
                 quote ann.html 850 --buyer Ann --tax-rate 6.25",
            "",
        )
        .takes((page, proposal.located(), columns, template))
        .run(|oddlot, ((name, page, file), proposal, columns, template)| {
            refuse_store(oddlot, &file)?;
            vet_file(&file, template.as_deref()).map_err(|error| file.blame(error))?;
            let subject = subject(oddlot, &name, page, &proposal, &columns)?;
            let html = fill(&subject, template.as_deref()).map_err(|it| template.blame(it))?;
            let destination = match page {
                Page::Sticker => Destination::ordinary(&file),
                Page::Quote | Page::Bill | Page::Receipt => oddlot.workspace.confidential(&file),
            };
            destination.replace(html.as_bytes()).map_err(|error| file.blame(error))?;
            oddlot.confirm(|_| {
                let car = subject.car.title();
                let page = page.name();
                let file = file.display();
                format!("Wrote the {page} for {car} to {file}. Print it from a browser.")
            });
            Ok(())
        }),
        Command::new("car template", "Show the template of `car print`, to start your own from")
            .details(
                "From a shell, `oddlot -c 'car template' > ours.html` puts the template in a \
                 file.",
            )
            .example("'{{ car.title }}' in (car template)", "true")
            .formatted()
            .run(|_| Ok(pages::BUILT_IN.trim_end())),
    ]
}

fn vet_file(file: &Path, template: Option<&Path>) -> Result<()> {
    let is_html = file.extension().is_some_and(|extension| {
        extension.eq_ignore_ascii_case("html") || extension.eq_ignore_ascii_case("htm")
    });
    let template = template.and_then(|template| template.canonicalize().ok());
    if template.is_some() && template == file.canonicalize().ok() {
        Err(Error::new("this file is the template").help("print to another name"))
    } else if !is_html {
        Err(Error::new("a page's name must end in .html")
            .help("a browser can print it, or save it as a PDF"))
    } else {
        Ok(())
    }
}

fn subject(
    oddlot: &mut Session,
    name: &Located<CarName>,
    page: Page,
    proposal: &Located<Proposal>,
    columns: &[String],
) -> Result<PageSubject> {
    if page != Page::Quote && proposal.is_given() {
        let remedy = ["car set", "", "car amend", "car pay"][page as usize];
        let error = Error::new("only a quote takes a price or terms")
            .help(format!("to change what the {} says, first use `{remedy}`", page.name()));
        return Err(proposal.blame(error));
    }
    let (car, sale, trade_in) = match page {
        Page::Sticker => (find(oddlot, name, Among::All)?.1, None, None),
        Page::Receipt => (find_dealt(oddlot, name)?.1, None, None),
        Page::Quote => {
            let (_, car) = find(oddlot, name, Among::Stock)?;
            let price = proposal.price(&car).map_err(|error| name.blame(error))?;
            let sale = quote(oddlot, &car, price, &proposal.offer)?;
            (car, Some(sale), None)
        }
        Page::Bill => {
            let (_, car, sale) = find_sale(oddlot, name)?;
            let trade_in =
                sale.trade_id.and_then(|id| oddlot.workspace.ledger.state().lot.get(id).cloned());
            (car, Some(sale), trade_in)
        }
    };
    let mut car = Arc::unwrap_or_clone(car);
    let mileage = proposal.offer.trade_mileage(oddlot)?;
    let state = oddlot.workspace.state()?;
    let mut dealer = Dealer::at(&state.dealers, &car.location);
    // A trade-in that is not on the lot, as in a quote, is described from its VIN.
    let mut trade = trade_in.or_else(|| {
        let sale = sale.as_ref()?;
        let car = state.lot.bought(sale.trade_vin?, sale.allowance?, sale.on, sale.buyer.clone());
        Some(Car { mileage, ..car })
    });
    if let Some(sale) = &sale {
        sale.recall_bill(&mut dealer, &mut car, trade.as_mut());
    }
    let receipt =
        (page == Page::Receipt).then(|| PaymentReceipt::of(state.lot.accounts(&car))).flatten();
    if page == Page::Receipt && receipt.is_none() {
        let error = Error::new(format!("nothing has been paid on {}", car.title()));
        return Err(name.blame(error.help("record a payment with `car pay`")));
    } else if page == Page::Bill && dealer.name.known().is_none() {
        oddlot.warn("the bill names no seller; give your name with `dealer set --name NAME`, and put it on this bill with `car amend`");
    }
    let details = details(oddlot, &car, columns);
    Ok(PageSubject { page, dealer, car, details, sale, trade, receipt })
}

impl Proposal {
    fn price(&self, car: &Car) -> Result<Money> {
        if self.price.is_some() && self.price_flag.is_some() {
            return Err(self.price_flag.blame(Error::new("the price is given twice")));
        }
        self.price.or(*self.price_flag).or(car.price).ok_or_else(|| {
            Error::new(format!("{} has no asking price", car.title()))
                .help("give the price to quote with --price")
        })
    }
}

/// The car's values for the `--with` columns. A column that this car lacks only gives a warning, so
/// that a loop can print the whole lot.
fn details(oddlot: &mut Session, car: &Car, columns: &[String]) -> Vec<(String, String)> {
    let mut details = Vec::new();
    for column in columns {
        match car.extra.iter().find(|(name, _)| text::fold(name) == text::fold(column)) {
            Some((name, value)) => details.push((name.to_string(), value.to_string())),
            None => {
                let mut warning = format!("{} has no {}", car.title(), text::quoted(column));
                let names = car.extra.iter().map(|(name, _)| name);
                if let Some(guess) = text::did_you_mean(column, names) {
                    warning += &format!("; {guess}");
                }
                oddlot.warn(warning);
            }
        }
    }
    details
}

fn fill(subject: &PageSubject, template: Option<&Path>) -> Result<String> {
    let source = match template {
        Some(path) => {
            let bytes = disk::read(path, limits::TEMPLATE)?;
            encoding::script(path.display().to_string(), bytes)?
        }
        None => pages::built_in(),
    };
    pages::fill(source, subject)
}
