//! Finds where in a box of values a test passes, and the middle of that.

use std::ops::RangeInclusive;

/// Each range is first tried at this many even strides.
const STRIDES: u8 = 8;
/// With several ranges, this many points are scattered for each.
const SCATTERED: usize = 12;
/// The search looks between points that fail for different reasons for this many rounds, with this many points in each.
const HUNTS: usize = 6;
const POINTS_PER_HUNT: usize = 6;
/// Each edge is found to 1 / 2 to this power of a stride.
const HALVINGS: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// There is one value for each range.
    pub values: Vec<f32>,
    /// The first expectation that it fails.
    pub fails: Option<usize>,
}

#[derive(Debug)]
pub struct Search {
    pub ranges: Vec<RangeInclusive<f32>>,
    pub samples: Vec<Sample>,
    /// Each range has a stretch that passes with the others at their middles. The list is empty if nothing passes.
    pub passing: Vec<RangeInclusive<f32>>,
    /// The middle has been tried, and passes.
    pub middle: Option<Vec<f32>>,
}

/// Rounds to four digits, so that what is tried is what a file would say.
fn rounded(value: f32) -> f32 {
    format!("{value:.3e}").parse().unwrap_or(value)
}

impl Search {
    /// `fails` gives the first expectation that some values fail.
    pub fn run<E: Send>(
        ranges: Vec<RangeInclusive<f32>>,
        fails: impl Fn(&[f32]) -> Result<Option<usize>, E> + Sync,
    ) -> Result<Self, E> {
        let mut search = Self { ranges, samples: Vec::new(), passing: Vec::new(), middle: None };
        search.attempt(search.first_points(0), &fails)?;
        for hunt in 1..=HUNTS {
            if search.samples.iter().any(|sample| sample.fails.is_none()) {
                break;
            }
            let between = search.between_failures();
            search.attempt(if between.is_empty() && hunt == 1 { search.first_points(1) } else { between }, &fails)?;
        }
        let Some(mut centre) = search.most_central() else { return Ok(search) };
        for axis in 0..search.ranges.len() {
            let passing = search.stretch(&centre, axis, &fails)?;
            let mut middle = centre.clone();
            middle[axis] = rounded(passing.start().midpoint(*passing.end()));
            search.attempt(vec![middle.clone()], &fails)?;
            if search.samples.iter().any(|sample| sample.values == middle && sample.fails.is_none()) {
                centre = middle;
            }
            // The middle may have shown a gap in what seemed to pass throughout.
            let [(low, _), (high, _)] = search.edges(&centre, axis);
            search.passing.push(low..=high);
        }
        search.middle = Some(centre);
        Ok(search)
    }

    fn attempt<E: Send>(
        &mut self,
        points: Vec<Vec<f32>>,
        fails: &(impl Fn(&[f32]) -> Result<Option<usize>, E> + Sync),
    ) -> Result<(), E> {
        let mut new: Vec<Vec<f32>> = Vec::new();
        for point in points {
            let within =
                |(value, range): (f32, &RangeInclusive<f32>)| rounded(value).clamp(*range.start(), *range.end());
            let point: Vec<f32> = point.into_iter().zip(&self.ranges).map(within).collect();
            if !new.contains(&point) && self.samples.iter().all(|known| known.values != point) {
                new.push(point);
            }
        }
        let tried = super::cores::map(&new, |values| Ok(Sample { fails: fails(values)?, values: values.clone() }));
        self.samples.extend(tried.into_iter().collect::<Result<Vec<_>, E>>()?);
        Ok(())
    }

    fn at(&self, axis: usize, share: f32) -> f32 {
        self.ranges[axis].start() + (self.ranges[axis].end() - self.ranges[axis].start()) * share
    }

    /// Points that are spread evenly. The second round lies between those of the first.
    fn first_points(&self, round: usize) -> Vec<Vec<f32>> {
        let axes = self.ranges.len();
        if axes == 1 {
            let share = |stride: u8| ((f32::from(stride) + round as f32 / 2.0) / f32::from(STRIDES)).min(1.0);
            return (0..=STRIDES).map(|stride| vec![self.at(0, share(stride))]).collect();
        }
        // Multiples of the powers of this root fill a box evenly (Roberts' sequence).
        let root = (0..30).fold(2.0_f32, |root, _| (1.0 + root).powf(1.0 / (axes + 1) as f32));
        let share = |point: usize, axis: usize| (0.5 + point as f32 / root.powi(axis as i32 + 1)).fract();
        let points = round * SCATTERED * axes..(round + 1) * SCATTERED * axes;
        points.map(|point| (0..axes).map(|axis| self.at(axis, share(point, axis))).collect()).collect()
    }

    fn distance(&self, a: &[f32], b: &[f32]) -> f32 {
        let along =
            |((a, b), range): ((&f32, &f32), &RangeInclusive<f32>)| ((a - b) / (range.end() - range.start())).powi(2);
        a.iter().zip(b).zip(&self.ranges).map(along).sum()
    }

