//! Builds a [`Value`] from anything that serde can serialise.

use super::diagnostic::excerpt;
use super::number::float_text;
use super::problem::Problem;
use super::quoted::{FILE_PATH_TYPE, key_identity, quote, quote_literally};
use super::value::{Compound, Entry, Shape, Value};
use serde::ser::{self, Serialize};
use std::collections::HashSet;

type Name = &'static str;
type Built = Result<Value, Problem>;
type Begun = Result<Compound, Problem>;

pub(super) struct ValueSerializer {
    pub is_file_path: bool,
}

fn begin(shape: Shape, variant: Option<Name>) -> Begun {
    Ok(Compound { shape, variant, entries: Vec::new() })
}

fn wrap(name: Name, value: Value) -> Built {
    let mut wrapper = begin(Shape::Tuple, Some(name))?;
    wrapper.entries.push(Entry { key: None, value });
    Ok(Value::Compound(wrapper))
}

impl Compound {
    fn push<T: Serialize + ?Sized>(&mut self, key: Option<Name>, value: &T) -> Result<(), Problem> {
        self.entries.push(Entry { key: key.map(str::to_owned), value: Value::of(value)? });
        Ok(())
    }
}

macro_rules! displayed {
    ($($method:ident $type:ty,)*) => {$(
        fn $method(self, value: $type) -> Built {
            Ok(Value::Atom(value.to_string()))
        }
    )*};
}

macro_rules! floats {
    ($($method:ident $type:ty,)*) => {$(
        fn $method(self, value: $type) -> Built {
            let unwritable = || Problem::new(format!("cannot save {value}: numbers must be finite"));
            float_text(value).map(Value::Atom).ok_or_else(unwritable)
        }
    )*};
}

impl ser::Serializer for ValueSerializer {
    type Ok = Value;
    type Error = Problem;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    displayed! {
        serialize_bool bool,
        serialize_i8 i8,
        serialize_i16 i16,
        serialize_i32 i32,
        serialize_i64 i64,
        serialize_u8 u8,
        serialize_u16 u16,
        serialize_u32 u32,
        serialize_u64 u64,
    }

    floats! {
        serialize_f32 f32,
        serialize_f64 f64,
    }

    fn serialize_char(self, value: char) -> Built {
        self.serialize_str(&value.to_string())
    }

    fn serialize_str(self, text: &str) -> Built {
        Ok(Value::Atom(if self.is_file_path { quote_literally(text) } else { quote(text) }))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Built {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Built {
        Ok(Value::Atom("None".into()))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Built {
        match value.serialize(self)? {
            // Left bare, this would read back as the outer `None`.
            inner if inner.is_none() => wrap("Some", inner),
            inner => Ok(inner),
        }
    }

    fn serialize_unit(self) -> Built {
        begin(Shape::Tuple, None).map(Value::Compound)
    }

    fn serialize_unit_struct(self, _: Name) -> Built {
        self.serialize_unit()
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Built {
        Ok(Value::Atom(variant.into()))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Built {
        value.serialize(Self { is_file_path: self.is_file_path || name == FILE_PATH_TYPE })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: Name, _: u32, variant: Name, value: &T) -> Built {
        wrap(variant, Value::of(value)?)
    }

    fn serialize_seq(self, _: Option<usize>) -> Begun {
        begin(Shape::List, None)
    }

    fn serialize_tuple(self, _: usize) -> Begun {
        begin(Shape::Tuple, None)
    }

    fn serialize_tuple_struct(self, _: Name, _: usize) -> Begun {
        begin(Shape::Tuple, None)
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Begun {
        begin(Shape::Tuple, Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Begun {
        begin(Shape::Map, None)
    }

    fn serialize_struct(self, name: Name, _: usize) -> Begun {
        begin(Shape::Struct(name), None)
    }

    fn serialize_struct_variant(self, name: Name, _: u32, variant: Name, _: usize) -> Begun {
        begin(Shape::Struct(name), Some(variant))
    }
}

macro_rules! collectors {
    ($($trait:ident $method:ident($($key:ident)?),)*) => {$(
        impl ser::$trait for Compound {
            type Ok = Value;
            type Error = Problem;

            fn $method<T: Serialize + ?Sized>(
                &mut self,
                $($key: Name,)?
                value: &T,
            ) -> Result<(), Problem> {
                self.push(None$(.or(Some($key)))?, value)
            }

            fn end(self) -> Built {
                Ok(Value::Compound(self))
            }
        }
    )*};
}

collectors! {
    SerializeSeq serialize_element(),
    SerializeTuple serialize_element(),
    SerializeTupleStruct serialize_field(),
    SerializeTupleVariant serialize_field(),
    SerializeStruct serialize_field(key),
    SerializeStructVariant serialize_field(key),
}

impl ser::SerializeMap for Compound {
    type Ok = Value;
    type Error = Problem;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Problem> {
        self.push(None, key)
    }

    /// Turns the entry that `serialize_key` pushed into the key of this value.
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Problem> {
        let Some(Value::Atom(key)) = self.entries.pop().map(|entry| entry.value) else {
            return Err(Problem::new("a key must be text, a number or a name"));
        };
        self.entries.push(Entry { key: Some(key), value: Value::of(value)? });
        Ok(())
    }

    fn end(self) -> Built {
        let mut seen = HashSet::new();
        let mut keys = self.entries.iter().filter_map(|it| it.key.as_deref());
        if let Some(key) = keys.find(|key| !seen.insert(key_identity(key))) {
            let cause = format!("cannot save {} twice", excerpt(key));
            return Err(Problem::new(cause).with_help("letter case does not tell names apart"));
        }
        Ok(Value::Compound(self))
    }
}
