//! What is drawn of a solid: its own faces, or the surface of the model that it was cut from.

use super::{Face, Hull, Solid};
use crate::data::id::{ChunkId, FinishId, Id};
use crate::data::math::{Vec2, Vec3};

/// A corner of a [`Facet`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Corner {
    /// The corner's position, in the intact building's space.
    pub position: Vec3,
    /// The normal for shading, which points outward.
    pub normal: Vec3,
    /// The corner's place in its finish's image, from the top left.
    pub uv: Vec2,
    /// The colour that multiplies the finish's: red, green and blue in sRGB, then opacity.
    pub color: [u8; 4],
}

impl Corner {
    pub(crate) fn plain(position: Vec3, normal: Vec3) -> Self {
        Self { position, normal, uv: Vec2::ZERO, color: [255; 4] }
    }

    fn toward(self, other: Self, share: f32) -> Self {
        let mix = |a: u8, b: u8| (f32::from(a) + (f32::from(b) - f32::from(a)) * share).round() as u8;
        Self {
            position: self.position.lerp(other.position, share),
            normal: self.normal.lerp(other.normal, share).normalize_or(self.normal),
            uv: self.uv.lerp(other.uv, share),
            color: std::array::from_fn(|channel| mix(self.color[channel], other.color[channel])),
        }
    }
}

/// What a [`Facet`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Coat {
    /// The outside of the chunk's material.
    Outer,
    /// The inside of the chunk's material, which a fracture lays bare.
    Interior,
    /// One of the [finishes](crate::Archetype::finishes) of a model.
    Finish(FinishId),
}

/// A flat, convex polygon to draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Facet {
    /// The corners, counter-clockwise from outside.
    pub corners: Vec<Corner>,
    /// What the polygon shows.
    pub coat: Coat,
    /// The chunk that hides the polygon, which need not be drawn until that chunk and its own have moved apart.
    pub covered_by: Option<ChunkId>,
}

