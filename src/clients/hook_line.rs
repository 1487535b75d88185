//! The command by which a client's settings reach `handoff`.
//!
//! One committed line has to work in `sh` and in PowerShell, find a binary that is not on the PATH, and pass for a
//! teammate who has none. The two shells share little but single quotes. So the line has git do the rest, since git
//! runs an alias in its own `sh` on every system.

use crate::contract::setup::{BINARY_SETTING, PROJECT_BINARIES};

/// What every installed hook's command holds.
pub const HOOK_CALL: &str = "handoff hook ";
/// The alias. Its name ends as the program's does, so that a line still holds [`HOOK_CALL`].
pub const ALIAS: &str = "run-handoff";

/// It has no double quote, which Windows PowerShell would drop; an empty `IFS` keeps a path with spaces whole.
pub(super) fn alias_setting() -> String {
    format!(
        "alias.{ALIAS}=!unset GIT_DIR GIT_WORK_TREE; IFS=; \
         for it in $(git config {BINARY_SETTING}) $(command -v handoff) {PROJECT_BINARIES}; \
         do [ -x $it ] && exec $it $@; done; :"
    )
}

/// `call` is `handoff hook CLIENT EVENT`.
pub(super) fn anywhere(call: &str) -> String {
    format!("git -c '{}' run-{call}", alias_setting())
}

/// For a client that denies the tool when a hook fails, as git's would where it is missing or cannot read the repository.
pub(super) fn never_failing(call: &str) -> String {
    anywhere(call) + "; exit 0"
}

/// For `sh` and `cmd`, which do not share even single quotes.
pub(super) fn on_the_path(call: &str) -> String {
    format!("{call} || exit 0")
}

/// The lines of release 1, which know only the PATH.
pub(super) fn released(call: &str) -> String {
    format!("command -v handoff >/dev/null 2>&1 || exit 0; exec {call}")
}

fn released_for_powershell(call: &str) -> String {
    format!("if (Get-Command handoff -ErrorAction SilentlyContinue) {{ {call} }}")
}

/// The call that `line` makes, if it is a line that some release installs and no more.
pub(super) fn call_in(line: &str) -> Option<&str> {
    let rest = line.get(line.find(HOOK_CALL)?..)?;
    let call =
        rest.split(|c: char| !c.is_ascii_alphabetic() && !"- ".contains(c)).next()?.trim_end();
    let forms = [anywhere, never_failing, on_the_path, released, released_for_powershell];
    forms.iter().any(|form| form(call) == line).then_some(call)
}

#[test]
fn only_our_own_lines_are_known() {
    let call = "handoff hook claude Stop";
    for line in [anywhere(call), never_failing(call), on_the_path(call), released(call)] {
        assert_eq!(call_in(&line), Some(call));
        assert_eq!(call_in(&format!("{line}; make")), None);
        assert_eq!(call_in(&format!("make; {line}")), None);
    }
}
