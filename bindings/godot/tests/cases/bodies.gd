extends "../case.gd"
## Godot's moving bodies against buildings and debris.


func test_a_truck_breaks_through_and_is_slowed() -> void:
	add_ground()
	var wall := add_building(WALL)
	var hits := listen(wall.hit)
	var truck := _launch(Vector3(2.2, 2, 5), 8000.0, 15.0)
	truck.set_meta(&"topple_instigator", 3)
	await run(1.5)
	check_within(wall.get_standing(), 0.0, 0.9, "what stands")
	check_within(truck.position.z, -20.0, -3.0, "the truck's place")
	check_within(-truck.linear_velocity.z, 2.0, 14.0, "its speed")
	check(hits.size() > 0 and hits[0][4] == 3, "its driver is credited")


func test_a_crate_is_stopped_and_is_not_thrown_back() -> void:
	add_ground()
	var wall := add_building(WALL)
	var crate := _launch(Vector3.ONE, 30.0, 3.0)
	await run(3.0)
	check(wall.get_standing() == 1.0, "the wall stands")
	check_within(crate.position.z, 0.6, 1.5, "the crate's place")
	check_within(crate.linear_velocity.length(), 0.0, 0.5, "its speed")


func test_a_crate_rests_on_a_building_and_falls_with_it() -> void:
	add_ground()
	add_building(WALL)
	var crate: RigidBody3D = add_body(RigidBody3D.new(), box(Vector3.ONE * 0.28), Vector3(0, 4.5, 0))
	crate.mass = 10.0
	await run(3.0)
	check_within(crate.position.y, 4.3, 4.38, "its height on the wall")
	world.remove(AABB(Vector3(-4, -1, -1), Vector3(8, 6, 2)))
	await run(2.0)
	check_within(crate.position.y, 0.0, 0.3, "its height without the wall")


func test_a_shot_knocks_a_crate_away() -> void:
	add_ground()
	var crate: RigidBody3D = add_body(RigidBody3D.new(), box(Vector3.ONE), Vector3(0, 0.5, 0))
	crate.mass = 100.0
	await run_until(func() -> bool: return crate.sleeping, 5.0, "the crate sleeps")
	world.shoot(Vector3(0, 0.6, 3), Vector3(0, 0.6, 0), 20.0, 20.0)
	await run(1.0)
	check_within(crate.position.z, -6.0, -0.3, "the crate's place")


func test_a_character_is_stopped_by_a_wall_and_walks_through_its_hole() -> void:
	add_ground()
	var wall := add_building(WALL)
	var character := add_character(Vector3(0, 0, 3))
	await walk(character, Vector3.FORWARD * 5.0, 1.5)
	check_within(character.position.z, 0.45, 0.55, "its place at the wall")
	check(wall.is_intact(), "walking into it does no damage")
	world.remove(AABB(Vector3(-0.9, -1, -1), Vector3(1.8, 3.5, 2)))
	await walk(character, Vector3.FORWARD * 5.0, 1.0)
	check_within(character.position.z, -6.0, -2.0, "its place beyond the wall")


func test_a_character_meets_falling_debris() -> void:
	var wall := add_building(WALL)
	var character := add_character(Vector3(0, 1, 1))
	world.remove(AABB(Vector3(-4, -1, -1), Vector3(8, 1.3, 2)))
	await run(0.3)
	var found := world.cast_ray(Vector3(0, 2, 3), Vector3(0, 2, -3))
	check(found.get("state") == ToppleBuilding.PieceState.MOVING, "it falls")
	var collision := character.move_and_collide(Vector3.FORWARD * 2.0)
	check(collision != null and collision.get_collider() == wall, "the character runs into it")
	var query := PhysicsRayQueryParameters3D.create(Vector3(2, 2, 3), Vector3(2, 2, -3), 1)
	check(get_world_3d().direct_space_state.intersect_ray(query).is_empty(), "rigid bodies would not meet it")


func test_a_character_rides_on_a_sliding_wall_and_stops_with_it() -> void:
	add_ground()
	var wall := add_building(WALL)
	world.remove(AABB(Vector3(-4, -1, -1), Vector3(8, 1.3, 2)))
	world.remove(AABB(Vector3(-4, 1.2, -1), Vector3(8, 4, 2)))
	await run(0.6)
	var found := world.cast_ray(Vector3(0, 5, 0), Vector3.ZERO)
	var top: Vector3 = found.position
	var character := add_character(top)
	await walk(character, Vector3.ZERO, 0.3)
	var piece: int = found.piece
	var start: Vector3 = wall.get_piece(piece).centre
	# One hard push would break it up, so it is kept at about 1 m/s.
	for step: int in STEPS_PER_SEC:
		var velocity: Vector3 = wall.get_piece(piece).velocity
		wall.push_piece(piece, Vector3.RIGHT * (1.3 - velocity.x) * 500.0)
		await walk(character, Vector3.ZERO, 1.0 / STEPS_PER_SEC)
	await walk(character, Vector3.ZERO, 1.5)
	var end: Vector3 = wall.get_piece(piece).centre
	var slid := end.x - start.x
	check_within(slid, 0.5, 3.0, "how far the wall slid")
	check_within(character.position.x, slid - 0.05, slid + 0.05, "how far the character went")


func test_a_character_is_told_what_strikes_it() -> void:
	add_ground()
	var character := add_character(Vector3.ZERO)
	var pushes := listen(world.body_pushed)
	world.shoot(Vector3(0, 1.2, 3), Vector3(0, 1.2, 0), 20.0, 5.0)
	await run(0.5)
	check(pushes.any(func(push: Array) -> bool: return push[0] == character and push[1].z < -50.0), str(pushes))


func test_a_character_that_is_put_elsewhere_breaks_nothing_on_the_way() -> void:
	add_ground()
	var wall := add_building(WALL)
	var character := add_character(Vector3(0, 0, 5))
	await run(0.1)
	character.position.z = -5.0
	await run(0.2)
	check(wall.is_intact(), "the wall is whole")


func test_an_animated_body_breaks_what_its_mass_can() -> void:
	add_ground()
	var wall := add_building(WALL)
	var ram := add_body(AnimatableBody3D.new(), box(Vector3.ONE), Vector3(0, 2, 3))
	ram.set_meta(&"topple_mass", 5000.0)
	create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(ram, ^"position:z", -3.0, 0.5)
	await run(0.8)
	check_within(wall.get_standing(), 0.3, 0.99, "what stands")


func _launch(size: Vector3, mass: float, speed: float) -> RigidBody3D:
	var body: RigidBody3D = add_body(RigidBody3D.new(), box(size), Vector3(0, size.y / 2.0 + 0.01, size.z / 2.0 + 3.0))
	body.mass = mass
	body.linear_velocity = Vector3.FORWARD * speed
	body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	body.physics_material_override = PhysicsMaterial.new()
	body.physics_material_override.friction = 0.0
	return body
