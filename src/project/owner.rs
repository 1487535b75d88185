//! Only the owner lowers protection.

use crate::contract::Problem;

/// Set for every agent that `handoff` itself starts.
pub const WORKER_MARKER: &str = "HANDOFF_WORKER";

/// What each client sets in its agent's shell. `CLAUDECODE` is left out: a person's IDE terminal has it too.
const AGENT_MARKERS: [&str; 11] = [
    WORKER_MARKER,
    "HANDOFF_STEP",
    "CLAUDE_CODE_CHILD_SESSION",
    "CODEX_THREAD_ID",
    "CODEX_CI",
    "GEMINI_CLI",
    "OPENCODE",
    "COPILOT_CLI",
    "COPILOT_AGENT_SESSION_ID",
    "CURSOR_AGENT",
    "ANTIGRAVITY_AGENT",
];

/// Proof that a person is acting. Every function that lowers protection asks for one.
#[derive(Clone, Copy)]
pub struct Owner(());

fn first_set<'a>(names: &[&'a str]) -> Option<&'a str> {
    names.iter().copied().find(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()))
}

impl Owner {
    /// The caller, unless the environment marks an agent's shell. `command` is what they tried.
    pub fn at_this_shell(command: &str) -> Result<Self, Problem> {
        match first_set(&AGENT_MARKERS) {
            None => Ok(Self(())),
            Some(marker) => Err(Problem::new(format!(
                "only the owner may do this, and this is an agent's shell ({marker} is set)"
            ))
            .hint(Self::how_to_ask(command))),
        }
    }

    /// Whoever typed the prompt that a client passed to its hook. Nobody types a worker's prompt.
    pub fn of_the_prompt() -> Option<Self> {
        first_set(&[WORKER_MARKER, "HANDOFF_STEP"]).is_none().then_some(Self(()))
    }

    pub fn how_to_ask(command: &str) -> String {
        format!(
            "stop and ask the owner to run this in their own terminal, or to send it as their whole message: {command}"
        )
    }
}
