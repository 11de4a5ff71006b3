//! Which parts each statement has a say in: those that it makes, or those of the statements that use its name.

use cadreview_scad::Program;
use cadreview_scad::ast::StatementKind::{Assign, Function, Module};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::edit::text_of;
use crate::parts::Instances;
use crate::sites::Site;

/// How many definitions a value is followed through.
const MOST_HOPS: usize = 5;

pub struct Influence {
    /// For each site, the others that mention what it defines.
    pub users: Vec<Vec<usize>>,
    /// For each site, rising.
    pub parts: Vec<Vec<usize>>,
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c)).filter(|word| !word.is_empty())
}

impl Influence {
    pub fn new(program: &Program, sites: &[Site], instances: &Instances) -> Influence {
        let mut mentions = FxHashMap::<&str, Vec<usize>>::default();
        for (n, site) in sites.iter().enumerate() {
            words(text_of(program, site.head)).unique().for_each(|word| mentions.entry(word).or_default().push(n));
        }
        let users_of = |(n, site): (usize, &Site)| {
            let (Assign { name, .. } | Function { name, .. } | Module { name, .. }) = &site.statement.kind else {
                return Vec::new();
            };
            let scope = site.parent.map(|parent| sites[parent].statement.span);
            let sees = |&other: &usize| other != n && scope.is_none_or(|scope| scope.contains(sites[other].head));
            mentions.get(&**name).into_iter().flatten().copied().filter(sees).collect()
        };
        let users = sites.iter().enumerate().map(users_of).collect_vec();
        let made = |site: &Site| instances.get(&site.head).into_iter().flatten().flat_map(|run| run.parts.clone());
        let mut parts = sites.iter().map(|site| made(site).sorted_unstable().dedup().collect_vec()).collect_vec();
        for _ in 0..MOST_HOPS {
            for n in (0..sites.len()).rev().filter(|&n| !users[n].is_empty()) {
                parts[n] = users[n].iter().flat_map(|&user| &parts[user]).copied().sorted_unstable().dedup().collect();
            }
        }
        Influence { users, parts }
    }
}
