//! The people with money in a car. A payment names its party by an id and never by a name, so it
//! stays with that party through any renaming or correction.

use super::{Adjustment, Car, Customers, Hold, Label, PartyRole, Payment, Sale};
use crate::domain::{Id, Listed};
use crate::text;

/// Identifies a party. For a holder, `id` is the customer's id. For any other role it is normally
/// the id of the sale; a firm that was taken off a deal gets a fresh id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PartyId {
    pub id: Id,
    pub role: PartyRole,
}

#[derive(Clone, Copy, Debug)]
pub struct Party<'a> {
    pub id: PartyId,
    pub customer: Option<Id>,
    /// The name that the sale or the hold records. It may be unknown.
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

    /// The party's name, for a party that has no sale to take a name from.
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

    /// An id that distinguishes the sale's current lender or lienholder from its earlier ones.
    pub(super) fn firm_id(&self, role: PartyRole) -> Option<Id> {
        if role == PartyRole::Lender { self.lender_id } else { self.lienholder_id }
    }

    pub(super) fn set_firm_id(&mut self, role: PartyRole, id: Option<Id>) {
        *if role == PartyRole::Lender { &mut self.lender_id } else { &mut self.lienholder_id } = id;
    }

    /// Whether the deal has a lender or a lienholder, according to `role`. A payoff implies a
    /// lienholder, even if no name is given.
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

    /// Whether the holder is one of the sale's buyers.
    pub fn is_for_a_buyer(&self, sale: &Sale, customers: &Customers) -> bool {
        let mut buyers = [sale.customer, sale.co_customer].into_iter().flatten();
        buyers.any(|buyer| customers.are_same(buyer, self.customer))
            || self.is_among(sale.buyer.as_str())
    }
}

impl Car {
    /// The car's cancelled sales in order, and then its current sale.
    pub fn sales(&self) -> impl DoubleEndedIterator<Item = &Sale> + Clone {
        self.cancellations().iter().map(|it| &it.sale).chain(self.sale.as_deref())
    }

    /// The party whose balance an entry counts in. A deposit counts for the buyer of the sale that
    /// took it over.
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

    /// Returns the customer ids `(holder, buyer)` if the latest sale took over the deposits of a
    /// customer record other than its buyer's. The two are one person only if they have been
    /// joined.
    pub fn holder_apart(&self) -> Option<(Id, Id)> {
        let sale = self.sales().next_back()?;
        sale.holder.zip(sale.customer).filter(|(holder, buyer)| holder != buyer)
    }

    /// The `name` to store in an entry for this party. It is blank if one of the car's sales
    /// supplies the name.
    pub fn name_to_note(&self, party: Party) -> Label {
        let has_sale =
            party.role() != PartyRole::Holder && self.sales().any(|it| it.id == party.id.id);
        if has_sale { Label::default() } else { party.name.clone() }
    }
}

/// Whether two parties to a car's deals are the same, such as a buyer who comes back after a
/// cancellation. Parties with no customer record are compared by role and name.
pub(super) fn are_alike(one: Party, other: Party) -> bool {
    match (one.customer, other.customer) {
        (None, None) if one.id != other.id => {
            one.role() == other.role() && text::same_name(one.name.as_str(), other.name.as_str())
        }
        (own, others) => own == others,
    }
}
