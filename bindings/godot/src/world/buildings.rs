//! Standing, reading and ordering single buildings. Each is named by the number that `spawn` gave.

use super::ToppleNativeWorld;
use crate::assets::{ToppleNativeBlueprint, ToppleNativeSetPiece};
use crate::convert::{NONE, instigator, key_of, number_of, record, report, split_uniform, vec3, vector3};
use crate::events::material_name;
use godot::prelude::*;
use topple_sim::{BuildingId, BuildingView, Id, Name, Piece, PieceId, Spawn};

/// A node stands for a server's building that is within this many metres of it, and is turned alike.
const SAME_PLACE_METRES: f32 = 0.01;
/// The dot product of two rotations that are alike is less than this from 1.
const SAME_TURN: f32 = 1e-4;

#[godot_api(secondary)]
impl ToppleNativeWorld {
    #[func]
    fn spawn(
        &mut self,
        node: Gd<Node>,
        blueprint: Gd<ToppleNativeBlueprint>,
        name: String,
        transform: Transform3D,
        anchors_to_level: bool,
    ) -> i64 {
        let action = format!("stand {}", node.get_path());
        let Some((pose, scale)) = report(&action, split_uniform(transform)) else { return NONE };
        let mut spawn = Spawn::from(&blueprint.bind().blueprint);
        spawn.name = name.into();
        spawn.pose = pose;
        spawn.scale = scale;
        let Some(id) = report(&action, self.hosted.spawn(spawn, anchors_to_level)) else { return NONE };
        self.owners.insert(id, node.instance_id());
        number_of(id)
    }

    /// Gives a node the building that a server has put in its place, if there is one yet.
    #[func]
    fn adopt(&mut self, node: Gd<Node>, name: String, transform: Transform3D) -> i64 {
        let (name, Ok((pose, _))) = (Name::from(name), split_uniform(transform)) else { return NONE };
        let is_it = |building: &BuildingView| {
            !self.owners.contains_key(building.id())
                && *building.name() == name
                && building.pose().translation.distance(pose.translation) < SAME_PLACE_METRES
                && building.pose().rotation.dot(pose.rotation).abs() > 1.0 - SAME_TURN
        };
        let found = self.hosted.destruction.buildings().find(is_it).map(|building| building.id());
        let Some(id) = found else { return NONE };
        self.owners.insert(id, node.instance_id());
        if let Some(copies) = &mut self.copies {
            copies.set_owner(id, node.instance_id().to_i64());
        }
        number_of(id)
    }

    /// On a client the building only loses its node, and stays until the server takes it away.
    #[func]
    fn despawn(&mut self, building: i64) {
        self.owners.remove(key_of(building));
        if !self.hosted.destruction.is_client() {
            self.hosted.destruction.despawn(&mut self.hosted.physics, key_of(building));
        } else if let Some(copies) = &mut self.copies {
            copies.set_owner(key_of(building), self.node.to_i64());
        }
    }

    /// Returns the nodes whose buildings a server has taken away.
    #[func]
    fn orphaned_nodes(&self) -> Array<Gd<Object>> {
        let gone = self.owners.keys().filter(|&id| self.hosted.destruction.building(id).is_none());
        gone.filter_map(|id| self.owner_of(id)).collect()
    }

    #[func]
    fn reset(&mut self, building: i64) -> bool {
        if self.hosted.destruction.is_client() {
            godot_error!("Topple cannot reset the building: this is a client's world, which only its server changes");
            return false;
        }
        self.hosted.destruction.reset(&mut self.hosted.physics, key_of(building));
        true
    }

    #[func]
    fn is_intact(&self, building: i64) -> bool {
        self.building(building).is_none_or(|building| building.is_intact())
    }

    /// An empty `part` means the whole building.
    #[func]
    fn standing(&self, building: i64, part: String) -> f64 {
        let Some(building) = self.building(building) else { return 1.0 };
        if part.is_empty() {
            return building.standing();
        }
        let unknown = || format!("`{}` has no part or tag `{part}`", building.name());
        report("say what stands", building.standing_of(&part.as_str().into()).ok_or_else(unknown)).unwrap_or(0.0)
    }

    #[func]
    fn protect(&mut self, building: i64, part: String, is_on: bool) -> bool {
        report("protect the part", self.hosted.destruction.protect(key_of(building), &part.into(), is_on)).is_some()
    }

    #[func]
    fn release(&mut self, building: i64, part: String, by: i64) -> bool {
        let released = self.hosted.destruction.release(key_of(building), &part.into(), instigator(by));
        report("release the part", released).is_some()
    }

    #[func]
    fn play(&mut self, building: i64, set_piece: Gd<ToppleNativeSetPiece>, by: i64) -> bool {
        let played = self.hosted.destruction.play(key_of(building), &set_piece.bind().set_piece, instigator(by));
        report("play the set piece", played).is_some()
    }

    #[func]
    fn push(&mut self, building: i64, piece: i64, impulse: Vector3) -> bool {
        let pushed = self.hosted.destruction.push(key_of(building), piece_id(piece), vec3(impulse));
        report("push the piece", pushed).is_some()
    }

    #[func]
    fn piece_count(&self, building: i64) -> i64 {
        self.building(building).map_or(0, |building| building.piece_count() as i64)
    }

    #[func]
    fn piece(&self, building: i64, piece: i64) -> VarDictionary {
        let Some(building) = self.building(building) else { return VarDictionary::new() };
        building.piece(piece_id(piece)).map(|piece| describe(&building, &piece)).unwrap_or_default()
    }

    #[func]
    fn cast_ray(&self, from: Vector3, to: Vector3) -> VarDictionary {
        let Some(hit) = self.hosted.destruction.cast_ray(vec3(from), vec3(to)) else { return VarDictionary::new() };
        let mut found = self.piece(number_of(hit.building), hit.piece.index() as i64);
        let place = record! { "building": self.owner_of(hit.building), "position": vector3(hit.at), "normal": vector3(hit.normal) };
        found.extend_dictionary(&place, true);
        found
    }
}

impl ToppleNativeWorld {
    fn building(&self, building: i64) -> Option<BuildingView<'_>> {
        self.hosted.destruction.building(key_of::<BuildingId>(building))
    }
}

/// A number out of range gives an id that no piece has.
fn piece_id(number: i64) -> PieceId {
    PieceId::from_index(u32::try_from(number).unwrap_or(u32::MAX) as usize)
}

fn describe(building: &BuildingView, piece: &Piece) -> VarDictionary {
    record! {
        "piece": piece.id.index() as i64,
        "part": building.archetype().parts()[piece.part].name.as_str(),
        "material": material_name(building, piece.material),
        "state": piece.state as i64,
        "centre": vector3(piece.centre()),
        "velocity": vector3(piece.velocity),
        "damage": piece.damage,
    }
}
