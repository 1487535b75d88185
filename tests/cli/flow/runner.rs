//! `run`: workers, repair briefs and plain commands.

use super::{calls, planned, started, states, wait_until};
use crate::harness::{GOAL, LIST, Repo, assert_has, assert_lacks};

/// Runs with a worker that logs its call, keeps its brief as `~/brief.N` and then does `script`.
fn run(repo: &Repo, code: i32, flags: &str, script: &str) -> String {
    let start = "echo $HANDOFF_STEP >> ~/calls; N=$(grep -c . ~/calls); cat > ~/brief.$N";
    repo.write("../worker.sh", format!("{start}\n{script}\n"));
    repo.exits(code, &format!("handoff run --with 'sh ~/worker.sh' {flags}"))
}

#[test]
#[cfg_attr(windows, ignore = "its evidence or worker is written for sh")]
fn outputs_travel_along_the_graph_and_chatter_does_not() {
    let repo = planned(&["a", "b --needs a", "c --needs b"]);
    let script = r#"echo chatter; [ $N != 1 ] || echo '{"rate": 5}' > $HANDOFF_OUTPUT"#;
    assert_has(&run(&repo, 0, "", script), &["[1/3] a", "[3/3] c"]);
    assert_has(&repo.read("../brief.2"), &[GOAL, "Do b", "\"rate\": 5"]);
    assert_lacks(&repo.read("../brief.2"), &["chatter"]);
    assert_has(&repo.read("../brief.3"), &["```json\n{}\n"]);
    assert_has(&run(&repo, 0, "", ""), &["finished already"]);
    run(&repo, 0, "--fresh", "");
    assert_eq!(calls(&repo), "a b c a b c");
}

#[test]
#[cfg_attr(windows, ignore = "its evidence or worker is written for sh")]
fn a_failure_leads_to_a_repair_brief() {
    let repo = planned(&["a --verify 'cat tests/proof'"]);
    let script =
        "echo chatter; if [ $N = 1 ]; then git rm -q src/loyalty/points.ts; git commit -qm Tidy
        else handoff restore loyalty; touch tests/proof; fi";
    assert_has(&run(&repo, 0, "", script), &["attempt 2 of 3"]);
    let repair = repo.read("../brief.2");
    assert_has(&repair, &[GOAL, "preserved-deleted", "handoff restore loyalty", "No such file"]);
    assert_lacks(&repair, &["chatter"]);
    assert_lacks(&repo.read("../brief.1"), &["last attempt"]);
}

#[test]
#[cfg_attr(windows, ignore = "its evidence or worker is written for sh")]
fn out_of_attempts_keeps_the_state_and_the_blame() {
    let repo = planned(&["a", "b --needs a"]);
    run(&repo, 1, "--attempts 2", "[ $N != 2 ] || echo // >> src/main.ts");
    assert_eq!((&*calls(&repo), &*states(&repo)), ("a b b", "a:done b:failed"));
    run(&repo, 0, "", "git checkout -q src/main.ts");
    assert_has(&repo.read("../brief.4"), &["out-of-scope"]);
}

