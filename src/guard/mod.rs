//! Decides what a change may do, and keeps the read-only lists that it is judged by.

pub mod check;
pub mod feature;
pub mod lists;
mod schema_names;
mod unpinned;
