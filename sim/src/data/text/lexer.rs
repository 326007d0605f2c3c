//! Cuts text into tokens, and steps over the blanks and comments between them.

use super::problem::Problem;
use super::tree::{Bracket, Span};

pub(super) const LINE_BREAKS: [char; 2] = ['\n', '\r'];
pub(super) const RAW_NAME_PREFIX: &str = "r#";
const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '«', '»'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token {
    Open(Bracket),
    Close(Bracket),
    Comma,
    Colon,
    Name,
    Number,
    Quoted,
    End,
}

pub(super) struct Lexer<'t> {
    text: &'t str,
    position: usize,
}

impl<'t> Lexer<'t> {
    /// Starts after any `#![..]` headers. The reader accepts what every extension allows, whether it is enabled or not.
    pub fn new(text: &'t str) -> Result<Self, Problem> {
        let mut lexer = Self { text, position: 0 };
        while lexer.skip_header()? {}
        Ok(lexer)
    }

    /// Steps over one header, and returns whether there was one.
    fn skip_header(&mut self) -> Result<bool, Problem> {
        self.skip_blanks()?;
        let start = self.position;
        for expected in ['#', '!', '['] {
            if !self.rest().starts_with(expected) {
                self.position = start;
                return Ok(false);
            }
            self.position += 1;
            self.skip_blanks()?;
        }
        while !self.rest().starts_with(']') {
            match self.rest().chars().next() {
                None | Some('[') => {
                    return Err(Problem::new("this header is never closed with `]`").at(start..start + 1));
                }
                Some(c) if c == '"' || is_in_name(c) => self.position = self.next_token()?.1.end,
                Some(c) => self.position += c.len_utf8(),
            }
            self.skip_blanks()?;
        }
        self.position += 1;
        Ok(true)
    }

    pub fn next_token(&mut self) -> Result<(Token, Span), Problem> {
        self.skip_blanks()?;
        let (start, rest) = (self.position, self.rest());
        let Some(first) = rest.chars().next() else {
            return Ok((Token::End, start..start));
        };
        let here = |problem: Problem| problem.at(start..start + first.len_utf8());
        let (token, length) = match first {
            '(' => (Token::Open(Bracket::Round), 1),
            '[' => (Token::Open(Bracket::Square), 1),
            '{' => (Token::Open(Bracket::Curly), 1),
            ')' => (Token::Close(Bracket::Round), 1),
            ']' => (Token::Close(Bracket::Square), 1),
            '}' => (Token::Close(Bracket::Curly), 1),
            ',' => (Token::Comma, 1),
            ':' => (Token::Colon, 1),
            '"' => (Token::Quoted, quoted_length(rest).map_err(here)?),
            'r' if rest[1..].trim_start_matches('#').starts_with('"') => {
                (Token::Quoted, raw_length(rest).map_err(here)?)
            }
            'b' if let Some(length) = byte_literal_length(rest) => (Token::Number, length),
            '0'..='9' | '+' | '-' | '.' => (Token::Number, number_length(rest)),
            _ if is_in_name(first) => {
                let word = rest.strip_prefix(RAW_NAME_PREFIX).filter(|word| word.starts_with(is_in_name));
                (Token::Name, rest.len() - word.unwrap_or(rest).trim_start_matches(is_in_name).len())
            }
            _ => return Err(here(unexpected_character(first))),
        };
        self.position += length;
        Ok((token, start..self.position))
    }

    fn rest(&self) -> &'t str {
        &self.text[self.position..]
    }

    fn skip_blanks(&mut self) -> Result<(), Problem> {
        loop {
            let rest = self.rest().trim_start_matches(is_blank);
            self.position = self.text.len() - rest.len();
            match comment_length(rest) {
                Some(length) => self.position += length,
                None if rest.starts_with("/*") => {
                    return Err(
                        Problem::new("this comment is never closed with `*/`").at(self.position..self.position + 2)
                    );
                }
                None => return Ok(()),
            }
        }
    }
}

/// Returns whether a character is white space, or one of the invisible characters that come with pasted text.
pub(super) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}')
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn line_start(text: &str, position: usize) -> usize {
    text[..position].rfind(LINE_BREAKS).map_or(0, |end| end + 1)
}

