//! Places the goal, decisions, progress and evidence.

use super::{Piece, Placer};
use crate::contract::{Decision, Evidence};
use crate::import::commands;
use crate::import::cues::{self, has_words, tidy, without_checkbox};
use crate::import::lines::{Node, Shape};
use crate::import::topic::Topic;

/// Whether the node only adds to the item above it, having no status or section of its own.
pub fn is_detail(node: &Node) -> bool {
    let own_section =
        node.meaning().is_some_and(|meaning| !meaning.weak && meaning.topic != Topic::Reason);
    matches!(node.shape, Shape::Paragraph | Shape::Bullet | Shape::Numbered(_))
        && !own_section
        && cues::marked_stage(&node.text).is_none()
        && node.children.iter().all(is_detail)
}

/// The item with its details on one line, or `None` for a title over items that stand alone.
fn with_details(piece: Piece) -> Option<String> {
    fn add(line: &mut String, node: &Node) {
        for (position, detail) in node.children.iter().filter(|child| is_detail(child)).enumerate()
        {
            let punctuated =
                line.trim_end_matches('*').ends_with([':', '：', '.', '。', ';', '；']);
            let separator = if position == 0 { ": " } else { "; " };
            line.extend([if punctuated { " " } else { separator }, &detail.text]);
            add(line, detail);
        }
    }
    let Piece { node, text, .. } = piece;
    if node.is_title() && !node.children.is_empty() && !node.children.iter().any(is_detail) {
        return None;
    }
    let mut line = without_checkbox(text).to_owned();
    add(&mut line, node);
    Some(tidy(&line).to_owned()).filter(|line| !line.is_empty())
}

