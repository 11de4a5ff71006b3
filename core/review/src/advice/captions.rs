//! The names of components, and where a program's author has used them.

use cadreview_geometry::Span;
use cadreview_scad::Program;
use cadreview_scad::ast::StatementKind;
use rustc_hash::FxHashMap;

use crate::component::comment;
use crate::sites::{Site, sites};
use crate::style::around;

pub const CAPTIONS: [&str; 24] = [
    "leg", "top", "seat", "backrest", "armrest", "shelf", "wall", "base", "rail", "post", "rib", "boss", "hole",
    "slot", "pocket", "flange", "wheel", "axle", "handle", "tooth", "door", "step", "pin", "roof",
];

/// By a statement's head.
pub type Captions = FxHashMap<Span, &'static str>;

fn caption_in(label: &str) -> Option<&'static str> {
    let mut words = label.rsplit(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let last = words.next()?.to_lowercase();
    CAPTIONS.into_iter().find(|caption| last == *caption || last.strip_suffix('s') == Some(caption))
}

/// From a comment beside a statement or one that holds it, or from the name of its module.
pub fn written_captions(program: &Program) -> Captions {
    let own = |site: &Site| match &site.statement.kind {
        StatementKind::Module { name, .. } => caption_in(name),
        _ => {
            let before = around(program, site.statement.span).0.trim_end().strip_suffix("*/");
            before.or_else(|| comment(program, site)).and_then(caption_in)
        }
    };
    let (sites, mut captions) = (sites(program), Captions::default());
    for site in &sites {
        let inherited = || captions.get(&sites[site.parent?].head).copied();
        if let Some(caption) = own(site).or_else(inherited) {
            captions.insert(site.head, caption);
        }
    }
    captions
}
