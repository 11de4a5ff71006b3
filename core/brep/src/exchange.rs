//! Reads the solids of a STEP or BREP file.

use std::path::Path;

use cadreview_task::{Code, Error, Result};

use crate::{Shape, Solid, bridge};

const MOST_BYTES: u64 = 500_000_000;
const STEP_START: &[u8] = b"ISO-10303-21";
const STEP_END: &[u8] = b"END-ISO-10303-21";
const BREP_START: &[u8] = b"CASCADE Topology";
/// How far into a file its first keyword may lie.
const HEAD: usize = 4096;

pub fn read_file(path: &Path) -> Result<Vec<Solid>> {
    let unreadable = |cause| Error::in_file(Code::Io, path, format!("cannot read the file: {cause}"));
    let metadata = std::fs::metadata(path).map_err(unreadable)?;
    if !metadata.is_file() {
        return Err(Error::in_file(Code::Io, path, "it is not a regular file"));
    }
    if metadata.len() > MOST_BYTES {
        return Err(Error::in_file(Code::Limit, path, format!("it is larger than {} MB", MOST_BYTES / 1_000_000)));
    }
    read(path, &std::fs::read(path).map_err(unreadable)?)
}

/// In upper case outside its strings, and without comments or line breaks. OpenCASCADE would take `.milli.` for no
/// prefix at all, and fails on a line that is wrapped within a word.
fn plain_step(bytes: &[u8]) -> Vec<u8> {
    let unbroken: Vec<u8> = bytes.iter().copied().filter(|byte| !b"\r\n".contains(byte)).collect();
    let (mut rest, mut plain) = (&unbroken[..], Vec::with_capacity(unbroken.len()));
    loop {
        let length = match rest {
            [] => return plain,
            [b'/', b'*', after @ ..] => {
                plain.push(b' ');
                after.array_windows().position(|pair| pair == b"*/").map_or(rest.len(), |end| end + 4)
            }
            [b'\'', ..] => {
                let string = &rest[..string_length(rest)];
                plain.extend(string);
                string.len()
            }
            [byte, ..] => {
                plain.push(byte.to_ascii_uppercase());
                1
            }
        };
        rest = &rest[length..];
    }
}

/// Some programs do not double an apostrophe, so only one that ends a parameter ends the string.
fn string_length(text: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match &text[at..] {
            [] => return at,
            [b'\'', b'\'', ..] => at += 2,
            [b'\'', after @ ..] if matches!(after.trim_ascii_start(), [b',' | b')' | b'/', ..]) => return at + 1,
            _ => at += 1,
        }
    }
}

/// There is at least one solid. `name` is only for messages.
pub fn read(name: &Path, bytes: &[u8]) -> Result<Vec<Solid>> {
    let bad = |cause: &str| Error::in_file(Code::BadFile, name, cause);
    let text = cadreview_geometry::decode_text(bytes);
    let bytes = text.as_bytes();
    let in_head = |bytes: &[u8], word: &[u8]| bytes.windows(word.len()).take(HEAD).position(|window| window == word);
    let step = plain_step(bytes);
    let contents = if let Some(start) = in_head(&step, STEP_START) {
        let end = step.windows(STEP_END.len()).rposition(|window| window == STEP_END);
        let end = end.ok_or_else(|| bad("the STEP file is truncated: it stops before END-ISO-10303-21"))?;
        bridge::read_step(&[&step[start.min(end)..end], STEP_END, b";\n"].concat())
    } else if in_head(bytes, BREP_START).is_some() {
        bridge::read_brep(bytes)
    } else {
        return Err(bad(if bytes.is_empty() { "the file is empty" } else { "it is neither a STEP nor a BREP file" }));
    };
    let contents = contents.map_err(|cause| bad(&format!("the file is damaged: {}", cause.what().trim())))?;
    if !contents.linked_file.is_empty() {
        let cause = format!("its parts are in other files, such as {}; save it as one file", contents.linked_file);
        return Err(bad(&cause));
    }
    if contents.loose_faces > 0 && !contents.solids.is_empty() {
        log::warn!("{}: {} faces belong to no solid, and are left out", name.display(), contents.loose_faces);
    }
    match (contents.solids.len(), contents.loose_faces) {
        (0, 0) => Err(bad("it holds no solid")),
        (0, faces) => Err(bad(&format!("it holds an open shell of {faces} faces, and no closed solid"))),
        _ => contents.solids.into_iter().map(|named| Solid::new(named.name, Shape(named.shape))).collect(),
    }
}
