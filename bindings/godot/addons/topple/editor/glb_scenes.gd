@tool
extends GLTFDocumentExtension
## Imports all scenes of a building's [code].glb[/code], where Godot would take only the first.
##
## They become the nodes Chunks, Fragments, LODs and Variants. The LODs are shown by distance, and the rest are hidden.

const GlbRanges := preload("glb_ranges.gd")
const NODE_BY_ENDING: Dictionary[String, String] = {" fragments": "Fragments", " LODs": "LODs", " variants": "Variants"}


func _import_preflight(state: GLTFState, _extensions: PackedStringArray) -> Error:
	var json := state.json
	var asset: Dictionary = json.get("asset", {})
	var scenes: Array = json.get("scenes", [])
	# A set piece has one scene, which Godot imports as it is.
	if asset.get("generator") != "Topple" or scenes.size() < 2:
		return ERR_SKIP
	var nodes: Array = json.nodes
	var building: String = scenes[0].name
	var roots: Array = []
	for scene: Dictionary in scenes:
		var scene_name: String = scene.name
		var root: int = scene.nodes[0]
		nodes[root].name = NODE_BY_ENDING.get(scene_name.trim_prefix(building), "Chunks")
		roots.append(root)
	json.scenes = [{"name": building, "nodes": roots}]
	json.scene = 0
	state.json = json
	return OK


func _import_post(_state: GLTFState, root: Node) -> Error:
	var lods := root.get_node_or_null(^"LODs")
	for group: Node in root.get_children():
		# Two meshes draw the whole building, where its chunks would take thousands of calls.
		group.set(&"visible", group == lods if lods else group.name == &"Chunks")
	if lods:
		lods.set_meta(GlbRanges.MARK, true)
	return OK
