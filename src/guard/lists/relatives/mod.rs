//! What is connected to a paused feature but not on its list.

mod imports;
mod names;

use std::collections::BTreeMap;

use anyhow::Result;

pub(super) use imports::{importers, names_of_files};
pub use names::feature_words;

use super::schema_of;
use crate::code;
use crate::guard::feature::Files;
use crate::guard::unpinned::implied_pins;
use crate::model::{Asset, Id, List, RepoPath, messages};
use crate::records::{Project, State};

messages! {
    /// How a file is connected to the feature.
    pub Relation {
        Tests,
        UsedOnlyByIt,
        NamedTest,
        NamedSchema,
        InASharedSchema,
        Namesake,
        OtherForm,
        WidelyUsed,
        Generated,
    }
}

impl Relation {
    /// The lower it is, the likelier the thing is part of the feature.
    pub fn rank(&self) -> u8 {
        match self {
            Self::UsedOnlyByIt | Self::NamedSchema | Self::InASharedSchema | Self::NamedTest => 0,
            Self::Tests | Self::OtherForm => 1,
            Self::Namesake => 2,
            Self::WidelyUsed | Self::Generated => 3,
        }
    }
}

type Relatives = BTreeMap<Asset, Relation>;

/// The tests, migrations and files that belong to the paused code and were left off.
pub fn relatives(
    project: &Project,
    id: &Id,
    list: &List,
    importers: &[RepoPath],
    now: &State,
) -> Result<Relatives> {
    let mut found = Relatives::new();
    for path in importers.iter().filter(|path| is_test(path)) {
        found.insert(Asset::file(path), Relation::Tests);
    }
    for path in imports::used_only_by(project, list, now)? {
        found.insert(Asset::file(&path), Relation::UsedOnlyByIt);
    }
    names::add_named_for_the_feature(project, id, list, now, &mut found)?;

    let files = Files::new(&project.repo, &now.snapshot);
    let is_worth_suggesting = |path: &RepoPath| {
        let is_listed = list.pins.contains_key(path)
            || now.records.live_lists().any(|other| other.pins.contains_key(path));
        let is_shared = code::is_schema_snapshot(path.as_str())
            || code::is_generated(path.as_str(), files.text(path).as_bytes());
        !is_listed && !is_shared && !project.lookup().is_uncommitted_secret(path)
    };
    let protected_schema = schema_of(project, list)?;
    found.retain(|asset, _| match asset {
        Asset::Schema(name) => !protected_schema.contains(name),
        other => other.exact_file().is_none_or(is_worth_suggesting),
    });
    Ok(found)
}

/// The relatives that a list of these assets would have.
pub fn relatives_of_unlisted(
    project: &Project,
    id: &Id,
    assets: &[Asset],
    now: &State,
) -> Result<Relatives> {
    let pins = implied_pins(project, assets, &now.snapshot)?;
    let files: Vec<RepoPath> = pins.keys().cloned().collect();
    let list = List { assets: assets.to_vec(), pins, ..List::default() };
    let importers = importers(project, &list, &files, now)?;
    relatives(project, id, &list, &importers, now)
}

fn is_test(path: &RepoPath) -> bool {
    code::is_test_path(path.as_str())
}
