//! A box of whole cells.

use crate::data::geometry::Polytope;
use crate::data::math::{DVec3, IVec3};

/// A coordinate this near a whole number of cells counts as that number.
pub(super) const ON_LATTICE: f64 = 2e-3;

/// A box of cells. The cell (0, 0, 0) has its lowest corner at the origin, and y is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cells {
    /// The first cell.
    pub min: IVec3,
    /// The cell that is one past the last on each axis.
    pub max: IVec3,
}

impl Cells {
    /// Makes the box from `min` up to, but not including, `max`.
    pub fn new(min: IVec3, max: IVec3) -> Self {
        Self { min, max }
    }

    /// Makes a box of one cell.
    pub fn one(cell: IVec3) -> Self {
        Self::new(cell, cell.saturating_add(IVec3::ONE))
    }

    /// Returns the box around both boxes.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// Returns the number of cells along each axis.
    pub fn size(self) -> IVec3 {
        self.max.saturating_sub(self.min).max(IVec3::ZERO)
    }

    /// Returns the cells that a solid reaches into.
    pub(super) fn around((min, max): (DVec3, DVec3), cell: f64) -> Self {
        let min = (min / cell + ON_LATTICE).floor();
        Self::new(min.as_ivec3(), (max / cell - ON_LATTICE).ceil().max(min + 1.0).as_ivec3())
    }

    pub(super) fn count(self) -> f64 {
        self.size().as_dvec3().element_product()
    }

    pub(super) fn shared(self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    pub(super) fn contains(self, cell: IVec3) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.max).all()
    }

    /// Returns the cells in order along x, then z, then y.
    pub(super) fn iter(self) -> impl Iterator<Item = IVec3> {
        let Self { min, max } = self;
        (min.y..max.y)
            .flat_map(move |y| (min.z..max.z).flat_map(move |z| (min.x..max.x).map(move |x| IVec3::new(x, y, z))))
    }

    /// Returns the index at which `iter` has a cell.
    pub(super) fn place(self, cell: IVec3) -> usize {
        let (at, size) = (cell - self.min, self.size());
        (at.y as usize * size.z as usize + at.z as usize) * size.x as usize + at.x as usize
    }

    /// Returns the layer of cells just outside one side.
    pub(super) fn beyond(mut self, axis: usize, is_high: bool) -> Self {
        self.min[axis] = if is_high { self.max[axis] } else { self.min[axis] - 1 };
        self.max[axis] = self.min[axis] + 1;
        self
    }

    /// Returns how many boxes `divided` gives along each axis.
    pub(super) fn divisions(self, most: i32) -> IVec3 {
        (self.size() + (most - 1)) / most
    }

    /// Returns nearly equal boxes with no side over `most`, in the order of `iter`.
    pub(super) fn divided(self, most: i32) -> impl Iterator<Item = Self> {
        let counts = self.divisions(most);
        let corner = move |step: IVec3| {
            self.min + (self.size().as_i64vec3() * step.as_i64vec3() / counts.as_i64vec3()).as_ivec3()
        };
        Self::new(IVec3::ZERO, counts).iter().map(move |step| Self::new(corner(step), corner(step + 1)))
    }

    pub(super) fn cuboid(self, cell: f64) -> Polytope {
        Polytope::cuboid(self.min.as_dvec3() * cell, self.max.as_dvec3() * cell)
    }
}
