//! Turns events into the signals of `ToppleBuilding`, and cues into those of `ToppleWorld`.

use crate::convert::{instigator_number, record, vector3};
use godot::prelude::*;
use topple_sim::design::Pattern;
use topple_sim::effects::Cue;
use topple_sim::{BuildingView, Event, Id, MaterialId};

/// Returns the name of an event's signal, if it has one.
pub fn signal_of(event: &Event) -> Option<&'static str> {
    Some(match event {
        Event::Hit { .. } => "hit",
        Event::Shattered { .. } => "shattered",
        Event::Dust { .. } => "crumbled",
        Event::Impact { .. } => "debris_landed",
        Event::Loosened { .. } => "loosened",
        Event::Overloaded { .. } => "overloaded",
        Event::Yielded { .. } => "yielded",
        Event::Parted { .. } => "parted",
        Event::StoreyGroans { .. } => "storey_groaned",
        Event::StoreyFailed { .. } => "storey_failed",
        Event::PartLost { .. } => "part_lost",
        Event::Collapsed { .. } => "collapsed",
        Event::Felled { .. } => "felled",
        Event::LodChanged { .. } => "lod_changed",
        Event::Reset { .. } => "was_reset",
        _ => return None,
    })
}

pub fn arguments_of(event: &Event, building: &BuildingView) -> Vec<Variant> {
    let name = |material| material_name(building, material);
    let arguments: &[Variant] = match *event {
        Event::Hit { at, material, joules, broke, by, .. } => {
            vslice![vector3(at), name(material), joules, broke, instigator_number(by)]
        }
        Event::Shattered { at, material, volume, .. } => vslice![vector3(at), name(material), volume],
        Event::Dust { at, material, volume, velocity, .. } => {
            vslice![vector3(at), name(material), volume, vector3(velocity)]
        }
        Event::Impact { at, material, mass, joules, .. } => vslice![vector3(at), name(material), mass, joules],
        Event::Loosened { at, material, mass, .. } => vslice![vector3(at), name(material), mass],
        Event::Overloaded { at, stress, .. } => vslice![vector3(at), stress],
        Event::Yielded { at, .. } | Event::Parted { at, .. } => vslice![vector3(at)],
        Event::StoreyGroans { storey, at, seconds, .. } => vslice![storey.index() as i64, vector3(at), seconds],
        Event::StoreyFailed { storey, by, .. } => vslice![storey.index() as i64, instigator_number(by)],
        Event::PartLost { part, at, by, .. } => {
            let part = building.archetype().parts().get(part).map_or("", |part| part.name.as_str());
            vslice![part, vector3(at), instigator_number(by)]
        }
        Event::Collapsed { by, .. } => vslice![instigator_number(by)],
        Event::LodChanged { lod, .. } => vslice![lod as i64],
        _ => &[],
    };
    arguments.to_vec()
}

pub fn cue_arguments(cue: &Cue, building: &BuildingView, owner: Option<Gd<Object>>) -> Vec<Variant> {
    let look = building.archetype().materials()[cue.material].look;
    let [red, green, blue] = look.color;
    let details = record! {
        "building": owner,
        "material": material_name(building, cue.material),
        "color": Color::from_rgba8(red, green, blue, u8::MAX),
        "pattern": pattern_name(look.pattern),
        "spread": cue.spread,
        "velocity": vector3(cue.velocity),
        "volume": cue.volume,
        "mass": cue.mass,
        "joules": cue.joules,
        "seconds": cue.seconds,
        "events": cue.events,
    };
    vslice![cue.kind as i64, vector3(cue.at), details].to_vec()
}

fn pattern_name(pattern: Pattern) -> &'static str {
    match pattern {
        Pattern::Concrete => "concrete",
        Pattern::Stone => "stone",
        Pattern::Brick => "brick",
        Pattern::Wood => "wood",
        Pattern::Tile => "tile",
        Pattern::Plaster => "plaster",
        Pattern::Metal => "metal",
        Pattern::Glass => "glass",
        _ => "plain",
    }
}

pub fn material_name<'a>(building: &BuildingView<'a>, material: MaterialId) -> &'a str {
    building.archetype().materials().get(material).map_or("", |material| material.name.as_str())
}
