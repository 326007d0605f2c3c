//! Copies whatever is selected, beside its original.

use super::Editor;
use crate::editor::state::refused;
use crate::editor::tools::Target;
use crate::project::document::{Item, PlacementIndex, StrokeIndex, Timed};
use crate::project::edits::{Body, Clipping, buildings, free_name, openings, parts, strokes, tidy};
use topple_sim::design::{Building, Scenario};
use topple_sim::math::Vec3;
use topple_sim::rapier3d::parry::bounding_volume::BoundingVolume;
use topple_sim::text::Diagnostic;
use topple_sim::{Id, Name, PartId};

fn is_pieces(building: &Building, id: PartId) -> bool {
    building.owner_of(&building.parts[id.index()]).is_some()
}

impl Editor {
    pub(super) fn duplicate(&mut self) -> Result<(), Diagnostic> {
        let items: Vec<Item> = self.state.session.history().selection().cloned().collect();
        if let [only] = &items[..] {
            return self.duplicate_item(only.clone());
        }
        // Several are copied in place and then moved as one, so that they keep their arrangement.
        self.as_one_edit(format!("duplicating {} things", items.len()), |editor| {
            let is_whole = |item: &Item| matches!(item, Item::Part(..) | Item::Placement(_) | Item::Scenery(_));
            let building = editor.state.selected().building().cloned();
            let (together, apart): (Vec<Item>, Vec<Item>) =
                items.into_iter().partition(|item| is_whole(item) && item.building() == building.as_ref());
            let width = Target::of(&editor.state).map_or(0.0, |target| target.body.bounds().extents().x);
            let clipping = Clipping::of(editor.state.session.document(), together.iter());
            editor.for_each(apart, Self::duplicate_item)?;
            let Some(clipping) = clipping else { return Ok(()) };
            editor.paste_into(
                clipping.moved(Vec3::X * tidy(width + 1.0)),
                building.map(Item::Building).unwrap_or_default(),
            )
        })
    }

    /// Pieces of a model go where it goes, so their copy is a model of its own.
    fn duplicate_pieces(&mut self, building: Name, id: PartId) -> Result<(), Diagnostic> {
        let (document, baked) = (self.state.session.document(), self.state.run.scene.buildings.get(&building));
        let edit = format!("duplicating {}", document.buildings[&building].get().parts[id.index()].name);
        let chunks = baked.into_iter().flat_map(|own| own.archetype.chunks().iter()).filter(|chunk| chunk.part == id);
        let bounds = chunks.map(|chunk| chunk.solid.hull().bounds()).reduce(|a, b| a.merged(&b));
        let by = Vec3::X * tidy(bounds.map_or(0.0, |bounds| bounds.extents().x));
        let Some(clipping) = Clipping::of(document, [Item::Part(building.clone(), id)].iter()) else { return Ok(()) };
        self.as_one_edit(edit, |editor| editor.paste_into(clipping.moved(by), Item::Building(building)))
    }

    fn duplicate_item(&mut self, selected: Item) -> Result<(), Diagnostic> {
        let (session, scene) = (&mut self.state.session, &self.state.run.scene);
        let document = session.document();
        match selected {
            Item::Part(name, id) if is_pieces(document.buildings[&name].get(), id) => {
                self.duplicate_pieces(name, id)?
            }
            Item::Part(name, id) => {
                let mut design = document.buildings[&name].get().clone();
                let baked = scene.buildings.get(&name).map(|blueprint| &*blueprint.archetype);
                let body = Body::of_part(&design, id, baked);
                if let Some(copy) = body.and_then(|body| parts::duplicate(&mut design, id, &body)) {
                    session.replace_building(&format!("duplicating {}", design.parts[id.index()].name), &name, design);
                    self.state.select(Item::Part(name, copy));
                }
            }
            Item::Placement(index) => {
                let placed = &document.project.get().placed;
                let (original, end) = (&placed[index.0], PlacementIndex(placed.len()));
                let mut copy = buildings::next_door(scene, original);
                if let Some(blueprint) = scene.buildings.get(&copy.building) {
                    let body = Body::of_placement(original, &blueprint.archetype);
                    copy.at.y = tidy(copy.at.y + self.state.run.terrain().rise(&body, copy.at - original.at));
                }
                session.edit(&format!("duplicating {}", copy.building), |document| {
                    document.project.edit().placed.push(copy)
                });
                self.state.select(Item::Placement(end));
            }
            Item::Scenery(index) => {
                let mut copy = document.project.get().scenery[index.0].clone();
                let body = Body::of_scenery(&copy, self.state.run.terrain().scenery.get(index.0));
                copy.shift(Vec3::X * body.map_or(0.0, |body| tidy(body.bounds().extents().x)));
                self.add_scenery(copy);
            }
            Item::Building(of) => {
                let name = document.free_building_name(of.as_str());
                let file = document.copy_of_building(&of, &name)?;
                let west = scene.buildings.get(&of).map_or(0.0, |blueprint| blueprint.archetype.bounds().mins.x);
                self.add_building(&format!("duplicating {of}"), &name, file, west);
            }
            Item::Material(of) => self.duplicate_material(&of),
            Item::Opening(name, part, index) => {
                let mut design = document.buildings[&name].get().clone();
                let edit = format!("duplicating {}", openings::name(&design.parts[part.index()], index));
                if let Some(copy) = openings::duplicate(&mut design.parts[part.index()], index) {
                    session.replace_building(&edit, &name, design);
                    self.state.select(Item::Opening(name, part, copy));
                }
            }
            Item::Stroke(name, index) => {
                let mut design = document.buildings[&name].get().clone();
                let (copy, end) = (design.paint[index.0].clone(), StrokeIndex(design.paint.len()));
                let edit = format!("duplicating {}", strokes::name(&copy));
                design.paint.push(copy);
                session.replace_building(&edit, &name, design);
                self.state.select(Item::Stroke(name, end));
            }
            Item::Scenario(of) => {
                let (name, file) = document.copy_of_scenario(&of, of.as_str())?;
                session
                    .edit(&format!("duplicating {of}"), |document| _ = document.scenarios.insert(name.clone(), file));
                self.state.select(Item::Scenario(name));
            }
            Item::Timed(timed) => {
                let copy = |scenario: &mut Scenario| match timed {
                    Timed::Action(index) => scenario.actions.extend_from_within(index..=index),
                    Timed::Actor(index) => {
                        let mut actor = scenario.actors[index].clone();
                        actor.name =
                            free_name(actor.name.as_str(), |name| scenario.actors.iter().any(|own| own.name == *name));
                        scenario.actors.push(actor);
                    }
                    Timed::Expectation(index) => scenario.expect.extend_from_within(index..=index),
                };
                session
                    .edit_timeline("duplicating on the timeline", |timeline| timeline.edit(copy))
                    .map_err(refused)?;
            }
            Item::Project => {}
        }
        Ok(())
    }
}
