use crate::domain::inventory::{Bag, Count, Inventory, InventoryError, Item, ItemKey, ItemName};
use crate::record::{Column, Facts, Fields, Flaw, Form, Scalar, Shape, Versions, Winner, record};
use crate::state::kind::{Collection, RecordKind};
use crate::state::meeting::{Breach, Meeting};
use crate::state::{Entry, Keying, State};
use crate::text;
use foldhash::HashMap;

impl Entry {
    #[inline]
    pub fn item(key: &ItemKey, item: Option<Item>) -> Self {
        Self::new(key.clone(), item)
    }
}

fn count(item: Option<&Item>) -> i64 {
    item.map_or(0, |item| item.count)
}

impl RecordKind for Item {
    type Key = ItemKey;

    const NAME: &str = "item";
    const TABLE: &str = "items";
    const KEYING: Keying = Keying::Name;
    const SINCE: i64 = 1;

    fn key(&self, _: &State, _: Option<u64>) -> ItemKey {
        ItemKey::new(&self.bag, &self.name)
    }

    fn title(&self) -> String {
        let name = text::visible(&self.name);
        if self.bag.is_main() { name.into() } else { format!("{name} in {}", self.bag) }
    }

    fn describe(before: Option<&Self>, after: Option<&Self>) -> String {
        let name = after.or(before).map(Self::title).unwrap_or_default();
        format!("{name}: {} to {}", count(before), count(after))
    }

    fn tidy(self) -> Option<Self> {
        (self.count > 0).then_some(self)
    }

    /// Counts merge as differences.
    fn merge(versions: Versions<Option<&Self>>, winner: Winner) -> Result<Option<Self>, String> {
        let Versions { base, ours, theirs } = versions;
        let Some(item) = theirs.or(ours).or(base) else { return Ok(None) };
        let difference = count(ours) - count(base);
        let stored = count(theirs);
        let name = item.title();
        match (stored.checked_add(difference), winner) {
            (Some(count @ 0..), _) => Ok(Self { count, ..item.clone() }.tidy()),
            (_, Winner::Theirs) => Ok(theirs.cloned()),
            // We took more than is left, so none is left.
            (Some(_), Winner::Ours) => Ok(None),
            (None, Winner::Ours) => Ok(ours.cloned()),
            (Some(_), Winner::Neither) => {
                Err(format!("{name}: you removed {}, but only {stored} are left", -difference))
            }
            (None, Winner::Neither) => {
                Err(format!("{name}: you added {difference} to {stored}, which is too many"))
            }
        }
    }

    fn details(_: &Self, _: &Self) -> Option<String> {
        None
    }

    fn overlap(_: [Option<&Self>; 2], _: [Option<&Self>; 2]) -> bool {
        false
    }

    /// A store whose total is already too large may still be brought down.
    fn verify(state: &State, key: &ItemKey, before: Option<&Self>) -> Result<(), String> {
        if state.inventory.overflows() && state.inventory.count(key) > count(before) {
            return Err(InventoryError::Overflow.to_string());
        }
        Ok(())
    }

    fn breaches(meeting: &Meeting) -> Vec<Breach> {
        let mut breaches = copies(meeting);
        breaches.extend(overflow(meeting));
        breaches
    }

    fn place(&mut self) -> Option<&mut i64> {
        Some(&mut self.order)
    }
}

/// A gift is a removal and an addition. If a clash was settled by taking less from a bag than
/// our work did, that much comes off what the same work added to other bags.
fn copies(meeting: &Meeting) -> Vec<Breach> {
    let inventory = &meeting.merged.inventory;
    let mut unpaid: HashMap<&str, i128> = HashMap::default();
    let mut receivers = Vec::new();
    for key in meeting.touched::<Item>() {
        let meant = count(meeting.ours(key)) - count(meeting.base(key));
        let done = inventory.count(key) - count(meeting.stored(key));
        if done != meant {
            *unpaid.entry(key.name()).or_default() += i128::from(done) - i128::from(meant);
        }
        if meant > 0 && done > 0 {
            receivers.push((key, done));
        }
    }
    receivers.retain(|(key, _)| unpaid.contains_key(key.name()));
    receivers.sort();

    let mut breaches = Vec::new();
    for (key, received) in receivers {
        let Some(item) = inventory.get(key) else { continue };
        let Some(unpaid) = unpaid.get_mut(key.name()).filter(|unpaid| **unpaid > 0) else {
            continue;
        };
        let taken = i64::try_from(*unpaid).map_or(received, |unpaid| unpaid.min(received));
        *unpaid -= i128::from(taken);
        let left = Item { count: item.count - taken, ..item.clone() };
        let remedy = vec![Entry::item(key, left.tidy())];
        let message = format!("{}: you gave {taken} that someone else had taken", item.title());
        breaches.push(Breach::new(message, remedy.clone(), remedy));
    }
    breaches
}

/// Both sides' additions together may be more than can be counted.
fn overflow(meeting: &Meeting) -> Option<Breach> {
    let inventory = &meeting.merged.inventory;
    if !inventory.overflows() {
        return None;
    }
    let mut if_ours = Vec::new();
    let mut if_theirs = Vec::new();
    for key in meeting.touched::<Item>() {
        let ours = meeting.ours(key);
        if inventory.count(key) > count(ours) {
            if_ours.push(Entry::item(key, ours.cloned()));
        }
        let theirs = meeting.stored(key);
        if inventory.count(key) > count(theirs) {
            if_theirs.push(Entry::item(key, theirs.cloned()));
        }
    }
    if if_theirs.is_empty() {
        return None;
    }
    if if_ours.is_empty() {
        if_ours.clone_from(&if_theirs);
    }
    let message = format!("with someone else's there are {}", InventoryError::Overflow);
    Some(Breach::new(message, if_ours, if_theirs))
}

impl Collection<Item> for Inventory {
    fn record(&self, key: &ItemKey) -> Option<&Item> {
        self.get(key)
    }

    #[inline]
    fn replace(&mut self, key: &ItemKey, item: Option<Item>) -> Option<Item> {
        self.put(key, item)
    }

    fn listed(&self) -> Vec<ItemKey> {
        self.everything().into_iter().map(|(key, _)| key.clone()).collect()
    }
}

impl Scalar for Bag {}

impl Scalar for ItemName {}

impl Scalar for Count {
    const SHAPE: Shape = Shape::Integer;
}

record! {
    struct StoredItem {
        /// Left out for the main bag.
        bag: Option<Bag>,
        name: ItemName,
        count: Count,
        position: i64,
    }
}

impl StoredItem {
    fn of(item: &Item) -> Self {
        Self {
            bag: Some(item.bag.clone()).filter(|bag| !bag.is_main()),
            name: ItemName::of(item),
            count: Count::of(item),
            position: item.order,
        }
    }
}

impl Fields for Item {
    fn columns(columns: &mut Vec<Column>) {
        StoredItem::columns(columns);
    }

    fn write(&self, form: &mut Form) {
        StoredItem::of(self).write(form);
    }

    fn read(form: &mut Form) -> Result<Self, Flaw> {
        let StoredItem { bag, name, count, position } = StoredItem::read(form)?;
        let name = name.spelling().clone();
        Ok(Self { bag: bag.unwrap_or_default(), name, count: count.get(), order: position })
    }

    fn facts(&self, facts: &mut Facts) {
        StoredItem::of(self).facts(facts);
    }
}
