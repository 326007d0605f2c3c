//! A capture for other programs: a Chrome trace, and a table.

use super::{Grouping, Names, Period, milliseconds, phase_name};
use serde_json::{Value, json};
use std::time::Duration;
use topple_sim::capture::{Capture, Step};
use topple_sim::{Cost, Counters, Phase};

fn counts(counters: &Counters, kbit_per_sec: f32) -> [(&'static str, u64); 27] {
    [
        ("moving", counters.moving.into()),
        ("asleep", counters.asleep.into()),
        ("dropping", counters.dropping.into()),
        ("frozen", counters.frozen.into()),
        ("disabled", counters.disabled.into()),
        ("proxies", counters.proxies.into()),
        ("merged", counters.merged.into()),
        ("waiting", counters.waiting.into()),
        ("projectiles", counters.projectiles.into()),
        ("small_pool", counters.in_pool(topple_sim::Pool::Small).into()),
        ("large_pool", counters.in_pool(topple_sim::Pool::Large).into()),
        ("glass_pool", counters.in_pool(topple_sim::Pool::Glass).into()),
        ("evictions", counters.evictions),
        ("settled_early", counters.settled_early),
        ("lod0", counters.lods[0].into()),
        ("lod1", counters.lods[1].into()),
        ("lod2", counters.lods[2].into()),
        ("bonds_broken", counters.bonds_broken),
        ("other_bodies", counters.other_bodies.into()),
        ("moving_colliders", counters.moving_colliders.into()),
        ("contact_pairs", counters.contact_pairs.into()),
        ("cosmetic", counters.cosmetic.into()),
        ("cosmetic_moving", counters.cosmetic_moving.into()),
        ("gpu_pieces", counters.gpu_pieces.into()),
        ("gpu_overflows", counters.gpu_overflows.into()),
        ("gpu_microseconds", counters.gpu_time.unwrap_or_default().as_micros() as u64),
        ("kbit_per_s", kbit_per_sec.round() as u64),
    ]
}

/// The name and time of each building that was active in a step.
fn by_building<'a>(step: &'a Step, names: &'a Names) -> impl Iterator<Item = (String, Duration)> + 'a {
    let sum = |costs: &[Cost]| (names.name(&costs[0], Grouping::Building), costs.iter().map(|cost| cost.time).sum());
    step.costs.chunk_by(|a, b| a.building == b.building).map(sum)
}

/// Writes the Trace Event Format, which Perfetto opens. A step starts at its own time, or when the one before has
/// ended.
pub fn to_trace(capture: &Capture) -> Vec<u8> {
    let names = Names::of(&capture.steps);
    let label = |kind, track: u8, name: &str| json!({ "ph": "M", "name": kind, "pid": 1, "tid": track, "args": { "name": name } });
    let mut events = vec![label("process_name", 1, &capture.title)];
    events.extend(
        [(1, "Simulation"), (2, "By building"), (3, "Picture")].map(|(track, name)| label("thread_name", track, name)),
    );
    // Whole nanoseconds, so that a slice never ends past the one around it.
    let micros = |time: Duration| time.as_nanos() as f64 / 1000.0;
    let row = |track: u8, mut from: Duration, slices: &mut dyn Iterator<Item = (String, Duration)>| -> Vec<Value> {
        let slice = |(name, time): (String, Duration)| {
            from += time;
            json!({ "ph": "X", "name": name, "pid": 1, "tid": track, "ts": micros(from - time), "dur": micros(time) })
        };
        slices.filter(|(_, time)| !time.is_zero()).map(slice).collect()
    };
    let (mut start, mut free) = (Duration::ZERO, Duration::ZERO);
    for step in &capture.steps {
        let at = start.max(free);
        let args = json!({ "number": step.number, "hash": step.hash.to_string() });
        let whole = step.timings.total() + Duration::from_micros(1);
        events.push(json!({ "ph": "X", "name": "Step", "pid": 1, "tid": 1, "ts": micros(at), "dur": micros(whole), "args": args }));
        events.extend(row(
            1,
            at,
            &mut Phase::ALL.iter().map(|&phase| (phase_name(phase).to_owned(), step.timings[phase])),
        ));
        events.extend(row(2, at, &mut by_building(step, &names)));
        let drawing =
            step.frame.iter().flat_map(|frame| [("Particles", frame.particles), ("Rendering", frame.rendering)]);
        events.extend(row(3, at, &mut drawing.clone().map(|(name, time)| (name.to_owned(), time))));
        let counts: serde_json::Map<String, Value> = counts(&step.counters, step.kbit_per_sec)
            .into_iter()
            .map(|(name, count)| (name.into(), count.into()))
            .collect();
        events.push(json!({ "ph": "C", "name": "Counters", "pid": 1, "ts": micros(at), "args": counts }));
        free = at + whole.max(drawing.map(|(_, time)| time).sum()) + Duration::from_micros(1);
        start = Duration::try_from_secs_f64(step.seconds.min(1e9)).unwrap_or_default();
    }
    json!({ "traceEvents": events, "displayTimeUnit": "ms" }).to_string().into_bytes()
}

/// Spreadsheets take a cell that starts with a sign or a digit for a formula, a number or a date.
fn as_text(name: &str) -> String {
    let is_safe = name.chars().next().is_none_or(char::is_alphabetic)
        && !["true", "false"].contains(&name.to_lowercase().as_str());
    if is_safe { name.to_owned() } else { format!("'{name}") }
}

/// One row for each step. It starts with a byte-order mark, without which Excel misreads accents.
pub fn to_csv(capture: &Capture) -> Result<Vec<u8>, csv::Error> {
    let names = Names::of(&capture.steps);
    let mut table = csv::Writer::from_writer("\u{FEFF}".as_bytes().to_vec());
    let phases = Phase::ALL.iter().map(|&phase| format!("{}_ms", phase_name(phase).to_lowercase()));
    let header = ["step", "seconds", "period", "hash"].map(String::from).into_iter().chain(phases);
    let rest = ["particles_ms", "rendering_ms", "peak_energy", "dust_volume", "costliest_building", "its_ms"];
    let counted = counts(&Counters::default(), 0.0).map(|(name, _)| name);
    table.write_record(header.chain(rest.into_iter().chain(counted).map(String::from)))?;
    let time = |time: Duration| format!("{:.4}", milliseconds(time));
    for (step, period) in capture.steps.iter().zip(Period::of(&capture.steps)) {
        let period = format!("{period:?}").to_lowercase();
        let mut row = vec![step.number.to_string(), format!("{:.4}", step.seconds), period, format!("0x{}", step.hash)];
        row.extend(Phase::ALL.iter().map(|&phase| time(step.timings[phase])));
        row.extend(step.frame.map(|frame| [frame.particles, frame.rendering].map(time)).unwrap_or_default());
        row.extend([step.peak_energy.to_string(), step.counters.dust_volume.to_string()]);
        let costliest = by_building(step, &names).max_by_key(|&(_, time)| time);
        row.extend(costliest.map(|(name, taken)| [as_text(&name), time(taken)]).unwrap_or_default());
        row.extend(counts(&step.counters, step.kbit_per_sec).map(|(_, count)| count.to_string()));
        table.write_record(row)?;
    }
    table.into_inner().map_err(|error| error.into_error().into())
}
