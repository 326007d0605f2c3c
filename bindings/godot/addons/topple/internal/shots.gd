extends MultiMeshInstance3D
## Draws the shots that are in flight.


func _init(mesh: Mesh) -> void:
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = mesh if mesh else _make_ball()
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF


func show_shots(transforms: Array[Transform3D]) -> void:
	if transforms.size() > multimesh.instance_count:
		multimesh.instance_count = nearest_po2(transforms.size())
	multimesh.visible_instance_count = transforms.size()
	for index: int in transforms.size():
		multimesh.set_instance_transform(index, transforms[index])


static func _make_ball() -> Mesh:
	var iron := StandardMaterial3D.new()
	iron.albedo_color = Color(0.15, 0.15, 0.17)
	iron.roughness = 0.5
	var ball := SphereMesh.new()
	ball.radius = 1.0
	ball.height = 2.0
	ball.radial_segments = 16
	ball.rings = 8
	ball.material = iron
	return ball
