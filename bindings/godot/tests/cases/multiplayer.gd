extends "../case.gd"
## A server and its clients over ENet on the loopback address, each with a viewport and a world of its own.

const LOOPBACK := "127.0.0.1"

var _port := 0
var _machines: Array[Machine] = []


class Machine:
	var viewport := SubViewport.new()
	var api := SceneMultiplayer.new()
	var peer := ENetMultiplayerPeer.new()
	var replicator := ToppleReplicator.new()
	var building: ToppleBuilding


func test_an_early_and_a_late_client_get_the_same_ruin() -> void:
	var server := _add_machine(HOUSE)
	var early := _add_machine(HOUSE)
	var collapses := listen(early.building.collapsed)
	await _run_until_joined(server, early)
	demolish(server.building, 5)
	await run(2.5)
	var late := _add_machine(HOUSE)
	await run_until(func() -> bool: return server.building.world.get_statistics().moving == 0, 60.0, "the debris rests")
	await run(2.0)
	await _run_until_joined(server, late)
	await run(1.0)

	check_within(server.building.get_standing(), 0.0, 0.25, "what stands on the server")
	check(collapses == [[5]], "the early client hears of the collapse: %s" % [collapses])
	for client: Machine in [early, late]:
		var gap := client.building.get_standing() - server.building.get_standing()
		check_within(gap, -0.02, 0.02, "the difference in the share that stands")
		_check_same_pieces(server.building, client.building)
		var character := add_character(Vector3(0, 8, 3), client.viewport)
		check_within(await walk(character, Vector3.ZERO, 2.0), 0.3, 6.0, "a character's height on the rubble")
	check(not early.building.world.blast(Vector3.ZERO), "a client cannot do damage")
	check_error("Topple cannot blast")


func test_spawns_resets_and_despawns_follow() -> void:
	var server := _add_machine(WALL)
	var client := _add_machine(WALL)
	await _run_until_joined(server, client)
	var theirs := add_building(WALL, Vector3(20, 0, 0), server.viewport)
	await run_until(func() -> bool: return client.building.world.get_statistics().buildings == 2, 10.0, "it is spawned")
	var own := add_building(WALL, Vector3(20, 0, 0), client.viewport)
	server.building.world.blast(Vector3(20, 2, 0))
	await run_until(func() -> bool: return own.get_standing() < 0.99, 10.0, "the client's node has the damage")
	check(client.building.world.get_statistics().buildings == 2, "the node took the server's building, and stood none")
	check(godot_ray(Vector3(22.8, 0.3, 5), Vector3(22.8, 0.3, -5), own).get("collider") == own, "rays name that node")
	theirs.reset()
	await run_until(own.is_intact, 10.0, "it is reset")
	theirs.free()
	await run_until(func() -> bool: return client.building.world.get_statistics().buildings == 1, 10.0, "it is gone")


func test_a_client_that_leaves_can_play_alone() -> void:
	var server := _add_machine(WALL)
	var client := _add_machine(WALL)
	await _run_until_joined(server, client)
	server.building.world.blast(Vector3(0, 2, 0))
	await run_until(func() -> bool: return not client.building.is_intact(), 10.0, "the client has the damage")
	client.peer.close()
	client.replicator.free()
	check(client.building.is_intact() and client.building.world.blast(Vector3(0, 2, 0)), "the wall is its own again")
	await run(0.2)
	check_within(client.building.get_standing(), 0.3, 0.99, "what stands after its own blast")


func test_another_bake_is_refused_by_name() -> void:
	_add_machine(WALL)
	_add_machine("res://exports/five-walls/wood.topple")
	await run_until(func() -> bool: return not errors._messages.is_empty(), 10.0, "the client complains")
	await run(0.5)
	check_error("`brick` is a bake that this client does not have")


func test_a_damaged_packet_is_reported_once_and_changes_nothing() -> void:
	var server := _add_machine(WALL)
	var client := _add_machine(WALL)
	await _run_until_joined(server, client)
	for packet: int in 5:
		client.replicator._receive_from_client.rpc_id(1, client.replicator._ticket, PackedByteArray([packet, 2, 3]))
	server.building.world.blast(Vector3(0, 2, 0))
	await run_until(func() -> bool: return client.building.get_standing() < 0.99, 10.0, "the client has the damage")
	check_error("Topple refused a packet")


func _exit_tree() -> void:
	for machine: Machine in _machines:
		machine.peer.close()
		get_tree().set_multiplayer(null, machine.api.root_path)


# The first is the server.
func _add_machine(path: String) -> Machine:
	var machine := Machine.new()
	machine.viewport.own_world_3d = true
	add_child(machine.viewport)
	get_tree().set_multiplayer(machine.api, machine.viewport.get_path())
	if _machines.is_empty():
		machine.peer.set_bind_ip(LOOPBACK)
		machine.peer.create_server(0)
		_port = machine.peer.host.get_local_port()
	else:
		machine.peer.create_client(LOOPBACK, _port)
	machine.api.multiplayer_peer = machine.peer
	add_ground(machine.viewport)
	machine.building = add_building(path, Vector3.ZERO, machine.viewport)
	machine.replicator.name = "Replicator"
	machine.viewport.add_child(machine.replicator)
	_machines.append(machine)
	return machine


func _run_until_joined(server: Machine, client: Machine) -> void:
	var has_joined := func() -> bool:
		return client.replicator.bytes_received > 0 and server.replicator.is_up_to_date(client.peer.get_unique_id())
	await run_until(has_joined, 60.0, "the client is up to date")


# Small pieces are each client's own, so only most of the resting ones lie in the same place.
func _check_same_pieces(truth: ToppleBuilding, copy: ToppleBuilding) -> void:
	check(truth.get_piece_count() == copy.get_piece_count(), "both have as many pieces")
	var differing := 0
	var resting := 0
	var alike := 0
	for index: int in mini(truth.get_piece_count(), copy.get_piece_count()):
		var piece := truth.get_piece(index)
		var other := copy.get_piece(index)
		var standing := ToppleBuilding.PieceState.STANDING
		differing += int((piece.state == standing) != (other.state == standing))
		if piece.state == ToppleBuilding.PieceState.RESTING:
			resting += 1
			alike += int(piece.centre.distance_to(other.centre) < 0.01)
	check(differing == 0, "%d pieces stand on one side only" % differing)
	check_within(float(alike) / resting, 0.8, 1.0, "the share of resting pieces within 1 cm")
