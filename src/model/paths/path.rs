//! A path inside the working tree, relative to its root.

use std::borrow::{Borrow, Cow};
use std::ffi::OsString;
use std::fmt::{self, Write};
use std::path::PathBuf;
use std::str::FromStr;

use crate::model::Problem;
use crate::model::lenient::stored_as_text;

/// Git names are bytes, but records are text. A byte that text cannot hold (or a backslash, which
/// reads as a separator) is stored as this private-use code point plus the byte.
const RAW_BYTE: u32 = 0x10_FF00;
/// Each of those code points starts with this byte in UTF-8, which makes a quick test for them.
const RAW_BYTE_LEAD: u8 = 0xF4;

/// Segments joined by `/`, none of them empty, `.` or `..`. The root itself is the empty path.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, schemars::JsonSchema)]
pub struct RepoPath(String);

impl RepoPath {
    /// Takes a name as git reports it.
    pub fn from_git(bytes: &[u8]) -> Self {
        if let Ok(plain) = str::from_utf8(bytes)
            && !bytes.iter().any(|byte| matches!(*byte, b'\\' | RAW_BYTE_LEAD))
        {
            return Self(plain.to_owned());
        }
        let escape = |byte: u8| char::from_u32(RAW_BYTE + u32::from(byte));
        let mut text = String::new();
        for chunk in bytes.utf8_chunks() {
            for c in chunk.valid().chars() {
                if c == '\\' || raw_byte(c).is_some() {
                    text.extend(c.to_string().bytes().filter_map(escape));
                } else {
                    text.push(c);
                }
            }
            text.extend(chunk.invalid().iter().copied().filter_map(escape));
        }
        Self(text)
    }

    /// The name as git knows it.
    pub fn to_git(&self) -> Cow<'_, [u8]> {
        if !self.0.as_bytes().contains(&RAW_BYTE_LEAD) {
            return Cow::Borrowed(self.0.as_bytes());
        }
        let mut bytes = Vec::new();
        for c in self.0.chars() {
            match raw_byte(c) {
                Some(byte) => bytes.push(byte),
                None => bytes.extend(c.to_string().bytes()),
            }
        }
        Cow::Owned(bytes)
    }

    /// A path that is written in our own source, and so needs no checking.
    pub fn known(path: &str) -> Self {
        Self(path.to_owned())
    }

    /// The name as the file system knows it, from the root.
    pub fn to_path(&self) -> PathBuf {
        os_string(&self.to_git()).into()
    }

    /// Follows `typed`, which may use `\`, `.` and `..`, from this directory.
    pub fn resolve(&self, typed: &str) -> Result<Self, Problem> {
        let outside = || Problem::OutsideTheTree(typed.to_owned());
        if is_absolute(typed) {
            return Err(outside());
        }
        let mut segments: Vec<&str> = self.segments().collect();
        for segment in typed.split(['/', '\\']) {
            match segment {
                "" | "." => {}
                ".." => {
                    segments.pop().ok_or_else(outside)?;
                }
                _ if segment.eq_ignore_ascii_case(".git") || segment.contains('\0') => {
                    return Err(outside());
                }
                _ => segments.push(segment),
            }
        }
        let path = Self(segments.join("/"));
        // Escaped bytes could otherwise spell a separator or a dot that was never checked.
        if Self::from_git(&path.to_git()) == path { Ok(path) } else { Err(outside()) }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn segments(&self) -> impl Iterator<Item = &str> {
        self.0.split('/').filter(|segment| !segment.is_empty())
    }

    pub fn name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    pub fn parent(&self) -> Self {
        Self(self.0.rsplit_once('/').map_or("", |(parent, _)| parent).to_owned())
    }

    /// Appends a relative path that is already in stored form.
    pub fn join(&self, below: &str) -> Self {
        if self.is_root() { Self(below.to_owned()) } else { Self([&self.0, "/", below].concat()) }
    }

    /// The path itself, then each directory above it, the root last.
    pub fn ancestors(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(Some(self.as_str()), |path| {
            (!path.is_empty()).then(|| path.rsplit_once('/').map_or("", |(parent, _)| parent))
        })
    }

    /// Whether this is `dir` or lies below it.
    pub fn is_under(&self, dir: &str) -> bool {
        dir.is_empty()
            || self.0.strip_prefix(dir).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// How to type this path in the directory `from`.
    pub fn seen_from(&self, from: &Self) -> String {
        let shared = self.segments().zip(from.segments()).take_while(|(a, b)| a == b).count();
        let up = from.segments().skip(shared).map(|_| "..");
        let typed = up.chain(self.segments().skip(shared)).collect::<Vec<_>>().join("/");
        match typed.as_str() {
            "" => ".".to_owned(),
            _ if typed.starts_with('-') || is_absolute(&typed) => format!("./{typed}"),
            _ => typed,
        }
    }
}

#[cfg(unix)]
pub fn os_string(bytes: &[u8]) -> OsString {
    std::os::unix::ffi::OsStringExt::from_vec(bytes.to_vec())
}

#[cfg(not(unix))]
pub fn os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}

fn raw_byte(c: char) -> Option<u8> {
    u8::try_from(u32::from(c).checked_sub(RAW_BYTE)?).ok()
}

fn is_absolute(typed: &str) -> bool {
    let drive = matches!(typed.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic());
    drive || typed.starts_with(['/', '\\']) || typed.starts_with("~/")
}

impl FromStr for RepoPath {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        if text.trim().is_empty() {
            return Err(Problem::EmptyPath);
        }
        Self::default().resolve(text)
    }
}

impl Borrow<str> for RepoPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_root() {
            return f.write_char('.');
        }
        for chunk in self.to_git().utf8_chunks() {
            f.write_str(chunk.valid())?;
            chunk.invalid().iter().try_for_each(|byte| write!(f, "\\x{byte:02x}"))?;
        }
        Ok(())
    }
}

stored_as_text!(RepoPath, |path| path.seen_from(&RepoPath::default()));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_survives_being_stored() {
        for name in [
            &b"a/b.ts"[..],
            b"caf\xe9.ts",
            b"back\\slash",
            "\u{10FF2F}".as_bytes(),
            "补贴".as_bytes(),
        ] {
            let stored: RepoPath = RepoPath::from_git(name).as_str().parse().unwrap();
            assert_eq!(stored.to_git(), name);
        }
    }

    #[test]
    fn a_path_cannot_leave_the_tree() {
        for typed in
            ["../x", "a/../../x", "/etc/passwd", "C:\\x", ".git/config", "\u{10FF2E}\u{10FF2E}/x"]
        {
            assert!(typed.parse::<RepoPath>().is_err(), "{typed}");
        }
        assert_eq!(".\\a//b/../c".parse::<RepoPath>().unwrap().as_str(), "a/c");
    }
}
