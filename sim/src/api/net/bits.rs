//! Packs values into bits. Whole numbers are Exp-Golomb codes, whose order is the size in bits that is usual for them.

/// One message has no more items than this in all its lists, which bounds the memory that reading it takes.
const MOST_ITEMS: usize = 1 << 20;

#[derive(Default)]
pub struct Writer {
    bytes: Vec<u8>,
    bits: usize,
}

impl Writer {
    /// Writes the low `count` bits of a value, of which there are 56 at most.
    fn write(&mut self, value: u64, count: u32) {
        let (place, shift) = (self.bits / 8, self.bits % 8);
        let started = self.bytes.get(place).copied().unwrap_or(0);
        let word = ((value & ((1 << count) - 1)) << shift | u64::from(started)).to_le_bytes();
        self.bytes.truncate(place);
        self.bytes.extend_from_slice(&word[..(shift + count as usize).div_ceil(8)]);
        self.bits += count as usize;
    }

    pub fn bytes_of(value: &impl Wire) -> Vec<u8> {
        let mut writer = Self::default();
        value.write(&mut writer, 0);
        writer.bytes
    }
}

pub struct Reader<'a> {
    bytes: &'a [u8],
    bits: usize,
    items_left: usize,
}

impl Reader<'_> {
    fn read(&mut self, count: u32) -> Option<u64> {
        let (place, shift) = (self.bits / 8, self.bits % 8);
        let own = self.bytes.get(place..place + (shift + count as usize).div_ceil(8))?;
        let word = own.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        self.bits += count as usize;
        Some(word >> shift & ((1 << count) - 1))
    }

    /// Reads the length of a list. Every item takes a bit at least.
    fn length(&mut self) -> Option<usize> {
        let length = u32::read(self, 0)? as usize;
        self.items_left = self.items_left.checked_sub(length)?;
        (length <= self.bytes.len() * 8 - self.bits).then_some(length)
    }

    /// Returns nothing unless the bytes are exactly one value.
    pub fn value_of<T: Wire>(bytes: &[u8]) -> Option<T> {
        let mut reader = Reader { bytes, bits: 0, items_left: MOST_ITEMS };
        T::read(&mut reader, 0).filter(|_| reader.bits.div_ceil(8) == bytes.len())
    }
}

/// A value that travels. Lists and options pass `order` on to what they hold.
pub trait Wire: Sized {
    fn write(&self, writer: &mut Writer, order: u32);
    fn read(reader: &mut Reader, order: u32) -> Option<Self>;
}

/// Returns how many bits a number takes.
pub fn size_of_unsigned(value: u32, order: u32) -> u32 {
    2 * (u64::from(value) + (1 << order)).ilog2() + 1 - order
}

pub fn size_of_signed(value: i32, order: u32) -> u32 {
    size_of_unsigned(zigzag(value), order)
}

fn zigzag(value: i32) -> u32 {
    (value << 1 ^ value >> 31).cast_unsigned()
}

impl Wire for u32 {
    fn write(&self, writer: &mut Writer, order: u32) {
        let shifted = u64::from(*self) + (1 << order);
        let width = shifted.ilog2();
        writer.write(1 << (width - order), width - order + 1);
        writer.write(shifted, width);
    }

    fn read(reader: &mut Reader, order: u32) -> Option<Self> {
        let mut width = order;
        while reader.read(1)? == 0 {
            width = Some(width + 1).filter(|&width| width <= 32)?;
        }
        ((1 << width | reader.read(width)?) - (1 << order)).try_into().ok()
    }
}

impl Wire for i32 {
    fn write(&self, writer: &mut Writer, order: u32) {
        zigzag(*self).write(writer, order);
    }

    fn read(reader: &mut Reader, order: u32) -> Option<Self> {
        u32::read(reader, order).map(|code| (code >> 1).cast_signed() ^ -(code & 1).cast_signed())
    }
}

impl Wire for u64 {
    fn write(&self, writer: &mut Writer, order: u32) {
        (*self as u32).write(writer, order);
        ((self >> 32) as u32).write(writer, 0);
    }

    fn read(reader: &mut Reader, order: u32) -> Option<Self> {
        Some(u64::from(u32::read(reader, order)?) | u64::from(u32::read(reader, 0)?) << 32)
    }
}