#[test]
#[cfg_attr(windows, ignore = "its evidence or worker is written for sh")]
fn a_crash_bad_output_or_a_timeout_fails_the_attempt() {
    let repo = planned(&["a"]);
    for (script, why) in [
        ("exit 7", "exit 7"),
        ("rm -r .handoff/runs/.local; exit 8", "exit 8"),
        ("echo prose > $HANDOFF_OUTPUT", "not JSON"),
        ("sleep 600", "timed out"),
    ] {
        let timeout = if why == "timed out" { "--timeout 1" } else { "" };
        assert_has(&run(&repo, 1, &format!("--attempts 1 {timeout}"), script), &[why]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "its evidence or worker is written for sh")]
fn a_worker_is_not_the_owner_and_cannot_drop_its_checks_or_its_plan() {
    let repo = planned(&["a --verify false"]);
    let script = "handoff release loyalty --reason Mine; handoff step edit a --remove false; true";
    run(&repo, 1, "--attempts 2", script);
    assert_has(&repo.read(LIST), &["state: suspended"]);
    let said = run(&repo, 2, "", "rm -r .handoff/runs/checkout");
    assert_has(&said, &["deleted during the run"]);
}

#[test]
#[cfg_attr(windows, ignore = "its evidence or worker is written for sh")]
fn a_worker_may_plan_more_steps_and_widen_its_own() {
    let repo = planned(&["a --write tests/"]);
    let script = "[ $N = 1 ] || exit 0; echo // >> src/cart.ts
        handoff step edit a --write src/cart.ts; handoff step add more --goal More --needs a";
    run(&repo, 0, "", script);
    assert_eq!(calls(&repo), "a more");
}

#[test]
#[cfg_attr(windows, ignore = "its evidence or worker is written for sh")]
fn a_task_with_no_steps_runs_as_one_and_is_verified_though_the_worker_commits() {
    let repo = started("--verify 'grep -q fixed src/cart.ts'");
    run(&repo, 0, "", "[ $N = 1 ] || { echo // fixed >> src/cart.ts; git commit -qam Fix; }");
    assert_has(&repo.read("../brief.2"), &[GOAL, "grep -q fixed src/cart.ts: exit 1"]);
    repo.sh("handoff done");
    assert_has(&run(&repo, 2, "checkout --fresh", ""), &["checkout is done"]);
}

#[test]
#[cfg_attr(windows, ignore = "its evidence or worker is written for sh")]
fn a_plain_command_is_repeated_only_when_asked() {
    let repo = planned(&["send --run 'echo send >> ~/calls; false'"]);
    for _ in 0..2 {
        assert_has(&repo.exits(1, "handoff run"), &["handoff step rewind send"]);
    }
    assert_eq!(calls(&repo), "send");
    repo.exits(1, "handoff step rewind send && handoff run");
    repo.sh("handoff step finish send && handoff run");
    assert_eq!(calls(&repo), "send send");
}

#[test]
fn a_shallow_clone_still_gives_a_repair_brief() {
    let repo = planned(&["a"]);
    repo.commit();
    let clone = "git clone -q --depth 1 file://$PWD ../clone && cd ../clone";
    let run = "handoff run --attempts 1 --with 'echo // >> src/main.ts'";
    assert_has(&repo.exits(1, &format!("{clone} && {run}")), &["out-of-scope"]);
}

#[test]
#[cfg_attr(windows, ignore = "its evidence or worker is written for sh")]
fn one_run_at_a_time() {
    let repo = planned(&["a"]);
    let worker = "touch ~/up; until [ -e ~/go ]; do sleep 0.05; done";
    let mut first = repo.command(&format!("exec handoff run --with '{worker}'")).spawn().unwrap();
    wait_until(&repo, "test -e ~/up");
    let refused =
        ["handoff run --with true", "handoff step rewind a"].map(|second| repo.run(second));
    repo.sh("touch ~/go");
    assert!(first.wait().unwrap().success());
    for ran in refused {
        assert_eq!((ran.code, ran.stderr.contains("under way")), (2, true), "{}", ran.said());
    }
}

#[test]
#[cfg_attr(windows, ignore = "runs an sh script as a program")]
fn a_client_gets_no_wider_permission_than_the_user_gives() {
    let repo = planned(&["a"]);
    assert_has(&repo.exits(2, "handoff run"), &["--agent"]);
    for client in ["claude", "codex", "gemini", "opencode", "copilot"] {
        repo.write(&format!("../bin/{client}"), "#!/bin/sh\necho \"$@\" > ~/args; cat > ~/brief\n");
        repo.sh(&format!("chmod +x ~/bin/{client} && handoff run --fresh --agent {client}"));
        assert_lacks(&repo.read("../args"), &["danger", "bypass", "yolo", "allow-all"]);
        assert_has(&repo.read("../brief"), &["Do a"]);
    }
    repo.sh("handoff run --fresh --agent claude -- --permission-mode plan");
    assert_eq!(repo.read("../args"), "-p --permission-mode plan\n");
}
