//! Currencies, and the codes, signs and words that name them.

use super::{BadValue, DistanceUnit};
use std::{fmt, str::FromStr};

/// The currencies of ISO 4217 that a car can be paid for in.
const CODES: &str = "AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB \
    BRL BSD BTN BWP BYN BZD CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB \
    EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR ILS INR IQD IRR ISK JMD JOD \
    JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP \
    MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON \
    RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SYP SZL THB TJS TMT TND TOP TRY \
    TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF YER ZAR ZMW ZWG";

/// The signs that several currencies share, each with the codes of those currencies, best known
/// first. No code appears under two signs.
const SHARED_SIGNS: [(&str, &str); 4] = [
    (
        "$",
        "USD CAD AUD NZD MXN SGD HKD TWD ARS BBD BMD BND BSD BZD CLP COP CUP DOP FJD GYD JMD KYD \
         LRD NAD SBD SRD TTD UYU XCD",
    ),
    ("¥", "JPY CNY"),
    ("kr", "SEK NOK DKK ISK"),
    ("Rs", "INR PKR LKR NPR MUR SCR"),
];

/// For a code or a shared sign, its other signs and words, in lower case and separated by commas.
const SPELLINGS: [(&str, &str); 25] = [
    ("$", "dollar,dollars"),
    ("USD", "us$,$us,u$s,us dollar,us dollars"),
    ("CAD", "c$,ca$,can$,cdn$"),
    ("AUD", "a$,au$"),
    ("NZD", "nz$"),
    ("HKD", "hk$"),
    ("SGD", "s$"),
    ("TWD", "nt$"),
    ("MXN", "mx$,mex$"),
    ("BRL", "r$"),
    ("GBP", "£,pound,pounds,sterling"),
    ("EUR", "€,euro,euros"),
    ("JPY", "jp¥,yen"),
    ("INR", "₹"),
    ("RUB", "₽"),
    ("KRW", "₩"),
    ("TRY", "₺"),
    ("ILS", "₪"),
    ("PHP", "₱"),
    ("NGN", "₦"),
    ("THB", "฿"),
    ("VND", "₫"),
    ("UAH", "₴"),
    ("PLN", "zł"),
    ("CZK", "kč"),
];

/// A currency, as far as it is known: its code, or else a sign such as `$` that several share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Currency(&'static str);

/// A lot that has named no currency shows its amounts with `$`.
impl Default for Currency {
    fn default() -> Self {
        Self("$")
    }
}

impl Currency {
    /// The currency with this code of three letters, in any letter case.
    pub fn coded(code: &str) -> Option<Self> {
        if code.len() != 3 {
            return None;
        }
        CODES.split(' ').find(|known| known.eq_ignore_ascii_case(code)).map(Self)
    }

    /// The currency that a code, a sign or a word names.
    pub fn named(mark: &str) -> Option<Self> {
        let mark = mark.trim().trim_end_matches('.');
        let shared = SHARED_SIGNS.iter().find(|(sign, _)| sign.eq_ignore_ascii_case(mark));
        shared.map(|&(sign, _)| Self(sign)).or_else(|| Self::coded(mark)).or_else(|| {
            let mark = mark.to_lowercase();
            let mut known = SPELLINGS.iter();
            known.find(|(_, marks)| marks.split(',').any(|it| it == mark)).map(|it| Self(it.0))
        })
    }

    /// The code, unless only a shared sign is known.
    pub fn code(self) -> Option<&'static str> {
        SHARED_SIGNS.iter().all(|(sign, _)| *sign != self.0).then_some(self.0)
    }

    /// The code, or that of the best known currency with this sign.
    pub fn likeliest_code(self) -> &'static str {
        let shared = SHARED_SIGNS.iter().find(|(sign, _)| *sign == self.0);
        shared.map_or(self.0, |(_, codes)| &codes[..3])
    }

    fn has_shared_sign(self, wanted: Self) -> bool {
        SHARED_SIGNS
            .iter()
            .any(|(sign, codes)| *sign == wanted.0 && codes.split(' ').any(|code| code == self.0))
    }

    /// Returns the more exact of two names for one currency, such as `CAD` for `$` and `CAD`.
    /// `None` if they name different currencies.
    pub fn reconciled(self, other: Self) -> Option<Self> {
        if self == other || self.has_shared_sign(other) {
            Some(self)
        } else {
            other.has_shared_sign(self).then_some(other)
        }
    }

    pub fn fits(self, other: Self) -> bool {
        self.reconciled(other).is_some()
    }

    /// The unit of mileage that the currency implies: miles for the US and Britain. `None` for
    /// other currencies, where a reading is as likely to be in kilometres.
    pub fn implied_unit(self) -> Option<DistanceUnit> {
        matches!(self.0, "$" | "USD" | "GBP").then_some(DistanceUnit::Miles)
    }

    /// The text that goes before an amount: `$`, `€`, or a code and a space as in `CHF 900`.
    pub fn prefix(self) -> impl fmt::Display {
        fmt::from_fn(move |f| match self.0 {
            _ if self.fits(Self("$")) => f.write_str("$"),
            _ if self.fits(Self("¥")) => f.write_str("¥"),
            "GBP" => f.write_str("£"),
            "EUR" => f.write_str("€"),
            "INR" => f.write_str("₹"),
            name => write!(f, "{name} "),
        })
    }
}

impl FromStr for Currency {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        Self::named(text).ok_or_else(|| BadValue::NotACurrency(text.into()))
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(mark: &str) -> Currency {
        mark.parse().unwrap()
    }

    #[test]
    fn two_names_of_one_currency_give_the_more_exact() {
        for (one, other, both) in [
            ("$", "cad", Some("CAD")),
            ("US$", "$", Some("USD")),
            ("€", "Euro", Some("EUR")),
            ("Rs.", "₹", Some("INR")),
            ("Kč", "CZK", Some("CZK")),
            ("Kr", "kr", Some("kr")),
            ("$", "GBP", None),
            ("$", "R$", None),
            ("$", "kr", None),
            ("C$", "USD", None),
        ] {
            let both = both.map(named);
            assert_eq!(named(one).reconciled(named(other)), both, "{one} {other}");
            assert_eq!(named(other).reconciled(named(one)), both, "{other} {one}");
        }
    }

    #[test]
    fn the_tables_name_only_known_codes_and_each_spelling_is_found() {
        for code in SHARED_SIGNS.iter().flat_map(|(_, codes)| codes.split(' ')) {
            assert_eq!(Currency::coded(code), Some(Currency(code)));
        }
        for (name, marks) in SPELLINGS {
            assert!(marks.split(',').all(|mark| named(mark) == named(name)), "{name}");
        }
    }
}
