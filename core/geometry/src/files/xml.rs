//! What the formats built on XML and ZIP share.

use std::io::{Cursor, Read};

use cadreview_task::{Code, Error, Result};
use roxmltree::{Document, Node, ParsingOptions};
use xmlparser::{ElementEnd, EntityDefinition, Token, Tokenizer};
use zip::ZipArchive;

use super::{damaged, read_all};
use crate::limits;

pub(super) const DEEPEST_NESTING: usize = 256;

pub(super) struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// The bytes of all members that have been read.
    unpacked: u64,
}

pub(super) fn too_deep() -> Error {
    Error::new(Code::Limit, format!("it nests deeper than the limit of {DEEPEST_NESTING} levels"))
}

/// The parser recurses, and expands entities, with no limit on either.
fn check_limits(text: &str) -> Result<()> {
    let count = |sign: u8| text.bytes().filter(|&byte| byte == sign).count();
    limits::tags(count(b'<') as f64)?;
    let (mut depth, references) = (0_usize, count(b'&') as u64);
    for token in Tokenizer::from(text).map_while(std::result::Result::ok) {
        match token {
            Token::ElementEnd { end: ElementEnd::Open, .. } => depth += 1,
            Token::ElementEnd { end: ElementEnd::Close(..), .. } => depth = depth.saturating_sub(1),
            Token::EntityDeclaration { definition: EntityDefinition::EntityValue(value), .. } => {
                if value.replace("&#", "").contains(['<', '&']) {
                    return Err(Error::new(Code::Limit, "an XML entity may hold only text, and no tags or entities"));
                }
                limits::file_bytes(value.len() as u64 * references)?;
            }
            _ => {}
        }
        if depth > DEEPEST_NESTING {
            return Err(too_deep());
        }
    }
    Ok(())
}

pub(super) fn parse(text: &str) -> Result<Document<'_>> {
    check_limits(text)?;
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
    let zip = ZipArchive::new(Cursor::new(bytes));
    Ok(Archive { zip: zip.map_err(|cause| damaged(format!("it is cut short or damaged: {cause}")))?, unpacked: 0 })
}

impl Archive<'_> {
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.zip.file_names().flatten().map(String::from)
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        let member = self.zip.by_name(name.trim_start_matches('/'));
        let member = member.map_err(|cause| damaged(format!("{name}: {cause}")))?;
        let size = member.size();
        self.unpacked = self.unpacked.saturating_add(size);
        limits::file_bytes(self.unpacked)?;
        // The checksum is tested by the read that finds the end.
        let bytes = read_all(member.take(size + 1), Code::BadFile)?;
        if bytes.len() as u64 > size {
            return Err(damaged(format!("{name} is larger than the archive says")));
        }
        Ok(super::decode_text(&bytes).into_owned())
    }
}
