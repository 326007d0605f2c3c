@tool
@icon("../icons/plain.svg")
class_name ToppleBlueprint
extends ToppleFile
## A kind of building: a [code].topple[/code] file, with the [code].tuning.ron[/code] beside it.

const Materials := preload("../internal/materials.gd")

@export_storage var _archetype: PackedByteArray:
	set(value):
		_archetype = value
		_mesh = null
		_forget()
@export_storage var _tuning: PackedByteArray:
	set(value):
		_tuning = value
		_forget()

var _mesh: ArrayMesh


## Makes a blueprint from the content of its files. The file name in [param path] is the building's name.
static func from_bytes(path: String, archetype: PackedByteArray, tuning := PackedByteArray()) -> ToppleBlueprint:
	var blueprint := ToppleBlueprint.new()
	blueprint.source_path = path
	blueprint._archetype = archetype
	blueprint._tuning = tuning
	return blueprint


## Returns the name by which saves, live tuning and servers know its buildings.
func get_building_name() -> String:
	return source_path.get_file().get_basename()


## Returns the box around the intact building.
func get_aabb() -> AABB:
	var native := _get_native() as ToppleNativeBlueprint
	return native.bounds() if native else AABB()


## Returns the names of its parts.
func get_part_names() -> PackedStringArray:
	var native := _get_native() as ToppleNativeBlueprint
	return native.part_names() if native else PackedStringArray()


## Returns the intact building as an ordinary mesh, for a placement ghost or for baking navigation.
func get_mesh() -> ArrayMesh:
	if _mesh == null:
		var native := _get_native() as ToppleNativeBlueprint
		_mesh = native.intact_mesh(Materials.make) if native else null
	return _mesh


func _decode() -> Variant:
	if source_path.is_empty():
		return "an empty blueprint: use a .topple file"
	return ToppleNativeBlueprint.decode(source_path, _archetype, _tuning)
