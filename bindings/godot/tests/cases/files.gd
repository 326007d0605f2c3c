extends "../case.gd"
## Exports as resources. These tests also run from an exported game's pack.


func test_a_blueprint_has_its_parts_and_mesh() -> void:
	var house: ToppleBlueprint = load(HOUSE)
	check(house.get_problem().is_empty() and house.get_building_name() == "house", "it loads")
	check(house.get_part_names().has("chimney"), "it has its parts")
	check(not house._tuning.is_empty(), "it has the tuning that lies beside it")
	check_within(house.get_aabb().end.y, 8.8, 8.9, "its height")
	check_within(house.get_mesh().get_aabb().end.y, 8.8, 8.9, "its mesh's height")


func test_a_blueprint_loads_on_a_thread() -> void:
	ResourceLoader.load_threaded_request(WALL)
	var wall: ToppleBlueprint = ResourceLoader.load_threaded_get(WALL)
	check(wall.get_part_names() == PackedStringArray(["wall"]), "it has its part")


func test_a_scene_stands_on_its_own_terrain() -> void:
	var scene := ToppleScene.new()
	scene.source = load("res://exports/hillside/scene.ron")
	add_child(scene)
	await run(1.0)
	check(scene.get_buildings().size() == 3, "it has its three buildings")
	check(scene.get_buildings().all(func(one: ToppleBuilding) -> bool: return one.is_intact()), "they stand")
	check(world.settings == scene.source, "its budgets apply")
	var wall := scene.get_building("wall")
	check(wall.position.is_equal_approx(Vector3(14, 8.2, 4)), "the wall is in its place")
	check(godot_ray(Vector3(30, 50, 30), Vector3(30, -5, 30)).get("collider") is StaticBody3D, "Godot has the hill")
	world.blast(wall.position + Vector3.UP * 1.5, 1.2, 3.0)
	await run(3.0)
	check_within(wall.get_standing(), 0.1, 0.99, "what stands of the wall")
	var lowest := INF
	for index: int in wall.get_piece_count():
		var piece := wall.get_piece(index)
		if piece.state in [ToppleBuilding.PieceState.MOVING, ToppleBuilding.PieceState.RESTING]:
			lowest = minf(lowest, piece.centre.y)
	check_within(lowest, 3.0, 9.5, "the height of the lowest debris on the hill")


func test_a_level_with_its_own_world_follows_one_without() -> void:
	var first := ToppleScene.new()
	first.source = load("res://exports/hillside/scene.ron")
	add_child(first)
	await run(0.1)
	var automatic := world
	first.free()
	check(automatic.settings == null, "the first level's budgets go with it")
	var second := Node3D.new()
	var wall := add_building(WALL, Vector3.ZERO, second)
	var own := ToppleWorld.new()
	own.collision_layer = 4
	second.add_child(own)
	add_child(second)
	await run(0.1)
	check(wall.world == own and not is_instance_valid(automatic), "the second level's world takes over")
	var rid: RID = godot_ray(Vector3(0, 2, 5), Vector3(0, 2, -5)).rid
	check(PhysicsServer3D.body_get_collision_layer(rid) == 4, "its layer applies")


func test_a_set_piece_plays() -> void:
	var scene := ToppleScene.new()
	scene.source = load("res://exports/bridge/scene.ron")
	add_child(scene)
	var fall: ToppleSetPiece = load("res://exports/bridge/pier.setpiece")
	var bridge := scene.get_building("bridge")
	check(bridge.play(fall), "it begins")
	await run(fall.get_seconds() + 0.5)
	check_within(bridge.get_standing(), 0.6, 0.8, "what stands")