/// Which neighbour hides a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cover {
    None,
    /// The neighbour that covers this face of the hull hides the patch.
    Face(u16),
    /// Any neighbour hides the patch. It closes a hole of the model, which is to look as it was made for as long as it
    /// is whole.
    Any,
    /// This chunk hides the patch, whatever covers the rest of the face.
    Chunk(ChunkId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Patch {
    pub coat: Coat,
    pub cover: Cover,
    pub corner_count: u16,
}

/// Polygons that are drawn in place of a hull's faces.
#[derive(Clone, Debug, Default)]
pub(crate) struct Skin {
    pub(in crate::data) patches: Vec<Patch>,
    /// Every patch's corners, one patch after another.
    pub(in crate::data) corners: Vec<Corner>,
    /// The faces of the hull that are drawn as well as the patches.
    pub hull_faces: Vec<u16>,
    /// The finish that those faces of the hull show. With none, they show the material.
    pub(in crate::data) hull_finish: Option<FinishId>,
    /// The colour of most of the skin's share of its model's surface, in sRGB.
    pub color: Option<[u8; 3]>,
}

impl Skin {
    pub fn with_hull_finish(hull_finish: FinishId, hull_faces: Vec<u16>) -> Self {
        Self { hull_faces, hull_finish: Some(hull_finish), ..Self::default() }
    }

    /// Returns the chunks that the skin's patches name as their cover.
    pub fn covering(&self) -> impl Iterator<Item = ChunkId> {
        self.patches.iter().filter_map(|patch| if let Cover::Chunk(chunk) = patch.cover { Some(chunk) } else { None })
    }

    pub fn covers_mut(&mut self) -> impl Iterator<Item = &mut Cover> {
        self.patches.iter_mut().map(|patch| &mut patch.cover)
    }

    pub fn add(&mut self, coat: Coat, cover: Cover, corners: impl IntoIterator<Item = Corner>) {
        let first = self.corners.len();
        self.corners.extend(corners);
        match u16::try_from(self.corners.len() - first) {
            Ok(corner_count @ 3..) => self.patches.push(Patch { coat, cover, corner_count }),
            _ => self.corners.truncate(first),
        }
    }

    /// Gives back the room that was kept for more patches, since a skin lasts as long as its archetype.
    #[cfg(feature = "bake")]
    pub fn shrunk(mut self) -> Self {
        self.patches.shrink_to_fit();
        self.corners.shrink_to_fit();
        self
    }

    pub fn has_patches(&self) -> bool {
        !self.patches.is_empty()
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.corners.iter().map(|corner| corner.position)
    }

    fn patches(&self) -> impl Iterator<Item = (&Patch, &[Corner])> {
        self.patches
            .iter()
            .scan(&self.corners[..], |rest, patch| Some((patch, rest.split_off(..usize::from(patch.corner_count))?)))
    }

    pub fn facets<'a>(&'a self, faces: &'a [Face]) -> impl Iterator<Item = Facet> + 'a {
        self.patches().map(|(patch, corners)| Facet {
            corners: corners.to_vec(),
            coat: patch.coat,
            covered_by: match patch.cover {
                Cover::None => None,
                Cover::Chunk(chunk) => Some(chunk),
                Cover::Face(face) => faces.get(usize::from(face)).and_then(|face| face.covered_by),
                Cover::Any => faces.iter().find_map(|face| face.covered_by),
            },
        })
    }

    pub fn scale(&mut self, scale: f32) {
        self.corners.iter_mut().for_each(|corner| corner.position *= scale);
    }

    pub fn renumber(&mut self, finishes: &[FinishId]) {
        self.hull_finish = self.hull_finish.map(|hull_finish| finishes[hull_finish.index()]);
        for patch in &mut self.patches {
            if let Coat::Finish(finish) = &mut patch.coat {
                *finish = finishes[finish.index()];
            }
        }
    }

    pub fn is_well_formed(&self, face_count: usize, finish_count: usize) -> bool {
        let fits = |patch: &Patch| {
            patch.corner_count >= 3 && !matches!(patch.coat, Coat::Finish(finish) if finish.index() >= finish_count)
        };
        let is_finite =
            |corner: &Corner| corner.position.is_finite() && corner.normal.is_finite() && corner.uv.is_finite();
        self.patches.iter().all(fits)
            && self.hull_finish.is_none_or(|hull_finish| hull_finish.index() < finish_count)
            && self.patches.iter().map(|patch| usize::from(patch.corner_count)).sum::<usize>() == self.corners.len()
            && self.corners.iter().all(is_finite)
            && self.hull_faces.iter().all(|&face| usize::from(face) < face_count)
    }

    /// Returns the share of this skin that belongs to a piece which was cut out of `whole`.
    pub fn of_piece(&self, whole: &Hull, piece: &Hull) -> Self {
        let mut skin = Self::default();
        let mut cuts = Vec::new();
        for (index, face) in (0..).zip(piece.faces()) {
            let old = (0..).zip(whole.faces()).find(|(_, old)| old.normal == face.normal);
            if old.is_none_or(|(old, _)| self.hull_faces.contains(&old)) {
                skin.hull_faces.push(index);
            }
            cuts.extend(old.is_none().then_some(face));
        }
        for (patch, corners) in self.patches() {
            let clip = |corners: Vec<Corner>, face: &&Face| clipped(&corners, |point| piece.height_over(face, point));
            skin.add(patch.coat, Cover::None, cuts.iter().fold(corners.to_vec(), clip));
        }
        skin
    }
}

fn clipped(corners: &[Corner], height: impl Fn(Vec3) -> f32) -> Vec<Corner> {
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (here, there) = (height(from.position), height(to.position));
        kept.extend((here <= 0.0).then_some(from));
        kept.extend((here * there < 0.0).then(|| from.toward(to, here / (here - there))));
    }
    kept
}

impl Solid {
    /// Returns the polygons to draw. A solid that was cut from a model shows the model's own surface, which its hull
    /// only follows.
    pub fn facets(&self) -> impl Iterator<Item = Facet> {
        let faces = self.hull.faces();
        let is_drawn =
            |(index, _): &(u16, &Face)| self.skin.as_ref().is_none_or(|skin| skin.hull_faces.contains(index));
        let hull_finish = self.skin.as_ref().and_then(|skin| skin.hull_finish);
        let own = (0..=u16::MAX).zip(faces).filter(is_drawn).map(move |(_, face)| Facet {
            corners: self.hull.corners(face).map(|position| Corner::plain(position, face.normal)).collect(),
            coat: hull_finish.map_or(if face.cut { Coat::Interior } else { Coat::Outer }, Coat::Finish),
            covered_by: face.covered_by,
        });
        own.chain(self.skin.iter().flat_map(|skin| skin.facets(faces)))
    }
}
