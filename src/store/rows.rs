//! Items, cars and games as they are stored. Changing anything here changes the format.

use crate::dandelions::{Game, Move, Position, Side};
use crate::error::{Error, Result};
use crate::inventory::{Count, Item, ItemName};
use crate::lot::{Car, CarId, Day, Label, Mileage, Money, Sale, Vin, Year};
use crate::state::Entry;
use ecow::EcoString;
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::{fmt, str::FromStr};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ItemRow {
    pub name: Plain<ItemName>,
    pub count: Numeric<Count>,
}

impl ItemRow {
    pub fn new(name: &str, count: i64) -> Result<Self> {
        Ok(Self { name: Plain(name.parse()?), count: Plain(Count::new(count)?) })
    }

    /// A count of 0 stands for no item.
    pub fn into_entry(self, order: i64) -> Entry {
        let item = Item { name: self.name.0.spelling().clone(), count: self.count.0.get(), order };
        Entry::item(self.name.0.key(), Some(item).filter(|item| item.count > 0))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CarRow {
    /// A person who adds a car to the file may leave it out.
    pub id: Option<Plain<CarId>>,
    year: Option<Numeric<Year>>,
    make: Option<Plain<Label>>,
    model: Option<Plain<Label>>,
    color: Option<Plain<Label>>,
    vin: Option<Plain<Vin>>,
    price: Option<Numeric<Money>>,
    mileage: Option<Plain<Mileage>>,
    cost: Option<Numeric<Money>>,
    stock: Option<Plain<Label>>,
    location: Option<Plain<Label>>,
    acquired: Option<Plain<Day>>,
    sold_for: Option<Numeric<Money>>,
    sold_on: Option<Plain<Day>>,
    extra: Option<IndexMap<EcoString, EcoString>>,
}

impl CarRow {
    pub fn new(id: CarId, car: &Car) -> Self {
        let label = |label: &Label| label.known().map(|_| Plain(label.clone()));
        Self {
            id: Some(Plain(id)),
            year: car.year.map(Plain),
            make: label(&car.make),
            model: label(&car.model),
            color: label(&car.color),
            vin: car.vin.map(Plain),
            price: car.price.map(Plain),
            mileage: car.mileage.map(Plain),
            cost: car.cost.map(Plain),
            stock: label(&car.stock),
            location: label(&car.location),
            acquired: car.acquired.map(Plain),
            sold_for: car.sale.as_ref().map(|sale| Plain(sale.price)),
            sold_on: car.sale.as_ref().map(|sale| Plain(sale.on)),
            extra: (!car.extra.is_empty()).then(|| car.extra.iter().cloned().collect()),
        }
    }

    pub fn into_car(self) -> Result<Car> {
        fn plain<T, const N: bool>(field: Option<Plain<T, N>>) -> Option<T> {
            field.map(|field| field.0)
        }
        let sale = match (self.sold_for, self.sold_on) {
            (Some(price), Some(on)) => Some(Box::new(Sale { price: price.0, on: on.0 })),
            (None, None) => None,
            _ => return Err(Error::new("a sold car needs both `sold_for` and `sold_on`")),
        };
        Ok(Car {
            year: plain(self.year),
            make: plain(self.make).unwrap_or_default(),
            model: plain(self.model).unwrap_or_default(),
            color: plain(self.color).unwrap_or_default(),
            vin: plain(self.vin),
            price: plain(self.price).and_then(Money::asked),
            mileage: plain(self.mileage),
            cost: plain(self.cost),
            stock: plain(self.stock).unwrap_or_default(),
            location: plain(self.location).unwrap_or_default(),
            acquired: plain(self.acquired),
            extra: self.extra.into_iter().flatten().collect(),
            sale,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameRow {
    size: u8,
    dandelions: String,
    wind: String,
    moves: Vec<Plain<Move>>,
}

impl GameRow {
    pub fn new(game: &Game) -> Self {
        Self {
            size: game.position().size(),
            dandelions: game.player(Side::Dandelions).into(),
            wind: game.player(Side::Wind).into(),
            moves: game.moves().iter().copied().map(Plain).collect(),
        }
    }

    pub fn into_game(self) -> Result<Game> {
        let mut game = Game::new(Position::new(self.size)?, self.dandelions, self.wind);
        self.moves.into_iter().try_for_each(|choice| game.play(choice.0))?;
        Ok(game)
    }
}

/// A value stored as its text. A person may also write it as a number or a date.
pub struct Plain<T, const NUMERIC: bool = false>(pub T);

/// Stored as an integer where it is one. Cents stay text, so that they are never a float.
pub type Numeric<T> = Plain<T, true>;

impl<T: fmt::Display, const NUMERIC: bool> Serialize for Plain<T, NUMERIC> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let text = self.0.to_string();
        match text.parse() {
            Ok(integer) if NUMERIC => serializer.serialize_i64(integer),
            _ => serializer.serialize_str(&text),
        }
    }
}

impl<'de, T: FromStr<Err: fmt::Display>, const N: bool> Deserialize<'de> for Plain<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Scalar(std::marker::PhantomData)).map(Self)
    }
}

struct Scalar<T>(std::marker::PhantomData<T>);

impl<'de, T: FromStr<Err: fmt::Display>> de::Visitor<'de> for Scalar<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text in quotes, or a number")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    /// Exact for every amount of money: the shortest form of a float keeps 15 digits.
    fn visit_f64<E: de::Error>(self, number: f64) -> Result<T, E> {
        self.visit_str(&number.to_string())
    }

    /// TOML presents a bare date as a map.
    fn visit_map<M: de::MapAccess<'de>>(self, map: M) -> Result<T, M::Error> {
        let date = toml::value::Datetime::deserialize(de::value::MapAccessDeserializer::new(map))?;
        self.visit_str(&date.to_string())
    }
}
