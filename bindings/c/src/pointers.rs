//! Checks C's pointers, and reads and writes through them.

use crate::error::{Error, Result};
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

pub fn given<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| Error::argument(format!("`{name}` must not be null")))
}

/// An empty array may be null.
pub unsafe fn array<'a, T>(items: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Error::argument(format!("`{name}` cannot have {count} items")));
    }
    given((!items.is_null()).then_some(()), name)?;
    Ok(unsafe { std::slice::from_raw_parts(items, count) })
}

pub unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    given((!text.is_null()).then_some(()), name)?;
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| Error::argument(format!("`{name}` must be UTF-8")))
}

/// Where to put an array's address and its count.
pub struct ArrayOut<'a, T>(&'a mut MaybeUninit<*const T>, &'a mut MaybeUninit<usize>);

impl<'a, T> ArrayOut<'a, T> {
    /// Both are set to an empty array, which is what a failed call leaves.
    pub fn new(
        items: Option<&'a mut MaybeUninit<*const T>>,
        count: Option<&'a mut MaybeUninit<usize>>,
    ) -> Result<Self> {
        let mut out = Self(given(items, "items")?, given(count, "count")?);
        out.lend(&[]);
        Ok(out)
    }

    pub fn lend(&mut self, items: &[T]) {
        self.0.write(address_of(items));
        self.1.write(items.len());
    }

    /// Lends these items, which `buffer` keeps.
    pub fn fill(&mut self, buffer: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
        buffer.clear();
        buffer.extend(items);
        self.lend(buffer);
    }
}

/// Returns null for an empty array.
pub fn address_of<T>(items: &[T]) -> *const T {
    if items.is_empty() { std::ptr::null() } else { items.as_ptr() }
}

/// Holds what has pointers into the same owner's memory, which moves between threads with it.
pub struct Lent<T>(pub Vec<T>);

unsafe impl<T> Send for Lent<T> {}

impl<T> Default for Lent<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
