//! What the formats built on XML and ZIP share.

use std::io::Cursor;

use cadreview_task::{Code, Error, Result};
use roxmltree::{Document, Node, ParsingOptions};
use zip::ZipArchive;

use super::{damaged, read_all};

pub(super) const DEEPEST_NESTING: usize = 256;

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn too_deep() -> Error {
    Error::new(Code::Limit, format!("it nests deeper than the limit of {DEEPEST_NESTING} levels"))
}

pub(super) fn parse(text: &str) -> Result<Document<'_>> {
    // The parser recurses, with no limit of its own.
    let mut depth = 0_usize;
    for token in xmlparser::Tokenizer::from(text).map_while(std::result::Result::ok) {
        match token {
            xmlparser::Token::ElementEnd { end: xmlparser::ElementEnd::Open, .. } => depth += 1,
            xmlparser::Token::ElementEnd { end: xmlparser::ElementEnd::Close(..), .. } => {
                depth = depth.saturating_sub(1)
            }
            _ => {}
        }
        if depth > DEEPEST_NESTING {
            return Err(too_deep());
        }
    }
    Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() }).map_err(damaged)
}

/// The child elements with this name, in any namespace.
pub(super) fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

pub(super) fn grandchildren<'a, 'i>(
    node: Node<'a, 'i>,
    group: &'static str,
    name: &'static str,
) -> impl Iterator<Item = Node<'a, 'i>> {
    children(node, group).flat_map(move |group| children(group, name))
}

/// The length in millimetres of the unit that a 3MF or AMF document declares.
pub(super) fn unit(document: &Document) -> Result<f64> {
    match document.root_element().attribute("unit").unwrap_or("millimeter") {
        "micron" => Ok(0.001),
        "millimeter" => Ok(1.0),
        "centimeter" => Ok(10.0),
        "inch" => Ok(25.4),
        "foot" | "feet" => Ok(304.8),
        "meter" => Ok(1000.0),
        other => Err(damaged(format!("`{other:.40}` is not a unit"))),
    }
}

pub(super) fn archive(bytes: &[u8]) -> Result<Archive<'_>> {
    ZipArchive::new(Cursor::new(bytes)).map_err(|cause| damaged(format!("it is cut short or damaged: {cause}")))
}

pub(super) fn unzipped_text(archive: &mut Archive, name: &str) -> Result<String> {
    let member = archive.by_name(name.trim_start_matches('/')).map_err(|cause| damaged(format!("{name}: {cause}")))?;
    Ok(super::decode_text(&read_all(member, Code::BadFile)?).into_owned())
}
