//! Identifiers, hashed once when they are parsed.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use smol_str::SmolStr;

/// Stands for a name at run time. Being a 64-bit hash, it needs no table shared between files or threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(u64);

impl Symbol {
    pub const CHILDREN: Self = Self::of("$children");

    /// FNV-1a, shifted to leave the lowest bit for marking special variables.
    pub const fn of(name: &str) -> Self {
        let bytes = name.as_bytes();
        let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
        let mut at = 0;
        while at < bytes.len() {
            hash = (hash ^ bytes[at] as u64).wrapping_mul(0x100_0000_01b3);
            at += 1;
        }
        let special = matches!(bytes, [b'$', ..]) && !matches!(bytes, b"$children");
        Self(hash << 1 | special as u64)
    }

    /// Whether the variable is looked up in the callers rather than in the surrounding text.
    pub fn is_special(self) -> bool {
        self.0 & 1 == 1
    }

    /// This name's bit in a 64-bit Bloom filter.
    pub fn bit(self) -> u64 {
        1 << (self.0 >> 1 & 63)
    }
}

/// An identifier. It derefs to `str`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name {
    text: SmolStr,
    pub(crate) symbol: Symbol,
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self { text: SmolStr::new(text), symbol: Symbol::of(text) }
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        self
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&**self, f)
    }
}
