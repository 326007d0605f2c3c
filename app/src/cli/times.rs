//! How commands give a spread of times.

use crate::analysis::profile::milliseconds;
use serde_json::{Value, json};
use topple_sim::capture::Spread;

fn in_milliseconds(times: &Spread) -> [f64; 3] {
    [times.median, times.p99, times.worst].map(milliseconds)
}

pub fn to_json(times: &Spread) -> Value {
    let [p50, p99, max] = in_milliseconds(times);
    json!({ "p50": p50, "p99": p99, "max": max })
}

pub fn in_words(times: &Spread) -> String {
    let [median, p99, worst] = in_milliseconds(times);
    format!("{median:.2} ms median, {p99:.2} p99, {worst:.2} worst")
}

pub fn in_columns(times: &Spread) -> String {
    let [median, p99, worst] = in_milliseconds(times);
    format!("{median:10.3}{p99:10.3}{worst:10.3}")
}
