//! Declaring stored data. A struct that `record!` declares can be written out, read back, merged
//! and told apart field by field, and no store or merge needs to know its fields.

mod facts;
mod form;
mod id;
mod merger;
mod name;
mod part;
mod terms;

pub use facts::Facts;
pub use form::{Datum, Flaw, Form};
pub use id::{Id, Mint};
pub use merger::{Merger, Versions, Winner};
pub use name::NameKey;
pub(crate) use part::group;
pub use part::{Column, Part, Scalar, Shape, Unshown};
pub use terms::Terms;

/// A struct whose fields are stored.
pub trait Fields: Clone + PartialEq {
    fn columns(columns: &mut Vec<Column>);

    fn write(&self, form: &mut Form);

    /// Takes its own fields out of `form`.
    fn read(form: &mut Form) -> Result<Self, Flaw>;

    fn facts(&self, facts: &mut Facts);

    /// Without fields of its own to go by, a record changes as a whole.
    fn merge_fields(versions: Versions<&Self>, merger: &mut Merger) -> Self {
        merger.pick("record", versions, |record| Some(record.all_facts().summary().into())).clone()
    }

    fn all_columns() -> Vec<Column> {
        let mut columns = Vec::new();
        Self::columns(&mut columns);
        columns
    }

    fn form(&self) -> Form {
        let mut form = Form::default();
        self.write(&mut form);
        form
    }

    /// What differs in `new`, as in `price 900 to 850`; safe to print.
    fn changes_to(&self, new: &Self) -> String {
        let differences = self.all_facts().differences(new.all_facts());
        let changes: Vec<_> = differences.iter().map(ToString::to_string).collect();
        crate::text::visible(&changes.join(", ")).into_owned()
    }

    fn all_facts(&self) -> Facts {
        let mut facts = Facts::default();
        self.facts(&mut facts);
        facts
    }
}

/// Declares a struct with `Fields`. Each field's type is a `Part`, and is stored under the
/// field's name, or the one after `as`. Changing a declaration changes the stored format.
macro_rules! record {
    (@name $field:ident) => { stringify!($field) };
    (@name $field:ident $name:literal) => { $name };
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $record:ident {
            $($(#[$about:meta])* $field:ident $(as $name:literal)?: $part:ty,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        $visibility struct $record {
            $($(#[$about])* pub $field: $part,)*
        }

        const _: () = {
            use $crate::record::{Column, Facts, Fields, Flaw, Form, Merger, Part, Versions, record};

            impl Fields for $record {
                fn columns(columns: &mut Vec<Column>) {
                    $(<$part as Part>::columns(record!(@name $field $($name)?), columns);)*
                }

                fn write(&self, form: &mut Form) {
                    $(Part::write(&self.$field, record!(@name $field $($name)?), form);)*
                }

                fn read(form: &mut Form) -> Result<Self, Flaw> {
                    Ok(Self { $($field: Part::read(record!(@name $field $($name)?), form)?,)* })
                }

                fn facts(&self, facts: &mut Facts) {
                    $(Part::facts(&self.$field, record!(@name $field $($name)?), facts);)*
                }

                fn merge_fields(versions: Versions<&Self>, merger: &mut Merger) -> Self {
                    Self { $($field: Part::merge(
                        record!(@name $field $($name)?),
                        versions.map(|record| &record.$field),
                        merger,
                    ),)* }
                }
            }
        };
    };
}
pub(crate) use record;
