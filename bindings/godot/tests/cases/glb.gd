extends "../case.gd"
## A building's plain .glb, as Godot's editor has imported it.


func test_it_keeps_its_fragments_and_lods() -> void:
	var imported: PackedScene = load("res://exports/five-walls/concrete.glb")
	var wall := imported.instantiate()
	add_child(wall)
	var chunks: Node3D = wall.get_node(^"Chunks")
	var fragments: Node3D = wall.get_node(^"Fragments")
	check(chunks.get_child_count() > 1 and not chunks.visible, "its chunks are there, and hidden")
	check(fragments.get_child_count() > chunks.get_child_count() and not fragments.visible, "so are its fragments")
	check(not chunks.get_meta(&"extras").bonds.is_empty(), "it has its bonds")
	check(chunks.get_node(^"chunk_0").get_meta(&"extras").material == "concrete", "a chunk has its material")
	check(fragments.get_child(0).get_meta(&"extras").has("chunk"), "a fragment knows its chunk")

	var near: MeshInstance3D = wall.get_node(^"LODs/concrete_LOD0")
	var far: MeshInstance3D = wall.get_node(^"LODs/concrete_LOD1")
	check(near.is_visible_in_tree() and far.is_visible_in_tree(), "its LODs are shown")
	check(near.visibility_range_end == 60.0 and far.visibility_range_begin == 60.0, "one takes over from the other")
	check_within(near.get_aabb().size.x, 5.99, 6.01, "its width")
