//! Answers each of serde's requests from one node.

use super::super::diagnostic::suggestion;
use super::super::number::{names_a_non_finite, parse_float, parse_integer};
use super::super::problem::Problem;
use super::super::quoted::FILE_PATH_TYPE;
use super::super::tree::{Bracket, Kind};
use super::Reader;
use serde::de::{Deserializer, Visitor};

macro_rules! integers {
    ($($method:ident $visit:ident $type:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
            visitor.$visit(self.integer(<$type>::MIN.into()..=<$type>::MAX.into())?)
        }
    )*};
}

macro_rules! same_as {
    ($($method:ident $other:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
            self.$other(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Problem;

    integers! {
        deserialize_i8 visit_i8 i8,
        deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64,
        deserialize_u8 visit_u8 u8,
        deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64,
    }

    same_as! {
        deserialize_char deserialize_string,
        deserialize_str deserialize_string,
        deserialize_bytes deserialize_seq,
        deserialize_byte_buf deserialize_seq,
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let this = self.without_some();
        match &this.node.kind {
            Kind::Quoted => this.deserialize_string(visitor),
            Kind::Number => match parse_integer(this.written()) {
                Ok(whole) if u64::try_from(whole).is_ok() => this.deserialize_u64(visitor),
                Ok(whole) if i64::try_from(whole).is_ok() => this.deserialize_i64(visitor),
                _ => this.deserialize_f64(visitor),
            },
            Kind::Name => match this.written() {
                "true" | "false" => this.deserialize_bool(visitor),
                "None" => visitor.visit_none(),
                word if names_a_non_finite(word) => this.deserialize_f64(visitor),
                word => visitor.visit_str(word),
            },
            Kind::Group(group) if group.has_keys() || group.bracket == Bracket::Curly => {
                visitor.visit_map(this.over(&group.items))
            }
            Kind::Group(group) => visitor.visit_seq(this.over(&group.items)),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let this = self.without_some();
        let value = this.written().parse();
        visitor.visit_bool(value.map_err(|_| this.must_be("`true` or `false`"))?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_f32(self.number(parse_float)?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_f64(self.number(parse_float)?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_string(self.string()?)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        if self.name() == Some("None") && self.node.items().is_empty() {
            return visitor.visit_none();
        }
        visitor.visit_some(self.at(self.node.inside_some(self.text).unwrap_or(self.node)))
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        self.without_some().tuple_items(0)?;
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Problem> {
        let this = self.without_some();
        this.check_name(name)?;
        this.fields(&[])?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value, Problem> {
        let this = self.without_some();
        let is_own_wrapper = this.name().is_none_or(|written| written == name);
        let inner = if is_own_wrapper { this.node.wrapped() } else { None };
        visitor.visit_newtype_struct(Reader {
            is_file_path: self.is_file_path || name == FILE_PATH_TYPE,
            ..self.at(inner.unwrap_or(self.node))
        })
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let this = self.without_some();
        visitor.visit_seq(this.over(this.items_in(Bracket::Square, "a list in `[..]`")?))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Problem> {
        let this = self.without_some();
        if this.type_name().is_some() {
            return Err(this.must_be(&format!("{length} values in `(..)`")));
        }
        visitor.visit_seq(this.over(this.tuple_items(length)?))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let this = self.without_some();
        this.check_name(name)?;
        visitor.visit_seq(this.over(this.tuple_items(length)?))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        let this = self.without_some();
        visitor.visit_map(this.over(this.map_entries()?))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let this = self.without_some();
        this.check_name(name)?;
        visitor.visit_map(this.over(this.fields(fields)?))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        let this = self.without_some();
        if this.name().is_some() {
            return visitor.visit_enum(this);
        }
        let problem = match this.node.kind {
            Kind::Quoted => this.must_be("a name without quotes"),
            Kind::Group(_) => this.must_be("a name before its brackets"),
            _ => this.must_be("a name"),
        };
        Err(match suggestion(this.written().trim_matches('"'), variants) {
            Some(help) => problem.with_help(help),
            None => problem,
        })
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.name() {
            Some(name) => visitor.visit_str(name),
            None => self.deserialize_string(visitor),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        visitor.visit_unit()
    }
}