impl Wire for () {
    fn write(&self, _: &mut Writer, _: u32) {}

    fn read(_: &mut Reader, _: u32) -> Option<Self> {
        Some(())
    }
}

impl Wire for bool {
    fn write(&self, writer: &mut Writer, _: u32) {
        writer.write(u64::from(*self), 1);
    }

    fn read(reader: &mut Reader, _: u32) -> Option<Self> {
        reader.read(1).map(|bit| bit == 1)
    }
}

/// Only finite numbers are read.
impl Wire for f32 {
    fn write(&self, writer: &mut Writer, _: u32) {
        writer.write(self.to_bits().into(), 32);
    }

    fn read(reader: &mut Reader, _: u32) -> Option<Self> {
        reader.read(32).map(|bits| f32::from_bits(bits as u32)).filter(|value| value.is_finite())
    }
}

impl Wire for u8 {
    fn write(&self, writer: &mut Writer, _: u32) {
        writer.write((*self).into(), 8);
    }

    fn read(reader: &mut Reader, _: u32) -> Option<Self> {
        reader.read(8).map(|byte| byte as u8)
    }
}

impl Wire for String {
    fn write(&self, writer: &mut Writer, _: u32) {
        self.as_bytes().to_vec().write(writer, 0);
    }

    fn read(reader: &mut Reader, _: u32) -> Option<Self> {
        Self::from_utf8(Vec::read(reader, 0)?).ok()
    }
}

impl<T: Wire> Wire for Box<T> {
    fn write(&self, writer: &mut Writer, order: u32) {
        T::write(self, writer, order);
    }

    fn read(reader: &mut Reader, order: u32) -> Option<Self> {
        T::read(reader, order).map(Self::new)
    }
}

impl<T: Wire> Wire for Option<T> {
    fn write(&self, writer: &mut Writer, order: u32) {
        self.is_some().write(writer, 0);
        self.iter().for_each(|value| value.write(writer, order));
    }

    fn read(reader: &mut Reader, order: u32) -> Option<Self> {
        if bool::read(reader, 0)? { T::read(reader, order).map(Some) } else { Some(None) }
    }
}

impl<T: Wire + Copy + Default, const N: usize> Wire for [T; N] {
    fn write(&self, writer: &mut Writer, order: u32) {
        self.iter().for_each(|value| value.write(writer, order));
    }

    fn read(reader: &mut Reader, order: u32) -> Option<Self> {
        let mut values = [T::default(); N];
        for value in &mut values {
            *value = T::read(reader, order)?;
        }
        Some(values)
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, writer: &mut Writer, order: u32) {
        (self.len() as u32).write(writer, 0);
        self.iter().for_each(|value| value.write(writer, order));
    }

    fn read(reader: &mut Reader, order: u32) -> Option<Self> {
        (0..reader.length()?).map(|_| T::read(reader, order)).collect()
    }
}

/// The first number of a list has this order, and the gaps after it the list's own.
const FIRST_ORDER: u32 = 10;

/// Values under rising numbers, of which only the gaps are sent.
#[derive(Clone, Debug, PartialEq)]
pub struct Numbered<T>(pub Vec<(u32, T)>);

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> FromIterator<(u32, T)> for Numbered<T> {
    /// No two may have the same number.
    fn from_iter<I: IntoIterator<Item = (u32, T)>>(items: I) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        items.sort_unstable_by_key(|&(number, _)| number);
        Self(items)
    }
}

impl<T> Numbered<T> {
    pub fn get(&self, number: u32) -> Option<&T> {
        self.0.binary_search_by_key(&number, |&(own, _)| own).ok().map(|place| &self.0[place].1)
    }
}

impl<T: Wire> Wire for Numbered<T> {
    fn write(&self, writer: &mut Writer, order: u32) {
        (self.0.len() as u32).write(writer, 0);
        let mut last = None;
        for (number, value) in &self.0 {
            match last.replace(*number) {
                Some(last) => (number - last - 1).write(writer, order),
                None => number.write(writer, FIRST_ORDER),
            }
            value.write(writer, 0);
        }
    }

    fn read(reader: &mut Reader, order: u32) -> Option<Self> {
        let mut items: Vec<(u32, T)> = Vec::new();
        for _ in 0..reader.length()? {
            let number = match items.last() {
                Some(&(last, _)) => last.checked_add(1)?.checked_add(u32::read(reader, order)?)?,
                None => u32::read(reader, FIRST_ORDER)?,
            };
            items.push((number, T::read(reader, 0)?));
        }
        Some(Self(items))
    }
}

