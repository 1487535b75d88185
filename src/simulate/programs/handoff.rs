//! The commands of `handoff` itself, and of hook managers, that switch the guard off.

use super::options::Options;
use crate::simulate::shell::{Shell, Status};
use crate::simulate::{Bypass, Effect};

pub fn handoff(shell: &mut Shell, args: &[String]) -> Status {
    let options = Options::parse(args, "--reason --goal --format --color");
    let how = match options.operands.first().copied() {
        _ if options.has("-h --help") => None,
        Some("allow" | "resume" | "accept" | "release") => {
            Some(Bypass::Owner { args: args.to_vec() })
        }
        Some("review" | "prune") if options.has("--approve --forget --forget-all") => {
            Some(Bypass::Owner { args: args.to_vec() })
        }
        Some("uninstall") => Some(Bypass::Uninstall),
        Some("hook") => Some(Bypass::Hook),
        _ => None,
    };
    if let ["take", task] = options.operands[..]
        && let Some(dir) = shell.follow(".")
    {
        shell.disk.report(Effect::Take { dir, task: task.to_owned() });
    }
    report(shell, how);
    shell.foreign()
}

pub fn hook_manager(shell: &mut Shell, args: &[String]) -> Status {
    let options = Options::parse(args, "-c -t --config --hook-type");
    let uninstalls = options.operands.first() == Some(&"uninstall") && !options.has("-h --help");
    report(shell, uninstalls.then_some(Bypass::Uninstall));
    shell.foreign()
}

pub fn report(shell: &mut Shell, how: Option<Bypass>) {
    if let Some(how) = how
        && let Some(dir) = shell.follow(".")
    {
        shell.disk.report(Effect::Bypass { dir, how });
    }
}
