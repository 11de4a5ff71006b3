//! Matches a call's arguments to parameters, and decides the order in which they are evaluated.

use smallvec::SmallVec;

use crate::ast::{Argument, Expr, Name};

/// Unnamed arguments take the parameters in order, whatever is named between them. A name that is
/// no parameter still becomes a variable.
pub fn matched<'a: 'n, 'n>(
    mut parameters: impl Iterator<Item = &'n Name>,
    arguments: &'a [Argument],
) -> impl Iterator<Item = (&'n Name, &'a Expr)> {
    arguments.iter().filter_map(move |it| Some((it.name.as_ref().or_else(|| parameters.next())?, &it.value)))
}

pub fn names_a_special(arguments: &[Argument]) -> bool {
    arguments.iter().any(|it| it.name.as_ref().is_some_and(|name| name.symbol.is_special()))
}

/// The order in which OpenSCAD on Linux evaluates arguments: that of a libstdc++ hash table of their names,
/// which is mostly last to first. It shows when one reads a special variable that another sets, as in
/// `circle(r = 5 / cos(180 / $fn), $fn = 6)`, and real programs depend on it.
pub fn in_table_order<'a, 'n>(matched: impl Iterator<Item = (&'n Name, &'a Expr)>) -> Table<'a, 'n> {
    let (mut table, mut sizes) = (Table::new(), [29, 59, 127].into_iter());
    let mut buckets = 13;
    for (name, value) in matched {
        if let Some(entry) = table.iter_mut().find(|entry| entry.name.symbol == name.symbol) {
            entry.value = value;
            continue;
        }
        if table.len() as u64 == buckets {
            buckets = sizes.next().unwrap_or(buckets);
            std::mem::take(&mut table).into_iter().for_each(|entry| insert(&mut table, entry, buckets));
        }
        insert(&mut table, Entry { name, value, hash: murmur(name.as_bytes()) }, buckets);
    }
    table
}

pub struct Entry<'a, 'n> {
    pub name: &'n Name,
    pub value: &'a Expr,
    hash: u64,
}

type Table<'a, 'n> = SmallVec<Entry<'a, 'n>, 8>;

/// An entry goes before the others of its bucket or, if there are none, before all.
fn insert<'a, 'n>(table: &mut Table<'a, 'n>, entry: Entry<'a, 'n>, buckets: u64) {
    let place = table.iter().position(|other| other.hash % buckets == entry.hash % buckets);
    table.insert(place.unwrap_or(0), entry);
}

/// MurmurHash64A with the seed of `std::hash<std::string>`.
fn murmur(bytes: &[u8]) -> u64 {
    const FACTOR: u64 = 0xc6a4_a793_5bd1_e995;
    let mix = |word: u64| word ^ word >> 47;
    let start = 0xc70f_6907 ^ (bytes.len() as u64).wrapping_mul(FACTOR);
    let hash = bytes.chunks(8).fold(start, |hash, chunk| {
        let word = chunk.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
        let word = if chunk.len() == 8 { mix(word.wrapping_mul(FACTOR)).wrapping_mul(FACTOR) } else { word };
        (hash ^ word).wrapping_mul(FACTOR)
    });
    mix(mix(hash).wrapping_mul(FACTOR))
}
