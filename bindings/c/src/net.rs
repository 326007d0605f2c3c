//! Replication. Topple gives and takes datagrams, and sockets are the host's.

use crate::assets::{BLUEPRINTS, SCENES};
use crate::error::{Error, Result, tpResult};
use crate::ids::{tpBlueprintId, tpClientId, tpSceneId, tpWorldId};
use crate::math::tpVec3;
use crate::pointers::{ArrayOut, address_of, array, given};
use crate::world::{World, with_world};
use std::mem::MaybeUninit;
use topple_sim::host::HostedWorld;
use topple_sim::net::{Client, Server, ServerSettings};

/// What a server spends on each client. Start from tpDefaultServerDef.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpServerDef {
    /// The most that one client is sent, and the same while it is told of ruins that it has missed.
    pub kbit_per_second: f32,
    pub join_kbit_per_second: f32,
    /// The size of the largest packet.
    pub packet_bytes: u32,
    pub sends_per_second: f32,
    /// A piece that is less than this many metres across is each client's own.
    pub least_size: f32,
    /// A client hears of a building's damage only within this many metres of its viewer.
    pub view_distance: f32,
}

/// A datagram. It may be lost, late, repeated or out of order.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct tpPacket {
    pub bytes: *const u8,
    pub size: usize,
}

fn packet_of(bytes: &[u8]) -> tpPacket {
    tpPacket { bytes: address_of(bytes), size: bytes.len() }
}

fn server(hosted: &mut HostedWorld) -> Result<&mut Server> {
    hosted.server().ok_or_else(|| Error::argument("this world is no server; call tpWorld_StartServer"))
}

fn server_of(hosted: &mut HostedWorld, client: tpClientId) -> Result<&mut Server> {
    Some(server(hosted)?).filter(|server| server.has_client(client.key())).ok_or_else(|| Error::no_such("client"))
}

fn client(hosted: &mut HostedWorld) -> Result<&mut Client> {
    hosted.client().ok_or_else(|| Error::argument("this world is no client; call tpWorld_StartClient"))
}

#[unsafe(no_mangle)]
pub extern "C" fn tpDefaultServerDef() -> tpServerDef {
    let own = ServerSettings::default();
    tpServerDef {
        kbit_per_second: own.kbit_per_sec,
        join_kbit_per_second: own.join_kbit_per_sec,
        packet_bytes: own.packet_bytes,
        sends_per_second: own.sends_per_sec,
        least_size: own.least_size,
        view_distance: own.view_distance,
    }
}

/// Makes a world a server, which has no clients yet.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_StartServer(world: tpWorldId, def: Option<&tpServerDef>) -> tpResult {
    with_world(world, |world| {
        let (def, mut settings) = (given(def, "def")?, ServerSettings::default());
        settings.kbit_per_sec = def.kbit_per_second;
        settings.join_kbit_per_sec = def.join_kbit_per_second;
        settings.packet_bytes = def.packet_bytes;
        settings.sends_per_sec = def.sends_per_second;
        settings.least_size = def.least_size;
        settings.view_distance = def.view_distance;
        Ok(world.hosted.start_server(settings)?)
    })
}

/// Adds a client, at any time. It is sent what it has missed.
#[unsafe(no_mangle)]
pub extern "C" fn tpServer_AddClient(world: tpWorldId, client: Option<&mut MaybeUninit<tpClientId>>) -> tpResult {
    with_world(world, |world| {
        given(client, "client")?.write(server(&mut world.hosted)?.add_client().into());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn tpServer_RemoveClient(world: tpWorldId, client: tpClientId) -> tpResult {
    with_world(world, |world| {
        server_of(&mut world.hosted, client)?.remove_client(client.key());
        Ok(())
    })
}

/// Says where a client looks from, so that what is near it comes first. With null, all buildings count as near.
#[unsafe(no_mangle)]
pub extern "C" fn tpServer_SetViewer(world: tpWorldId, client: tpClientId, viewer: Option<&tpVec3>) -> tpResult {
    with_world(world, |world| {
        server_of(&mut world.hosted, client)?.set_viewer(client.key(), viewer.map(|&viewer| viewer.into()));
        Ok(())
    })
}

/// Gives the packets that the last step made for a client. Their bytes last until the next step, and no longer than
/// that client and that server.
#[unsafe(no_mangle)]
pub extern "C" fn tpServer_GetPackets(
    world: tpWorldId,
    client: tpClientId,
    items: Option<&mut MaybeUninit<*const tpPacket>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, lent, .. }| {
        ArrayOut::new(items, count)?
            .fill(&mut lent.packets.0, server_of(hosted, client)?.packets(client.key()).map(packet_of));
        Ok(())
    })
}

/// Takes in a packet from a client.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpServer_Receive(
    world: tpWorldId,
    client: tpClientId,
    bytes: *const u8,
    size: usize,
) -> tpResult {
    with_world(world, |world| {
        Ok(server_of(&mut world.hosted, client)?.receive(client.key(), unsafe { array(bytes, size, "bytes") }?)?)
    })
}

/// Makes a world a client's for good: it refuses damage, and follows the server. Call it again for each new connection.
/// The server can spawn the kinds of building in `scene`, which may be zero, and of those that stand in the world.
/// The picture stays `delay_seconds` behind the newest packet, and 0.1 is usual.
#[unsafe(no_mangle)]
pub extern "C" fn tpWorld_StartClient(world: tpWorldId, scene: tpSceneId, delay_seconds: f32) -> tpResult {
    with_world(world, |world| {
        let scene = (scene.bits != 0).then(|| SCENES.get(scene.key())).transpose()?;
        if !(0.0..=10.0).contains(&delay_seconds) {
            return Err(Error::argument(format!("`delay_seconds` must be from 0 to 10, but is {delay_seconds}")));
        }
        world.hosted.start_client();
        let client = client(&mut world.hosted)?;
        client.delay_secs = delay_seconds;
        let blueprints = scene.iter().flat_map(|loaded| loaded.scene.buildings.values());
        blueprints.for_each(|blueprint| client.add_archetype(blueprint.archetype.clone()));
        Ok(())
    })
}

/// Lets the server spawn buildings of one more kind.
#[unsafe(no_mangle)]
pub extern "C" fn tpClient_AddBlueprint(world: tpWorldId, blueprint: tpBlueprintId) -> tpResult {
    with_world(world, |world| {
        client(&mut world.hosted)?.add_archetype(BLUEPRINTS.get(blueprint.key())?.1.archetype.clone());
        Ok(())
    })
}

/// Takes in a packet from the server.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tpClient_Receive(world: tpWorldId, bytes: *const u8, size: usize) -> tpResult {
    with_world(world, |world| Ok(client(&mut world.hosted)?.receive(unsafe { array(bytes, size, "bytes") }?)?))
}

/// Gives the packets that the last step made for the server. Their bytes last until the next step or
/// tpWorld_StartClient.
#[unsafe(no_mangle)]
pub extern "C" fn tpClient_GetPackets(
    world: tpWorldId,
    items: Option<&mut MaybeUninit<*const tpPacket>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> tpResult {
    with_world(world, |World { hosted, lent, .. }| {
        ArrayOut::new(items, count)?.fill(&mut lent.packets.0, client(hosted)?.packet().map(packet_of));
        Ok(())
    })
}
