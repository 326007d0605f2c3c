//! The lines of an OBJ or MTL file, however it was saved.

use std::borrow::Cow;

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Cuts off a trailing comment. A comment starts a word or follows a number, so `1.#INF` holds none.
fn before_comment(text: &str) -> &str {
    let starts_word = |&at: &usize| {
        text[..at].chars().next_back().is_none_or(|before| before.is_whitespace() || before.is_ascii_digit())
    };
    text.match_indices('#').map(|(at, _)| at).find(starts_word).map_or(text, |at| &text[..at]).trim_end()
}

/// A keyword and what follows it.
pub struct Statement<'a> {
    /// The line's number, counted from 1.
    pub line: usize,
    text: Cow<'a, str>,
}

impl Statement<'_> {
    pub fn keyword(&self) -> &str {
        self.text.split_whitespace().next().unwrap_or_default()
    }

    /// Returns all that follows the keyword as one name, which may hold spaces and hashes.
    pub fn rest(&self) -> &str {
        self.text[self.keyword().len()..].trim()
    }

    /// Returns the words between the keyword and any comment.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        before_comment(self.rest()).split_whitespace()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Parses the words as at least `fewest` numbers. A decimal comma is taken for a point.
    pub fn numbers(&self, fewest: usize) -> Result<Vec<f64>, String> {
        let number = |word: &str| {
            let number = word.parse().or_else(|_| word.replace(',', ".").parse::<f64>()).ok();
            number
                .filter(|&number| (number as f32).is_finite())
                .ok_or_else(|| format!("`{word:.40}` is not a finite number"))
        };
        let numbers: Vec<f64> = self.words().take(8).map(number).collect::<Result<_, _>>()?;
        let too_few = || format!("`{}` needs {fewest} numbers, and has {}", self.keyword(), numbers.len());
        if numbers.len() < fewest { Err(too_few()) } else { Ok(numbers) }
    }
}

/// Splits the text into statements. A line that ends in a backslash goes on in the next.
pub fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    let mut lines = (1..).zip(lines.map(str::trim));
    std::iter::from_fn(move || {
        let (line, first) = lines.find(|(_, text)| !text.is_empty() && !text.starts_with('#'))?;
        let mut text = Cow::from(first);
        let mut last = first;
        while last.ends_with('\\') && before_comment(last).len() == last.len() {
            text.to_mut().pop();
            last = lines.next().unwrap_or_default().1;
            text.to_mut().extend([" ", last]);
        }
        Some(Statement { line, text })
    })
}
