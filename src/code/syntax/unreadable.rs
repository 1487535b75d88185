//! Why a question about a file has no answer.

use std::fmt;

use crate::code::text::as_text;

pub const MAX_SOURCE_BYTES: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unreadable {
    Language,
    TooLarge,
    NotText,
    /// A syntax error may hide the definition.
    SyntaxError,
    /// The pinned version has no definition of this name.
    NotPinned(String),
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Language => "it is not in a language that handoff parses",
            Self::TooLarge => {
                "it is too large to parse (the limit is 1 MiB for source, 8 MiB for a schema)"
            }
            Self::NotText => "it is not UTF-8 text",
            Self::SyntaxError => "the file has syntax that could not be parsed",
            Self::NotPinned(name) => {
                return write!(f, "the pinned version has no definition named {name}");
            }
        })
    }
}

impl std::error::Error for Unreadable {}

pub fn text_of(bytes: &[u8]) -> Result<&str, Unreadable> {
    if bytes.len() > MAX_SOURCE_BYTES {
        return Err(Unreadable::TooLarge);
    }
    as_text(bytes).ok_or(Unreadable::NotText)
}
