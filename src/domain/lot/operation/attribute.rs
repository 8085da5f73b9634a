//! Setting one detail of a car.

use crate::domain::Change;
use crate::domain::lot::{Car, Field, Label, Papers};
use ecow::{EcoString, eco_format};
use serde::{Deserialize, Serialize};

/// Anything about a car that is one text.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Attribute {
    Field(Field),
    Seller,
    ImportKey,
    CostedOn,
    /// The day on which this feed first listed it.
    Feed(EcoString),
    /// An imported column.
    Extra(EcoString),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    pub attribute: Attribute,
    pub change: Change<Option<EcoString>>,
    /// Where an imported column stands among the others, to put it back there.
    pub place: usize,
}

impl Attribute {
    pub fn name(&self) -> &str {
        match self {
            Self::Field(field) => field.name(),
            Self::Seller => "seller",
            Self::ImportKey => "import key",
            Self::CostedOn => "day of its total cost",
            Self::Feed(name) | Self::Extra(name) => name,
        }
    }

    pub fn get(&self, car: &Car) -> Option<EcoString> {
        let papers = car.papers.as_deref();
        match self {
            Self::Field(field) => Some(field.text(car)).filter(|text| !text.is_empty()),
            Self::Seller => papers?.seller.known().map(Into::into),
            Self::ImportKey => papers?.import_key.known().map(Into::into),
            Self::CostedOn => papers?.costed_on.map(|day| eco_format!("{day}")),
            Self::Feed(name) => papers?.feeds.get(name).map(|day| eco_format!("{day}")),
            Self::Extra(name) => car.extra.get(name).cloned(),
        }
    }

    /// Whether oddlot keeps it for itself, so that nobody could settle a clash over it.
    pub fn is_bookkeeping(&self) -> bool {
        matches!(self, Self::ImportKey | Self::CostedOn | Self::Feed(_))
    }

    fn all_of(car: &Car) -> impl Iterator<Item = Self> {
        let feeds = car.papers.iter().flat_map(|papers| papers.feeds.iter());
        let feeds = feeds.map(|(name, _)| Self::Feed(name.clone()));
        feeds.chain(car.extra.iter().map(|(name, _)| Self::Extra(name.clone())))
    }
}

impl Edit {
    pub fn is_of(&self, field: Field) -> bool {
        self.attribute == Attribute::Field(field)
    }

    pub(super) fn between<'a>(old: &'a Car, new: &'a Car) -> impl Iterator<Item = Self> + 'a {
        let fields = Field::ALL.iter().filter(|field| field.get(old) != field.get(new));
        let dropped = Attribute::all_of(old).filter(|attribute| attribute.get(new).is_none());
        // The last first, so that each one's place holds when it is taken out.
        let dropped = dropped.collect::<Vec<_>>().into_iter().rev();
        let attributes = fields.map(|&field| Attribute::Field(field));
        let attributes =
            attributes.chain([Attribute::Seller, Attribute::ImportKey, Attribute::CostedOn]);
        attributes.chain(dropped).chain(Attribute::all_of(new)).filter_map(move |attribute| {
            let change = Change { seen: attribute.get(old), new: attribute.get(new) };
            let holder = if change.new.is_some() { new } else { old };
            (!change.is_none()).then(|| Self {
                place: holder.extra.place(attribute.name()),
                attribute,
                change,
            })
        })
    }

    pub(super) fn apply(&self, car: &mut Car) {
        let text = self.change.new.as_deref();
        let label = || text.and_then(|text| text.parse::<Label>().ok()).unwrap_or_default();
        match &self.attribute {
            // `validate` has read the text.
            Attribute::Field(field) => drop(field.set(car, text)),
            Attribute::Seller => car.change_papers(|papers| papers.seller = label()),
            Attribute::ImportKey => car.change_papers(|papers| papers.import_key = label()),
            Attribute::CostedOn => {
                car.change_papers(|papers| {
                    papers.costed_on = text.and_then(|day| day.parse().ok())
                });
            }
            Attribute::Feed(name) => car.change_papers(|papers: &mut Papers| {
                papers.feeds.set(name, text.and_then(|day| day.parse().ok()));
            }),
            Attribute::Extra(name) => car.extra.set_at(self.place, name, self.change.new.clone()),
        }
    }
}
