@tool
extends EditorScenePostImportPlugin
## Gives the LODs of a building's [code].glb[/code] their distances. Godot's importer resets any that are set earlier.

## The node that holds Topple's LODs has this metadata until the import ends.
const MARK := &"topple_lods"
## This is Topple's default distance for LOD1.
const LOD1_METRES := 60.0


func _post_process(scene: Node) -> void:
	var lods := scene.get_node_or_null(^"LODs")
	if lods == null or not lods.has_meta(MARK):
		return
	lods.remove_meta(MARK)
	var meshes := lods.find_children("*", "MeshInstance3D", false)
	if meshes.size() != 2:
		return
	var near := meshes[0] as MeshInstance3D
	var far := meshes[1] as MeshInstance3D
	# Distances from the advanced import settings stay.
	if near.visibility_range_end == 0.0 and far.visibility_range_begin == 0.0:
		near.visibility_range_end = LOD1_METRES
		far.visibility_range_begin = LOD1_METRES
