//! PostgreSQL, MySQL and SQLite at once as tokens, and a cursor to read them with.

/// How many unclosed quotes are stepped over, since each costs a pass.
const MAX_UNCLOSED: usize = 200;

/// Words that follow `ADD`, `DROP` or `RENAME`, or open a table element, when it is not a column.
const NOT_COLUMNS: &str =
    "CONSTRAINT INDEX KEY PRIMARY FOREIGN UNIQUE CHECK PARTITION FULLTEXT SPATIAL EXCLUDE LIKE";

#[derive(PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    QuotedName(String),
    Text(String),
    DollarQuoted(&'a str),
    /// Punctuation, or the first character of a value that can name nothing.
    Mark(char),
}

/// A token with its line.
pub type Located<'a> = (Token<'a>, usize);

pub fn tokenize(text: &str, mut line: usize) -> Vec<Located<'_>> {
    // Only MySQL writes `'it\'s'`; elsewhere a string may end in a backslash.
    let escapes = text.split("\\'").skip(1).any(|after| after.starts_with(char::is_alphanumeric));
    let (mut tokens, mut rest, mut unclosed) = (Vec::new(), text, 0);
    while !rest.is_empty() && unclosed < MAX_UNCLOSED {
        // After an unclosed quote, go on from the next line.
        let (token, after) = scan(rest, escapes).unwrap_or_else(|| {
            unclosed += 1;
            (Some(Token::Mark(';')), rest.split_once('\n').map_or("", |(_, after)| after))
        });
        tokens.extend(token.map(|token| (token, line)));
        line += rest[..rest.len() - after.len()].matches('\n').count();
        rest = after;
    }
    tokens
}

/// The token at the start, unless it is one that means nothing, and the text after it.
/// `None` if a quote or comment is not closed.
fn scan(text: &str, escapes: bool) -> Option<(Option<Token<'_>>, &str)> {
    let is_word_part = |c: char| c.is_alphanumeric() || c == '_';
    let first = text.chars().next()?;
    let rest = &text[first.len_utf8()..];
    let mark = Token::Mark(first);
    let (token, after) = match first {
        '-' if rest.starts_with('-') => {
            return Some((None, rest.trim_start_matches(|c| c != '\n')));
        }
        '/' if rest.starts_with('*') => return Some((None, rest[1..].split_once("*/")?.1)),
        // Brackets around anything but words belong to an array.
        '[' if let Some(after) =
            rest.trim_start_matches(|c| is_word_part(c) || " -".contains(c)).strip_prefix(']')
            && rest.starts_with(char::is_alphabetic) =>
        {
            (Token::QuotedName(rest[..rest.len() - after.len() - 1].to_owned()), after)
        }
        _ if first.is_whitespace() || matches!(first, '[' | ']') => return Some((None, rest)),
        '\'' => quoted(rest, first, escapes).map(|(text, after)| (Token::Text(text), after))?,
        '"' | '`' => {
            quoted(rest, first, false).map(|(it, after)| (Token::QuotedName(it), after))?
        }
        'N' | 'n' if rest.starts_with('\'') => {
            quoted(&rest[1..], '\'', escapes).map(|(text, after)| (Token::Text(text), after))?
        }
        'E' | 'e' | 'X' | 'x' if rest.starts_with('\'') => {
            (mark, quoted(&rest[1..], '\'', true)?.1)
        }
        '$' => match rest.trim_start_matches(is_word_part) {
            after if after.starts_with('$') => {
                let (tag, inside) = text.split_at(text.len() - after.len() + 1);
                inside.split_once(tag).map(|(body, after)| (Token::DollarQuoted(body), after))?
            }
            after => (mark, after),
        },
        '0'..='9' => (mark, rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.')),
        _ if first.is_alphabetic() || first == '_' => {
            let after = rest.trim_start_matches(is_word_part);
            (Token::Word(&text[..text.len() - after.len()]), after)
        }
        _ => (mark, rest),
    };
    Some((Some(token), after))
}

/// The value up to the closing quote, and the text after it. A doubled quote stands for itself.
fn quoted(text: &str, quote: char, escapes: bool) -> Option<(String, &str)> {
    let (mut value, mut characters) = (String::new(), text.chars());
    loop {
        value.push(match characters.next()? {
            '\\' if escapes => match characters.next()? {
                'n' => '\n',
                'r' | 't' => ' ',
                other => other,
            },
            other if other != quote => other,
            _ if characters.as_str().starts_with(quote) => characters.next()?,
            _ => return Some((value, characters.as_str())),
        });
    }
}

pub fn is((token, _): &Located, keyword: &str) -> bool {
    matches!(token, Token::Word(word) if word.eq_ignore_ascii_case(keyword))
}

pub fn is_any(token: &Located, keywords: &str) -> bool {
    keywords.split(' ').any(|keyword| is(token, keyword))
}

/// The tokens that are still to be read.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(pub &'a [Located<'a>]);

impl<'a> Cursor<'a> {
    /// Steps over these space-separated keywords, if they all come next.
    pub fn eat(&mut self, keywords: &str) -> bool {
        let count = keywords.split(' ').count();
        let fits = self.0.len() >= count
            && keywords.split(' ').zip(self.0).all(|(keyword, token)| is(token, keyword));
        self.0 = &self.0[if fits { count } else { 0 }..];
        fits
    }

    /// The last part of a dotted name.
    pub fn name(&mut self) -> Option<&'a str> {
        while let [_, (Token::Mark('.'), _), rest @ ..] = self.0 {
            self.0 = rest;
        }
        let ((token, _), rest) = self.0.split_first()?;
        let name = match token {
            Token::Word(word) => *word,
            Token::QuotedName(name) | Token::Text(name) => name,
            _ => return None,
        };
        self.0 = rest;
        Some(name)
    }

    pub fn column(&mut self) -> Option<&'a str> {
        let is_explicit = self.eat("COLUMN");
        let _ = self.eat("IF EXISTS") || self.eat("IF NOT EXISTS");
        // `key text` is a column in PostgreSQL; `KEY name (a)` is an index in MySQL.
        let is_typed =
            self.0.get(1).is_some_and(|it| is_any(it, "TEXT VARCHAR INTEGER INT UUID CHARACTER"));
        let is_other = self.0.first().is_some_and(|next| is_any(next, NOT_COLUMNS));
        if is_explicit || is_typed || !is_other { self.name() } else { None }
    }

    pub fn line(&self) -> usize {
        self.0.first().map_or(1, |(_, line)| *line)
    }

    /// Splits at the commas outside parentheses, up to a parenthesis that closes what is already open.
    pub fn items(self) -> Vec<Cursor<'a>> {
        let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
        for (at, (token, _)) in self.0.iter().enumerate() {
            match token {
                Token::Mark('(') => depth += 1,
                Token::Mark(')') if depth > 0 => depth -= 1,
                Token::Mark(')' | ',') if depth == 0 => {
                    items.push(Cursor(&self.0[start..at]));
                    start = at + 1;
                    if *token == Token::Mark(')') {
                        return items;
                    }
                }
                _ => {}
            }
        }
        items.push(Cursor(&self.0[start..]));
        items
    }

    /// The items of the parenthesised list that comes next, if one does.
    pub fn list(self) -> Option<Vec<Cursor<'a>>> {
        let [(Token::Mark('('), _), rest @ ..] = self.0 else { return None };
        Some(Cursor(rest).items())
    }
}
