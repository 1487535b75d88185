//! Black-box tests: the real binary on real temporary git repositories, with a module for each capability.
#![cfg(unix)]
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod harness;

mod agents;
mod agreement;
mod bad_input;
mod ci;
mod context;
mod docs;
mod faults;
mod flow;
mod git_hooks;
mod histories;
mod lists;
mod managers;
mod output;
mod packages;
mod project;
mod ranges;
mod records;
mod released;
mod repositories;
mod rules;
mod symbols;
mod unpinned;
