//! What a file offers to others, and what it uses of theirs.
//!
//! A use is an import that resolves, followed through re-exports, or a name that is the full name of something offered.

mod facts;
mod links;
mod mentions;
mod offer;
mod packages;
mod prisma;
mod words;

pub use facts::Facts;
pub use links::{End, Link};
pub use offer::Offer;
pub use packages::{declared_packages, is_manifest};
pub use words::{family, lost_words, may_define, offered_words, words};
