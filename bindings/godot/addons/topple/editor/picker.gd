@tool
extends EditorNode3DGizmoPlugin
## Lets a click on a preview select its node. Godot picks only what is saved with the scene.


func _get_gizmo_name() -> String:
	return "Topple"


func _has_gizmo(node: Node3D) -> bool:
	return node is ToppleBuilding or node is ToppleScene


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	if node is ToppleBuilding:
		var preview := (node as ToppleBuilding)._preview
		if preview and preview.mesh:
			gizmo.add_collision_triangles(preview.mesh.generate_triangle_mesh())
		return
	# A scene may have thousands of buildings, so each is picked by its box.
	var faces: PackedVector3Array = []
	var unit_box := BoxMesh.new().get_faces()
	for building: ToppleBuilding in (node as ToppleScene).get_buildings():
		var bounds := building.blueprint.get_aabb()
		var stretch := Transform3D(Basis.from_scale(bounds.size), bounds.get_center())
		faces.append_array(building.transform * stretch * unit_box)
	var boxes := TriangleMesh.new()
	if not faces.is_empty() and boxes.create_from_faces(faces):
		gizmo.add_collision_triangles(boxes)
