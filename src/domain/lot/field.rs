//! The one declaration of a car's fields. Flags, merging, import, export, search, the history and
//! both stores follow from it.

use super::values::BadValue;
use super::{
    Adjustment, Correction, Day, Expense, Hold, Label, Mileage, Money, Payment, Sale, Transfer,
    Vin, Year, YesNo,
};
use crate::domain::stored::{self, if_any_key, is_default};
use crate::domain::{Entries, Id, OrderedMap, lot};
use ecow::{EcoString, eco_format};
use serde::{Deserialize, Serialize};

/// A car's entries and rarely used details. Most cars of a large lot have none, so `Car` boxes its
/// papers and allocates the box only when needed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Papers {
    #[serde(skip_serializing_if = "is_default")]
    pub seller: Label,
    /// The VIN or stock number of the car that this one was taken in trade for.
    #[serde(skip_serializing_if = "is_default")]
    pub traded_for: Label,
    /// The stock number that oddlot generated for the car, if the user gave none.
    #[serde(skip_serializing_if = "is_default")]
    pub given_stock: Label,
    /// For a car without a VIN: a hash of the row that it was last imported from.
    #[serde(skip_serializing_if = "is_default")]
    pub import_key: Label,
    /// The day on which the cost was taken from a feed's total. That total included the expenses
    /// before this day.
    pub costed_on: Option<Day>,
    /// The name of each feed that has listed the car, with the day of the first listing.
    #[serde(skip_serializing_if = "is_default")]
    pub feeds: OrderedMap<Day>,
    #[serde(skip_serializing_if = "is_default")]
    pub expenses: Entries<Expense>,
    #[serde(skip_serializing_if = "is_default")]
    pub payments: Entries<Payment>,
    #[serde(skip_serializing_if = "is_default")]
    pub adjustments: Entries<Adjustment>,
    #[serde(skip_serializing_if = "is_default")]
    pub moves: Entries<Transfer>,
    #[serde(skip_serializing_if = "is_default")]
    pub corrections: Entries<Correction>,
    #[serde(skip_serializing_if = "is_default")]
    pub cancellations: Entries<Cancellation>,
}

/// Invokes the macro `$for_one` with the name of each list of entries in `Papers`.
macro_rules! each_list {
    ($for_one:ident) => {
        $for_one!(expenses);
        $for_one!(payments);
        $for_one!(adjustments);
        $for_one!(moves);
        $for_one!(corrections);
        $for_one!(cancellations);
    };
}
pub(super) use each_list;

/// A sale that was reversed. It may hold a `Car`, so the two types are declared together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cancellation {
    pub id: Id,
    pub on: Day,
    /// Yes if the trade-in had already been sold. It cannot go back, so the buyer is owed for it.
    pub trade_stays: Option<YesNo>,
    /// Yes if the deposit was the co-buyer's. After the cancellation it counts for them again.
    pub deposit_returns: Option<YesNo>,
    /// Yes if the buyer owes whatever the dealer pays towards the lien on the returned trade-in.
    pub buyer_owes_payoff: Option<YesNo>,
    pub sale: Sale,
    /// The trade-in that went back to its owner.
    pub trade_in: Option<Box<Car>>,
}

