//! Keeps the results of one build for the next, by a fingerprint of their inputs.

use std::hash::{Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

pub type Fingerprint = u128;

/// Feeds lengths as 64-bit numbers, so that names derived from a fingerprint are the same on every
/// machine.
struct Portable(Xxh3Default);

impl Hasher for Portable {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }
    fn write_usize(&mut self, number: usize) {
        self.0.update(&(number as u64).to_le_bytes());
    }
    fn finish(&self) -> u64 {
        self.0.digest()
    }
}

pub fn fingerprint(inputs: &impl Hash) -> Fingerprint {
    let mut hasher = Portable(Xxh3Default::new());
    inputs.hash(&mut hasher);
    hasher.0.digest128()
}

pub struct Memo<V> {
    earlier: FxHashMap<Fingerprint, V>,
    used: Mutex<FxHashMap<Fingerprint, V>>,
}

impl<V> Default for Memo<V> {
    fn default() -> Self {
        Self {
            earlier: FxHashMap::default(),
            used: Mutex::default(),
        }
    }
}

impl<V: Clone> Memo<V> {
    fn used(&self) -> MutexGuard<'_, FxHashMap<Fingerprint, V>> {
        self.used.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The kept value for these inputs, if `still_good` accepts it, or else a new one. Failures
    /// aren't kept.
    pub fn checked<E>(
        &self,
        key: Fingerprint,
        still_good: impl FnOnce(&V) -> bool,
        make: impl FnOnce() -> Result<V, E>,
    ) -> Result<V, E> {
        let kept = match self.earlier.get(&key) {
            Some(value) => Some(value.clone()),
            None => self.used().get(&key).cloned(),
        };
        let value = match kept {
            Some(value) if still_good(&value) => value,
            _ => make()?,
        };
        self.used().insert(key, value.clone());
        Ok(value)
    }

    pub fn try_get<E>(
        &self,
        key: Fingerprint,
        make: impl FnOnce() -> Result<V, E>,
    ) -> Result<V, E> {
        self.checked(key, |_| true, make)
    }

    pub fn get(&self, key: Fingerprint, make: impl FnOnce() -> V) -> V {
        let Ok(value) = self.try_get(key, || Ok::<_, std::convert::Infallible>(make()));
        value
    }

    /// How many values the last build left.
    pub fn kept(&self) -> usize {
        self.earlier.len()
    }

    /// Ends a build: forgets what it didn't ask for, unless it stopped before asking for anything.
    pub fn sweep(&mut self) {
        let used = std::mem::take(&mut *self.used());
        if !used.is_empty() {
            self.used().reserve(used.len());
            self.earlier = used;
        }
    }
}
