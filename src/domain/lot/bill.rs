//! The details of the dealer and the cars on a bill of sale. They are copied into the sale, so that
//! the bill prints the same after those details change.

use super::sale::{CARS, LETTERHEAD};
use super::{Car, Dealer, Field, Label, Sale};
use ecow::{EcoString, eco_format};
use smallvec::SmallVec;
use std::sync::LazyLock;

fn shown(car: &str) -> Vec<(EcoString, Field)> {
    let fields = Field::ALL.iter().filter(|field| field.about().is_public);
    fields.map(move |&field| (eco_format!("{car}_{}", field.name()), field)).collect()
}

/// For each prefix in `CARS`, the fields that a bill shows, with their keys. The keys are cached
/// because making them for each bill took a fifth of the work of a sale.
static SHOWN: LazyLock<[Vec<(EcoString, Field)>; 2]> = LazyLock::new(|| CARS.map(shown));

impl Sale {
    pub(super) fn write_bill(&mut self, dealer: &Dealer, car: &Car, trade_in: Option<&Car>) {
        // Always write the doc fee, so that the bill is never empty. An empty bill means that none
        // is on file, and the sale is then printed from the lot's current details.
        let mut bill = SmallVec::<[_; 16]>::new();
        bill.push(("doc_fee".into(), dealer.doc_fee.unwrap_or_default().text()));
        for (key, text) in
            LETTERHEAD.into_iter().zip([&dealer.name, &dealer.address, &dealer.phone])
        {
            bill.extend(text.known().map(|text| (key.into(), text.into())));
        }
        for (fields, car) in SHOWN.iter().zip([Some(car), trade_in].into_iter().flatten()) {
            // Leave out a generated stock number, since a save may still replace it.
            let is_settled = |field| field != Field::Stock || !car.has_given_number();
            for (key, field) in fields {
                if field.get(car).is_some() && is_settled(*field) {
                    bill.push((key.clone(), field.text(car)));
                }
            }
        }
        self.bill = bill.into_iter().collect();
    }

    /// Overwrites the details of `dealer`, `car` and `trade_in` with those recorded when the sale
    /// was made or last amended. Does nothing if no bill is on file.
    pub fn recall_bill(&self, dealer: &mut Dealer, car: &mut Car, trade_in: Option<&mut Car>) {
        if self.bill.is_empty() {
            return;
        }
        let text = |name: &str| self.bill.get(name).map(EcoString::as_str);
        dealer.doc_fee = text("doc_fee").and_then(|fee| fee.parse().ok());
        for (name, label) in
            LETTERHEAD.into_iter().zip([&mut dealer.name, &mut dealer.address, &mut dealer.phone])
        {
            *label = text(name).and_then(|text| text.parse().ok()).unwrap_or_default();
        }
        for (fields, car) in SHOWN.iter().zip([Some(car), trade_in].into_iter().flatten()) {
            let given = car.papers.as_ref().map(|papers| papers.given_stock.clone());
            for &(ref name, field) in fields {
                let given = given.as_ref().and_then(Label::known).filter(|_| field == Field::Stock);
                // If a hand edit has made the text unreadable, the field keeps its current value.
                let _ = field.set(car, text(name).or(given));
            }
        }
    }
}
