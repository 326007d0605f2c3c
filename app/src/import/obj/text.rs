//! The lines of an OBJ or MTL file, however it was saved.

use std::borrow::Cow;

/// UTF-8 or UTF-16, or else Latin-1, as old exporters wrote names.
pub fn decode(bytes: Vec<u8>) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit)).map(|found| found.unwrap_or('?')).collect()
    };
    match bytes[..] {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| error.into_bytes().into_iter().map(char::from).collect()),
    }
}

/// A keyword and what follows it.
pub struct Statement<'a> {
    /// From 1.
    pub line: usize,
    text: Cow<'a, str>,
}

impl Statement<'_> {
    pub fn keyword(&self) -> &str {
        self.text.split_whitespace().next().unwrap_or_default()
    }

    /// As a name, which may hold spaces and hashes.
    pub fn rest(&self) -> &str {
        self.text[self.keyword().len()..].trim()
    }

    /// Up to any comment.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.rest().split('#').next().unwrap_or_default().split_whitespace()
    }

    /// At least `fewest` numbers. A decimal comma is taken for a point.
    pub fn numbers(&self, fewest: usize) -> Result<Vec<f32>, String> {
        let number = |word: &str| {
            let number = word.parse().or_else(|_| word.replace(',', ".").parse::<f32>()).ok();
            number.filter(|number| number.is_finite()).ok_or_else(|| format!("`{word:.40}` is not a finite number"))
        };
        let numbers: Vec<f32> = self.words().take(8).map(number).collect::<Result<_, _>>()?;
        let too_few = || format!("`{}` needs {fewest} numbers, and has {}", self.keyword(), numbers.len());
        if numbers.len() < fewest { Err(too_few()) } else { Ok(numbers) }
    }
}

/// A line that ends in a backslash goes on in the next.
pub fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let ending = if text.contains('\n') { '\n' } else { '\r' };
    let mut lines = (1..).zip(text.trim_start_matches('\u{feff}').split(ending).map(str::trim));
    std::iter::from_fn(move || {
        let (line, first) = lines.find(|(_, text)| !text.is_empty() && !text.starts_with('#'))?;
        let mut text = Cow::from(first);
        while text.ends_with('\\') {
            text.to_mut().pop();
            text.to_mut().extend([" ", lines.next().unwrap_or_default().1]);
        }
        Some(Statement { line, text })
    })
}
