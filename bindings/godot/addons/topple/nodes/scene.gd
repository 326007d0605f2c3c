@tool
@icon("../icons/building.svg")
class_name ToppleScene
extends Node3D
## All that a Topple project places: its buildings, its scenery and its ground. Give it a [code]scene.ron[/code].
##
## It makes a [ToppleBuilding] for each placement and a [StaticBody3D] for each piece of scenery. They are not saved.

const _SCENERY_COLOR := Color(0.42, 0.45, 0.38)

## The exported project.
@export var source: ToppleExport:
	set = _set_source
## Adds the project's flat ground, if it has one. Turn this off in a level that has its own.
@export var has_ground := true:
	set(value):
		has_ground = value
		_rebuild()
## What the scenery and the ground are drawn with.
@export var scenery_material: Material:
	set(value):
		scenery_material = value
		_rebuild()

## The world that it is in, while the game runs.
var world: ToppleWorld:
	get:
		return ToppleWorld.of(self) if is_inside_tree() and not Engine.is_editor_hint() else null

var _buildings: Array[ToppleBuilding] = []
var _scenery: Array[StaticBody3D] = []
var _configured_world: ToppleWorld


## Returns its buildings, in the order of their placements.
func get_buildings() -> Array[ToppleBuilding]:
	return _buildings.duplicate()


## Returns the first building whose placement or design has this name, or null.
func get_building(building_name: String) -> ToppleBuilding:
	for building: ToppleBuilding in _buildings:
		var is_placed_as := building.name == building_name.validate_node_name()
		if is_placed_as or building.blueprint.get_building_name() == building_name:
			return building
	return null


func _ready() -> void:
	_build()


func _enter_tree() -> void:
	if is_node_ready():
		_offer_settings()


func _exit_tree() -> void:
	_take_back_settings()


func _get_configuration_warnings() -> PackedStringArray:
	if source == null:
		return ["Drag a scene.ron file onto Source."]
	return [] if source.get_problem().is_empty() else [source.get_problem()]


func _set_source(value: ToppleExport) -> void:
	if source:
		source.changed.disconnect(_rebuild)
	source = value
	if source:
		source.changed.connect(_rebuild)
	_rebuild()


func _rebuild() -> void:
	if not is_node_ready():
		return
	for node: Node3D in _buildings + _scenery:
		if is_instance_valid(node):
			remove_child(node)
			node.queue_free()
	_take_back_settings()
	_buildings.clear()
	_scenery.clear()
	_build()


func _build() -> void:
	update_configuration_warnings()
	update_gizmos()
	var native := source._get_native() as ToppleNativeExport if source else null
	if native == null:
		return
	_offer_settings()
	var scenery := native.scenery()
	for obstacle: Dictionary in scenery:
		_add_scenery(obstacle)
	if has_ground and not native.ground().is_empty():
		_add_scenery(native.ground())
	for placement: Dictionary in native.placements():
		_add_building(placement, not scenery.is_empty())


func _offer_settings() -> void:
	if source and world and world.settings == null:
		_configured_world = world
		world.settings = source


# The world may outlive this level.
func _take_back_settings() -> void:
	if is_instance_valid(_configured_world):
		_configured_world.settings = null
	_configured_world = null


func _add_building(placement: Dictionary, is_anchored: bool) -> void:
	var blueprint := ToppleBlueprint.new()
	blueprint.source_path = source.source_path.get_base_dir().path_join("%s.topple" % placement.building)
	blueprint._decoded = placement.blueprint
	if Engine.is_editor_hint():
		# Placements differ in tuning at most, so one preview serves all of a kind.
		for other: ToppleBuilding in _buildings:
			if other.blueprint.source_path == blueprint.source_path:
				blueprint = other.blueprint
				break
	var building := ToppleBuilding.new()
	building.name = placement.name
	building.transform = placement.transform
	building.blueprint = blueprint
	building.anchors_to_level = is_anchored
	building.tree_exiting.connect(_on_building_exiting.bind(building))
	_buildings.append(building)
	add_child(building, true)


func _on_building_exiting(building: ToppleBuilding) -> void:
	if building.is_queued_for_deletion():
		_buildings.erase(building)


func _add_scenery(obstacle: Dictionary) -> void:
	var collider := CollisionShape3D.new()
	var look := MeshInstance3D.new()
	if obstacle.has("size"):
		var shape := BoxShape3D.new()
		var mesh := BoxMesh.new()
		shape.size = obstacle.size
		mesh.size = obstacle.size
		collider.shape = shape
		look.mesh = mesh
	else:
		var faces: PackedVector3Array = obstacle.faces
		var shape := ConcavePolygonShape3D.new()
		shape.set_faces(faces)
		shape.backface_collision = true
		collider.shape = shape
		look.mesh = _mesh_of(faces)
	look.material_override = scenery_material if scenery_material else _make_plain_material()
	var body := StaticBody3D.new()
	body.name = "Scenery"
	body.transform = obstacle.transform
	body.add_child(collider)
	body.add_child(look)
	_scenery.append(body)
	add_child(body, true)


static func _mesh_of(faces: PackedVector3Array) -> ArrayMesh:
	var arrays: Array = []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = faces
	var surface := SurfaceTool.new()
	surface.create_from_arrays(arrays)
	surface.generate_normals()
	surface.index()
	return surface.commit()


static func _make_plain_material() -> Material:
	var material := StandardMaterial3D.new()
	material.albedo_color = _SCENERY_COLOR
	return material
