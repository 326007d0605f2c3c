//! Shares a model's pieces out among the parts that have picked them.

use super::mesh::{ConnectedPiece, Role};
use super::models::ModelFile;
use crate::data::design::{Building, Field, Invalid, MaterialLibrary, Pick, Shape};
use std::borrow::Cow;
use std::sync::Arc;

/// Makes a model of each part that is pieces of another's, and takes those pieces from that one's mesh.
pub fn share_out<'a>(
    building: &'a Building,
    library: &MaterialLibrary,
    files: &mut [Result<ModelFile, Invalid>],
    warnings: &mut Vec<Invalid>,
) -> Cow<'a, Building> {
    let mut shared = Cow::Borrowed(building);
    let owners: Vec<Option<usize>> = building.parts.iter().map(|part| building.owner_of(part)).collect();
    for (owner, model) in building.parts.iter().enumerate() {
        let (Shape::Model { skip, skip_pieces, only_pieces, .. }, Ok(ModelFile::Mesh(mesh))) =
            (&model.shape, &files[owner])
        else {
            continue;
        };
        let takers: Vec<usize> = (0..owners.len()).filter(|&part| owners[part] == Some(owner)).collect();
        if takers.is_empty() && skip_pieces.is_empty() && only_pieces.is_empty() {
            continue;
        }
        let (mesh, roles) = (mesh.clone(), Role::of_all_but(mesh.objects(), skip));
        // What is skipped by name stays in the mesh, so that its name is still found there.
        let stays = |piece: &ConnectedPiece| only_pieces.is_empty() || roles[piece.object].0 == Role::LeftOut;
        let mut holders: Vec<Option<usize>> = mesh.pieces().iter().map(|piece| stays(piece).then_some(owner)).collect();
        let mut give = |picks: &[Pick], (part, list): (usize, &'static str), holder: Option<usize>| {
            for (index, pick) in picks.iter().enumerate() {
                let picked = mesh.picked(pick);
                if picked.is_empty() {
                    let path = Field::root().get("parts").item(part).get("shape").get(list).item(index).path;
                    warnings.push(Invalid::unknown(
                        path,
                        "object",
                        &pick.object,
                        mesh.objects().iter().map(|own| &own.name),
                    ));
                }
                let is_built = |&piece: &usize| roles[mesh.pieces()[piece].object].0 != Role::LeftOut;
                picked.into_iter().filter(is_built).for_each(|piece| holders[piece] = holder);
            }
        };
        give(only_pieces, (owner, "only_pieces"), Some(owner));
        for &taker in &takers {
            if let Shape::PiecesOf { picks, .. } = &building.parts[taker].shape {
                give(picks, (taker, "picks"), Some(taker));
            }
        }
        give(skip_pieces, (owner, "skip_pieces"), None);

        for index in takers.into_iter().chain([owner]) {
            let part = &mut shared.to_mut().parts[index];
            let is_built =
                |piece: usize| holders[piece] == Some(index) && roles[mesh.pieces()[piece].object].0 == Role::Intact;
            let own = (0..holders.len()).any(is_built).then(|| mesh.with_only(|piece| holders[piece] == Some(index)));
            let Some(own) = own.flatten() else {
                files[index] = Ok(ModelFile::None);
                part.shape = Shape::PiecesOf { part: model.name.clone(), picks: Vec::new() };
                continue;
            };
            files[index] = Ok(ModelFile::Mesh(Arc::new(own)));
            if let Some(alone) = building.as_own_model(index, library) {
                *part = alone;
                if let Shape::Model { skip, .. } = &mut part.shape {
                    skip.clear();
                }
            }
        }
    }
    shared
}
