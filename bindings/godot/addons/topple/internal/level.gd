extends RefCounted
## Finds the level's colliding nodes, and keeps copies of them in Topple's world.

## A body that Godot's physics does not move felt this impulse.
signal kinematic_pushed(body: Node3D, impulse: Vector3)

const LevelBody := preload("level_body.gd")
## Godot has no signal for most changes to a body, so the bodies are looked at in turn, all within this many steps.
const MOST_STEPS_PER_ROUND := 120
const LEAST_CHECKS_PER_STEP := 2

var _native: ToppleNativeWorld
var _tree: SceneTree
var _world_3d: World3D
var _level_mask: int
var _building_layers: int
var _moving_debris_layers: int

var _bodies: Dictionary[Node3D, LevelBody] = {}
## The bodies that are not static, by the numbers of their copies.
var _movers: Dictionary[int, LevelBody] = {}
## These are checked before the next step, and those in the round when it is their turn.
var _urgent: Array[LevelBody] = []
var _round: Array[LevelBody] = []


func _init(world: ToppleWorld, viewport: Viewport) -> void:
	_native = world._native
	_tree = viewport.get_tree()
	_world_3d = viewport.find_world_3d()
	_level_mask = world.level_mask
	_building_layers = world.collision_layer
	_moving_debris_layers = world.moving_debris_layer
	_tree.node_added.connect(_on_node_added)
	_tree.node_removed.connect(_on_node_removed)
	for node: Node in _tree.root.find_children("*", "Node3D", true, false):
		# The others are still on their way into the tree, and will be announced.
		if node.is_inside_tree():
			_on_node_added(node)


func close() -> void:
	_tree.node_added.disconnect(_on_node_added)
	_tree.node_removed.disconnect(_on_node_removed)
	for node: Node3D in _bodies.keys():
		_on_node_removed(node)


## Has a node's copy made again before the next step.
func refresh(node: Node3D) -> void:
	if _bodies.has(node):
		_bodies[node].is_stale = true
		_urgent.append(_bodies[node])


## Copies the nodes that have come or been refreshed.
func take_in_new_nodes() -> void:
	for body: LevelBody in _urgent:
		_check(body)
	_urgent.clear()


func before_step() -> void:
	take_in_new_nodes()
	if _round.is_empty():
		_round.assign(_bodies.values())
	var checks := maxi(LEAST_CHECKS_PER_STEP, ceili(float(_bodies.size()) / MOST_STEPS_PER_ROUND))
	for turn: int in mini(checks, _round.size()):
		var body: LevelBody = _round.pop_back()
		_check(body)
	for id: int in _movers:
		_movers[id].follow(_native)


func after_step(step_secs: float) -> void:
	for id: int in _native.update_colliders(step_secs):
		if _movers[id].kind == LevelBody.Kind.DYNAMIC:
			_movers[id].push(Vector3.ZERO, Vector3.ZERO)
	var impulses := _native.impulses()
	for index: int in range(0, impulses.size(), 3):
		var body: LevelBody = _movers.get(impulses[index])
		var impulse: Vector3 = impulses[index + 1]
		var spin: Vector3 = impulses[index + 2]
		if body and body.kind == LevelBody.Kind.DYNAMIC:
			body.push(impulse, spin)
		elif body:
			kinematic_pushed.emit(body.node, impulse)


func _on_node_added(node: Node) -> void:
	if node is CollisionShape3D or node is CollisionPolygon3D:
		refresh(node.get_parent() as Node3D)
	elif LevelBody.can_collide(node):
		var spatial := node as Node3D
		if spatial.get_world_3d() == _world_3d and not _bodies.has(spatial):
			_bodies[spatial] = LevelBody.new(spatial)
			_urgent.append(_bodies[spatial])


func _on_node_removed(node: Node) -> void:
	if node is CollisionShape3D or node is CollisionPolygon3D:
		refresh(node.get_parent() as Node3D)
	elif node is Node3D and _bodies.has(node):
		var body := _bodies[node as Node3D]
		_remove_copy(body)
		body.node = null
		_bodies.erase(node)


func _check(body: LevelBody) -> void:
	if body.node == null:
		return
	var character := body.node as CharacterBody3D
	if character and character.collision_mask & _building_layers != 0:
		character.collision_mask |= _moving_debris_layers
	if not body.check(_level_mask):
		return
	_remove_copy(body)
	var description := body.describe()
	if not description.is_empty():
		body.id = _native.add_body(str(body.node.get_path()), description)
	if body.id != LevelBody.NONE and body.kind != LevelBody.Kind.STATIC:
		_movers[body.id] = body


func _remove_copy(body: LevelBody) -> void:
	_native.remove_body(body.id)
	_movers.erase(body.id)
	body.id = LevelBody.NONE