    /// What is too weak fails one way and what is too strong another, so a narrow pass lies between the two.
    fn between_failures(&self) -> Vec<Vec<f32>> {
        let pairs =
            self.samples.iter().enumerate().flat_map(|(place, a)| self.samples[..place].iter().map(move |b| (a, b)));
        let mut pairs: Vec<_> = pairs
            .filter(|(a, b)| a.fails != b.fails)
            .map(|(a, b)| (self.distance(&a.values, &b.values), a, b))
            .collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let most = if self.ranges.len() == 1 { 1 } else { POINTS_PER_HUNT };
        let thirds = |(_, a, b): (f32, &Sample, &Sample)| {
            [1.0 / 3.0, 2.0 / 3.0]
                .map(|share| a.values.iter().zip(&b.values).map(|(a, b)| a + (b - a) * share).collect())
        };
        pairs.into_iter().take(most).flat_map(thirds).collect()
    }

    /// The passing point that is farthest from any failure.
    fn most_central(&self) -> Option<Vec<f32>> {
        let room = |sample: &Sample| {
            let failures = self.samples.iter().filter(|other| other.fails.is_some());
            failures.map(|other| self.distance(&sample.values, &other.values)).fold(f32::MAX, f32::min)
        };
        let passing = self.samples.iter().filter(|sample| sample.fails.is_none());
        passing.max_by(|a, b| room(a).total_cmp(&room(b))).map(|sample| sample.values.clone())
    }

    /// Looks down and up one axis from a passing point, and returns the last value that passes and the first that
    /// fails.
    fn edges(&self, centre: &[f32], axis: usize) -> [(f32, Option<f32>); 2] {
        let is_in_line =
            |sample: &&Sample| (0..centre.len()).all(|other| other == axis || sample.values[other] == centre[other]);
        [-1.0, 1.0].map(|way: f32| {
            let beyond = self
                .samples
                .iter()
                .filter(is_in_line)
                .filter(|sample| (sample.values[axis] - centre[axis]) * way > 0.0);
            let mut beyond: Vec<&Sample> = beyond.collect();
            beyond.sort_by(|a, b| (a.values[axis] * way).total_cmp(&(b.values[axis] * way)));
            let passing = beyond.iter().take_while(|sample| sample.fails.is_none()).count();
            let value = |place: usize| beyond.get(place).map(|sample| sample.values[axis]);
            (passing.checked_sub(1).and_then(value).unwrap_or(centre[axis]), value(passing))
        })
    }

    fn stretch<E: Send>(
        &mut self,
        centre: &[f32],
        axis: usize,
        fails: &(impl Fn(&[f32]) -> Result<Option<usize>, E> + Sync),
    ) -> Result<RangeInclusive<f32>, E> {
        let point =
            |value: f32| (0..centre.len()).map(|other| if other == axis { value } else { centre[other] }).collect();
        let line = (0..=STRIDES).map(|stride| point(self.at(axis, f32::from(stride) / f32::from(STRIDES))));
        self.attempt(line.collect(), fails)?;
        for _ in 0..HALVINGS {
            let between = self
                .edges(centre, axis)
                .into_iter()
                .filter_map(|(inside, outside)| Some(point(inside.midpoint(outside?))));
            self.attempt(between.collect(), fails)?;
        }
        let [(low, _), (high, _)] = self.edges(centre, axis);
        Ok(low..=high)
    }

    /// The expectation that the most points fail.
    pub fn commonest_failure(&self) -> Option<usize> {
        let failures = || self.samples.iter().filter_map(|sample| sample.fails);
        failures().max_by_key(|&failure| failures().filter(|&other| other == failure).count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Passes where the product of the values lies in the window.
    fn search(ranges: &[RangeInclusive<f32>], window: RangeInclusive<f32>) -> Search {
        let fails = |values: &[f32]| {
            let product: f32 = values.iter().product();
            Ok::<_, ()>((!window.contains(&product)).then_some(usize::from(product > *window.end())))
        };
        Search::run(ranges.to_vec(), fails).unwrap()
    }

    #[test]
    fn a_wide_window_and_one_between_two_strides_are_both_found_with_their_edges() {
        for (low, high) in [(1.21, 1.68), (1.301, 1.312)] {
            let found = search(&[1.0..=2.0], low..=high);
            assert!((found.passing[0].start() - low).abs() < 0.009 && (found.passing[0].end() - high).abs() < 0.009);
            assert!((found.middle.unwrap()[0] - low.midpoint(high)).abs() < 0.006);
        }
    }

    #[test]
    fn with_two_fields_the_middle_lies_in_the_curved_band_that_passes() {
        let middle = search(&[1.0..=10.0, 1.0..=10.0], 20.0..=21.0).middle.unwrap();
        assert!((20.2..20.8).contains(&(middle[0] * middle[1])), "{middle:?}");
    }

    #[test]
    fn when_nothing_passes_it_says_what_fails() {
        let found = search(&[1.0..=2.0], 0.1..=0.2);
        assert_eq!((found.commonest_failure(), found.middle), (Some(1), None));
    }
}
