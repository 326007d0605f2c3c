extends "../case.gd"
## Each mistake gives one clear error, and the world goes on.


func test_bad_arguments_are_refused() -> void:
	var wall := add_building(WALL)
	check(not world.blast(Vector3(NAN, 0, 0)), "a blast at no place")
	check_error("Topple cannot blast")
	check(not world.shoot(Vector3.ZERO, Vector3.ONE, 40.0, -1.0), "a shot of negative mass")
	check_error("mass")
	check(not wall.protect("roof"), "an unknown part")
	check_error("roof")
	wall.get_standing("roof")
	check_error("no part or tag `roof`")
	check(not world.load_damage(PackedByteArray([1, 2, 3])), "a damaged save")
	check_error("Topple cannot load the damage")
	check(not wall.play(load("res://exports/bridge/pier.setpiece")), "another building's set piece")
	check_error("bridge")
	check(not world.watch_folder("res://nowhere"), "a missing folder")
	check_error("no such folder")
	check(wall.get_piece(-5).is_empty() and wall.get_piece(1 << 40).is_empty(), "pieces that do not exist")
	check(world.cast_ray(Vector3.INF, Vector3(NAN, 0, 0)).is_empty(), "a ray from nowhere")
	await run(0.1)
	check(wall.is_intact(), "nothing has changed")


func test_a_damaged_file_is_named() -> void:
	var building := ToppleBuilding.new()
	var bytes := FileAccess.get_file_as_bytes(WALL)
	building.blueprint = ToppleBlueprint.from_bytes("res://cut.topple", bytes.slice(0, 500))
	add_child(building)
	await run(0.1)
	check_error("res://cut.topple")
	check(not building.reset(), "it cannot be changed")
	check_error("does not stand")


func test_a_mistake_in_a_tuning_has_its_line() -> void:
	var tuning := "Tuning(\n    suport: [],\n)".to_utf8_buffer()
	var problem := ToppleBlueprint.from_bytes("wall.topple", FileAccess.get_file_as_bytes(WALL), tuning).get_problem()
	check(problem.begins_with("wall.tuning.ron:2:"), problem)


func test_a_stretched_building_is_refused() -> void:
	add_building(WALL).scale = Vector3(1, 2, 1)
	await run(0.1)
	check_error("the same on all axes")


func test_a_flat_hull_in_the_level_is_named_once() -> void:
	add_building(WALL)
	var flat := ConvexPolygonShape3D.new()
	flat.points = [Vector3.ZERO, Vector3.RIGHT, Vector3.BACK]
	add_body(StaticBody3D.new(), flat, Vector3(20, 0, 0)).name = "Flat"
	await run(0.5)
	check_error("Flat")