macro_rules! car {
    ($($variant:ident $field:ident: $sort:ident { $($about:tt)* })*) => {
        /// One stay of one car on the lot. Feeds leave out anything, so anything may be unknown.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(from = "StoredCar")]
        pub struct Car {
            $(
                #[serde(skip_serializing_if = "is_default")]
                pub $field: holder::$sort,
            )*
            #[serde(flatten)]
            pub sale: Option<Box<Sale>>,
            /// The hold stays on file after a sale, in case the sale is cancelled.
            #[serde(flatten)]
            pub hold: Option<Box<Hold>>,
            #[serde(flatten)]
            pub papers: Option<Box<Papers>>,
            /// The imported columns that match no field, keyed by their headers.
            #[serde(skip_serializing_if = "is_default")]
            pub extra: OrderedMap<EcoString>,
        }

        /// The form in which a `Car` is read. serde buffers a copy of every flattened field before
        /// it reads the field. The lists of entries are most of a store, so they are declared here
        /// and not read through the flattened `Papers`.
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        struct StoredCar {
            $($field: holder::$sort,)*
            #[serde(flatten, deserialize_with = "if_any_key")]
            sale: Option<Box<Sale>>,
            #[serde(flatten, deserialize_with = "if_any_key")]
            hold: Option<Box<Hold>>,
            #[serde(flatten, deserialize_with = "if_any_key")]
            papers: Option<Box<Papers>>,
            expenses: Entries<Expense>,
            payments: Entries<Payment>,
            adjustments: Entries<Adjustment>,
            moves: Entries<Transfer>,
            corrections: Entries<Correction>,
            cancellations: Entries<Cancellation>,
            extra: OrderedMap<EcoString>,
        }

        impl From<StoredCar> for Car {
            fn from(stored: StoredCar) -> Self {
                let StoredCar { $($field,)* sale, hold, papers, extra, .. } = stored;
                let mut car = Self { $($field,)* sale, hold, papers, extra };
                macro_rules! take {
                    ($list:ident) => {
                        if !stored.$list.is_empty() {
                            car.papers.get_or_insert_default().$list = stored.$list;
                        }
                    };
                }
                each_list!(take);
                car.price = car.price.and_then(Money::asked);
                car.papers.take_if(|papers| is_default(&**papers));
                car
            }
        }

        /// A detail of a car that people type, import and list.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum Field {
            $($variant,)*
        }

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => stringify!($field),)* }
            }

            pub fn flag(self) -> &'static str {
                match self { $(Self::$variant => concat!("--", stringify!($field)),)* }
            }

            pub fn about(self) -> About {
                match self { $(Self::$variant => About { $($about)* },)* }
            }

            pub fn get(self, car: &Car) -> Option<Detail<'_>> {
                match self { $(Self::$variant => car.$field.detail(),)* }
            }

            pub fn slot(self, car: &mut Car) -> FieldSlot<'_> {
                match self { $(Self::$variant => FieldSlot::$sort(&mut car.$field),)* }
            }

            pub fn copy(self, from: &Car, to: &mut Car) {
                match self { $(Self::$variant => to.$field.clone_from(&from.$field),)* }
            }
        }
    };
}

car! {
    Year year: Year {
        headers: "modelyear vehicleyear productionyear yr | yearofmanufacture manufactureyear \
            yearbuilt baujahr modelljahr annee anneemodele millesime ano anomodelo \
            anodefabricacao anno",
        hints: "yr jahr built | model manufacture manufactured mfg production build made registration reg",
        is_searched: true, is_public: true,
    }
    Make make: Label {
        headers: "vehiclemake brand marque manufacturer company | makename carmake carbrand marke \
            hersteller constructeur marca fabricante",
        hints: "brand manufacturer marque mfr mfg maker oem | name",
        is_searched: true, is_public: true,
    }
    Model model: Label {
        headers: "vehiclemodel modelname | modelgroup carmodel modell modele modelo modello",
        hints: "vehicle car title series description | name full base listing",
        is_searched: true, is_public: true,
    }
    Color color: Label {
        headers: "colour exteriorcolor exteriorcolour extcolor extcol | bodycolor bodycolour farbe \
            aussenfarbe außenfarbe couleur cor colore",
        hints: "colour paint exterior | ext body main primary name generic",
        is_searched: true, is_public: true,
    }
    Vin vin: Vin {
        headers: "vehiclevin vinnumber vinno vehicleidentificationnumber | vincode chassisnumber \
            chassisno fin fahrgestellnummer niv numerodechassis bastidor numerodebastidor \
            chassi",
        hints: "serial chassis | number no num nr code full",
        is_searched: true, is_public: true,
    }
    Price price: Asking {
        headers: "sellingprice askingprice internetprice listprice retailprice retail \
            specialprice asking | askprice advertisedprice webprice priceusd priceeur pricegbp \
            preis verkaufspreis prix prixdevente precio preco prezzo",
        hints: "ask asking retail web advertised | list listed listing internet online our current special selling sticker lot cash usd eur gbp",
        is_searched: true, is_public: true,
    }
    Mileage mileage: Mileage {
        headers: "miles odometer milage mileagevalue kmsdriven km kms kilometers kilometres | \
            kmdriven odometerreading odo kilometerstand kmstand laufleistung kilometrage \
            kilometraje kilometros quilometragem quilometros",
        hints: "miles km kms odo odometer clock driven | mi reading current total value on run",
        is_searched: false, is_public: true,
    }
    Cost cost: Money {
        headers: "totalcost cost purchaseprice invoiceamount | purchasecost vehiclecost \
            einkaufspreis prixdachat preciodecompra coste costo custo",
        hints: "invoice acv bought | paid price amount purchase dealer our total for usd eur gbp",
        is_searched: false, is_public: false,
    }
    Stock stock: Stock {
        headers: "stocknumber stockno stocknum stockid | stk stkno stknum stocknr lagernummer bestandsnummer",
        hints: "stk sku ref unit inventory | id number no num nr code",
        is_searched: true, is_public: true,
    }
    Location location: Location {
        headers: "locationcode | lotlocation lot standort emplacement ubicacion localizacao",
        hints: "lot branch store site | name dealer",
        is_searched: true, is_public: true,
    }
    Acquired acquired: Day {
        headers: "purchasedate dateacquired dateadded dateinstock | datefirstonlot datein \
            instockdate stockdate datepurchased acquisitiondate einkaufsdatum datedachat \
            fechadecompra datadecompra",
        hints: "bought purchased purchase arrived arrival received added | date on day",
        is_searched: false, is_public: false,
    }
}

