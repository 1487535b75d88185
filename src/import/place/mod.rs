//! Walks the outline and hands each piece to the field that its section is about.

mod boundaries;
mod statements;

use std::collections::HashMap;

use super::cues::{self, Cue, cue, has_words};
use super::draft::{Draft, shortened};
use super::files::Files;
use super::headings::{self, Meaning};
use super::lines::{Node, Shape};
use super::topic::Topic;
use super::{Imported, ReadOnly, mentions};
use crate::contract::Evidence;

pub fn place<'a>(outline: &'a [Node], files: Files<'a>, draft: Draft) -> Imported {
    let mut placer = Placer { files, draft, has_goal: has_goal(outline), ..Placer::default() };
    let top = Section { topic: Topic::Unknown, heading: "(no heading)".to_owned(), number: 0 };
    outline.iter().for_each(|node| placer.visit(node, &top));
    placer.use_fallbacks();
    placer.close_list();
    placer.draft.finish()
}

/// Whether a heading, or a label outside any list, states a goal.
fn has_goal(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| match node.meaning().map(|meaning| meaning.topic) {
        Some(Topic::Goal | Topic::Mandate) => !node.is_listed(),
        Some(_) => false,
        None => has_goal(&node.children),
    })
}

#[derive(Clone)]
struct Section {
    topic: Topic,
    heading: String,
    /// Tells two sections with the same heading apart.
    number: usize,
}

/// One node, seen as content of its section.
#[derive(Clone, Copy)]
struct Piece<'a> {
    node: &'a Node,
    /// Without a label that only named the section.
    text: &'a str,
    section: &'a Section,
}

impl Piece<'_> {
    /// Whether the text follows its section's label on the same line.
    fn is_value(&self) -> bool {
        self.text != self.node.text
    }

    /// Whether it stands as one item, unlike a title or running prose.
    fn is_entry(&self) -> bool {
        (self.node.is_listed() || self.is_value()) && !self.node.is_title()
    }
}

#[derive(Default)]
struct Placer<'a> {
    files: Files<'a>,
    draft: Draft,
    /// The node being visited and its ancestors, of which the first `kept` are in the context.
    trail: Vec<&'a Node>,
    kept: usize,
    sections: usize,
    has_goal: bool,
    goal_section: Option<usize>,
    /// The goal and the evidence to fall back on, each with its heading.
    about: Option<(String, String)>,
    spare_checks: Vec<(String, Evidence)>,
    /// The `expect` of each command that is already evidence.
    checks: HashMap<String, Option<String>>,
    list: ReadOnly,
    /// The lines behind the list's reason and terms, which go to the context if it has no assets.
    list_text: Vec<(String, String)>,
    /// The latest section was about paused work, so "Reason" and "Until" are about it too.
    in_pause: bool,
}

impl<'a> Placer<'a> {
    fn visit(&mut self, node: &'a Node, outer: &Section) {
        self.trail.push(node);
        let meaning = self.meaning(node, outer);
        let section = self.section(node, meaning, outer);
        let text = if meaning.is_some() { node.value() } else { node.text.as_str() };
        let piece = Piece { node, text, section: &section };
        let is_empty = text.is_empty() && node.children.is_empty();
        if meaning.is_some_and(|meaning| !meaning.bare || is_empty) {
            self.keep_trail();
        }
        if section.topic != Topic::Stale {
            self.notice_paths(node, &section);
        }
        let folded = !text.is_empty() && self.put(piece);
        for child in &node.children {
            match folded && statements::is_detail(child) {
                true => self.notice_paths_below(child, &section),
                false => self.visit(child, &section),
            }
        }
        self.trail.pop();
        self.kept = self.kept.min(self.trail.len());
    }

    /// What the node's label means where it stands.
    fn meaning(&self, node: &Node, outer: &Section) -> Option<Meaning> {
        let mut meaning = node.meaning()?;
        if meaning.topic == Topic::Task {
            meaning.topic = Some(Topic::Goal).filter(|_| !self.has_goal)?;
        }
        // A table's first column is more often a subject than a label.
        meaning.weak |= node.shape == Shape::Row;
        let is_title = node.shape == Shape::Heading(1) && self.sections == 0;
        let settled =
            !matches!(outer.topic, Topic::Unknown | Topic::Status | Topic::About | Topic::Stale);
        let inline = !node.is_heading() && (node.is_listed() || !node.is_title());
        let among_labels =
            self.trail.iter().all(|above| !above.is_heading() || above.meaning().is_none());
        let counts = match meaning.topic {
            _ if outer.topic == Topic::Stale => false,
            _ if is_title => headings::of_label(&node.label.as_ref()?.name).is_some(),
            _ if !node.is_heading() && node.is_title() && node.children.is_empty() => false,
            Topic::Reason | Topic::Until | Topic::Handling => self.in_pause,
            // A step's own goal is not the goal of the task.
            Topic::Goal | Topic::About if meaning.weak && settled => outer.topic == Topic::Notes,
            Topic::Notes if node.shape == Shape::Paragraph && node.after_blank => true,
            _ => !(meaning.weak && inline && settled && !among_labels),
        };
        counts.then_some(meaning)
    }

