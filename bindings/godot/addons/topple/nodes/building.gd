@tool
@icon("../icons/building.svg")
class_name ToppleBuilding
extends Node3D
## A destructible building. Give it a [code].topple[/code] file, and damage it through [member world].
##
## It stands where the node is when the game first steps, and does not follow the node after that. Points in signals are
## global. [code]by[/code] is the instigator that was given with the damage, or [constant ToppleWorld.NOBODY].

## A hit did damage, whether or not it broke anything.
signal hit(at: Vector3, material: String, joules: float, broke: bool, by: int)
## A piece of this volume, in m³, broke into fragments.
signal shattered(at: Vector3, material: String, volume: float)
## A piece turned to dust.
signal crumbled(at: Vector3, material: String, volume: float, velocity: Vector3)
## Debris of this mass, in kg, ran into something.
signal debris_landed(at: Vector3, material: String, mass: float, joules: float)
## Pieces that stood came loose together.
signal loosened(at: Vector3, material: String, mass: float)
## A bond failed under this stress, in Pa.
signal overloaded(at: Vector3, stress: float)
## A bond gave way, and is now a hinge.
signal yielded(at: Vector3)
## Such a hinge let go.
signal parted(at: Vector3)
## A storey will give way in this many seconds.
signal storey_groaned(storey: int, at: Vector3, seconds: float)
## A storey began to give way.
signal storey_failed(storey: int, by: int)
## Half of a part or less still stands.
signal part_lost(part: String, at: Vector3, by: int)
## Half of the building or less still stands.
signal collapsed(by: int)
## Far from any viewer, it took more than its collapse energy.
signal felled
## Its level of detail changed. The nearest is 0.
signal lod_changed(lod: int)
## A reset or a load stood it again.
signal was_reset

enum PieceState { STANDING, MOVING, RESTING, DUST, SPLIT }

const _NONE := -1

## The exported building. Setting it while the game runs stands a new one, at the node's place.
@export var blueprint: ToppleBlueprint:
	set = _set_blueprint
## The chunks that touch the level's static bodies are anchors too, and those buried in terrain stay for good.
## Turn this on for a building on a slope or against a cliff.
@export var anchors_to_level := false

## The world that it is in, while it is in the tree.
var world: ToppleWorld

var _id := _NONE
var _preview: MeshInstance3D


## Returns the share of it that stands, from 0 to 1. With a name or a tag, it is the share of those parts.
func get_standing(part := "") -> float:
	return world._native.standing(_id, part) if _stands() else 1.0


## Returns whether nothing has damaged it.
func is_intact() -> bool:
	return not _stands() or world._native.is_intact(_id)


## Makes the parts of this name or tag unbreakable, or breakable again. They still fall if nothing holds them.
func protect(part: String, is_on := true) -> bool:
	return _must_stand() and world._native.protect(_id, part, is_on)


## Cuts the parts of this name or tag loose.
func release(part: String, by := ToppleWorld.NOBODY) -> bool:
	return _must_stand() and world._native.release(_id, part, by)


## Plays a recorded fall of this building.
func play(set_piece: ToppleSetPiece, by := ToppleWorld.NOBODY) -> bool:
	if set_piece == null:
		push_error("Topple cannot play the set piece: it is null")
		return false
	var native := set_piece._get_native() as ToppleNativeSetPiece
	return native != null and _must_stand() and world._native.play(_id, native, by)


## Stands it up again, and takes its debris away.
func reset() -> bool:
	return _must_stand() and world._native.reset(_id)


## Returns how many pieces it has: its chunks, and then the fragments that have appeared.
func get_piece_count() -> int:
	return world._native.piece_count(_id) if _stands() else 0


## Returns a piece's number as [code]piece[/code], with its [code]part[/code], [code]material[/code],
## [code]state[/code], [code]centre[/code], [code]velocity[/code] and [code]damage[/code]. It is empty if there is none.
func get_piece(piece: int) -> Dictionary:
	return world._native.piece(_id, piece) if _stands() else {}


## Gives a loose piece an impulse, in N·s.
func push_piece(piece: int, impulse: Vector3) -> bool:
	return _must_stand() and world._native.push(_id, piece, impulse)


func _ready() -> void:
	if Engine.is_editor_hint():
		_preview = MeshInstance3D.new()
		add_child(_preview, false, INTERNAL_MODE_BACK)
		_update_preview()
	else:
		_join()


func _enter_tree() -> void:
	# The first time, it waits until it is ready, since a world later in the level has not entered yet.
	if is_node_ready() and not Engine.is_editor_hint():
		_join()


func _exit_tree() -> void:
	if is_instance_valid(world):
		world._remove_building(self)
	world = null


func _notification(what: int) -> void:
	if what == NOTIFICATION_TRANSFORM_CHANGED:
		update_configuration_warnings()


func _get_configuration_warnings() -> PackedStringArray:
	if blueprint == null:
		return ["Drag a .topple file onto Blueprint."]
	if not blueprint.get_problem().is_empty():
		return [blueprint.get_problem()]
	if is_inside_tree() and (not global_basis.is_conformal() or global_basis.determinant() <= 0.0):
		return ["Its scale must be positive, and the same on all axes."]
	return []


func _set_blueprint(value: ToppleBlueprint) -> void:
	if Engine.is_editor_hint():
		if blueprint:
			blueprint.changed.disconnect(_update_preview)
		if value:
			value.changed.connect(_update_preview)
	blueprint = value
	_update_preview()
	if is_instance_valid(world):
		world._remove_building(self)
		_join()


func _join() -> void:
	world = ToppleWorld.of(self)
	if blueprint:
		world._add_building(self)


func _stands() -> bool:
	if not is_instance_valid(world):
		return false
	if _id == _NONE:
		world._stand_waiting()
	return _id != _NONE


func _must_stand() -> bool:
	var stands := _stands()
	if not stands:
		push_error("Topple cannot change `%s`: it does not stand in a world" % name)
	return stands


func _update_preview() -> void:
	if _preview == null:
		return
	_preview.mesh = blueprint.get_mesh() if blueprint and blueprint.get_problem().is_empty() else null
	set_notify_transform(true)
	update_gizmos()
	update_configuration_warnings()
