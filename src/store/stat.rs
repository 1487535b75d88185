//! What stands at a path, and how to tell later that it has not been touched.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use cap_std::fs::Metadata;
use serde::{Deserialize, Serialize};

use crate::contract::Mode;

#[derive(Clone, Copy)]
pub struct Stat {
    /// `None` for what git cannot hold, such as a directory or a pipe.
    pub mode: Option<Mode>,
    pub is_dir: bool,
    pub len: u64,
    pub modified: Option<SystemTime>,
    /// `None` for a file so fresh that a second write could still get the same time.
    pub stamp: Option<Stamp>,
}

/// A file's size, its inode and its time of change, which no program can set back. While these stay the same, so does the file.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Stamp(u64, u64, u64);

impl From<&Metadata> for Stat {
    fn from(meta: &Metadata) -> Self {
        let modified = meta.modified().ok().map(|time| time.into_std());
        #[cfg(unix)]
        let (is_executable, changed, inode) = {
            use cap_std::fs::MetadataExt;
            let since = meta.ctime().try_into().ok().zip(meta.ctime_nsec().try_into().ok());
            let changed = since.and_then(|(s, ns)| UNIX_EPOCH.checked_add(Duration::new(s, ns)));
            (meta.mode() & 0o100 != 0, changed, meta.ino())
        };
        #[cfg(not(unix))]
        let (is_executable, changed, inode) = (false, modified, 0);
        let regular = if is_executable { Mode::Executable } else { Mode::File };
        let mode = meta.is_file().then_some(regular).or(meta.is_symlink().then_some(Mode::Symlink));
        let stamp = changed.and_then(|changed| Stamp::of(meta.len(), inode, changed));
        Self { mode, is_dir: meta.is_dir(), len: meta.len(), modified, stamp }
    }
}

impl Stamp {
    /// When the file last changed, in nanoseconds since 1970.
    pub fn time(self) -> u64 {
        self.2
    }

    fn of(len: u64, inode: u64, changed: SystemTime) -> Option<Self> {
        let since = changed.duration_since(UNIX_EPOCH).ok()?;
        let tick = Duration::from_millis(if since.subsec_nanos() == 0 { 2_000 } else { 20 });
        (changed.elapsed().ok()? > tick).then_some(Self(
            len,
            inode,
            since.as_nanos().try_into().ok()?,
        ))
    }
}

impl Stat {
    pub fn age(&self) -> Duration {
        self.modified.and_then(|time| time.elapsed().ok()).unwrap_or_default()
    }
}
