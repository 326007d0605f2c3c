extends Node
## The game's own half of multiplayer: the connection, the other players and the truck.

const LOOPBACK := "127.0.0.1"
const USUAL_PORT := 47313
const STEPS_BETWEEN_SENDS := 3

var status := "Alone"

var _player: Node3D
var _truck: RigidBody3D
var _avatars: Dictionary[int, Node3D] = {}


## Takes [code]--server [ADDRESS][/code] or [code]--client [ADDRESS][/code], and [code]--port PORT[/code].
func begin(arguments: PackedStringArray, player: Node3D, truck: RigidBody3D) -> void:
	_player = player
	_truck = truck
	var port := _value_after("--port", arguments, str(USUAL_PORT)).to_int()
	var peer := ENetMultiplayerPeer.new()
	var error := OK
	if arguments.has("--server"):
		peer.set_bind_ip(_value_after("--server", arguments, LOOPBACK))
		error = peer.create_server(port)
	elif arguments.has("--client"):
		error = peer.create_client(_value_after("--client", arguments, LOOPBACK), port)
		_truck.freeze = true
		_player.position.x -= randf_range(2.0, 10.0)
	else:
		return
	if error != OK:
		_set_status("Cannot use port %d: %s" % [port, error_string(error)])
		return
	multiplayer.multiplayer_peer = peer
	multiplayer.peer_disconnected.connect(_remove_avatar)
	multiplayer.connected_to_server.connect(_set_status.bind("Client"))
	multiplayer.connection_failed.connect(_set_status.bind("No server answered"))
	multiplayer.server_disconnected.connect(_set_status.bind("The server has gone"))
	_set_status("Server on port %d" % peer.host.get_local_port() if multiplayer.is_server() else "Connecting")


func is_connected_or_alone() -> bool:
	var peer := multiplayer.multiplayer_peer
	return peer != null and peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED


func _physics_process(_delta: float) -> void:
	if Engine.get_physics_frames() % STEPS_BETWEEN_SENDS != 0 or not is_connected_or_alone():
		return
	if DisplayServer.get_name() != "headless":
		_place_avatar.rpc(_player.global_position)
	if multiplayer.is_server():
		_place_truck.rpc(_truck.global_transform)


@rpc("any_peer", "call_remote", "unreliable_ordered")
func _place_avatar(at: Vector3) -> void:
	var peer := multiplayer.get_remote_sender_id()
	if not _avatars.has(peer):
		var avatar := MeshInstance3D.new()
		avatar.mesh = CapsuleMesh.new()
		avatar.scale = Vector3(0.7, 0.9, 0.7)
		add_child(avatar)
		_avatars[peer] = avatar
	_avatars[peer].global_position = at


@rpc("authority", "call_remote", "unreliable_ordered")
func _place_truck(place: Transform3D) -> void:
	_truck.global_transform = place


func _remove_avatar(peer: int) -> void:
	if _avatars.has(peer):
		_avatars[peer].queue_free()
		_avatars.erase(peer)


func _set_status(text: String) -> void:
	status = text
	print(text)


static func _value_after(flag: String, arguments: PackedStringArray, fallback: String) -> String:
	var place := arguments.find(flag) + 1
	var has_value := place > 0 and place < arguments.size() and not arguments[place].begins_with("--")
	return arguments[place] if has_value else fallback
