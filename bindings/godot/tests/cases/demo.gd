extends "../case.gd"
## The demo itself. The `test` script runs its server and its client in separate processes.

const Demo := preload("../../demo/demo.gd")
const Level := preload("../../demo/demo.tscn")
## The other process keeps its own time.
const PATIENCE_SECS := 120.0


func test_alone() -> void:
	var demo := _add_demo()
	await run(0.5)
	demo.request(Demo.Action.SHOOT)
	await run(1.0)
	check(not demo.house.is_intact(), "a shot damages the house")
	demo.request(Demo.Action.RESET)
	await run(0.2)
	check(demo.house.is_intact(), "a reset mends it")
	demo.request(Demo.Action.SEND_TRUCK)
	await run(2.0)
	check_within(demo.house.get_standing("left wall"), 0.0, 0.9, "what the truck leaves of a wall")


func test_as_server() -> void:
	var demo := _add_demo()
	var hits := listen(demo.house.hit)
	var departures := listen(multiplayer.peer_disconnected)
	await run_until(func() -> bool: return not departures.is_empty(), PATIENCE_SECS, "a client has come and gone")
	check(not hits.is_empty() and hits[0][4] == departures[0][0], "the client's blast is credited to it")


func test_as_client() -> void:
	var demo := _add_demo()
	var replicator: ToppleReplicator = demo.get_node(^"Replicator")
	await run_until(func() -> bool: return replicator.bytes_received > 0, PATIENCE_SECS, "the server answers")
	demo.player.camera.look_at(Vector3(3.4, 2.5, 3))
	demo.request(Demo.Action.BLAST)
	await run_until(func() -> bool: return demo.house.get_standing() < 0.999, PATIENCE_SECS, "its blast comes back")
	check(demo.house.world.is_client(), "it did no damage of its own")
	multiplayer.multiplayer_peer.close()


func _add_demo() -> Demo:
	var demo: Demo = Level.instantiate()
	demo.name = "Demo"
	get_tree().root.add_child(demo)
	return demo
