extends RefCounted
## One of the level's colliding nodes, and its copy in Topple's world.

enum Kind { STATIC, KINEMATIC, DYNAMIC }

const NONE := -1
const IGNORED_GROUP := &"topple_ignore"
const MASS_KEY := &"topple_mass"
const INSTIGATOR_KEY := &"topple_instigator"
## A kinematic body has no mass in Godot, and in Topple its mass decides what it breaks.
const USUAL_MASS_KG := 80.0
const USUAL_FRICTION := 0.8
## A grid map can have many cells to compare.
const STEPS_BETWEEN_GRID_CHECKS := 60

var node: Node3D
var kind := Kind.STATIC
## The number of its copy in the native world.
var id := NONE
## Its shapes have changed in a way that its signature does not show.
var is_stale := true

var _signature: Array = []
var _next_check_step := 0
var _was_asleep := false


static func can_collide(candidate: Node) -> bool:
	return candidate is PhysicsBody3D or candidate is CSGShape3D or candidate is GridMap


func _init(colliding_node: Node3D) -> void:
	node = colliding_node


## Returns whether its copy must be made again, and takes note of how it is now.
func check(level_mask: int) -> bool:
	if node is GridMap:
		if not is_stale and Engine.get_physics_frames() < _next_check_step:
			return false
		_next_check_step = Engine.get_physics_frames() + STEPS_BETWEEN_GRID_CHECKS
	var signature := _get_signature(level_mask)
	var has_changed := is_stale or signature != _signature
	_signature = signature
	is_stale = false
	return has_changed


## Returns what the native world makes a copy from. It is empty if Topple should not meet the node.
func describe() -> Dictionary:
	if _signature.is_empty():
		return {}
	kind = _get_kind()
	_was_asleep = false
	var shapes: Array = []
	var transforms: Array[Transform3D] = []
	_collect_shapes(shapes, transforms)
	for shape: Shape3D in shapes:
		if not shape.changed.is_connected(_on_shape_changed):
			shape.changed.connect(_on_shape_changed)
	return {
		"kind": kind,
		"transform": node.global_transform,
		"mass": _get_mass(),
		"friction": _get_friction(),
		"by": node.get_meta(INSTIGATOR_KEY, NONE),
		"shapes": shapes,
		"shape_transforms": transforms,
	}


## Tells the native world where a body that moves is now.
func follow(native: ToppleNativeWorld) -> void:
	if kind == Kind.KINEMATIC:
		native.move_body(id, node.global_transform, Vector3.ZERO, Vector3.ZERO)
		return
	var is_asleep := node is RigidBody3D and (node as RigidBody3D).sleeping
	if is_asleep and _was_asleep:
		return
	_was_asleep = is_asleep
	# The node's own velocity lacks the impulses of this frame.
	var state := _get_state()
	if state:
		native.move_body(id, state.transform, state.linear_velocity, state.angular_velocity)


## Wakes a body that Godot's physics moves, and gives it an impulse and a change of spin.
func push(impulse: Vector3, spin: Vector3) -> void:
	var state := _get_state()
	if state:
		_was_asleep = false
		state.sleeping = false
		state.apply_central_impulse(impulse)
		state.angular_velocity += spin


func _get_state() -> PhysicsDirectBodyState3D:
	return PhysicsServer3D.body_get_direct_state((node as PhysicsBody3D).get_rid())


func _on_shape_changed() -> void:
	is_stale = true


# Returns all that the copy depends on and that is cheap to read. It is empty if there should be no copy.
func _get_signature(level_mask: int) -> Array:
	var layers: int = node.get(&"collision_layer")
	if layers & level_mask == 0 or node.is_in_group(IGNORED_GROUP):
		return []
	var now := _get_kind()
	var place := node.global_transform if now == Kind.STATIC else Transform3D.IDENTITY
	var signature: Array = [now, place, _get_mass(), _get_friction(), node.get_meta(INSTIGATOR_KEY, NONE)]
	if node is CSGShape3D:
		var solid := node as CSGShape3D
		if not solid.is_root_shape() or not solid.use_collision:
			return []
		# Godot makes a new mesh whenever the solid changes.
		signature.append(solid.get_meshes())
	elif node is GridMap:
		var grid := node as GridMap
		signature.append_array([grid.mesh_library, grid.cell_size, hash(grid.get(&"data"))])
	else:
		var body := node as PhysicsBody3D
		if not PhysicsServer3D.body_get_space(body.get_rid()).is_valid():
			return []
		var transforms: Array[Transform3D] = []
		_collect_shapes(signature, transforms)
		signature.append(transforms)
	return signature


func _get_kind() -> Kind:
	if node is RigidBody3D:
		return Kind.KINEMATIC if (node as RigidBody3D).freeze else Kind.DYNAMIC
	if node is PhysicalBone3D:
		return Kind.DYNAMIC if (node as PhysicalBone3D).is_simulating_physics() else Kind.KINEMATIC
	if node is CharacterBody3D or node is AnimatableBody3D:
		return Kind.KINEMATIC
	return Kind.STATIC


func _get_mass() -> Variant:
	if node is RigidBody3D or node is PhysicalBone3D:
		return node.get(&"mass")
	return node.get_meta(MASS_KEY, USUAL_MASS_KG)


func _get_friction() -> float:
	var material: PhysicsMaterial = node.get(&"physics_material" if node is GridMap else &"physics_material_override")
	return material.friction if material else USUAL_FRICTION


func _collect_shapes(shapes: Array, transforms: Array[Transform3D]) -> void:
	if node is CSGShape3D:
		var shape := (node as CSGShape3D).bake_collision_shape()
		if shape:
			shapes.append(shape)
			transforms.append(Transform3D.IDENTITY)
	elif node is GridMap:
		_collect_cells(node as GridMap, shapes, transforms)
	else:
		var body := node as PhysicsBody3D
		for holder: int in body.get_shape_owners():
			if not body.is_shape_owner_disabled(holder):
				for index: int in body.shape_owner_get_shape_count(holder):
					shapes.append(body.shape_owner_get_shape(holder, index))
					transforms.append(body.shape_owner_get_transform(holder))


static func _collect_cells(grid: GridMap, shapes: Array, transforms: Array[Transform3D]) -> void:
	if grid.mesh_library == null:
		return
	for item: int in grid.mesh_library.get_item_list():
		# Each shape is followed by its transform.
		var listed := grid.mesh_library.get_item_shapes(item)
		for cell: Vector3i in grid.get_used_cells_by_item(item):
			var place := Transform3D(grid.get_cell_item_basis(cell) * grid.cell_scale, grid.map_to_local(cell))
			for index: int in range(0, listed.size(), 2):
				var own: Transform3D = listed[index + 1]
				shapes.append(listed[index])
				transforms.append(place * own)
