//! Renames a map's key in a file's text. An ordinary edit would remove the entry and add another, far from its comments.

use std::fmt::Debug;
use std::ops::Range;
use topple_sim::Name;
use topple_sim::design::Design;
use topple_sim::text::Source;

/// Returns whether two values are equal and spell their names alike. Names themselves compare without letter case.
pub(super) fn are_same<T: PartialEq + Debug>(a: &T, b: &T) -> bool {
    let is_respelt = || {
        let [a, b] = [a, b].map(|value| format!("{value:?}"));
        a != b && a.to_lowercase() == b.to_lowercase()
    };
    std::ptr::eq(a, b) || (a == b && !is_respelt())
}

/// Lists the strings that spell `name` and are followed by a colon, with their quotes, from the last to the first.
fn keys_named(text: &str, name: &Name) -> Vec<Range<usize>> {
    let key_before = |(colon, _)| {
        let before = text.get(..colon)?.trim_end().strip_suffix('"')?;
        let (start, key) = before.rsplit_once('"')?;
        (Name::from(key) == *name).then_some(start.len()..before.len() + 1)
    };
    text.rmatch_indices(':').filter_map(key_before).collect()
}

/// Returns the source with a stretch of its text replaced, if it is in UTF-8 and can still be parsed.
fn replaced(source: &Source, stretch: Range<usize>, with: &str) -> Option<Source> {
    let mut text = source.text().to_owned();
    let bytes = source.to_bytes();
    let byte_order_mark = bytes.strip_suffix(text.as_bytes())?;
    text.get(stretch.clone())?;
    text.replace_range(stretch, with);
    Source::from_bytes(source.path(), &[byte_order_mark, text.as_bytes()].concat()).ok()
}

/// Respells those keys from `old` to `new` that `rename` changes. Returns the new text and the value that it holds.
pub(super) fn respell_keys<T: Design + Clone + PartialEq + Debug>(
    (mut source, mut value): (Source, T),
    [old, new]: [&Name; 2],
    rename: impl Fn(&mut T),
) -> (Source, T) {
    let renamed = |value: &T| {
        let mut copy = value.clone();
        rename(&mut copy);
        copy
    };
    let (wanted, quoted) = (renamed(&value), format!("{:?}", new.as_str()));
    for key in keys_named(source.text(), old) {
        // The same word may be the key of another map, or stand in a comment.
        if let Some(trial) = replaced(&source, key, &quoted)
            && let Ok(read) = trial.parse::<T>(u32::MAX)
            && !are_same(&read, &value)
            && are_same(&renamed(&read), &wanted)
        {
            source = trial;
            value = read;
        }
    }
    (source, value)
}