pub struct About {
    /// The headers that feeds use for the field, most preferred first, in lower case without
    /// accents or punctuation. The field's own name ranks first unless it is listed.
    ///
    /// The headers after `|` are rare. If a column with such a header cannot be read as the field,
    /// the column is more likely something else.
    pub headers: &'static str,
    /// Words for headers that are suggested for the field, but are too uncertain to use unasked.
    /// Such a header has the field's name or a word from before `|`, and may add words from after
    /// `|`.
    pub hints: &'static str,
    /// Whether `car find` searches the field.
    pub is_searched: bool,
    /// Whether a buyer may see the field.
    pub is_public: bool,
}

macro_rules! sorts {
    ($($(#[$about:meta])* $sort:ident($holder:ty),)*) => {
        /// A mutable reference to a field, tagged with the sort of value that it holds. Code that
        /// reads text into a car matches on every variant, so a new sort must be handled there.
        pub enum FieldSlot<'a> {
            $($(#[$about])* $sort(&'a mut $holder),)*
        }

        mod holder {
            $(pub type $sort = $holder;)*
            use crate::domain::lot;
        }
    };
}

sorts! {
    Year(Option<lot::Year>),
    Label(lot::Label),
    Vin(Option<lot::Vin>),
    /// An asking price, for which zero means that the car has no price yet.
    Asking(Option<lot::Money>),
    Money(Option<lot::Money>),
    Mileage(Option<lot::Mileage>),
    Stock(lot::Label),
    Location(lot::Label),
    Day(Option<lot::Day>),
}

/// The value of a field that is known.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail<'a> {
    Year(Year),
    Text(&'a str),
    Money(Money),
    Mileage(Mileage),
    Day(Day),
}

impl Field {
    /// The field's value in `car` as text. The text is empty if the value is unknown.
    pub fn text(self, car: &Car) -> EcoString {
        match self.get(car) {
            Some(Detail::Year(year)) => itoa::Buffer::new().format(year.get()).into(),
            Some(Detail::Text(text)) => text.into(),
            Some(Detail::Money(money)) => money.text(),
            Some(Detail::Mileage(mileage)) => eco_format!("{mileage}"),
            Some(Detail::Day(day)) => eco_format!("{day}"),
            None => EcoString::new(),
        }
    }

    /// Parses `text` into this field of `car`. `None` makes the field unknown.
    pub fn set(self, car: &mut Car, text: Option<&str>) -> Result<(), BadValue> {
        match self.slot(car) {
            FieldSlot::Year(slot) => *slot = text.map(str::parse).transpose()?,
            FieldSlot::Vin(slot) => *slot = text.map(str::parse).transpose()?,
            FieldSlot::Mileage(slot) => *slot = text.map(str::parse).transpose()?,
            FieldSlot::Day(slot) => *slot = text.map(str::parse).transpose()?,
            FieldSlot::Asking(slot) | FieldSlot::Money(slot) => {
                *slot = text.map(str::parse).transpose()?;
            }
            FieldSlot::Label(slot) | FieldSlot::Stock(slot) | FieldSlot::Location(slot) => {
                *slot = text.map(str::parse).transpose()?.unwrap_or_default();
            }
        }
        Ok(())
    }
}

impl Car {
    /// Every key that a stored car may have.
    pub fn keys() -> Vec<&'static str> {
        let own: Vec<_> = Field::ALL.iter().map(|field| field.name()).collect();
        let groups = [stored::keys::<Sale>(), stored::keys::<Hold>(), stored::keys::<Papers>()];
        [&own[..], &groups.concat(), &["extra"]].concat()
    }
}

trait HasDetail {
    fn detail(&self) -> Option<Detail<'_>>;
}

macro_rules! holders {
    ($($sort:ident)*) => {$(
        impl HasDetail for Option<$sort> {
            fn detail(&self) -> Option<Detail<'_>> {
                self.map(Detail::$sort)
            }
        }
    )*};
}

holders!(Year Money Mileage Day);

impl HasDetail for Label {
    fn detail(&self) -> Option<Detail<'_>> {
        self.known().map(Detail::Text)
    }
}

impl HasDetail for Option<Vin> {
    fn detail(&self) -> Option<Detail<'_>> {
        self.as_ref().map(|vin| Detail::Text(vin.as_str()))
    }
}
