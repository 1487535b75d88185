//! Places paths and rules: what to read, what may change and what must not.

use std::collections::{BTreeSet, HashSet};

use super::{Piece, Placer};
use crate::contract::{Asset, AssetSet, Pattern};
use crate::import::cues::{self, Cue, cue, tidy};
use crate::import::draft::append;
use crate::import::lines::Shape;
use crate::import::mentions::{self, Mention};
use crate::import::topic::Topic;

/// The paths that a ban is about, in the clauses that `is_ban` picks by their position among those
/// that name any. Paths in an exception, an alternative or an explanation are left out.
pub fn banned<'m>(
    text: &str,
    found: &'m [Mention],
    is_ban: impl Fn(usize, &str) -> bool,
) -> Vec<&'m Mention> {
    static EXPLANATION: Cue = cue!(r"[—–→：]|\s-+>?\s|:\s|\s#");
    let (mut banned, mut rest, mut position) = (Vec::new(), found, 0);
    for clause in cues::clauses(text) {
        let within;
        (within, rest) =
            rest.split_at(rest.partition_point(|mention| mention.at.start < clause.end));
        if within.is_empty() {
            continue;
        }
        position += 1;
        let words = &text[clause.clone()];
        let has_alternative = cues::EXCEPTED.is_in(words)
            && !cues::EXCEPTION.is_in(words)
            && !EXPLANATION.is_in(words);
        if has_alternative || !is_ban(position - 1, words) {
            continue;
        }
        let (mut done, mut depth) = (clause.start, 0usize);
        for (index, mention) in within.iter().enumerate() {
            let gap = text.get(done..mention.at.start).unwrap_or_default();
            done = mention.at.end;
            let mut outside = String::new();
            for c in gap.chars() {
                match c {
                    '(' | '（' if index > 0 => depth += 1,
                    ')' | '）' => depth = depth.saturating_sub(1),
                    _ if depth == 0 => outside.push(c),
                    _ => {}
                }
            }
            if cues::EXCEPTION.is_in(&outside) || (index > 0 && EXPLANATION.is_in(&outside)) {
                break;
            }
            banned.extend((depth == 0).then_some(mention));
        }
    }
    banned
}

fn rule_of(clause: &str) -> Option<Topic> {
    let rules = [
        (&cues::BAN, Topic::Forbidden),
        (&cues::HANDS_OFF, Topic::Forbidden),
        (&cues::MAY_CHANGE, Topic::Write),
        (&cues::OTHERS, Topic::Others),
        (&cues::PERMISSION, Topic::Authorized),
    ];
    cues::first_in(clause, &rules)
}

