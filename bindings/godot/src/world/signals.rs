//! Emits the last step's signals.

use super::ToppleNativeWorld;
use crate::events;
use godot::prelude::*;
use std::collections::BTreeMap;

struct Emission {
    emitter: Gd<Object>,
    signal: &'static str,
    arguments: Vec<Variant>,
}

#[godot_api(secondary)]
impl ToppleNativeWorld {
    /// The world is not borrowed while a handler runs, so a handler may call it, or free any node.
    #[func(gd_self)]
    fn emit_signals(mut this: Gd<Self>) {
        let mut emissions = this.bind().event_emissions();
        this.bind_mut().add_cue_emissions(&mut emissions);
        for Emission { mut emitter, signal, arguments } in emissions {
            if emitter.is_instance_valid() {
                emitter.emit_signal(signal, &arguments);
            }
        }
    }
}

impl ToppleNativeWorld {
    /// A collapse raises thousands of events a second, so only those that are listened to are converted.
    fn event_emissions(&self) -> Vec<Emission> {
        let destruction = &self.hosted.destruction;
        let mut emitters = BTreeMap::new();
        let emission = |event| {
            let signal = events::signal_of(event)?;
            let id = event.building()?;
            let connected = || self.owner_of(id).filter(|owner| owner.has_connections(signal));
            let emitter = emitters.entry((id, signal)).or_insert_with(connected).clone()?;
            Some(Emission { emitter, signal, arguments: events::arguments_of(event, &destruction.building(id)?) })
        };
        destruction.events().iter().filter_map(emission).collect()
    }

    fn add_cue_emissions(&mut self, emissions: &mut Vec<Emission>) {
        let node = Gd::<Object>::try_from_instance_id(self.node).ok();
        let Some(node) = node.filter(|node| node.has_connections("cue")) else { return self.cues.clear() };
        for cue in self.cues.step(&self.hosted.destruction).to_vec() {
            if let Some(building) = self.hosted.destruction.building(cue.building) {
                let arguments = events::cue_arguments(&cue, &building, self.owner_of(cue.building));
                emissions.push(Emission { emitter: node.clone(), signal: "cue", arguments });
            }
        }
    }
}
