@icon("../icons/plain.svg")
class_name ToppleReplicator
extends Node
## Shows every player the same holes and heaps, over the [MultiplayerAPI] that the game already uses.
##
## Put one at the same path on the server and on each client. The server does all damage, so a client asks for it with
## an RPC of the game's own. A client may join at any time. When this node leaves the tree, a client's buildings stand
## again, and are its own.

## On the server: a peer has begun to follow.
signal client_joined(peer: int)

const _SERVER := 1
# A client asks to join, and then says where it looks from, once in this many steps.
const _STEPS_BETWEEN_GREETINGS := 15

## The most that one client is sent. The settings are read when the connection is made.
@export_range(16.0, 2000.0, 1.0, "or_greater", "suffix:kbit/s") var kbit_per_sec := 175.0
## The same while a client is told of ruins that it has missed.
@export_range(16.0, 10000.0, 1.0, "or_greater", "suffix:kbit/s") var join_kbit_per_sec := 1000.0
## A client hears of damage only this near to its viewer.
@export_range(1.0, 2000.0, 1.0, "or_greater", "suffix:m") var view_distance := 500.0
## How far a client stays behind the newest packet. Raise it for smoother debris on a poor connection.
@export_range(0.0, 1.0, 0.01, "suffix:s") var delay_secs := 0.1
## The kinds of building that the server may stand in mid-game, and that a client's level may lack.
@export var blueprints: Array[ToppleBlueprint] = []

## The bytes of Topple's packets so far, without the transport's headers.
var bytes_sent := 0
var bytes_received := 0

var _world: ToppleWorld
# The connection that the role was taken for.
var _peer: MultiplayerPeer
var _is_server := false
# A client draws a number for each connection. Packets carry it, so that those of an earlier level are dropped.
var _ticket := 0
var _steps := 0
var _followers: Dictionary[int, Follower] = {}
var _refusals: Dictionary[String, bool] = {}


class Follower:
	var client: int
	var ticket: int
	var viewer := Vector3.INF


## On the server: returns whether a peer has acknowledged all that it must know.
func is_up_to_date(peer: int) -> bool:
	return _followers.has(peer) and _world._native.is_client_up_to_date(_followers[peer].client)


func _ready() -> void:
	_world = ToppleWorld.of(self)
	_world.stepped.connect(_on_stepped)
	multiplayer.peer_disconnected.connect(_forget)
	_take_role()


func _exit_tree() -> void:
	for peer: int in _followers.keys():
		_forget(peer)
	_peer = null
	multiplayer.peer_disconnected.disconnect(_forget)
	if is_instance_valid(_world):
		_world.stepped.disconnect(_on_stepped)
		_world._stop_being_client()
	request_ready()


func _on_stepped() -> void:
	_take_role()
	if _peer and _is_server:
		_send_to_clients()
	elif _peer:
		_send_to_server()


func _take_role() -> void:
	var peer := multiplayer.multiplayer_peer
	var is_connected_now := peer != null and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED
	if peer is OfflineMultiplayerPeer or not is_connected_now:
		peer = null
	if peer == _peer:
		return
	for follower: int in _followers.keys():
		_forget(follower)
	_peer = peer
	if peer and multiplayer.is_server():
		_is_server = true
		_world._stop_being_client()
		_world._native.start_server(kbit_per_sec, join_kbit_per_sec, view_distance)
	elif peer:
		_is_server = false
		_ticket = randi() & 0x7FFF
		_steps = 0
		_world._native.start_client(delay_secs)
		for blueprint: ToppleBlueprint in blueprints:
			var native := blueprint._get_native() as ToppleNativeBlueprint if blueprint else null
			if native:
				_world._native.add_blueprint(native)


func _send_to_clients() -> void:
	var viewers: PackedVector3Array = []
	for peer: int in _followers:
		var follower := _followers[peer]
		for packet: PackedByteArray in _world._native.packets_for_client(follower.client):
			bytes_sent += packet.size()
			_receive_from_server.rpc_id(peer, follower.ticket, packet)
		if follower.viewer.is_finite():
			viewers.append(follower.viewer)
	_world._remote_viewers = viewers


func _send_to_server() -> void:
	if _steps % _STEPS_BETWEEN_GREETINGS == 0:
		var viewers := _world.get_viewer_positions()
		_greet.rpc_id(_SERVER, _ticket, Vector3.INF if viewers.is_empty() else viewers[0])
	_steps += 1
	var packet := _world._native.packet_for_server()
	if not packet.is_empty():
		bytes_sent += packet.size()
		_receive_from_client.rpc_id(_SERVER, _ticket, packet)


# It is ordered, so that a late greeting cannot bring an old ticket back.
@rpc("any_peer", "call_remote", "unreliable_ordered")
func _greet(ticket: int, viewer: Vector3) -> void:
	var peer := multiplayer.get_remote_sender_id()
	if _peer == null or not _is_server:
		return
	if not _followers.has(peer) or _followers[peer].ticket != ticket:
		_forget(peer)
		_followers[peer] = Follower.new()
		_followers[peer].ticket = ticket
		_followers[peer].client = _world._native.add_client()
		client_joined.emit(peer)
	if _followers.has(peer):
		_followers[peer].viewer = viewer
		_world._native.set_client_viewer(_followers[peer].client, viewer)


@rpc("any_peer", "call_remote", "unreliable")
func _receive_from_client(ticket: int, packet: PackedByteArray) -> void:
	var follower: Follower = _followers.get(multiplayer.get_remote_sender_id())
	if follower and follower.ticket == ticket:
		bytes_received += packet.size()
		_warn_once(_world._native.receive_from_client(follower.client, packet))


@rpc("any_peer", "call_remote", "unreliable")
func _receive_from_server(ticket: int, packet: PackedByteArray) -> void:
	if multiplayer.get_remote_sender_id() == _SERVER and ticket == _ticket:
		bytes_received += packet.size()
		_warn_once(_world._native.receive_from_server(packet))


func _forget(peer: int) -> void:
	if _followers.has(peer) and is_instance_valid(_world):
		_world._native.remove_client(_followers[peer].client)
		_world._remote_viewers = []
	_followers.erase(peer)


# A peer could fill the log, so each kind of refusal is shown once, whatever its numbers are.
func _warn_once(refusal: String) -> void:
	var kind := refusal.remove_chars("0123456789")
	if not refusal.is_empty() and not _refusals.has(kind):
		_refusals[kind] = true
		push_warning("Topple refused a packet: " + refusal)