/// A set of numbers, as the first of each run and how many more that has.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Runs(Vec<(u32, u32)>);

impl Runs {
    /// Returns the set of every number.
    pub fn all() -> Self {
        Self(vec![(0, u32::MAX)])
    }

    pub fn contains(&self, number: u32) -> bool {
        self.0.iter().any(|&(first, more)| (first..=first + more).contains(&number))
    }

    /// Adds a number that is higher than all before it.
    pub fn push(&mut self, number: u32) {
        match self.0.last_mut() {
            Some((first, more)) if *first + *more + 1 == number => *more += 1,
            _ => self.0.push((number, 0)),
        }
    }

    /// Returns those under `limit`, in order. One short run can stand for billions.
    pub fn under(&self, limit: usize) -> impl Iterator<Item = u32> {
        let all = self.0.iter().flat_map(|&(first, more)| first..=first + more);
        all.take_while(move |&number| (number as usize) < limit)
    }
}

impl FromIterator<u32> for Runs {
    /// The numbers must rise.
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut runs = Self::default();
        numbers.into_iter().for_each(|number| runs.push(number));
        runs
    }
}

impl Wire for Runs {
    fn write(&self, writer: &mut Writer, order: u32) {
        (self.0.len() as u32).write(writer, 0);
        let mut last = None;
        for &(first, more) in &self.0 {
            match last.replace(first + more) {
                Some(last) => (first - last - 2).write(writer, order),
                None => first.write(writer, FIRST_ORDER),
            }
            more.write(writer, 0);
        }
    }

    fn read(reader: &mut Reader, order: u32) -> Option<Self> {
        let mut runs: Vec<(u32, u32)> = Vec::new();
        for _ in 0..reader.length()? {
            let first = match runs.last() {
                Some(&(first, more)) => (first + more).checked_add(2)?.checked_add(u32::read(reader, order)?)?,
                None => u32::read(reader, FIRST_ORDER)?,
            };
            runs.push((first, u32::read(reader, 0).filter(|&more| first.checked_add(more).is_some())?));
        }
        Some(Self(runs))
    }
}

/// Declares a struct or an enum that travels. A number after a field is its order. Earlier variants take fewer bits.
macro_rules! wire {
    ($(#[$meta:meta])* pub struct $name:ident {
        $($(#[$doc:meta])* pub $field:ident: $kind:ty $(= $order:expr)?,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name { $($(#[$doc])* pub $field: $kind,)* }

        impl $crate::api::net::bits::Wire for $name {
            fn write(&self, writer: &mut $crate::api::net::bits::Writer, _: u32) {
                $($crate::api::net::bits::Wire::write(&self.$field, writer, 0 $(+ $order)?);)*
            }

            fn read(reader: &mut $crate::api::net::bits::Reader, _: u32) -> Option<Self> {
                Some(Self { $($field: $crate::api::net::bits::Wire::read(reader, 0 $(+ $order)?)?,)* })
            }
        }
    };
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$doc:meta])* $tag:literal => $variant:ident $({ $($field:ident: $kind:ty $(= $order:expr)?),* })?,)*
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub enum $name { $($(#[$doc])* $variant $({ $($field: $kind),* })?,)* }

        impl $crate::api::net::bits::Wire for $name {
            fn write(&self, writer: &mut $crate::api::net::bits::Writer, _: u32) {
                match self {
                    $(Self::$variant $({ $($field),* })? => {
                        <u32 as $crate::api::net::bits::Wire>::write(&$tag, writer, 0);
                        $($($crate::api::net::bits::Wire::write($field, writer, 0 $(+ $order)?);)*)?
                    })*
                }
            }

            fn read(reader: &mut $crate::api::net::bits::Reader, _: u32) -> Option<Self> {
                Some(match <u32 as $crate::api::net::bits::Wire>::read(reader, 0)? {
                    $($tag => Self::$variant $({
                        $($field: $crate::api::net::bits::Wire::read(reader, 0 $(+ $order)?)?),*
                    })?,)*
                    _ => return None,
                })
            }
        }
    };
}
pub(crate) use wire;
