//! The roles that a column of a feed can have, and the headers that suggest each role.

use crate::domain::lot::{Car, Currency, DistanceUnit, Field, FieldSlot};
use crate::error::{Error, Result};
use crate::formats::plain_header;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnRole {
    Field(Field),
    /// Whether the row's mileage is in miles or in kilometres.
    MileageUnit,
    /// Read only with `--sales`.
    Sale(SalePart),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SalePart {
    Day,
    Price,
    Buyer,
    Salesperson,
    Tax,
    /// The only role that may have several columns.
    Fees,
    Status,
    Phone,
    Address,
    Email,
}

/// Each part of a sale, with its name, headers and hints. The last two have the same form as
/// `About::headers` and `About::hints`.
const SALE_PARTS: [(SalePart, &str, &str, &str); 10] = [
    (
        SalePart::Day,
        "sold",
        "saledate solddate datesold soldon dateofsale salesdate dealdate verkaufsdatum datedevente \
         fechadeventa datadevenda | sold contractdate deliverydate invoicedate date",
        "date day datum | sale sales sold deal close closed closing transaction order delivered on",
    ),
    (
        SalePart::Price,
        "sold_for",
        "soldfor soldprice saleprice salesprice pricesold saleamount soldamount",
        "price amount revenue | sale sales sold selling final deal agreed net usd eur",
    ),
    (
        SalePart::Buyer,
        "buyer",
        "buyername customer customername soldto purchaser | client kaufer kunde acheteur comprador",
        "customer client cust purchaser | name full",
    ),
    (
        SalePart::Salesperson,
        "salesperson",
        "salespersonname salesman salesrep soldby | verkaufer vendeur vendedor",
        "rep agent consultant advisor associate salesman | sales name",
    ),
    (
        SalePart::Tax,
        "tax",
        "salestax taxamount totaltax | tax taxes",
        "vat gst hst mwst | amount sales state total",
    ),
    (
        SalePart::Fees,
        "fees",
        "fees totalfees docfee docfees documentationfee documentfee dealerfee adminfee \
         processingfee titlefee registrationfee licensefee platefee tagfee",
        "fee | s doc dmv reg state other customer",
    ),
    (
        SalePart::Status,
        "status",
        "carsalestatus salestatus salesstatus dealstatus stockstatus inventorystatus vehiclestatus availability",
        "",
    ),
    (
        SalePart::Phone,
        "phone",
        "buyerphone customerphone phonenumber phoneno cellphone mobile mobilephone homephone telephone | tel telefon",
        "cell mobile telephone | buyer customer cust number no home work primary",
    ),
    (
        SalePart::Address,
        "address",
        "buyeraddress customeraddress streetaddress mailingaddress | adresse direccion",
        "street addr | buyer customer cust home mailing line",
    ),
    (
        SalePart::Email,
        "email",
        "buyeremail customeremail emailaddress | mail",
        "mail | buyer customer cust address",
    ),
];

/// Headers for a column with the feed's own number for each car. The most preferred come first.
const KEYS: &str = "vehicleid carid inventoryid unitid unitnumber listingid adid sku reference \
                    ref referenz referencia registration reg regno id";

impl ColumnRole {
    pub const COUNT: usize = Field::ALL.len() + 1 + SALE_PARTS.len();

    pub fn all() -> impl Iterator<Item = Self> {
        let fields = Field::ALL.iter().copied().map(Self::Field);
        fields.chain([Self::MileageUnit]).chain(SALE_PARTS.map(|(part, ..)| part.into()))
    }

    pub fn index(self) -> usize {
        match self {
            Self::Field(field) => field as usize,
            Self::MileageUnit => Field::ALL.len(),
            Self::Sale(part) => Field::ALL.len() + 1 + part as usize,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Field(field) => field.name(),
            Self::MileageUnit => super::MILEAGE_UNIT,
            Self::Sale(part) => SALE_PARTS[part as usize].1,
        }
    }

    pub fn named(name: &str) -> Result<Self> {
        Self::all().find(|role| role.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(Self::name).collect();
            Error::new(format!("a car has no field {}", text::quoted(name)))
                .maybe_help(text::did_you_mean(name, &names))
                .help(format!("the fields are {}", names.join(", ")))
        })
    }

    /// Whether the column holds an amount of money or a distance.
    pub fn is_figure(self) -> bool {
        match self {
            Self::Field(field) => matches!(
                field.slot(&mut Car::default()),
                FieldSlot::Asking(_) | FieldSlot::Money(_) | FieldSlot::Mileage(_)
            ),
            other => matches!(other, Self::Sale(SalePart::Price | SalePart::Tax | SalePart::Fees)),
        }
    }

    pub fn is_money(self) -> bool {
        self.is_figure() && self != Field::Mileage.into()
    }

    pub fn is_day(self) -> bool {
        match self {
            Self::Field(field) => matches!(field.slot(&mut Car::default()), FieldSlot::Day(_)),
            other => other == SalePart::Day.into(),
        }
    }

    pub fn hints(self) -> &'static str {
        match self {
            Self::Field(field) => field.about().hints,
            Self::MileageUnit => "",
            Self::Sale(part) => SALE_PARTS[part as usize].3,
        }
    }

    pub fn headers(self) -> &'static str {
        match self {
            Self::Field(field) => field.about().headers,
            Self::MileageUnit => "mileageunit odometerunit odometerunits",
            Self::Sale(part) => SALE_PARTS[part as usize].2,
        }
    }

    fn usual_headers(self) -> usize {
        self.headers().split_whitespace().take_while(|&header| header != "|").count()
    }

    /// The role that a header suggests, and the rank of the match, where 0 is best. The header may
    /// also have a unit in brackets, or the currency of an amount, as in `Cost EUR`.
    pub fn of_header(header: &str) -> Option<(Self, usize)> {
        // Return early, because the search for the header row also asks about many cells of data.
        // No known name has a digit.
        if header.bytes().take_while(|&byte| byte != b'(').any(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let with_currency = || {
            let (role, rank) = Self::of_whole_header(&split_currency(header)?.0)?;
            role.is_money().then_some((role, rank | 1))
        };
        let with_unit = || {
            let (role, rank) = Self::of_whole_header(&split_distance_unit(header)?.0)?;
            (role == Field::Mileage.into()).then_some((role, rank | 1))
        };
        Self::of_whole_header(header)
            .or_else(|| Self::of_path(header))
            .or_else(with_currency)
            .or_else(with_unit)
    }

    /// Matches a header that is a path into nested JSON. `car.make` is the make and `price.amount`
    /// is the price, but `dealer.location` and `engine.model` are not about the car. A path ranks
    /// just below the same name on its own.
    fn of_path(header: &str) -> Option<(Self, usize)> {
        const OF_THE_CAR: &str = "car vehicle auto listing item details attributes specs spec specification data info build pricing fields properties";
        const OF_A_FIELD: &str = "amount value name";
        let is_among =
            |list: &str, step: &str| list.split(' ').any(|word| word == unaccented(step));
        let mut steps = header.split('.').skip_while(|step| is_among(OF_THE_CAR, step));
        let (field, rest) = (steps.next().filter(|_| header.contains('.'))?, steps.next());
        let (role, rank) = Self::of_whole_header(field)?;
        (rest.is_none_or(|last| is_among(OF_A_FIELD, last)) && steps.next().is_none())
            .then_some((role, rank | 1))
    }

    fn of_whole_header(header: &str) -> Option<(Self, usize)> {
        let name = header.split('(').next().filter(|name| name.len() < 50)?;
        let plain = unaccented(name);
        Self::all().find_map(|role| {
            let listed = role.headers().split_whitespace().position(|known| known == plain);
            let is_own = plain == role.name();
            let rank = listed.map(|place| place + 1).or(is_own.then_some(0))?;
            Some((role, 2 * rank + usize::from(header.contains('('))))
        })
    }
}

