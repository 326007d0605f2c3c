@tool
extends EditorPlugin
## Registers what the add-on does only in Godot's editor. The nodes and resources work without it.

const GlbRanges := preload("glb_ranges.gd")
const GlbScenes := preload("glb_scenes.gd")
const Picker := preload("picker.gd")

var _glb_ranges := GlbRanges.new()
var _glb_scenes := GlbScenes.new()
var _picker := Picker.new()


func _enter_tree() -> void:
	GLTFDocument.register_gltf_document_extension(_glb_scenes)
	add_scene_post_import_plugin(_glb_ranges)
	add_node_3d_gizmo_plugin(_picker)


func _exit_tree() -> void:
	GLTFDocument.unregister_gltf_document_extension(_glb_scenes)
	remove_scene_post_import_plugin(_glb_ranges)
	remove_node_3d_gizmo_plugin(_picker)


# Godot's first scan of a project comes before it knows the add-on's loader, and so lists none of Topple's files.
func _process(_delta: float) -> void:
	var files := EditorInterface.get_resource_filesystem()
	if files.is_scanning():
		return
	set_process(false)
	var settings := EditorInterface.get_editor_settings()
	if DisplayServer.get_name() != "headless" and not settings.get_project_metadata("topple", "has_scanned", false):
		settings.set_project_metadata("topple", "has_scanned", true)
		files.scan()
