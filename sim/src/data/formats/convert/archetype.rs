//! Converts the tables of an archetype.

use super::each;
use crate::data::archetype::{
    Baked, BakedMaterial, BakedPart, Block, Bond, Breakup, Chunk, Origin, PlumbLine, Seam, Storey, Texture,
};
use crate::data::design::Look;
use crate::data::formats::v1;
use crate::data::geometry::Section;
use crate::data::id::{BlockId, ChunkId, MaterialId, PartId, Span, StoreyId};
use crate::data::math::Quat;

same_variants!(Breakup: Fragments { first, count }, Shards { count });
same_variants!(v1::Seam => Seam: None, Fine, Coarse);

impl From<Seam> for v1::Seam {
    fn from(seam: Seam) -> Self {
        match seam {
            Seam::Fused | Seam::None => Self::None,
            Seam::Fine => Self::Fine,
            Seam::Coarse | Seam::Drawn => Self::Coarse,
        }
    }
}

impl From<&Baked> for v1::Archetype {
    fn from(baked: &Baked) -> Self {
        let part = |part: &BakedPart| v1::Part {
            name: part.name.to_string(),
            material: part.material.0,
            units: each(part.units.clone()),
            tags: each(part.tags.clone()),
            is_voxels: part.is_voxels,
            origin: part.origin.into(),
        };
        let material = |BakedMaterial { name, look, strength, .. }: &BakedMaterial| v1::Material {
            name: name.to_string(),
            look: v1::Look { color: look.color, opacity: look.opacity, pattern: look.pattern.into() },
            strength: *strength,
        };
        let block = |block: &Block| v1::Block {
            solid: block.solid.as_ref().map(Into::into),
            first_chunk: block.chunks.range().start as u32,
            end_chunk: block.chunks.range().end as u32,
            brick: block.texture.brick.map(Into::into),
            texture_origin: block.texture.origin.into(),
        };
        let ids = |chunks: &[ChunkId]| chunks.iter().map(|chunk| chunk.0).collect();
        let line = |line: &PlumbLine| v1::PlumbLine { area: line.area, chunks: ids(&line.chunks) };
        let storey = |storey: &Storey| v1::Storey {
            unit: storey.unit.clone().map(Into::into),
            number: storey.number,
            floor: storey.floor,
            ceiling: storey.ceiling,
            centre: storey.centre.into(),
            carriers: ids(&storey.carriers),
            lines: storey.lines.iter().map(line).collect(),
        };
        Self {
            parts: baked.parts.iter().map(part).collect(),
            materials: baked.materials.iter().map(material).collect(),
            blocks: baked.blocks.iter().map(block).collect(),
            chunks: each(baked.chunks.iter()),
            fragments: each(&baked.fragments),
            bonds: each(baked.bonds.iter()),
            storeys: baked.storeys.iter().map(storey).collect(),
            appearance: (&baked.appearance).into(),
        }
    }
}

impl From<v1::Archetype> for Baked {
    fn from(stored: v1::Archetype) -> Self {
        let part = |part: v1::Part| BakedPart {
            name: part.name.into(),
            material: MaterialId(part.material),
            units: each(part.units),
            tags: each(part.tags),
            is_voxels: part.is_voxels,
            origin: part.origin.into(),
        };
        let material = |v1::Material { name, look, strength }| BakedMaterial {
            name: name.into(),
            look: Look { color: look.color, opacity: look.opacity, pattern: look.pattern.into(), interior_color: None },
            strength,
            texture: None,
        };
        let block = |block: v1::Block| Block {
            solid: block.solid.map(Into::into),
            chunks: Span::new(block.first_chunk as usize, block.end_chunk as usize),
            texture: Texture { brick: block.brick.map(Into::into), origin: block.texture_origin.into() },
            piece: None,
        };
        let ids = |chunks: Vec<u32>| chunks.into_iter().map(ChunkId).collect();
        let line = |line: v1::PlumbLine| PlumbLine { area: line.area, chunks: ids(line.chunks) };
        let storey = |storey: v1::Storey| Storey {
            unit: storey.unit.map(Into::into),
            number: storey.number,
            floor: storey.floor,
            ceiling: storey.ceiling,
            centre: storey.centre.into(),
            carriers: ids(storey.carriers),
            lines: storey.lines.into_iter().map(line).collect(),
        };
        Self {
            parts: stored.parts.into_iter().map(part).collect(),
            materials: stored.materials.into_iter().map(material).collect(),
            blocks: stored.blocks.into_iter().map(block).collect(),
            chunks: each(stored.chunks),
            fragments: each(stored.fragments),
            bonds: each(stored.bonds),
            pivots: Vec::new(),
            stops: Vec::new(),
            storeys: stored.storeys.into_iter().map(storey).collect(),
            appearance: stored.appearance.into(),
        }
    }
}

impl From<Origin> for v1::Origin {
    fn from(origin: Origin) -> Self {
        Self { position: origin.at.into(), rotation: origin.turn.to_array() }
    }
}

impl From<v1::Origin> for Origin {
    fn from(origin: v1::Origin) -> Self {
        Self { at: origin.position.into(), turn: Quat::from_array(origin.rotation) }
    }
}

impl From<&Chunk> for v1::Chunk {
    fn from(chunk: &Chunk) -> Self {
        Self {
            solid: (&chunk.solid).into(),
            part: chunk.part.0,
            material: chunk.material.0,
            anchor: chunk.anchor,
            storey: chunk.storey.map(|storey| storey.0),
            support: chunk.support,
            block: chunk.block.0,
            joins_next: chunk.joins_next,
            breakup: chunk.breakup.into(),
        }
    }
}

impl From<v1::Chunk> for Chunk {
    fn from(chunk: v1::Chunk) -> Self {
        Self {
            solid: chunk.solid.into(),
            part: PartId(chunk.part),
            material: MaterialId(chunk.material),
            anchor: chunk.anchor,
            storey: chunk.storey.map(StoreyId),
            support: chunk.support,
            block: BlockId(chunk.block),
            joins_next: chunk.joins_next,
            breakup: chunk.breakup.into(),
        }
    }
}

impl From<&Bond> for v1::Bond {
    fn from(bond: &Bond) -> Self {
        let Section { axis, spread, ref outline } = bond.section;
        Self {
            chunks: bond.chunks.map(|chunk| chunk.0),
            centre: bond.centre.into(),
            normal: bond.normal.into(),
            area: bond.area,
            seam: bond.seam.into(),
            section: v1::Section { axis: axis.into(), spread: spread.into(), outline: each(outline.iter().copied()) },
        }
    }
}

impl From<v1::Bond> for Bond {
    fn from(bond: v1::Bond) -> Self {
        let v1::Section { axis, spread, outline } = bond.section;
        Self {
            chunks: bond.chunks.map(ChunkId),
            centre: bond.centre.into(),
            normal: bond.normal.into(),
            area: bond.area,
            seam: bond.seam.into(),
            section: Section { axis: axis.into(), spread: spread.into(), outline: each(outline) },
        }
    }
}
