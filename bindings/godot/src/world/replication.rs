//! The server's and the client's side of a multiplayer game. `ToppleReplicator` carries their packets.

use super::ToppleNativeWorld;
use crate::assets::ToppleNativeBlueprint;
use crate::convert::{NONE, key_of, number_of, report, vec3};
use godot::prelude::*;
use topple_sim::net::{NetError, ServerSettings};

#[godot_api(secondary)]
impl ToppleNativeWorld {
    #[func]
    fn start_server(&mut self, kbit_per_sec: f32, join_kbit_per_sec: f32, view_distance: f32) -> bool {
        let mut settings = ServerSettings::default();
        settings.kbit_per_sec = kbit_per_sec;
        settings.join_kbit_per_sec = join_kbit_per_sec;
        settings.view_distance = view_distance;
        report("start a server", self.hosted.start_server(settings)).is_some()
    }

    #[func]
    fn add_client(&mut self) -> i64 {
        self.hosted.server().map_or(NONE, |server| number_of(server.add_client()))
    }

    #[func]
    fn remove_client(&mut self, client: i64) {
        if let Some(server) = self.hosted.server() {
            server.remove_client(key_of(client));
        }
    }

    #[func]
    fn set_client_viewer(&mut self, client: i64, viewer: Vector3) {
        if let Some(server) = self.hosted.server() {
            server.set_viewer(key_of(client), viewer.is_finite().then(|| vec3(viewer)));
        }
    }

    #[func]
    fn is_client_up_to_date(&mut self, client: i64) -> bool {
        self.hosted.server().is_some_and(|server| server.is_up_to_date(key_of(client)))
    }

    #[func]
    fn packets_for_client(&mut self, client: i64) -> Array<PackedByteArray> {
        let Some(server) = self.hosted.server() else { return Array::new() };
        server.packets(key_of(client)).map(PackedByteArray::from).collect()
    }

    /// Returns why the packet was refused, or else an empty string.
    #[func]
    fn receive_from_client(&mut self, client: i64, packet: PackedByteArray) -> String {
        cause_of(self.hosted.server().map(|server| server.receive(key_of(client), packet.as_slice())))
    }

    #[func]
    fn start_client(&mut self, delay_secs: f32) {
        self.hosted.start_client();
        if let Some(client) = self.hosted.client() {
            client.delay_secs = delay_secs;
        }
    }

    #[func]
    fn is_client(&self) -> bool {
        self.hosted.destruction.is_client()
    }

    /// Lets the server stand buildings of this kind.
    #[func]
    fn add_blueprint(&mut self, blueprint: Gd<ToppleNativeBlueprint>) {
        if let Some(client) = self.hosted.client() {
            client.add_archetype(blueprint.bind().blueprint.archetype.clone());
        }
    }

    /// It is empty if there is nothing to send.
    #[func]
    fn packet_for_server(&mut self) -> PackedByteArray {
        self.hosted.client().and_then(|client| client.packet()).map(PackedByteArray::from).unwrap_or_default()
    }

    /// Returns why the packet was refused, or else an empty string.
    #[func]
    fn receive_from_server(&mut self, packet: PackedByteArray) -> String {
        cause_of(self.hosted.client().map(|client| client.receive(packet.as_slice())))
    }
}

fn cause_of(received: Option<Result<(), NetError>>) -> String {
    received.and_then(Result::err).map(|cause| cause.to_string()).unwrap_or_default()
}
