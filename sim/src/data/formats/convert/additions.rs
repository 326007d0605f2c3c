//! Converts what archetypes have gained since version 1.

use crate::data::archetype::{Baked, BakedMaterial, Pivot, Seam, Stop};
use crate::data::design::Hinge;
use crate::data::formats::v2;
use crate::data::id::{BondId, ChunkId, FinishId, Span};

impl From<&Baked> for v2::Additions {
    fn from(baked: &Baked) -> Self {
        let material = |material: &BakedMaterial| v2::MaterialAdditions {
            interior_color: material.look.interior_color,
            texture: material.texture.map(|(finish, metres)| (finish.0, metres)),
        };
        let bonds = |seam| baked.bonds.entries().filter(|(_, bond)| bond.seam == seam).map(|(id, _)| id.0).collect();
        let hinge = |&Pivot { bond, leaf, hinge }: &Pivot| v2::Hinge {
            bond: bond.0,
            first_chunk: leaf.range().start as u32,
            end_chunk: leaf.range().end as u32,
            at: hinge.at.into(),
            axis: hinge.axis.into(),
            limits_degrees: hinge.limits_degrees,
            breaking_force: hinge.breaking_force,
            stops: baked.stops_of(bond).iter().map(|stop| (stop.chunk.0, stop.degrees)).collect(),
        };
        Self {
            materials: baked.materials.iter().map(material).collect(),
            fused_bonds: bonds(Seam::Fused),
            drawn_bonds: bonds(Seam::Drawn),
            hinges: baked.pivots.iter().map(hinge).collect(),
        }
    }
}

impl v2::Additions {
    pub(crate) fn add_to(self, baked: &mut Baked) {
        for (material, stored) in baked.materials.iter_mut().zip(self.materials) {
            material.look.interior_color = stored.interior_color;
            material.texture = stored.texture.map(|(finish, metres)| (FinishId(finish), metres));
        }
        for (bonds, seam) in [(self.fused_bonds, Seam::Fused), (self.drawn_bonds, Seam::Drawn)] {
            for index in bonds {
                baked.bonds.get_mut(index as usize).into_iter().for_each(|bond| bond.seam = seam);
            }
        }
        for v2::Hinge { bond, first_chunk, end_chunk, at, axis, limits_degrees, breaking_force, stops } in self.hinges {
            let (bond, leaf) = (BondId(bond), Span::new(first_chunk as usize, end_chunk as usize));
            let hinge = Hinge { at: at.into(), axis: axis.into(), limits_degrees, breaking_force };
            baked.pivots.push(Pivot { bond, leaf, hinge });
            baked.stops.extend(stops.into_iter().map(|(chunk, degrees)| Stop { bond, chunk: ChunkId(chunk), degrees }));
        }
    }
}
