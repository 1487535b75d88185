//! Puts part of a file back, and leaves the rest of it alone.

mod definition;
mod edit;
mod imports;
mod needed;
mod neighbours;
mod piece;
mod placement;

pub use definition::restore_definition;
pub use needed::restore_needed;
