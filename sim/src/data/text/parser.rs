//! Builds the syntax tree from tokens.

use super::diagnostic::{Place, excerpt};
use super::lexer::{Lexer, Token, indentation, line_start};
use super::problem::{DECIMAL_COMMA_HELP, Problem};
use super::tree::{Bracket, Group, Item, Kind, Node, Span};
use super::{MAX_NESTING, MAX_VALUES};

pub(super) fn parse_tree(text: &str) -> Result<Node, Problem> {
    let mut lexer = Lexer::new(text)?;
    let (token, span) = lexer.next_token()?;
    if token == Token::End {
        return Err(Problem::new("the file is empty").at(0..0));
    }
    let mut parser = Parser { text, lexer, token, span, values: 0 };
    let root = parser.value(0)?;
    if parser.token == Token::Comma {
        parser.advance()?;
    }
    if parser.token != Token::End {
        return Err(Problem::new("there is more text after the end")
            .with_help("a file holds one value; look for a bracket that closes too early")
            .at(parser.span));
    }
    Ok(root)
}

struct Parser<'t> {
    text: &'t str,
    lexer: Lexer<'t>,
    /// The next token, not yet taken.
    token: Token,
    span: Span,
    values: usize,
}

impl Parser<'_> {
    /// Takes the next token and returns its span.
    fn advance(&mut self) -> Result<Span, Problem> {
        let (token, span) = self.lexer.next_token()?;
        self.token = token;
        Ok(std::mem::replace(&mut self.span, span))
    }

    fn value(&mut self, depth: usize) -> Result<Node, Problem> {
        self.values += 1;
        if self.values > MAX_VALUES {
            return Err(Problem::new(format!("the file has more than {MAX_VALUES} values")).at(self.span.clone()));
        }
        let kind = match self.token {
            Token::Open(bracket) => return self.group(None, bracket, depth),
            Token::Name => Kind::Name,
            Token::Number => Kind::Number,
            Token::Quoted => Kind::Quoted,
            _ => return Err(Problem::new("a value is missing here").at(self.span.clone())),
        };
        let span = self.advance()?;
        if matches!(kind, Kind::Name) && self.token == Token::Open(Bracket::Round) {
            return self.group(Some(span), Bracket::Round, depth);
        }
        Ok(Node { span, kind })
    }

    fn group(&mut self, name: Option<Span>, bracket: Bracket, depth: usize) -> Result<Node, Problem> {
        if depth == MAX_NESTING {
            let cause = format!("brackets are nested more than {MAX_NESTING} deep");
            return Err(Problem::new(cause).at(self.span.clone()));
        }
        let opener = self.advance()?.start;
        let mut items = Vec::new();
        while !matches!(self.token, Token::Close(_) | Token::End) {
            items.push(self.item(depth + 1)?);
        }
        items.shrink_to_fit();
        let group = Group { name, bracket, opener, closer: self.span.start, items };
        if self.token != Token::Close(bracket) {
            return Err(self.unclosed_group(&group));
        }
        self.check_keys(&group)?;
        let start = group.name.as_ref().map_or(opener, |name| name.start);
        Ok(Node { span: start..self.advance()?.end, kind: Kind::Group(Box::new(group)) })
    }

    fn item(&mut self, depth: usize) -> Result<Item, Problem> {
        let mut value = self.value(depth)?;
        let mut key = None;
        if self.token == Token::Colon {
            self.advance()?;
            key = Some(Box::new(std::mem::replace(&mut value, self.value(depth)?)));
        }
        let comma = match self.token {
            Token::Comma => Some(self.advance()?.start),
            Token::Close(_) | Token::End => None,
            _ => return Err(self.missing_separator(key.as_deref(), &value)),
        };
        Ok(Item { key, value, comma })
    }

    fn missing_separator(&self, key: Option<&Node>, value: &Node) -> Problem {
        let end = value.span.end;
        let is_word = matches!(value.kind, Kind::Name);
        match key {
            Some(key) if self.token == Token::Colon && is_word => {
                let name = excerpt(key.written(self.text));
                Problem::new(format!("`{name}` has no value")).at(key.span.clone())
            }
            _ if self.token == Token::Colon => Problem::new("`:` does not belong here").at(self.span.clone()),
            None if is_word && value.written(self.text).starts_with(char::is_lowercase) => {
                let name = excerpt(value.written(self.text));
                Problem::new(format!("a `:` or a comma is missing after `{name}`")).at(end..end)
            }
            _ => Problem::new("a comma is missing here").at(end..end),
        }
    }

    fn unclosed_group(&self, outer: &Group) -> Problem {
        // An unclosed inner group takes its parent's closer, which the indentation shows.
        let mut group = outer;
        while let Some(inner) = group.items.last().and_then(|item| item.value.group())
            && self.closer_is_outdented(inner)
        {
            group = inner;
        }
        let (opener, closer) = (group.bracket.opener(), group.bracket.closer());
        let problem =
            Problem::new(format!("this `{opener}` is never closed with `{closer}`")).at(group.opener..group.opener + 1);
        let Token::Close(found) = self.token else {
            return problem;
        };
        let Place { line, column, .. } = Place::of(self.text, self.span.clone());
        let found = found.closer();
        problem.with_help(format!("found `{found}` at line {line}, column {column}"))
    }

    fn closer_is_outdented(&self, group: &Group) -> bool {
        let opener_line = &self.text[line_start(self.text, group.opener)..];
        let before_closer = &self.text[line_start(self.text, group.closer)..group.closer];
        before_closer.trim().is_empty() && before_closer.len() < indentation(opener_line).len()
    }

    /// Checks that all of a group's items have a key, or that none has. The check runs once the group has closed, so
    /// that a missing bracket is blamed before its symptoms.
    fn check_keys(&self, group: &Group) -> Result<(), Problem> {
        let needs_keys = match group.bracket {
            Bracket::Round => group.has_keys(),
            Bracket::Square => false,
            Bracket::Curly => true,
        };
        let mut previous: Option<&Item> = None;
        for item in &group.items {
            match &item.key {
                Some(key) if !needs_keys => {
                    let name = excerpt(key.written(self.text));
                    return Err(Problem::new(format!("`{name}:` is among unnamed values"))
                        .with_help("look for a missing bracket or name before it")
                        .at(key.span.clone()));
                }
                None if needs_keys => {
                    let help = match previous {
                        Some(it) if it.has_decimal_comma(item, self.text) => DECIMAL_COMMA_HELP,
                        _ => "write it as `name: value`",
                    };
                    return Err(Problem::new("this value has no name").with_help(help).at(item.value.error_span()));
                }
                _ => previous = Some(item),
            }
        }
        Ok(())
    }
}
