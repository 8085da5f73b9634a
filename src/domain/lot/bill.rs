//! What a bill of sale says besides its terms, kept so that it prints the same again.

use super::sale::{CARS, LETTERHEAD};
use super::{Car, Dealer, Field, Label, Sale};
use ecow::{EcoString, eco_format};
use smallvec::SmallVec;
use std::sync::LazyLock;

fn shown(car: &str) -> Vec<(EcoString, Field)> {
    let fields = Field::ALL.iter().filter(|field| field.about().is_public);
    fields.map(move |&field| (eco_format!("{car}_{}", field.name()), field)).collect()
}

/// For each of `CARS`, the fields that a bill shows, with their keys. Making the keys for each bill took a
/// fifth of the work of a sale.
static SHOWN: LazyLock<[Vec<(EcoString, Field)>; 2]> = LazyLock::new(|| CARS.map(shown));

impl Sale {
    pub(super) fn write_bill(&mut self, dealer: &Dealer, car: &Car, trade_in: Option<&Car>) {
        // It is never empty, as a sale with no bill on file is printed from the lot.
        let mut bill = SmallVec::<[_; 16]>::new();
        bill.push(("doc_fee".into(), dealer.doc_fee.unwrap_or_default().text()));
        for (key, text) in
            LETTERHEAD.into_iter().zip([&dealer.name, &dealer.address, &dealer.phone])
        {
            bill.extend(text.known().map(|text| (key.into(), text.into())));
        }
        for (fields, car) in SHOWN.iter().zip([Some(car), trade_in].into_iter().flatten()) {
            // A save may yet choose such a number again.
            let is_settled = |field| field != Field::Stock || !car.has_given_number();
            for (key, field) in fields {
                if field.get(car).is_some() && is_settled(*field) {
                    bill.push((key.clone(), field.text(car)));
                }
            }
        }
        self.bill = bill.into_iter().collect();
    }

    /// Makes these as they were when the sale was made or last amended.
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
                // Text that an edit of the store has spoilt leaves the field as it is.
                let _ = field.set(car, text(name).or(given));
            }
        }
    }
}
