extends "../case.gd"
## The calls that damage, read and restore buildings.

const FRONT := Vector3(0, 2, 6)
const BEHIND := Vector3(0, 2, -6)
const MIDDLE := Vector3(0, 2, 0)


func test_each_kind_of_damage_breaks_a_wall() -> void:
	add_ground()
	var wall := add_building(WALL)
	var kinds: Dictionary[String, Callable] = {
		"shoot": world.shoot.bind(FRONT, MIDDLE),
		"blast": world.blast.bind(MIDDLE),
		"strike": world.strike.bind(FRONT, MIDDLE, 50000.0),
		"sweep": world.sweep.bind(Vector3(0, 1.5, 1), Vector3(0, 2.5, 1), Vector3(0, 0, -2)),
		"remove": world.remove.bind(AABB(Vector3(-1, 1, -1), Vector3(2, 2, 2))),
	}
	var resets := listen(wall.was_reset)
	for kind: String in kinds:
		check(wall.is_intact(), "the wall is whole before " + kind)
		check(kinds[kind].call(), kind + " is accepted")
		await run(0.5)
		check_within(wall.get_standing(), 0.3, 0.9999, "what stands after " + kind)
		wall.reset()
		await run(0.1)
	check(resets.size() == kinds.size(), "each reset is signalled")


func test_both_kinds_of_ray_find_a_wall_and_then_its_hole() -> void:
	var wall := add_building(WALL)
	var found := world.cast_ray(FRONT, BEHIND)
	check(found.building == wall and found.part == "wall" and found.material == "brick", "Topple's ray: %s" % found)
	check(found.normal.is_equal_approx(Vector3.BACK) and absf(found.position.z - 0.15) < 0.01, "it meets the face")
	await run(0.1)
	check(godot_ray(FRONT, BEHIND).get("collider") == wall, "Godot's ray names the node")
	world.remove(AABB(Vector3(-1, 1, -1), Vector3(2, 2, 2)))
	await run(0.1)
	check(world.cast_ray(FRONT, BEHIND).is_empty() and godot_ray(FRONT, BEHIND).is_empty(), "both find the hole")
	wall.free()
	await run(0.1)
	var left := world.get_statistics()
	check(left.buildings == 0 and left.godot_bodies == 0, "a freed node leaves nothing")


func test_a_building_takes_the_place_turn_and_scale_of_its_node() -> void:
	var wall := add_building(WALL, Vector3(10, 0, 0))
	wall.rotation.y = PI / 2.0
	wall.scale = Vector3.ONE * 2.0
	await run(0.1)
	var from := Vector3(20, 8, 5)
	var to := Vector3(0, 8, 5)
	for found: Dictionary in [world.cast_ray(from, to), godot_ray(from, to)]:
		check_within(found.get("position", Vector3.ZERO).x, 10.29, 10.31, "the place of its face")


func test_parts_are_protected_and_released() -> void:
	add_ground()
	var house := add_building(HOUSE)
	check(house.protect("front door"), "a part can be protected before the first step")
	world.strike(Vector3(0, 1, 10), Vector3(0, 1, 0), 20000.0)
	house.release("porch")
	await run(1.5)
	check(house.get_standing("front door") == 1.0, "the door holds")
	var porch := world.cast_ray(Vector3(0, 4, 3.5), Vector3(0, 0, 3.5))
	check(porch.part == "porch" and porch.state != ToppleBuilding.PieceState.STANDING, "the porch is loose")


func test_a_save_brings_the_damage_back() -> void:
	add_ground()
	var wall := add_building(WALL)
	world.blast(MIDDLE)
	await run(2.0)
	var standing := wall.get_standing()
	var saved := world.save_damage()
	wall.free()
	wall = add_building(WALL)
	check(world.load_damage(saved), "the save is taken")
	await run(0.1)
	check(standing < 0.99 and is_equal_approx(wall.get_standing(), standing), "as much stands as before")
	check(godot_ray(FRONT, BEHIND).is_empty(), "Godot has the hole too")


func test_a_capture_is_written() -> void:
	add_building(WALL)
	var path := DirAccess.create_temp("topple").get_current_dir() + ".capture"
	world.start_capture()
	world.blast(MIDDLE)
	await run(0.3)
	check(world.stop_capture(path), "it is written")
	var bytes := FileAccess.get_file_as_bytes(path)
	DirAccess.remove_absolute(path)
	check(bytes.slice(0, 8) == "TOPPLE".to_ascii_buffer() + PackedByteArray([0, 67]), "it is marked as a capture")
	check(bytes.size() > FileAccess.get_size(WALL), "it has the building and more")


func test_the_camera_sets_the_level_of_detail() -> void:
	var wall := add_building(WALL)
	var lods := listen(wall.lod_changed)
	var camera := Camera3D.new()
	add_child(camera)
	for distance: float in [10.0, 100.0, 500.0, 10.0]:
		camera.position.z = distance
		await run(0.5)
	check(lods == [[1], [2], [0]], "the levels are %s" % [lods])


func test_a_handler_may_call_the_world_and_free_the_building() -> void:
	var wall := add_building(WALL)
	var other := add_building(WALL, Vector3(20, 0, 0))
	wall.hit.connect(func(..._arguments: Array) -> void: world.blast(Vector3(20, 2, 0)), CONNECT_ONE_SHOT)
	wall.hit.connect(wall.queue_free.unbind(5))
	world.blast(MIDDLE)
	await run(0.2)
	check(not is_instance_valid(wall) and not other.is_intact(), "both handlers took effect")


func test_a_pause_and_slow_motion_are_followed() -> void:
	add_building(WALL)
	await run(0.1)
	var steps: int = world.get_statistics().steps
	get_tree().paused = true
	await run(0.2)
	get_tree().paused = false
	check(world.get_statistics().steps == steps, "nothing steps in a pause")
	Engine.time_scale = 0.01
	await run(1.0)
	Engine.time_scale = 1.0
	check_within(world.get_statistics().steps - steps, 5, 12, "the steps in a hundredth of a second")
