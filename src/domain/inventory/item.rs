use super::{Bag, InventoryError};
use crate::text;
use ecow::EcoString;
use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::num::IntErrorKind;
use std::str::FromStr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub bag: Bag,
    /// The first spelling.
    pub name: EcoString,
    /// Always above zero.
    pub count: i64,
    /// Its place in the inventory; lower is earlier.
    pub order: i64,
}

impl Item {
    pub(super) fn changed_by(self, difference: i64) -> Option<Self> {
        Some(Self { count: self.count + difference, ..self }).filter(|item| item.count > 0)
    }
}

/// What all spellings of one item have in common. Outside the main bag it starts with the
/// bag's key between tabs, as no name can.
#[derive(Clone, Debug, Eq, PartialOrd, Ord)]
pub struct ItemKey(EcoString);

impl PartialEq for ItemKey {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        text::same_word(&self.0, &other.0)
    }
}

impl Hash for ItemKey {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write(self.0.as_bytes());
    }
}

impl ItemKey {
    pub fn new(bag: &Bag, name: &str) -> Self {
        Self(text::fold(name)).within(bag).into_owned()
    }

    /// The part that is the same in every bag.
    pub fn name(&self) -> &str {
        let qualified = self.0.strip_prefix('\t').and_then(|rest| rest.split_once('\t'));
        qualified.map_or(&self.0, |(_, name)| name)
    }

    /// The key in `bag` of the item that has this one in the main bag.
    #[inline]
    pub fn within(&self, bag: &Bag) -> Cow<'_, Self> {
        if bag.is_main() {
            Cow::Borrowed(self)
        } else {
            Cow::Owned(Self(ecow::eco_format!("\t{}\t{}", bag.key(), self.0)))
        }
    }
}

impl std::fmt::Display for ItemKey {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl FromStr for ItemKey {
    type Err = InventoryError;

    fn from_str(key: &str) -> Result<Self, InventoryError> {
        Ok(Self(key.into()))
    }
}

/// A name as someone spelt it, without outer spaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemName {
    spelling: EcoString,
    key: ItemKey,
}

impl ItemName {
    pub fn of(item: &Item) -> Self {
        Self { spelling: item.name.clone(), key: ItemKey::new(&Bag::default(), &item.name) }
    }

    pub fn spelling(&self) -> &EcoString {
        &self.spelling
    }

    /// Its key in the main bag.
    pub fn key(&self) -> &ItemKey {
        &self.key
    }
}

impl FromStr for ItemName {
    type Err = InventoryError;

    // It is much of the work of a line such as `inv add rope`; inlined, its result is not copied.
    #[inline(always)]
    fn from_str(name: &str) -> Result<Self, InventoryError> {
        // Most names are their own key.
        if !name.is_empty() && name.bytes().all(|byte| matches!(byte, b'!'..b'A' | b'['..=b'~')) {
            let spelling = EcoString::from(name);
            return Ok(Self { key: ItemKey(spelling.clone()), spelling });
        }
        let name = name.trim();
        if name.is_empty() || name.contains('\0') {
            return Err(InventoryError::BadName);
        }
        Ok(Self { spelling: name.into(), key: ItemKey(text::fold(name)) })
    }
}

impl std::fmt::Display for ItemName {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.spelling)
    }
}

/// How many: 0 or more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count(i64);

impl Count {
    pub const ONE: Self = Self(1);

    pub fn new(count: i64) -> Result<Self, InventoryError> {
        if count < 0 { Err(InventoryError::Negative(count.to_string())) } else { Ok(Self(count)) }
    }

    pub fn of(item: &Item) -> Self {
        Self(item.count)
    }

    pub fn get(self) -> i64 {
        self.0
    }
}

impl FromStr for Count {
    type Err = InventoryError;

    fn from_str(text: &str) -> Result<Self, InventoryError> {
        match text.parse::<i64>() {
            Ok(count) => Self::new(count),
            Err(error) if *error.kind() == IntErrorKind::PosOverflow => {
                Err(InventoryError::Overflow)
            }
            Err(_) => Err(InventoryError::NotACount(text.into())),
        }
    }
}

impl std::fmt::Display for Count {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