    fn section(&mut self, node: &Node, meaning: Option<Meaning>, outer: &Section) -> Section {
        use Topic::{Handling, Paused, PausedWork, ReadOnly, Reason, Unknown, Until};
        let opens = meaning.is_some() || (node.is_heading() && outer.topic == Unknown);
        let Some(label) = node.label.as_ref().filter(|_| opens) else { return outer.clone() };
        let topic = meaning.map_or(Unknown, |meaning| meaning.topic);
        self.in_pause = matches!(topic, ReadOnly | Paused | PausedWork | Reason | Until | Handling);
        self.sections += 1;
        Section { topic, heading: shortened(&label.name), number: self.sections }
    }

    /// Places the piece, or keeps it as context. Says whether its details went along with it.
    fn put(&mut self, piece: Piece<'_>) -> bool {
        static RUN: Cue = cue!(r"^(Run|运行|執行|执行) ?`");
        let Piece { node, text, section } = piece;
        let is_code = node.shape == Shape::Fence;
        if matches!(section.topic, Topic::Unknown | Topic::Notes) && (is_code || RUN.is_in(text)) {
            self.spare_evidence(piece);
        }
        let is_idle = node.shape == Shape::Table || !has_words(text) || cues::NOTHING.is_in(text);
        let folded = !is_idle && !is_code && self.statement(piece);
        let placed = match section.topic {
            _ if folded || is_idle => folded,
            Topic::Sources => self.sources(piece),
            Topic::ReadOnly => self.read_only(piece),
            Topic::Write => self.write_scope(piece),
            Topic::Evidence => self.evidence(piece),
            Topic::Commands => self.spare_evidence(piece),
            Topic::Goal | Topic::Mandate if !is_code || self.goal_section.is_none() => {
                self.goal(piece)
            }
            _ if is_code => false,
            Topic::About => self.about(piece),
            Topic::Status => self.status_report(piece),
            Topic::Rules => self.rules(piece),
            Topic::PausedWork | Topic::Reason | Topic::Until | Topic::Handling => self.term(piece),
            _ => false,
        };
        if !placed {
            self.keep_trail();
            if !node.is_heading() || node.children.is_empty() {
                self.draft.count(&section.heading, "context");
            }
        }
        folded
    }

    /// Keeps the current node as written, below the headings and items that it stood under.
    fn keep_trail(&mut self) {
        for node in &self.trail[self.kept..] {
            self.draft.keep(&node.raw, node.after_blank || node.is_heading());
        }
        self.kept = self.trail.len();
    }

    /// Under any heading, a file that is named is a source, and one that is warned about is offered.
    fn notice_paths(&mut self, node: &Node, section: &Section) {
        let found = mentions::find(&node.text, &self.files);
        let warned = match section.topic {
            Topic::Paused | Topic::PausedWork => found.iter().collect(),
            _ if node.shape == Shape::Fence || found.is_empty() => Vec::new(),
            _ => {
                // An entry about one path may give its warning in a later clause.
                let is_subject = found.len() == 1 && mentions::opens(&node.text, &found);
                boundaries::banned(&node.text, &found, |_, clause| {
                    cues::HANDS_OFF.is_in(if is_subject { &node.text } else { clause })
                })
            }
        };
        let warned = warned.iter().filter_map(|mention| mention.pattern.clone());
        self.draft.result.warned.extend(warned.filter(|path| !self.files.is_document(path)));
        let named = found.into_iter().filter_map(|mention| mention.pattern);
        let sources =
            named.filter(|path| self.files.is_file(path.path()) && !self.files.is_document(path));
        self.draft.named_in_passing.extend(sources.map(|path| (section.heading.clone(), path)));
    }

    fn notice_paths_below(&mut self, node: &Node, section: &Section) {
        self.notice_paths(node, section);
        node.children.iter().for_each(|child| self.notice_paths_below(child, section));
    }
}
