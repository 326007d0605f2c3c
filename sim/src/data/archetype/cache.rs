//! Keeps one slow result with its archetype, for the next world that asks the same.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

#[derive(Default)]
pub(crate) struct LastResult(Mutex<Option<Box<dyn Any + Send>>>);

impl LastResult {
    /// Returns the last result if it had this key, and otherwise makes and keeps one. `make` must depend on nothing but
    /// the archetype and `key`.
    pub fn get_or_make<K, V>(&self, key: &K, make: impl FnOnce() -> V) -> Arc<V>
    where
        K: Any + Clone + PartialEq + Send,
        V: Any + Send + Sync,
    {
        let slot = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let fitting = |(known, value): &(K, Arc<V>)| (known == key).then(|| value.clone());
        let known = slot().as_ref().and_then(|entry| entry.downcast_ref().and_then(fitting));
        known.unwrap_or_else(|| {
            let value = Arc::new(make());
            *slot() = Some(Box::new((key.clone(), value.clone())));
            value
        })
    }
}