impl From<Field> for ColumnRole {
    fn from(field: Field) -> Self {
        Self::Field(field)
    }
}

impl From<SalePart> for ColumnRole {
    fn from(part: SalePart) -> Self {
        Self::Sale(part)
    }
}

/// Whether a header leaves no doubt about its role. Such headers come before the `|` in the role's
/// list.
pub fn is_usual(header: &str) -> bool {
    ColumnRole::of_header(header).is_some_and(|(role, rank)| rank / 2 <= role.usual_headers())
}

/// Splits a header such as `Price EUR`, `Cost (£)` or `priceusd` into the rest of its name and the
/// currency.
pub fn split_currency(header: &str) -> Option<(String, Currency)> {
    let is_sign = |c: char| !c.is_alphanumeric();
    // These two codes are more often words, as in `Price (all in)`.
    let is_code = |it: &Currency| !matches!(it.code(), Some("ALL" | "TOP"));
    let words = header.split(|c: char| c.is_whitespace() || "()[]_-/,.:".contains(c));
    let marks = words.flat_map(|word| {
        let signs =
            [word.trim_start_matches(|c| !is_sign(c)), word.trim_end_matches(|c| !is_sign(c))];
        [word].into_iter().chain(signs)
    });
    let named = marks.filter_map(|mark| Some((mark, Currency::named(mark).filter(is_code)?)));
    // In `Price $ CAD`, the code says more than the sign.
    if let Some((mark, currency)) = named.min_by_key(|(_, currency)| currency.code().is_none()) {
        let (before, after) = header.rsplit_once(mark)?;
        return Some(([before, after].concat(), currency));
    }
    let plain = unaccented(header);
    let (name, code) = plain.split_at_checked(plain.len().checked_sub(3)?)?;
    let currency = Currency::coded(code).filter(is_code)?;
    ColumnRole::of_whole_header(name).map(|_| (name.into(), currency))
}

/// Splits a header such as `Odometer km`, `Mileage in miles` or `odometer_km` into the plain name
/// and the unit of distance at its end.
pub fn split_distance_unit(header: &str) -> Option<(String, DistanceUnit)> {
    let plain = unaccented(header);
    (plain.len().saturating_sub("kilometres".len())..plain.len()).find_map(|at| {
        let (name, unit) = plain.split_at_checked(at)?;
        let unit = DistanceUnit::named(unit)?;
        Some((name.strip_suffix("in").unwrap_or(name).into(), unit))
    })
}

/// Ranks a header as the name for a feed's own number for each car. The best rank is 0.
pub fn key_rank(header: &str) -> Option<usize> {
    let plain = unaccented(header);
    KEYS.split_whitespace().position(|known| known == plain)
}

/// A header without case, accents, spaces and punctuation.
pub fn unaccented(header: &str) -> String {
    plain_header(&text::searchable(header))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_has_only_one_meaning() {
        for role in ColumnRole::all() {
            for header in role.headers().split_whitespace().filter(|&header| header != "|") {
                let found = ColumnRole::of_header(header).map(|(role, _)| role);
                assert_eq!((found, key_rank(header)), (Some(role), None), "{header}");
            }
        }
    }
}
