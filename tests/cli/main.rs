//! Black-box tests: the real binary on real temporary git repositories, with a module for each capability.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod harness;
mod machine;

mod agents;
mod agreement;
mod bad_input;
mod chinese;
mod ci;
mod context;
mod docs;
mod faults;
mod first_commit;
mod flow;
mod git_hooks;
mod histories;
mod inherited;
mod journal;
mod links;
mod lists;
mod managers;
mod names;
mod output;
mod own_lines;
mod packages;
mod project;
mod ranges;
mod records;
mod relay;
mod released;
mod repositories;
mod rules;
mod secrets;
mod staged;
mod symbols;
mod task_end;
mod team;
mod undo;
mod unpinned;
#[cfg(windows)]
mod windows;
