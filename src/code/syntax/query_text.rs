//! Reads the part of tree-sitter's query language that our queries use.

use std::iter::Peekable;
use std::sync::OnceLock;

use regex::bytes::Regex;

type Text = &'static str;

/// One node of a pattern.
#[derive(Default)]
pub struct Shape {
    /// `_` for any. With alternatives, it is empty.
    pub kind: Text,
    pub is_named: bool,
    pub field: Option<Text>,
    pub captures: Vec<Text>,
    pub alternatives: Vec<Shape>,
    pub children: Vec<Shape>,
    pub absent_fields: Vec<Text>,
    /// No named node stands between it and the one before, or the parent's start.
    pub is_anchored: bool,
    /// Nor between its last child and its end.
    pub ends_anchored: bool,
}

pub enum Test {
    AnyOf(Vec<String>),
    NoneOf(Vec<String>),
    Matches(String, OnceLock<Option<Regex>>),
}

#[derive(Default)]
pub struct Pattern {
    pub shape: Shape,
    pub tests: Vec<(Text, Test)>,
    pub alone: Option<Text>,
}

impl Test {
    pub fn passes(&self, text: &str) -> bool {
        match self {
            Self::AnyOf(all) => all.iter().any(|it| it == text),
            Self::NoneOf(all) => all.iter().all(|it| it != text),
            Self::Matches(source, regex) => regex
                .get_or_init(|| Regex::new(source).ok())
                .as_ref()
                .is_some_and(|it| it.is_match(text.as_bytes())),
        }
    }
}

fn tokens(mut rest: Text) -> impl Iterator<Item = Text> {
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        while let Some(comment) = rest.strip_prefix(';') {
            rest = comment.split_once('\n').unwrap_or_default().1.trim_start();
        }
        let mut is_escaped = false;
        let mut closes = |c: char| {
            let is_end = c == '"' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_end
        };
        let length = match rest.chars().next()? {
            '(' | ')' | '[' | ']' => 1,
            '"' => rest[1..].find(&mut closes)? + 2,
            _ => rest.find(|c: char| c.is_whitespace() || "()[]".contains(c)).unwrap_or(rest.len()),
        };
        let token;
        (token, rest) = rest.split_at(length);
        Some(token)
    })
}

struct Reader<I: Iterator<Item = Text>> {
    tokens: Peekable<I>,
    pattern: Pattern,
}

impl<I: Iterator<Item = Text>> Reader<I> {
    fn eats(&mut self, token: &str) -> bool {
        self.tokens.next_if(|next| *next == token).is_some()
    }

    fn shape(&mut self) -> Option<Shape> {
        let field =
            self.tokens.next_if(|next| next.ends_with(':')).map(|it| it.trim_end_matches(':'));
        let mut shape = match self.tokens.next()? {
            "[" => {
                let mut alternatives = Vec::new();
                while !self.eats("]") {
                    alternatives.push(self.shape()?);
                }
                Shape { alternatives, ..Shape::default() }
            }
            "(" if matches!(self.tokens.peek(), Some(&("(" | "["))) => {
                let shape = self.shape()?;
                while !self.eats(")") {
                    self.predicate()?;
                }
                shape
            }
            "(" => self.node()?,
            token => Shape { kind: token.trim_matches('"'), ..Shape::default() },
        };
        shape.field = field;
        while let Some(capture) = self.tokens.next_if(|next| next.starts_with('@')) {
            shape.captures.push(&capture[1..]);
        }
        Some(shape)
    }

    fn node(&mut self) -> Option<Shape> {
        let mut node = Shape { kind: self.tokens.next()?, is_named: true, ..Shape::default() };
        loop {
            node.ends_anchored = self.eats(".");
            if self.eats(")") {
                return Some(node);
            }
            match self.tokens.next_if(|next| next.starts_with('!')) {
                Some(field) => node.absent_fields.push(&field[1..]),
                None => {
                    node.children.push(Shape { is_anchored: node.ends_anchored, ..self.shape()? })
                }
            }
        }
    }

    fn predicate(&mut self) -> Option<()> {
        let words: Vec<Text> = self.tokens.by_ref().take_while(|token| *token != ")").collect();
        let ["(", name, subject, values @ ..] = words.as_slice() else { return None };
        let unquoted = |value: &Text| value.get(1..value.len() - 1).unwrap_or_default();
        let mut texts: Vec<String> = values
            .iter()
            .map(|it| unquoted(it).replace("\\\"", "\"").replace("\\\\", "\\"))
            .collect();
        let test = match *name {
            "#set!" => {
                return values.first().map(|value| self.pattern.alone = Some(unquoted(value)));
            }
            "#eq?" | "#any-of?" => Test::AnyOf(texts),
            "#not-eq?" => Test::NoneOf(texts),
            "#match?" => Test::Matches(texts.pop()?, OnceLock::new()),
            _ => return None,
        };
        self.pattern.tests.push((subject.strip_prefix('@')?, test));
        Some(())
    }
}

/// Stops at the first pattern that it cannot read. A test compares each query with tree-sitter's own reading.
pub fn patterns(query: Text) -> impl Iterator<Item = Pattern> {
    let mut reader = Reader { tokens: tokens(query).peekable(), pattern: Pattern::default() };
    std::iter::from_fn(move || {
        let shape = reader.shape()?;
        Some(Pattern { shape, ..std::mem::take(&mut reader.pattern) })
    })
}
