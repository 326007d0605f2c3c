//! Hands serde the insides of lists, structs, maps and variants.

use super::super::problem::Problem;
use super::super::tree::{Item, Kind};
use super::Reader;
use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

/// The items of a group that have not been read yet.
pub(super) struct Items<'t> {
    pub parent: Reader<'t>,
    pub remaining: &'t [Item],
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Problem;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Problem> {
        let item = self.remaining.split_off_first();
        item.map(|item| self.parent.child(&item.value, None).read(seed)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.remaining.len())
    }
}

impl<'de> MapAccess<'de> for Items<'_> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Problem> {
        let key = self.remaining.first().and_then(|item| item.key.as_deref());
        key.map(|key| self.parent.child(key, None).read(seed)).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Problem> {
        let item = self.remaining.split_off_first();
        let item = item.ok_or_else(|| Problem::new("a value is missing here"))?;
        let key = item.key.as_deref();
        let field = key.and_then(|key| key.name(self.parent.text));
        self.parent.child(&item.value, field).read(seed)
    }
}

impl<'de> EnumAccess<'de> for Reader<'_> {
    type Error = Problem;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Problem> {
        let name = StrDeserializer::<Problem>::new(self.name().unwrap_or_default());
        Ok((seed.deserialize(name)?, self))
    }
}

impl<'de> VariantAccess<'de> for Reader<'_> {
    type Error = Problem;

    fn unit_variant(self) -> Result<(), Problem> {
        match (&self.node.kind, self.name()) {
            (Kind::Group(group), Some(name)) if !group.items.is_empty() => {
                Err(Problem::new(format!("`{name}` takes no values")))
            }
            _ => Ok(()),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Problem> {
        self.at(&self.tuple_items(1)?[0].value).read(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_seq(self.over(self.tuple_items(length)?))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: &'static [&'static str], visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_map(self.over(self.fields(fields)?))
    }
}

impl<'t> Reader<'t> {
    pub(super) fn over(self, items: &'t [Item]) -> Items<'t> {
        Items { parent: self, remaining: items }
    }
}