impl Placer<'_> {
    /// The paths in a text that is meant to list paths, so that a miss is worth reporting.
    fn listed_paths(&mut self, text: &str) -> Vec<Mention> {
        let found = mentions::find(text, &self.files);
        let missed = found.iter().filter(|mention| mention.asset().is_none());
        self.draft.result.unresolved.extend(missed.map(|mention| mention.name.clone()));
        found
    }

    pub(super) fn sources(&mut self, piece: Piece) -> bool {
        let found = self.listed_paths(piece.text);
        let only_paths = !mentions::says_more(piece.text, &found);
        for (position, mention) in found.into_iter().enumerate() {
            let Some(path) = mention.pattern else { continue };
            // A folder in a file tree, or in a file's description, is only where things are.
            let is_subject = only_paths || (position == 0 && piece.node.shape != Shape::Fence);
            if (is_subject || self.files.is_file(path.path())) && !self.files.is_document(&path) {
                self.draft.listed.push(path);
                self.draft.count(&piece.section.heading, "sources");
            }
        }
        only_paths
    }

    pub(super) fn read_only(&mut self, piece: Piece) -> bool {
        let Piece { node, text, section } = piece;
        let found = self.listed_paths(text);
        let is_nested = matches!(self.trail[..], [.., up, _] if up.is_listed() && !up.is_title());
        let explains_parent = is_nested && !mentions::opens(text, &found);
        let lists_paths = |clause: &str| {
            let found = mentions::find(clause, &self.files);
            mentions::opens(clause, &found)
                && (node.shape == Shape::Fence || !mentions::says_more(clause, &found))
        };
        let is_ban = |position, clause: &str| {
            (position == 0 && !explains_parent)
                || cues::HANDS_OFF.is_in(clause)
                || lists_paths(clause)
        };
        let assets: Vec<_> =
            banned(text, &found, is_ban).into_iter().filter_map(Mention::asset).collect();
        if assets.is_empty() && !explains_parent && piece.is_entry() {
            let ban = format!("{}: {}", section.heading, tidy(text));
            return self.draft.push(&section.heading, Topic::Forbidden, &ban);
        }
        assets.iter().for_each(|_| self.draft.count(&section.heading, "read-only list"));
        let all_locked = assets.len() == found.len();
        self.list.assets.extend(assets);
        all_locked && !mentions::says_more(text, &found)
    }

    /// The reason for the read-only list, or one of its terms.
    pub(super) fn term(&mut self, piece: Piece) -> bool {
        let colon = if piece.section.heading.is_ascii() { ": " } else { "：" };
        let paused = [&piece.section.heading, colon, piece.text].concat();
        let (field, text) = match piece.section.topic {
            Topic::Until => (&mut self.list.until, piece.text),
            Topic::Handling => (&mut self.list.handling, piece.text),
            Topic::PausedWork => (&mut self.list.reason, paused.as_str()),
            _ => (&mut self.list.reason, piece.text),
        };
        append(field, "; ", tidy(text));
        self.list_text.push((piece.section.heading.clone(), piece.node.raw.clone()));
        true
    }

    /// A read-only folder or glob with something in it that may change stands for its other files.
    fn spare_what_may_change(&mut self) {
        let Some(write) = &self.draft.result.task.boundaries.write else { return };
        let writable = AssetSet::of_patterns(write);
        let paths: BTreeSet<_> = write.iter().map(Pattern::path).collect();
        let mut seen = HashSet::new();
        for asset in std::mem::take(&mut self.list.assets).iter().filter(|it| seen.insert(*it)) {
            if let Asset::Path(area) = asset
                && !self.files.is_file(area.path())
                && paths.iter().any(|path| *path != area.path() && area.covers(path))
            {
                let inside = self.files.under(&area.base()).filter(|file| area.covers(file));
                let others = inside.filter(|file| !writable.covers_file(file));
                self.list.assets.extend(others.map(Asset::file));
            } else {
                self.list.assets.push(asset.clone());
            }
        }
    }

    pub(super) fn close_list(&mut self) {
        self.spare_what_may_change();
        let has_assets = !self.list.assets.is_empty();
        for (heading, raw) in std::mem::take(&mut self.list_text) {
            self.draft.count(&heading, if has_assets { "read-only list" } else { "context" });
            if !has_assets {
                self.draft.keep(&raw, true);
            }
        }
        self.draft.result.read_only.extend(has_assets.then(|| std::mem::take(&mut self.list)));
    }

    /// Under a heading about what may change, a path may change unless its clause says otherwise.
    pub(super) fn write_scope(&mut self, piece: Piece) -> bool {
        let mut all_placed = true;
        for (rule, part) in cues::divide(piece.text, rule_of) {
            all_placed &= self.rule(piece, rule.unwrap_or(Topic::Write), part);
        }
        all_placed
    }

    /// A rule is kept whole, since its clauses qualify each other, unless they differ in kind.
    pub(super) fn rules(&mut self, piece: Piece) -> bool {
        if piece.node.is_title() && !piece.node.children.is_empty() {
            return false;
        }
        let text = cues::without_checkbox(piece.text);
        let parts = cues::divide(text, rule_of);
        let rules: Vec<_> = parts.iter().filter_map(|&(rule, part)| Some((rule?, part))).collect();
        match rules[..] {
            [(first, _), ..] if first != Topic::Write && rules.iter().all(|it| it.0 == first) => {
                self.rule(piece, first, tidy(text))
            }
            _ => rules.iter().filter(|it| self.rule(piece, it.0, it.1)).count() == parts.len(),
        }
    }

    fn rule(&mut self, piece: Piece, rule: Topic, text: &str) -> bool {
        let heading = &piece.section.heading;
        if rule != Topic::Write {
            return self.draft.push(heading, rule, text);
        }
        let found = self.listed_paths(text);
        for path in found.iter().filter_map(|mention| mention.pattern.clone()) {
            self.draft.result.task.boundaries.write.get_or_insert_default().push(path);
            self.draft.count(heading, "boundaries.write");
        }
        !mentions::says_more(text, &found)
    }
}
