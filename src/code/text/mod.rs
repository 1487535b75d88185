//! What can be told from text without a parser.

mod lines;
pub mod literals;
mod names;
mod paths;

pub use lines::*;
pub use names::*;
pub use paths::*;
