//! The files that a program names. Only its tokens are read, so that a program with a syntax error still has them.

use std::path::{Path, PathBuf};

use cadreview_geometry::{extension, is_mesh_file};
use cadreview_protocol::request::{LIBRARY_OVERLAY, OVERLAY_LIBRARY, is_overlay_file};
use cadreview_protocol::result::{InputList, NamedReference};
use cadreview_task::real_path;
use rustc_hash::FxHashSet;

use crate::lexer::{Token, TokenKind, bracketed_path, next_token, unescape};
use crate::loader::{find, is_font, library_folders};
use crate::own_folders::OwnFolders;
use crate::program::Options;
use crate::source::count_lines;

/// Begins a line of comment that names references.
const MARKER: &str = "cadreview:";
/// What `import` and `surface` read, besides meshes.
const DATA_EXTENSIONS: [&str; 5] = ["dxf", "svg", "png", "dat", "txt"];
/// Finding that a comment or a path is never closed takes a search to the end of the text.
const MOST_FAULTS: usize = 100;

pub fn inputs(model: &Path, options: &Options) -> InputList {
    let (libraries, own) = (library_folders(&options.library_path), OwnFolders::of(model));
    let mut list = InputList { files: vec![model.into()], ..InputList::default() };
    let mut seen = FxHashSet::from_iter([real_path(model)]);
    let mut pending = vec![model.to_owned()];
    while let Some(path) = pending.pop() {
        // Whatever is wrong with a file, its review will say.
        let Some(text) = options.has(&path).then(|| options.read(&path).ok()).flatten() else { continue };
        let folder = path.parent().unwrap_or(Path::new(""));
        if path == model {
            list.references = named_references(&text, folder);
        }
        for token in tokens(&text) {
            let spelling = &text[token.start..token.end];
            match token.kind {
                TokenKind::String => list.files.extend(data_file(spelling, folder)),
                TokenKind::Include | TokenKind::Use => {
                    let written = bracketed_path(spelling);
                    let beside = folder.join(written);
                    let found = find(written, folder, &libraries, options).unwrap_or_else(|| beside.clone());
                    if let Some(overlay) = overlay_behind(&found) {
                        // The overlay will be written, so elsewhere it needs a library that the user has put there.
                        let is_installed = found.is_file() && (found != overlay || found != beside);
                        if is_installed || own.hold(&overlay) {
                            list.overlay.get_or_insert(overlay);
                        }
                        continue;
                    }
                    let real = real_path(&found);
                    if !is_font(&found) && seen.insert(real.clone()) {
                        pending.push(real);
                    }
                    // A file that is made beside this one would take the place of a library's.
                    list.files.extend([beside, found]);
                }
                _ => {}
            }
        }
    }
    list.files.extend(options.parameter_set.iter().map(|(file, _)| file.clone()));
    list.files.sort();
    list.files.dedup();
    list
}

/// The overlay that including `path` shows, if it shows one.
fn overlay_behind(path: &Path) -> Option<PathBuf> {
    match path.ends_with(OVERLAY_LIBRARY) {
        true => Some(path.with_file_name(LIBRARY_OVERLAY)),
        false => is_overlay_file(path).then(|| path.into()),
    }
}

fn data_file(literal: &str, folder: &Path) -> Option<PathBuf> {
    let name = PathBuf::from(unescape(&literal[1..literal.len() - 1]));
    (is_mesh_file(&name) || DATA_EXTENSIONS.contains(&&*extension(&name))).then(|| folder.join(name))
}

/// All tokens and the end. After text that is no token, it goes on with the next line.
fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let (mut offset, mut faults) = (Some(0), 0);
    std::iter::from_fn(move || {
        loop {
            match next_token(text, offset?) {
                Ok(token) => {
                    offset = (token.kind != TokenKind::End).then_some(token.end);
                    return Some(token);
                }
                Err(fault) => {
                    faults += 1;
                    let line_end = text[fault.offset..].find('\n').filter(|_| faults < MOST_FAULTS);
                    offset = Some(line_end.map_or(text.len(), |n| fault.offset + n));
                }
            }
        }
    })
}

fn named_references(text: &str, folder: &Path) -> Vec<NamedReference> {
    let mut references = Vec::new();
    let (mut offset, mut line) = (0, 1);
    for token in tokens(text) {
        for (comment, line) in text[offset..token.start].lines().zip(line..) {
            let comment = comment.trim_start_matches(|c: char| c.is_whitespace() || "/*\u{feff}".contains(c));
            if comment.get(..MARKER.len()).is_some_and(|start| start.eq_ignore_ascii_case(MARKER)) {
                let names = names(comment[MARKER.len()..].split("*/").next().unwrap_or_default());
                references.extend(names.map(|name| NamedReference { file: folder.join(name), line }));
            }
        }
        line += count_lines(&text[offset..token.end]);
        offset = token.end;
    }
    references
}

/// Commas separate names, except between double quotes.
fn names(list: &str) -> impl Iterator<Item = &str> {
    let pieces = list.split('"').zip([false, true].into_iter().cycle());
    let names = pieces.flat_map(|(piece, is_quoted)| piece.split(move |character| character == ',' && !is_quoted));
    names.map(str::trim).filter(|name| !name.is_empty())
}
