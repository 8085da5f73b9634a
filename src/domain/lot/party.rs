//! The people with money in a car. A payment names its party by an id and never by a name, so it
//! stays with that party through any renaming or correction.

use super::{Adjustment, Car, Customers, Hold, Label, PartyRole, Payment, Sale};
use crate::domain::{Id, Listed};
use crate::text;

/// A role in the sale that has this id; or a holder, by the customer's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartyId {
    pub id: Id,
    pub role: PartyRole,
}

#[derive(Clone, Copy, Debug)]
pub struct Party<'a> {
    pub id: PartyId,
    pub customer: Option<Id>,
    /// As the deal or the hold has it. It may be unknown.
    pub name: &'a Label,
}

impl PartialEq for Party<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<'a> Party<'a> {
    pub fn role(&self) -> PartyRole {
        self.id.role
    }

    /// The name, or else the role.
    pub fn title(&self) -> &'a str {
        self.name.known().unwrap_or(self.role_name())
    }

    pub fn role_name(&self) -> &'static str {
        match self.role() {
            PartyRole::Lienholder => "the lienholder",
            PartyRole::Lender => "the lender",
            PartyRole::Holder => "the holder",
            PartyRole::Buyer | PartyRole::Settled => "the buyer",
        }
    }

    pub(super) fn settled(self) -> Self {
        Self { id: PartyId { role: PartyRole::Settled, ..self.id }, customer: None, ..self }
    }
}

/// An entry that counts in someone's balance.
pub trait OnAccount: Listed {
    fn party(&self) -> PartyId;

    /// What the party is called, where no sale says.
    fn name(&self) -> &Label;
}

macro_rules! on_account {
    ($($kind:ident)*) => {$(
        impl OnAccount for $kind {
            fn party(&self) -> PartyId {
                PartyId { id: self.party, role: self.role }
            }

            fn name(&self) -> &Label {
                &self.name
            }
        }
    )*};
}

on_account!(Payment Adjustment);

impl Sale {
    pub fn party(&self, role: PartyRole) -> Party<'_> {
        let (name, customer) = match role {
            PartyRole::Buyer | PartyRole::Holder => (&self.buyer, self.customer),
            PartyRole::Settled => (&self.buyer, None),
            PartyRole::Lender => (&self.lender, None),
            PartyRole::Lienholder => (&self.lienholder, None),
        };
        Party { id: PartyId { id: self.id, role }, customer, name }
    }

    /// Tells one lender or lienholder of this sale from another that it has had.
    pub(super) fn firm_id(&self, role: PartyRole) -> Option<Id> {
        if role == PartyRole::Lender { self.lender_id } else { self.lienholder_id }
    }

    pub(super) fn set_firm_id(&mut self, role: PartyRole, id: Option<Id>) {
        *if role == PartyRole::Lender { &mut self.lender_id } else { &mut self.lienholder_id } = id;
    }

    /// Whether the deal has a lender, or a lienholder. A payoff may be owed to one with no name.
    pub(super) fn has_firm(&self, role: PartyRole) -> bool {
        self.party(role).name.known().is_some()
            || (role == PartyRole::Lienholder && self.payoff.is_some_and(|it| it.asked().is_some()))
    }
}

impl Hold {
    pub fn party(&self) -> Party<'_> {
        let id = PartyId { id: self.customer, role: PartyRole::Holder };
        Party { id, customer: Some(self.customer), name: &self.name }
    }

    /// Whether its holder is one of the sale's buyers.
    pub fn is_for_a_buyer(&self, sale: &Sale, customers: &Customers) -> bool {
        let mut buyers = [sale.customer, sale.co_customer].into_iter().flatten();
        buyers.any(|buyer| customers.are_same(buyer, self.customer))
            || self.is_among(sale.buyer.as_str())
    }
}

impl Car {
    /// Its cancelled sales, and then the one that stands.
    pub fn sales(&self) -> impl DoubleEndedIterator<Item = &Sale> + Clone {
        self.cancellations().iter().map(|it| &it.sale).chain(self.sale.as_deref())
    }

    /// Whose balance an entry counts in. A deposit counts for the buyer of the sale that took it over.
    pub fn party_of<'a>(&'a self, entry: &'a impl OnAccount) -> Party<'a> {
        let id = entry.party();
        let party = match id.role {
            PartyRole::Holder => {
                let later = self.cancellations().iter().filter(|it| it.id > entry.id());
                let later = later.filter(|it| it.deposit_returns.is_none()).map(|it| &it.sale);
                let sale =
                    later.chain(self.sale.as_deref()).find(|sale| sale.holder == Some(id.id));
                sale.map(|sale| sale.party(PartyRole::Buyer))
            }
            role => self.sales().rfind(|sale| sale.id == id.id).map(|sale| sale.party(role)),
        };
        let customer = (id.role == PartyRole::Holder).then_some(id.id);
        party.unwrap_or(Party { id, customer, name: entry.name() })
    }

    /// The customer whose deposits its latest sale took over, and that sale's buyer, if they are two
    /// records. They are one person only if they have been joined.
    pub fn holder_apart(&self) -> Option<(Id, Id)> {
        let sale = self.sales().next_back()?;
        sale.holder.zip(sale.customer).filter(|(holder, buyer)| holder != buyer)
    }

    /// What an entry for this party must note as its `name`.
    pub fn name_to_note(&self, party: Party) -> Label {
        let has_sale =
            party.role() != PartyRole::Holder && self.sales().any(|it| it.id == party.id.id);
        if has_sale { Label::default() } else { party.name.clone() }
    }
}

/// Whether two parties to a car's deals are one, as a buyer is who comes back after a cancellation.
pub(super) fn are_alike(one: Party, other: Party) -> bool {
    match (one.customer, other.customer) {
        (None, None) if one.id != other.id => {
            one.role() == other.role() && text::same_name(one.name.as_str(), other.name.as_str())
        }
        (own, others) => own == others,
    }
}
