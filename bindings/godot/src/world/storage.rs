//! Saves, captures and live tuning.

use super::ToppleNativeWorld;
use crate::convert::report;
use godot::prelude::*;
use std::collections::btree_map::Entry;
use topple_sim::{LiveTuning, Save};

#[godot_api(secondary)]
impl ToppleNativeWorld {
    #[func]
    fn save_damage(&self) -> PackedByteArray {
        self.hosted.destruction.save().to_bytes().into()
    }

    #[func]
    fn load_damage(&mut self, bytes: PackedByteArray) -> bool {
        let Some(save) = report("load the damage", Save::from_bytes(bytes.as_slice())) else { return false };
        report("load the damage", self.hosted.destruction.load(&mut self.hosted.physics, &save)).is_some()
    }

    #[func]
    fn start_capture(&mut self, title: String) {
        self.hosted.start_recording(&title);
    }

    #[func]
    fn stop_capture(&mut self) -> PackedByteArray {
        report("stop the capture", self.hosted.stop_recording().ok_or("none was started")).unwrap_or_default().into()
    }

    #[func]
    fn watch_folder(&mut self, folder: String) -> bool {
        if let Entry::Vacant(entry) = self.live_tunings.entry(folder) {
            let Some(live) = report("follow the tuning", LiveTuning::new(entry.key())) else { return false };
            entry.insert(live);
        }
        true
    }

    /// Returns the names of the buildings that were retuned. A client takes its tuning from the server.
    #[func]
    fn apply_live_tuning(&mut self) -> PackedStringArray {
        let mut retuned = PackedStringArray::new();
        if !self.hosted.destruction.is_client() {
            for live in self.live_tunings.values_mut() {
                let names = report("retune", live.apply(&mut self.hosted.physics, &mut self.hosted.destruction));
                retuned.extend(names.iter().flatten().map(|name| GString::from(name.as_str())));
            }
        }
        retuned
    }
}
