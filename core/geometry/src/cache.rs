//! A store of results that forgets the least recently used.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cadreview_task::Stamp;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Vec2;
use crate::geometry::Geometry;
use crate::key::Key;

/// A subtree with no objects in it has no geometry, not even an empty one.
pub(crate) type Entry = Option<Geometry>;

const ENTRY_BYTES: usize = 256;

#[derive(Default)]
struct Generation {
    entries: FxHashMap<Key, Entry>,
    /// The addresses of the allocations already counted, which many entries share.
    counted: FxHashSet<usize>,
    bytes: usize,
}

/// Two generations: when the young one is full, the old one goes, except for what was used since.
pub(crate) struct Cache {
    generations: Mutex<[Generation; 2]>,
    generation_bytes: usize,
    /// The files that entries were made from.
    files: Mutex<FxHashMap<PathBuf, Stamp>>,
}

impl Cache {
    pub fn with_budget(bytes: usize) -> Cache {
        Cache { generations: Mutex::default(), generation_bytes: bytes / 2, files: Mutex::default() }
    }

    /// Call this before reading the file.
    pub fn depend_on(&self, file: &Path) {
        self.files.lock().entry(file.into()).or_insert_with(|| Stamp::of(file));
    }

    pub fn is_outdated(&self) -> bool {
        self.files.lock().iter().any(|(file, was)| Stamp::of(file) != *was)
    }

    pub fn get(&self, key: Key) -> Option<Entry> {
        let survivor = {
            let [young, old] = &mut *self.generations.lock();
            if let Some(entry) = young.entries.get(&key) {
                return Some(entry.clone());
            }
            old.entries.remove(&key)?
        };
        self.insert(key, survivor.clone());
        Some(survivor)
    }

    pub fn insert(&self, key: Key, entry: Entry) {
        let allocations: Vec<(usize, usize)> = match &entry {
            None => Vec::new(),
            Some(Geometry::Flat(outlines)) => {
                vec![(Arc::as_ptr(outlines).addr(), outlines.iter().map(|o| o.len() * size_of::<Vec2>()).sum())]
            }
            Some(Geometry::Solid(solid)) => solid.allocations().collect(),
        };
        let overhead = ENTRY_BYTES + allocations.len() * size_of::<usize>();
        let whole = overhead + allocations.iter().map(|(_, bytes)| bytes).sum::<usize>();
        if whole > self.generation_bytes {
            return;
        }
        // Declared before the lock, so that it is freed after the lock is released.
        let _forgotten;
        let [young, old] = &mut *self.generations.lock();
        let uncounted = allocations.iter().filter(|(address, _)| !young.counted.contains(address));
        let mut added = overhead + uncounted.map(|(_, bytes)| bytes).sum::<usize>();
        if young.bytes + added > self.generation_bytes {
            _forgotten = std::mem::replace(old, std::mem::take(young));
            added = whole;
        }
        if let std::collections::hash_map::Entry::Vacant(place) = young.entries.entry(key) {
            place.insert(entry);
            young.counted.extend(allocations.iter().map(|(address, _)| address));
            young.bytes += added;
        }
    }
}
