//! What one call of the mesher has to work with: caches, threads and time.

use std::fmt::Display;
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};

use cadreview_task::{Code, Deadline, Error, Result};
use manifold_rust::cancel::CancelToken;
use parking_lot::RwLock;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::cache::{Cache, Entry};
use crate::key::Key;

const SCRATCH_BYTES: usize = 40 << 20;

pub(crate) struct Job<'a> {
    pub shared: &'a Cache,
    /// Results that depend on a variant's change. They would only crowd the shared cache.
    scratch: Cache,
    /// For a variant, the subtrees and matrices of the trees that it may differ from.
    originals: Option<&'a RwLock<FxHashSet<Key>>>,
    deadline: Deadline,
    /// Dropping the sender ends the timer's thread.
    timer: OnceLock<(CancelToken, Sender<()>)>,
}

impl<'a> Job<'a> {
    pub fn new(shared: &'a Cache, originals: Option<&'a RwLock<FxHashSet<Key>>>, deadline: Deadline) -> Self {
        Job { shared, scratch: Cache::with_budget(SCRATCH_BYTES), originals, deadline, timer: OnceLock::new() }
    }

    pub fn is_changed(&self, key: Key) -> bool {
        self.originals.is_some_and(|originals| !originals.read().contains(&key))
    }

    pub fn cached<E>(
        &self,
        key: Key,
        changed: bool,
        make: impl FnOnce() -> std::result::Result<Entry, E>,
    ) -> std::result::Result<Entry, E> {
        let cache = if changed { &self.scratch } else { self.shared };
        if let Some(entry) = cache.get(key) {
            return Ok(entry);
        }
        let entry = make()?;
        cache.insert(key, entry.clone());
        Ok(entry)
    }

    /// Keeps the order, and reports the first item's error whichever thread fails first.
    pub fn map<T: Sync, U: Send, E: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> std::result::Result<U, E> + Sync,
    ) -> std::result::Result<Vec<U>, E> {
        // Trees may nest deeper than any thread's stack allows.
        let work = |item| stacker::maybe_grow(256 << 10, 4 << 20, || work(item));
        if self.originals.is_some() || items.len() < 2 {
            items.iter().map(work).collect()
        } else {
            items.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
        }
    }

    pub fn check_time(&self) -> Result<()> {
        if self.deadline.passed() {
            return Err(Error::new(Code::Limit, "the time limit passed while this was being meshed"));
        }
        Ok(())
    }

    /// A token that is cancelled at the deadline.
    pub fn alarm(&self) -> &CancelToken {
        let (token, _) = self.timer.get_or_init(|| {
            let (sender, receiver) = mpsc::channel();
            let (token, deadline) = (CancelToken::new(), self.deadline);
            let alarm = token.clone();
            std::thread::spawn(move || {
                if receiver.recv_timeout(deadline.left()) == Err(RecvTimeoutError::Timeout) {
                    alarm.cancel();
                }
            });
            (token, sender)
        });
        token
    }

    /// Reports what OpenSCAD leaves out with a message. Variants are guesses, so theirs concern nobody.
    pub fn warn(&self, message: impl Display) {
        if self.originals.is_none() {
            log::warn!("{message}");
        }
    }
}
