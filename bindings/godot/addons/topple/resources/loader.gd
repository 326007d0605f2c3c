@tool
class_name ToppleLoader
extends ResourceFormatLoader
## Loads the files of a Topple export as resources. Godot registers it by itself.
##
## There is no import step, so a new export is in the game at once, and an exported game's pack holds the same files.

const SCENE_FILE := "scene.ron"
const SCENERY_FILE := "scene.scenery"
const BLUEPRINT_ENDING := ".topple"
const TUNING_ENDING := ".tuning.ron"
const SET_PIECE_ENDING := ".setpiece"


func _get_recognized_extensions() -> PackedStringArray:
	return ["topple", "ron", "scenery", "setpiece"]


func _recognize_path(path: String, _type: StringName) -> bool:
	return not _get_resource_script_class(path).is_empty()


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _get_resource_type(path: String) -> String:
	return "Resource" if _recognize_path(path, &"") else ""


func _get_resource_script_class(path: String) -> String:
	if path.ends_with(BLUEPRINT_ENDING):
		return "ToppleBlueprint"
	if path.ends_with(SET_PIECE_ENDING):
		return "ToppleSetPiece"
	if path.get_file() == SCENE_FILE:
		return "ToppleExport"
	if path.ends_with(TUNING_ENDING) or path.get_file() == SCENERY_FILE:
		return "ToppleFile"
	return ""


func _get_dependencies(path: String, _add_types: bool) -> PackedStringArray:
	var paths: PackedStringArray = []
	if path.ends_with(BLUEPRINT_ENDING) and FileAccess.file_exists(_tuning_path(path)):
		paths.append(_tuning_path(path))
	elif path.get_file() == SCENE_FILE:
		for file: String in DirAccess.get_files_at(path.get_base_dir()):
			if file.ends_with(BLUEPRINT_ENDING) or file.ends_with(TUNING_ENDING) or file == SCENERY_FILE:
				paths.append(path.get_base_dir().path_join(file))
	return paths


func _load(path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	if not FileAccess.file_exists(path):
		return ERR_FILE_NOT_FOUND
	var bytes := FileAccess.get_file_as_bytes(path)
	match _get_resource_script_class(path):
		"ToppleBlueprint":
			var has_tuning := FileAccess.file_exists(_tuning_path(path))
			var tuning := FileAccess.get_file_as_bytes(_tuning_path(path)) if has_tuning else PackedByteArray()
			return ToppleBlueprint.from_bytes(path, bytes, tuning)
		"ToppleSetPiece":
			return ToppleSetPiece.from_bytes(path, bytes)
		"ToppleExport":
			var files: Dictionary = {SCENE_FILE: bytes}
			for other: String in _get_dependencies(path, false):
				files[other.get_file()] = FileAccess.get_file_as_bytes(other)
			return ToppleExport.from_files(path, files)
	return ToppleFile.new()


func _tuning_path(blueprint_path: String) -> String:
	return blueprint_path.trim_suffix(BLUEPRINT_ENDING) + TUNING_ENDING
