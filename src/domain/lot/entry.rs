//! The dated things that happen to a car. Each has an id of its own, so those that two people enter
//! never clash.

use super::{Amount, Car, Day, Label, Papers, Party, Role, Sale};
use crate::domain::Id;
use crate::domain::stored::is_default;
use ecow::EcoVec;
use serde::{Deserialize, Deserializer, Serialize, de::Error as _};

/// Money put into a car.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expense {
    pub id: Id,
    pub on: Day,
    /// Below zero for a refund.
    pub amount: Amount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub what: Label,
    #[serde(default, skip_serializing_if = "is_default")]
    pub vendor: Label,
}

/// Money received on a hold or a deal.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Payment {
    pub id: Id,
    pub on: Option<Day>,
    /// Below zero for money paid out.
    pub amount: Amount,
    #[serde(default, skip_serializing_if = "is_default")]
    pub method: Label,
    /// Whose balance it counts in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub account: Label,
    #[serde(default, skip_serializing_if = "is_default")]
    pub role: Role,
    /// Who handed it over, if that is not the name of the account.
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Label,
}

/// It went to where the next move is from, or else to where it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub id: Id,
    pub on: Day,
    #[serde(default, skip_serializing_if = "is_default")]
    pub from: Label,
}

/// A sale that was reversed, with the trade-in that went back to its owner.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cancellation {
    pub id: Id,
    pub on: Day,
    pub sale: Sale,
    pub trade_in: Option<Box<Car>>,
}

impl Expense {
    /// `120 for tyres on 2026-01-05, to Ace`.
    pub fn describe(&self) -> String {
        let what = self.what.known().map(|what| format!(" for {what}")).unwrap_or_default();
        let vendor = self.vendor.known().map(|vendor| format!(", to {vendor}"));
        format!("{}{what} on {}{}", self.amount, self.on, vendor.unwrap_or_default())
    }
}

impl Payment {
    pub fn party(&self) -> Party<'_> {
        Party { role: self.role, account: &self.account }
    }

    pub fn payer(&self) -> Option<&str> {
        self.from.known().or(self.account.known())
    }

    /// `500 from Ann by cash on 2026-01-05`.
    pub fn describe(&self) -> String {
        let on = self.on.map(|on| on.to_string());
        let account = self.account.known().filter(|_| self.from.known().is_some());
        let parts = [
            ("from", self.payer()),
            ("for", account),
            ("by", self.method.known()),
            ("on", on.as_deref()),
        ];
        let parts = parts.into_iter().filter_map(|(word, it)| Some(format!(" {word} {}", it?)));
        format!("{}{}", self.amount, parts.collect::<String>())
    }
}

impl Cancellation {
    /// `the sale for $900 on 2026-06-01 to Ann, on 2026-06-03`.
    pub fn describe(&self) -> String {
        format!("the sale for {}, on {}", self.sale.describe(), self.on)
    }
}

pub(super) trait Listed: Clone {
    fn id(&self) -> Id;
}

macro_rules! entries {
    ($($kind:ident in $list:ident,)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Entry {
            $($kind(Box<$kind>),)*
        }

        $(
            impl Listed for $kind {
                fn id(&self) -> Id {
                    self.id
                }
            }

            impl From<$kind> for Entry {
                fn from(entry: $kind) -> Self {
                    Self::$kind(entry.into())
                }
            }
        )*

        impl Entry {
            pub fn id(&self) -> Id {
                match self { $(Self::$kind(entry) => entry.id,)* }
            }

            pub fn on(&self) -> Option<Day> {
                match self { $(Self::$kind(entry) => entry.on.into(),)* }
            }
        }

        impl Papers {
            pub(super) fn clear_entries(&mut self) {
                $(self.$list = EcoVec::new();)*
            }
        }

        impl Car {
            $(
                /// In the order of their ids, which is that in which they were entered.
                pub fn $list(&self) -> &[$kind] {
                    self.papers.as_ref().map_or(&[], |papers| &papers.$list)
                }
            )*

            pub fn entry_ids(&self) -> impl Iterator<Item = Id> {
                std::iter::empty()$(.chain(self.$list().iter().map(Listed::id)))*
            }

            /// What the id of its next entry or sale must follow.
            pub fn latest_id(&self) -> Id {
                let sale = self.sale.as_ref().and_then(|sale| sale.id);
                sale$(.max(self.$list().last().map(Listed::id)))*.unwrap_or_default()
            }

            pub fn entry(&self, id: Id) -> Option<Entry> {
                $(if let Ok(index) = find(self.$list(), id) {
                    return Some(self.$list()[index].clone().into());
                })*
                None
            }

            pub(super) fn set_entry(&mut self, id: Id, entry: Option<Entry>) {
                self.change_papers(|papers| match entry {
                    $(Some(Entry::$kind(entry)) => match find(&papers.$list, id) {
                        Ok(index) => papers.$list.make_mut()[index] = *entry,
                        Err(index) => papers.$list.insert(index, *entry),
                    },)*
                    None => {$(if let Ok(index) = find(&papers.$list, id) {
                        papers.$list.remove(index);
                    })*}
                });
            }
        }
    };
}

entries! {
    Expense in expenses,
    Payment in payments,
    Move in moves,
    Cancellation in cancellations,
}

impl Entry {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Expense(_) => "expense",
            Self::Payment(_) => "payment",
            Self::Move(_) => "move",
            Self::Cancellation(_) => "cancellation",
        }
    }

    /// None for a move, which people know as a change of location.
    pub fn describe(&self) -> Option<String> {
        match self {
            Self::Expense(expense) => Some(expense.describe()),
            Self::Payment(payment) => Some(payment.describe()),
            Self::Move(_) => None,
            Self::Cancellation(cancellation) => Some(cancellation.describe()),
        }
    }
}

fn find(list: &[impl Listed], id: Id) -> Result<usize, usize> {
    list.binary_search_by_key(&id, Listed::id)
}

pub(super) fn read_all<'de, D: Deserializer<'de>, T: Listed + Deserialize<'de>>(
    from: D,
) -> Result<EcoVec<T>, D::Error> {
    let mut entries = Vec::<T>::deserialize(from)?;
    entries.sort_by_key(T::id);
    match entries.windows(2).find(|pair| pair[0].id() == pair[1].id()) {
        Some(pair) => Err(D::Error::custom(format!("two entries have the id {}", pair[0].id()))),
        None => Ok(entries.into()),
    }
}
