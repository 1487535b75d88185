//! The head and tail of a log, which is where the cause of a failure usually is.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::Result;

use super::{Flow, Remark};
use crate::contract::text::printable;

#[derive(Clone, Copy)]
pub(super) struct Limit {
    bytes: usize,
    lines: usize,
}

/// 50 KB and 2,000 lines, less room for the lines around it.
pub(super) const SHOWN: Limit = Limit { bytes: 49_000, lines: 1_990 };
/// What a repair brief carries.
pub(super) const BRIEFED: Limit = Limit { bytes: 6_000, lines: 120 };

impl Flow<'_> {
    pub(super) fn head_and_tail(&self, log: &Path, limit: Limit) -> Result<String> {
        // A command may have cleaned the working tree, log and all.
        let Ok(Some(mut file)) = self.project.repo.disk.file(log) else {
            return Ok(self.say(Remark::LogDeleted));
        };
        let length = file.metadata()?.len();
        let mut read_from = |start: u64| -> Result<String> {
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(start))?;
            file.by_ref().take(limit.bytes as u64).read_to_end(&mut bytes)?;
            Ok(printable(&console_text(&bytes)))
        };
        let head = read_from(0)?;
        if length <= limit.bytes as u64
            && head.len() <= limit.bytes
            && head.lines().count() <= limit.lines
        {
            return Ok(head);
        }
        let tail = read_from(length.saturating_sub(limit.bytes as u64))?;
        let head = head.get(..head.floor_char_boundary(limit.bytes / 4)).unwrap_or_default();
        let tail = tail
            .get(tail.ceil_char_boundary(tail.len().saturating_sub(limit.bytes * 3 / 4))..)
            .unwrap_or_default();
        let head: Vec<&str> = head.lines().take(limit.lines / 4).collect();
        let tail: Vec<&str> =
            tail.lines().skip(tail.lines().count().saturating_sub(limit.lines * 3 / 4)).collect();
        Ok(format!(
            "{}\n{}\n{}\n",
            head.join("\n"),
            self.say(Remark::LogCut(length)),
            tail.join("\n")
        ))
    }
}

/// Drops colour codes, which would otherwise be spelled out.
fn console_text(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let mut parts = text.split("\x1b[");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| {
        text + part
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == ';')
            .get(1..)
            .unwrap_or_default()
    })
}
