//! Exported files, decoded. The resources that hold their bytes are scripts, which Godot may load on any thread.

use crate::convert::{aabb, record, scaled_transform, transform, vector3};
use crate::meshes;
use godot::classes::ArrayMesh;
use godot::prelude::*;
use std::collections::BTreeMap;
use std::error::Error;
use std::sync::Arc;
use topple_sim::{Blueprint, Obstacle, Scene, SetPiece};

/// Returns the decoded object, or else the cause as a string.
fn object_or_cause<T: GodotClass<Base = RefCounted, Declarer = godot::obj::bounds::DeclUser>>(
    decoded: Result<T, Box<dyn Error>>,
) -> Variant {
    match decoded {
        Ok(value) => Gd::from_object(value).to_variant(),
        Err(cause) => cause.to_string().to_variant(),
    }
}

#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct ToppleNativeBlueprint {
    pub blueprint: Blueprint,
}

#[godot_api]
impl ToppleNativeBlueprint {
    /// With an empty `tuning`, it has the one that it was baked with.
    #[func]
    fn decode(path: String, archetype: PackedByteArray, tuning: PackedByteArray) -> Variant {
        let tuning = (!tuning.is_empty()).then(|| tuning.as_slice());
        let blueprint = Blueprint::from_bytes(path, archetype.as_slice(), tuning);
        object_or_cause(blueprint.map(|blueprint| Self { blueprint }).map_err(Into::into))
    }

    #[func]
    fn bounds(&self) -> Aabb {
        aabb(self.blueprint.archetype.bounds())
    }

    #[func]
    fn part_names(&self) -> PackedStringArray {
        self.blueprint.archetype.parts().iter().map(|part| GString::from(part.name.as_str())).collect()
    }

    #[func]
    fn intact_mesh(&self, make_material: Callable) -> Option<Gd<ArrayMesh>> {
        meshes::intact(&self.blueprint, &make_material)
    }
}

#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct ToppleNativeSetPiece {
    pub set_piece: Arc<SetPiece>,
}

#[godot_api]
impl ToppleNativeSetPiece {
    #[func]
    fn decode(path: String, bytes: PackedByteArray) -> Variant {
        let set_piece = SetPiece::from_bytes(bytes.as_slice()).map_err(|cause| format!("{path}: {cause}").into());
        object_or_cause(set_piece.map(|set_piece| Self { set_piece: set_piece.into() }))
    }

    #[func]
    fn seconds(&self) -> f32 {
        self.set_piece.seconds()
    }
}

#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct ToppleNativeExport {
    pub scene: Scene,
    /// One for each placement, with its overrides.
    blueprints: Vec<Blueprint>,
    scenery: Vec<Obstacle>,
}

#[godot_api]
impl ToppleNativeExport {
    /// `files` has the bytes of `scene.ron` and of the files beside it, by name.
    #[func]
    fn decode(folder: String, files: VarDictionary) -> Variant {
        object_or_cause(Self::of(&files).map_err(|cause| format!("{folder}: {cause}").into()))
    }

    #[func]
    fn placements(&self) -> VarArray {
        let mut placements = VarArray::new();
        for (placement, blueprint) in self.scene.project.placed.iter().zip(&self.blueprints) {
            let entry = record! {
                "building": placement.building.as_str(),
                "name": placement.name.as_ref().unwrap_or(&placement.building).as_str(),
                "transform": scaled_transform(placement.pose(), placement.scale),
                "blueprint": Gd::from_object(ToppleNativeBlueprint { blueprint: blueprint.clone() }),
            };
            placements.push(&entry.to_variant());
        }
        placements
    }

    #[func]
    fn scenery(&self) -> VarArray {
        self.scenery.iter().map(|obstacle| describe(obstacle).to_variant()).collect()
    }

    /// It is empty if the project has no ground.
    #[func]
    fn ground(&self) -> VarDictionary {
        self.scene.ground().as_ref().map(describe).unwrap_or_default()
    }
}

impl ToppleNativeExport {
    fn of(files: &VarDictionary) -> Result<Self, Box<dyn Error>> {
        let named = |(name, bytes): (Variant, Variant)| Some((name.to_string(), bytes.try_to().ok()?));
        let files: BTreeMap<String, PackedByteArray> = files.iter_shared().filter_map(named).collect();
        let scene = Scene::from_files(|name| files.get(name).map(PackedByteArray::as_slice))?;
        scene.validate()?;
        let mut blueprints = Vec::new();
        for placement in &scene.project.placed {
            let mut blueprint = scene.buildings[&placement.building].clone();
            blueprint.tuning = scene.tuning_of(placement)?;
            blueprints.push(blueprint);
        }
        Ok(Self { scenery: scene.obstacles()?, blueprints, scene })
    }
}

/// Returns an obstacle's `transform`, with the `size` of a box or else its clockwise `faces`.
fn describe(obstacle: &Obstacle) -> VarDictionary {
    let transform = transform(obstacle.pose);
    if let Some(cuboid) = obstacle.shape.as_cuboid() {
        return record! { "transform": transform, "size": vector3(cuboid.half_extents * 2.0) };
    }
    let (points, triangles) = obstacle.triangles().unwrap_or_default();
    let corners = triangles.iter().flat_map(|&[a, b, c]| [a, c, b]);
    let faces: PackedVector3Array = corners.map(|corner| vector3(points[corner as usize])).collect();
    record! { "transform": transform, "faces": faces }
}