/// Returns the blanks that a line starts with.
pub(super) fn indentation(line: &str) -> &str {
    let end = line.find(|c| !is_blank(c) || LINE_BREAKS.contains(&c));
    &line[..end.unwrap_or(line.len())]
}

/// Returns the length of the complete comment that `text` starts with, less any line ending.
pub(super) fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(text.find(LINE_BREAKS).unwrap_or(text.len()));
    }
    let mut rest = text.strip_prefix("/*")?.as_bytes();
    let mut depth = 1;
    while depth > 0 {
        let (step, length) = match rest {
            [b'/', b'*', ..] => (1, 2),
            [b'*', b'/', ..] => (-1, 2),
            [_, ..] => (0, 1),
            [] => return None,
        };
        depth += step;
        rest = &rest[length..];
    }
    Some(text.len() - rest.len())
}

/// Returns the length of the number that `text` starts with. Letters count too, so that `3m` is reported as one bad
/// number.
fn number_length(text: &str) -> usize {
    let mut sign_allowed = true;
    let end = text.find(|c| {
        let belongs = is_in_name(c) || c == '.' || (sign_allowed && matches!(c, '+' | '-'));
        sign_allowed = matches!(c, 'e' | 'E') || (sign_allowed && c == '_');
        !belongs
    });
    end.unwrap_or(text.len())
}

/// Returns the length of the `b'a'` or `b'\x61'` that `text` starts with.
fn byte_literal_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'b', b'\'', b'\\', b'x', _, _, b'\'', ..] => Some(7),
        [b'b', b'\'', b'\\', _, b'\'', ..] => Some(5),
        [b'b', b'\'', _, b'\'', ..] => Some(4),
        _ => None,
    }
}

fn quoted_length(text: &str) -> Result<usize, Problem> {
    let mut escaped = false;
    let closer = text[1..].find(|c| {
        let closes = c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    });
    let (quoted, after) = text.split_at(closer.ok_or_else(|| unclosed_text(text))? + 2);

    // With one quote missing, the next text's opener closes this one. What follows shows it.
    let next = after.chars().find(|&c| !is_blank(c));
    let ends_plausibly = next.is_none_or(|c| ",:)]}/".contains(c));
    if after.starts_with(is_in_name) || (quoted.contains(LINE_BREAKS) && !ends_plausibly) {
        return Err(unclosed_text(quoted));
    }
    Ok(quoted.len())
}

fn raw_length(text: &str) -> Result<usize, Problem> {
    let hashes = |text: &str| text.len() - text.trim_start_matches('#').len();
    let fence = hashes(&text[1..]);
    let mut ends = text.match_indices('"').skip(1).map(|(quote, _)| quote + 1);
    let end = ends.find(|&end| hashes(&text[end..]) >= fence);
    end.map(|end| end + fence).ok_or_else(|| unclosed_text(""))
}

fn unclosed_text(text: &str) -> Problem {
    let problem = Problem::new("this text is never closed with `\"`");
    let line = text.split(LINE_BREAKS).next().unwrap_or_default();
    if line.contains("\\\"") {
        problem.with_help("a backslash before a quote keeps the text open")
    } else if line.contains(CURLY_QUOTES) {
        problem.with_help("a curly quote does not close it")
    } else {
        problem
    }
}

fn unexpected_character(c: char) -> Problem {
    let help = match c {
        _ if CURLY_QUOTES.contains(&c) => {
            return Problem::new(format!("`{c}` is a curly quote"))
                .with_help("put text in straight quotes: \"like this\"");
        }
        '\'' | '`' => "put text in double quotes: \"like this\"",
        '=' => "write `:` between a name and its value",
        ';' => "separate values with `,`",
        '#' | '/' => "a comment starts with `//`",
        '−' | '–' | '—' => "write a minus sign as `-`",
        '%' | '°' => "write numbers without units",
        '\0' => {
            return Problem::new("a zero byte does not belong here")
                .with_help("UTF-16 needs a byte-order mark; save the file as UTF-8");
        }
        _ if c.is_ascii_graphic() => return Problem::new(format!("`{c}` does not belong here")),
        _ => {
            let code = u32::from(c);
            return Problem::new(format!("the character U+{code:04X} does not belong here"));
        }
    };
    Problem::new(format!("`{c}` does not belong here")).with_help(help)
}
