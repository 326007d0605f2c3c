//! Shares work out among threads, with the `parallel` feature. Results keep their order, so nothing depends on it.

/// No thread is given fewer than `least` items.
#[cfg(feature = "parallel")]
pub(crate) fn map<T: Send, R: Send>(items: Vec<T>, least: usize, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    use rayon::prelude::*;
    if items.len() < least * 2 {
        return items.into_iter().map(work).collect();
    }
    items.into_par_iter().with_min_len(least).map(work).collect()
}

#[cfg(not(feature = "parallel"))]
pub(crate) fn map<T: Send, R: Send>(items: Vec<T>, _: usize, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    items.into_iter().map(work).collect()
}
