//! Preconditioned conjugate gradients, one iteration at a time.

use crate::rules::stress::spatial::{self, Vec6};

/// The state of one solve. The preconditioner leaves nodes that are held at zero, so the loads on them do not count.
#[derive(Clone, Default)]
pub struct ConjugateGradients {
    pub solution: Vec<Vec6>,
    /// Twice the energy of the solution so far.
    pub gained: f64,
    /// An estimate of twice the energy that the solution still lacks.
    pub error: f64,
    pub first_error: f64,
    pub iterations: u32,
    /// What the latest iterations gained, newest first.
    gains: [f64; 32],
    residual: Vec<Vec6>,
    estimate: Vec<Vec6>,
    direction: Vec<Vec6>,
    response: Vec<Vec6>,
}

impl ConjugateGradients {
    /// Starts from no motion, and gives the loads to fill in.
    pub fn restart(&mut self, nodes: usize) -> &mut [Vec6] {
        let Self { solution, residual, estimate, direction, response, .. } = self;
        for vector in [solution, residual, estimate, direction, response] {
            vector.clear();
            vector.resize(nodes, spatial::ZERO);
        }
        self.gained = 0.0;
        self.error = 0.0;
        self.first_error = 0.0;
        self.iterations = 0;
        &mut self.residual
    }

    /// Runs one iteration. `respond` adds the loads that hold a motion, and returns the product of the two.
    #[inline(always)]
    pub fn iterate(
        &mut self,
        respond: impl FnOnce(&[Vec6], &mut [Vec6]) -> f64,
        precondition: impl FnOnce(&[Vec6], &mut [Vec6]),
    ) {
        let is_first = self.iterations == 0;
        self.iterations += 1;
        let mut curvature = 1.0;
        if !is_first {
            curvature = respond(&self.direction, &mut self.response);
            let length = self.error / curvature;
            if !(length.is_finite() && length > 0.0) {
                self.error = f64::NAN;
                return;
            }
            add_scaled(&mut self.solution, &self.direction, length);
            add_scaled(&mut self.residual, &self.response, -length);
            self.gains.rotate_right(1);
            self.gains[0] = length * self.error;
            self.gained += self.gains[0];
        }
        precondition(&self.residual, &mut self.estimate);
        let (mut error, mut overlap) = (0.0, 0.0);
        for ((estimate, residual), response) in self.estimate.iter().zip(&self.residual).zip(&mut self.response) {
            error += spatial::dot(estimate, residual);
            overlap += spatial::dot(estimate, response);
            *response = spatial::ZERO;
        }
        // This form stays conjugate although the preconditioner rounds.
        let kept = -overlap / curvature;
        for (direction, estimate) in self.direction.as_flattened_mut().iter_mut().zip(self.estimate.as_flattened()) {
            *direction = estimate + *direction * kept;
        }
        self.error = error.abs();
        if is_first {
            self.first_error = self.error;
        }
    }

    /// Returns an estimate of the error that also looks further back, because [`Self::error`] is too low when
    /// convergence is slow.
    pub fn cautious_error(&self) -> f64 {
        self.gains.iter().take(self.iterations as usize / 8).sum::<f64>().max(self.error)
    }

    pub fn add_solution(&self, motions: &mut [Vec6], scale: f64) {
        add_scaled(motions, &self.solution, scale);
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [Vec6], values: &[Vec6], scale: f64) {
    sums.as_flattened_mut().iter_mut().zip(values.as_flattened()).for_each(|(sum, value)| *sum += value * scale);
}
