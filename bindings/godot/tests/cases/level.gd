extends "../case.gd"
## The level's static colliders, as Topple finds them. A ball is dropped on each, and must turn back at its top.

const BALL_RADIUS := 0.2


func test_convex_shapes() -> void:
	var sphere := SphereShape3D.new()
	sphere.radius = 2.0
	var capsule := CapsuleShape3D.new()
	capsule.height = 6.0
	capsule.radius = 1.0
	var cylinder := CylinderShape3D.new()
	cylinder.height = 3.0
	var hull := ConvexPolygonShape3D.new()
	hull.points = BoxMesh.new().get_faces()
	var tops: Dictionary[Shape3D, float] = {
		box(Vector3(2, 5, 2)): 2.5, sphere: 2.0, capsule: 3.0, cylinder: 1.5, hull: 0.5
	}
	for shape: Shape3D in tops:
		var body := add_body(StaticBody3D.new(), shape, Vector3.ZERO)
		await _check_top(Vector3.UP * tops[shape], shape.get_class())
		body.free()


func test_a_scaled_triangle_mesh() -> void:
	var body := add_body(StaticBody3D.new(), BoxMesh.new().create_trimesh_shape(), Vector3(0, 1, 0))
	body.scale = Vector3(8, 3, 2)
	await _check_top(Vector3(3, 2.5, 0.3), "the mesh")


func test_a_height_map_and_its_hole() -> void:
	var terrain := HeightMapShape3D.new()
	terrain.map_width = 9
	terrain.map_depth = 5
	var heights := terrain.map_data
	for place: int in [6, 7, 15, 16]:
		heights[place] = 2.0
	terrain.map_data = heights
	add_body(StaticBody3D.new(), terrain, Vector3.ZERO)
	await _check_top(Vector3(2.4, 2, -1.5), "the plateau")
	heights[28] = NAN
	terrain.map_data = heights
	await _check_top(Vector3(2.4, 2, -1.5), "the plateau of a map with a hole")
	check_within(await _drop(Vector3(-3, 0, 1)), -INF, -1.0, "the ball's height below the hole")


func test_a_world_boundary() -> void:
	add_body(StaticBody3D.new(), WorldBoundaryShape3D.new(), Vector3(0, 3, 0))
	await _check_top(Vector3(300, 3, -200), "the plane")


func test_a_csg_solid_and_a_change_to_it() -> void:
	var solid := CSGBox3D.new()
	solid.size = Vector3(6, 4, 6)
	solid.use_collision = true
	add_child(solid)
	await _check_top(Vector3(0.3, 2, 0), "the solid")
	var cut := CSGBox3D.new()
	cut.operation = CSGShape3D.OPERATION_SUBTRACTION
	cut.size = Vector3(3, 2, 3)
	cut.position.y = 2.0
	solid.add_child(cut)
	await _check_top(Vector3(0.3, 1, 0), "the floor of the cut")


func test_a_grid_map() -> void:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [box(Vector3.ONE * 2.0), Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i(2, 1, 0), 0)
	add_child(grid)
	await _check_top(Vector3(5, 4, 1), "the cell")
	grid.set_cell_item(Vector3i(2, 2, 0), 0)
	await run(1.0)
	await _check_top(Vector3(5, 6, 1), "a cell that was added")


func test_a_body_that_is_moved_disabled_or_ignored() -> void:
	var body := add_body(StaticBody3D.new(), box(Vector3.ONE * 2.0), Vector3.ZERO)
	await _check_top(Vector3.UP, "the box")
	body.position.y = 3.0
	await _check_top(Vector3.UP * 4.0, "the moved box")
	body.add_to_group(&"topple_ignore")
	check_within(await _drop(Vector3.UP * 4.0), -INF, 3.0, "the ball's height in an ignored box")
	body.remove_from_group(&"topple_ignore")
	(body.get_child(0) as CollisionShape3D).disabled = true
	check_within(await _drop(Vector3.UP * 4.0), -INF, 3.0, "the ball's height in a disabled box")


func test_a_building_anchors_to_a_cliff_when_asked() -> void:
	add_ground()
	add_body(StaticBody3D.new(), box(Vector3(40, 2, 2)), Vector3(0, 4, -1.1))
	var plain := add_building(WALL, Vector3(-10, 0, 0))
	var anchored := add_building(WALL, Vector3(10, 0, 0))
	anchored.anchors_to_level = true
	check(anchored.is_intact(), "it stands before the first step")
	world.remove(AABB(Vector3(-20, -1, -1), Vector3(40, 3.5, 2)))
	await run(2.0)
	check_within(plain.get_standing(), 0.0, 0.05, "what stands of the plain wall")
	check_within(anchored.get_standing(), 0.25, 0.5, "what stands of the anchored wall")


func _check_top(top: Vector3, what: String) -> void:
	check_within(await _drop(top), top.y - 0.08, top.y + 0.08, "the top of " + what)


# Returns the lowest that a ball's underside gets in the moments after it is dropped just above a point.
func _drop(onto: Vector3) -> float:
	var native := world._native
	await run(0.1)
	var start := onto + Vector3.UP * (BALL_RADIUS + 0.3)
	world.shoot(start, onto, 1.0, 10.0, BALL_RADIUS)
	var lowest := INF
	for step: int in 40:
		await get_tree().physics_frame
		for ball: Transform3D in native.draw(0.0):
			lowest = minf(lowest, ball.origin.y - BALL_RADIUS)
	# Loading a save takes the shots away.
	world.load_damage(ToppleNativeWorld.create(self, Vector3.DOWN).save_damage())
	return lowest