impl Placer<'_> {
    /// Places an item together with its details, if its section is a list of such items.
    pub(super) fn statement(&mut self, piece: Piece) -> bool {
        match piece.section.topic {
            list @ (Topic::Authorized | Topic::Forbidden | Topic::Others) => {
                self.sentence(piece, list)
            }
            Topic::Decisions | Topic::Tried => self.decision(piece),
            stage @ (Topic::Done | Topic::Remaining | Topic::Blocked) => {
                self.progress(piece, Some(stage))
            }
            Topic::Status => self.progress(piece, None),
            Topic::Unknown => piece.node.is_listed() && self.progress(piece, None),
            _ => false,
        }
    }

    /// The first section about a goal gives the objective. Later ones are usually older sessions'.
    pub(super) fn goal(&mut self, piece: Piece) -> bool {
        let Piece { node, text, section } = piece;
        let is_first = self.draft.result.task.goal.objective.is_empty();
        if !is_first && self.goal_section != Some(section.number) {
            return false;
        }
        self.goal_section = Some(section.number);
        let limits = [(&cues::BAN, Topic::Forbidden), (&cues::PERMISSION, Topic::Authorized)];
        let limits = if section.topic == Topic::Mandate { &limits[..] } else { &[] };
        let kind_of = |clause: &str| cues::first_in(clause, limits);
        for (position, (kind, part)) in cues::divide(text, kind_of).into_iter().enumerate() {
            if let Some(list) = kind.filter(|_| !is_first || position > 0) {
                self.draft.push(&section.heading, list, part);
                continue;
            }
            let objective = &mut self.draft.result.task.goal.objective;
            let line_break = if objective.is_empty() { "" } else { "\n" };
            let marker = if node.is_listed() && !piece.is_value() { "- " } else { "" };
            objective.extend([line_break, marker, part]);
            self.draft.count(&section.heading, "goal");
        }
        true
    }

    pub(super) fn about(&mut self, piece: Piece) -> bool {
        if self.about.is_none() && !piece.node.is_title() {
            self.about = Some((piece.section.heading.clone(), piece.text.to_owned()));
        }
        false
    }

    fn sentence(&mut self, piece: Piece, list: Topic) -> bool {
        with_details(piece).is_some_and(|line| self.draft.push(&piece.section.heading, list, &line))
    }

    fn decision(&mut self, piece: Piece) -> bool {
        let Some(line) = with_details(piece) else { return false };
        let heading = &piece.section.heading;
        // A packet's label has all its decisions on one line.
        let is_packed = piece.is_value() && !heading.is_ascii() && !line.contains('`');
        let lines = line.split(|c| is_packed && matches!(c, '；' | ';')).map(str::trim);
        for line in lines.filter(|line| !line.is_empty()) {
            let because = cues::BECAUSE.find(line).filter(|at| at.start > 0 && at.end < line.len());
            let (what, why) = because
                .map_or((line, None), |at| (&line[..at.start], Some(line[at.end..].to_owned())));
            let what = match piece.section.topic {
                Topic::Tried => format!("{heading}: {what}"),
                _ => what.to_owned(),
            };
            self.draft.result.task.decisions.push(Decision { what, why });
            self.draft.count(heading, "decisions");
        }
        true
    }

    /// An item's own mark wins over the stage that its heading gives.
    fn progress(&mut self, piece: Piece, heading_stage: Option<Topic>) -> bool {
        let Piece { node, text, section } = piece;
        let packs_several = heading_stage.is_none() && piece.is_value();
        let is_item = !packs_several && cues::stage_word(text).is_none();
        let Some(stage) = cues::marked_stage(text).or(heading_stage).filter(|_| is_item) else {
            return false;
        };
        let columns = ["— Evidence: ", "— 证据: ", "— 證據: "];
        let proof = columns.iter().find_map(|column| text.split_once(column));
        if let Some((_, proof)) = proof.filter(|_| node.shape == Shape::Row) {
            for check in commands::in_sentence(proof) {
                self.add_evidence(&section.heading, Evidence { expect: None, ..check });
            }
        }
        self.sentence(piece, stage)
    }

    /// Takes from a status report the clauses that say where something stands.
    pub(super) fn status_report(&mut self, piece: Piece) -> bool {
        if piece.node.is_title() || cues::stage_word(piece.text).is_some() {
            return false;
        }
        let parts = cues::divide(piece.text, |clause| {
            cues::marked_stage(clause).or_else(|| cues::told_stage(clause))
        });
        parts.into_iter().fold(true, |all_placed, (stage, part)| match stage {
            Some(stage) => self.draft.push(&piece.section.heading, stage, part) && all_placed,
            None => !has_words(part) && all_placed,
        })
    }

    fn checks_in(&self, piece: Piece) -> (Vec<Evidence>, bool) {
        match piece.node.shape {
            Shape::Fence => commands::in_fence(piece.text, &self.files),
            _ => (commands::in_sentence(without_checkbox(piece.text)), true),
        }
    }

    pub(super) fn evidence(&mut self, piece: Piece) -> bool {
        let Piece { text, section, .. } = piece;
        let (mut checks, mut complete) = self.checks_in(piece);
        if checks.is_empty() {
            if !piece.is_entry() || commands::names_a_command(text) {
                return false;
            }
            checks.push(Evidence { run: None, expect: Some(tidy(without_checkbox(text)).into()) });
        }
        for check in checks {
            complete &= self.add_evidence(&section.heading, check);
        }
        complete
    }

    pub(super) fn spare_evidence(&mut self, piece: Piece) -> bool {
        // What a list of commands says of each is a description, not a result to expect.
        let spare = |check| (piece.section.heading.clone(), Evidence { expect: None, ..check });
        self.spare_checks.extend(self.checks_in(piece).0.into_iter().map(spare));
        false
    }

    /// A command is listed once. Says whether all that the entry says is now in the task.
    fn add_evidence(&mut self, heading: &str, entry: Evidence) -> bool {
        if let Some(run) = &entry.run {
            if let Some(expect) = self.checks.get(run) {
                return entry.expect.is_none() || entry.expect == *expect;
            }
            self.checks.insert(run.clone(), entry.expect.clone());
        }
        self.draft.result.task.evidence.push(entry);
        self.draft.count(heading, "evidence");
        true
    }

    pub(super) fn use_fallbacks(&mut self) {
        let task = &mut self.draft.result.task;
        let has_command = task.evidence.iter().any(|entry| entry.run.is_some());
        if let Some((heading, about)) = self.about.take().filter(|_| task.goal.objective.is_empty())
        {
            task.goal.objective = about;
            self.draft.count(&heading, "goal");
        }
        let spare = std::mem::take(&mut self.spare_checks);
        for (heading, check) in spare.into_iter().filter(|_| !has_command) {
            self.add_evidence(&heading, check);
        }
    }
}
