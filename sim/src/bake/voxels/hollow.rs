//! Turns a solid mass of voxels into walls and floors.

use super::Grid;
use crate::data::design::Hollow;
use crate::data::math::IVec3;

pub fn hollow(grid: &mut Grid, Hollow { walls, floors, storey }: Hollow, cell: f32) {
    let bounds = grid.bounds();
    let in_cells = |metres: f32| ((metres / cell).round() as i32).max(1);
    let (walls, floors, height) = (in_cells(walls), in_cells(floors), bounds.size().y);
    let storeys = ((height as f32 * cell / storey).round() as i32).clamp(1, height.max(1));
    let is_floor = |y: i32| {
        let next = i64::from(y) * i64::from(storeys) / i64::from(height) + 1;
        let to_ceiling = (next * i64::from(height) + i64::from(storeys) - 1) / i64::from(storeys) - i64::from(y);
        next < i64::from(storeys) && to_ceiling <= i64::from(floors)
    };

    // Eroding along each axis in turn erodes by a cube, which leaves walls that meet face to face.
    let mut is_deep: Vec<bool> = bounds.iter().map(|cell| grid.get(cell).is_some()).collect();
    for axis in 0..3 {
        let (step, length) = (IVec3::AXES[axis], bounds.size()[axis]);
        for before in bounds.beyond(axis, false).iter() {
            let place = |along: i32| bounds.place(before + step * (along + 1));
            let mut start = 0;
            for end in 0..=length {
                if end == length || !is_deep[place(end)] {
                    let shallow = (start..end).filter(|along| along - start < walls || end - along <= walls);
                    shallow.for_each(|along| is_deep[place(along)] = false);
                    start = end + 1;
                }
            }
        }
    }
    for (cell, _) in bounds.iter().zip(is_deep).filter(|&(cell, is_deep)| is_deep && !is_floor(cell.y - bounds.min.y)) {
        grid.set(cell, None);
    }
}
