//! Names for geometry, derived from how it is made.

use std::path::Path;

use crate::{Facets, Kind, Mat4, Node};

/// Equal keys stand for bit-for-bit equal geometry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Key(pub u64);

impl Key {
    pub fn new(operation: &str) -> Key {
        Key(0).bytes(operation.as_bytes())
    }

    /// Runs the SplitMix64 finaliser on every word: round floats differ only in their top bits, which hashers built
    /// for speed mix too weakly for a key that is trusted without comparing.
    pub fn word(self, word: u64) -> Key {
        let mut x = (self.0 ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
        x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Key((x ^ (x >> 31)).wrapping_add(self.0.rotate_left(23)))
    }

    pub fn keys(self, keys: impl IntoIterator<Item = Key>) -> Key {
        keys.into_iter().fold(self, |all, key| all.word(key.0))
    }

    pub fn nodes(self, nodes: &[Node]) -> Key {
        self.keys(nodes.iter().map(Node::key))
    }

    pub fn matrix(matrix: &Mat4) -> Key {
        Key(1).numbers(matrix.as_slice())
    }

    fn numbers<'a>(self, numbers: impl IntoIterator<Item = &'a f64>) -> Key {
        // Adding zero turns -0 into 0.
        numbers.into_iter().fold(self, |all, number| all.word((number + 0.0).to_bits()))
    }

    fn flags(self, flags: &[bool]) -> Key {
        self.word(flags.iter().fold(1, |bits, &flag| bits << 1 | u64::from(flag)))
    }

    fn bytes(self, bytes: &[u8]) -> Key {
        let pack = |chunk: &[u8]| chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        bytes.chunks(8).fold(self.word(bytes.len() as u64), |all, chunk| all.word(pack(chunk)))
    }

    fn path(self, path: &Path) -> Key {
        self.bytes(path.as_os_str().as_encoded_bytes())
    }

    fn facets(self, facets: &Facets) -> Key {
        self.numbers(&[facets.count, facets.angle, facets.size])
    }

    fn indices(self, lists: &[Vec<u32>]) -> Key {
        lists.iter().fold(self, |all, list| list.iter().fold(all.word(u64::MAX), |all, &i| all.word(i.into())))
    }

    pub fn kind(kind: &Kind) -> Key {
        match kind {
            Kind::Union => Key(2),
            Kind::Difference => Key::new("difference"),
            Kind::Intersection => Key::new("intersection"),
            Kind::Hull => Key::new("hull"),
            Kind::Minkowski => Key::new("minkowski"),
            Kind::Transform(matrix) => Key::matrix(matrix),
            Kind::Resize { size, auto } => Key::new("resize").numbers(size).flags(auto),
            Kind::Offset { delta, radius, chamfer } => {
                radius.iter().fold(Key::new("offset").numbers([delta]).flags(&[*chamfer]), Key::facets)
            }
            Kind::Projection { cut } => Key::new("project").flags(&[*cut]),
            Kind::LinearExtrude { height, center, twist, slices, scale, facets } => Key::new("extrude")
                .numbers([height, twist, &scale.x, &scale.y])
                .flags(&[*center])
                .word(slices.map_or(u64::MAX, u64::from))
                .facets(facets),
            Kind::RotateExtrude { angle, facets } => Key::new("revolve").numbers([angle]).facets(facets),
            Kind::Cube { size, center } => Key::new("cube").numbers(size).flags(&[*center]),
            Kind::Sphere { radius, facets } => Key::new("sphere").numbers([radius]).facets(facets),
            Kind::Cylinder { height, bottom, top, center, facets } => {
                Key::new("cylinder").numbers([height, bottom, top]).flags(&[*center]).facets(facets)
            }
            Kind::Polyhedron { points, faces } => Key::new("faces").numbers(points.iter().flatten()).indices(faces),
            Kind::Square { size, center } => Key::new("square").numbers(size).flags(&[*center]),
            Kind::Circle { radius, facets } => Key::new("circle").numbers([radius]).facets(facets),
            Kind::Polygon { points, paths } => Key::new("polygon").numbers(points.iter().flatten()).indices(paths),
            Kind::Text(text) => {
                [&text.text, &text.font, &text.halign, &text.valign, &text.direction, &text.language, &text.script]
                    .iter()
                    .fold(Key::new("text"), |all, string| all.bytes(string.as_bytes()))
                    .numbers([&text.size, &text.spacing])
                    .facets(&text.facets)
            }
            Kind::Import { file, layer, origin, scale, center, dpi, facets } => Key::new("import")
                .path(file)
                .bytes(layer.as_deref().unwrap_or_default().as_bytes())
                .numbers([&origin.x, &origin.y, scale, dpi])
                .flags(&[*center])
                .facets(facets),
            Kind::Surface { file, center, invert } => Key::new("surface").path(file).flags(&[*center, *invert]),
        }
    }
}
