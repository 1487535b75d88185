//! The life of a task, and the notes that outlive it.

mod handover;

pub use handover::{hand_over, uncommitted_work};
