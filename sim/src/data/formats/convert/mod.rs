//! Converts between the live types and the frozen ones.
//!
//! A field that a live type gains gets its default here. Nothing is checked: whoever reads a file validates the result.

/// Converts both ways between a live enum and its frozen namesake, whose variants hold only plain numbers.
macro_rules! same_variants {
    ($name:ident: $($variant:ident $(($item:ident))? $({ $($field:ident),* })?),*) => {
        same_variants!($name => v1::$name: $($variant $(($item))? $({ $($field),* })?),*);
        same_variants!(v1::$name => $name: $($variant $(($item))? $({ $($field),* })?),*);
    };
    ($from:ty => $to:ty: $($variant:ident $(($item:ident))? $({ $($field:ident),* })?),*) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                type Source = $from;
                match value {
                    $(Source::$variant $(($item))? $({ $($field),* })? => Self::$variant $(($item))? $({ $($field),* })?,)*
                }
            }
        }
    };
}

mod additions;
mod appearance;
mod archetype;
mod geometry;

/// Converts each item of a list.
fn each<Item, Converted: From<Item>, List: FromIterator<Converted> + std::ops::Deref<Target = [Converted]>>(
    items: impl IntoIterator<Item = Item>,
) -> List {
    items.into_iter().map(Converted::from).collect()
}
