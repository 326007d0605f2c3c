extends Node3D
## Shows a world's cues as dust and chips, with the add-on's particles or with the game's own.

const Chips := preload("chips.gd")
const Dust := preload("dust.gd")
const Emitters := preload("emitters.gd")
## The ray that looks for the ground starts this far above a cue, since a landing lies in the ground's own surface.
const RAY_LIFT_METRES := 0.5
const RAY_METRES := 200.0
## The ray passes through at most this many pieces and moving bodies.
const MOST_BODIES_PASSED := 12

var _world: ToppleWorld
var _dust: Dust
var _chips: Chips
var _own_dust: Emitters
var _own_chips: Emitters


func _init(world: ToppleWorld) -> void:
	_world = world
	physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	if world.dust_particles:
		_own_dust = Emitters.new(world.dust_particles)
		add_child(_own_dust)
	else:
		_dust = Dust.new(world.render_layers)
		add_child(_dust)
	if world.chip_particles:
		_own_chips = Emitters.new(world.chip_particles)
		add_child(_own_chips)
	else:
		_chips = Chips.new(world.render_layers)
		add_child(_chips)
	world.cue.connect(_on_cue)


## Takes away all that is in the air or on the ground.
func clear() -> void:
	for child: Node in get_children():
		child.call(&"clear")


func _on_cue(kind: ToppleWorld.CueKind, at: Vector3, details: Dictionary) -> void:
	var has_dust := Dust.volume_of(kind, details) >= Dust.LEAST_VOLUME
	var has_chips := Chips.count_of(kind, details) > 0
	if not has_dust and not has_chips:
		return
	var ground := _find_ground(at)
	if has_dust and _own_dust:
		_own_dust.emit_at(at)
	elif has_dust:
		_dust.raise(kind, at, details, ground)
	if has_chips and _own_chips:
		_own_chips.emit_at(at)
	elif has_chips:
		_chips.throw(kind, at, details, ground, _world._get_gravity())


# Returns the plane of the level under a point, or one far below if there is none. Whatever may move away is passed.
func _find_ground(at: Vector3) -> Plane:
	var end := at + Vector3.DOWN * RAY_METRES
	var mask := _world.level_mask & ~_world.moving_debris_layer
	var query := PhysicsRayQueryParameters3D.create(at + Vector3.UP * RAY_LIFT_METRES, end, mask)
	for attempt: int in MOST_BODIES_PASSED + 1:
		var found := get_world_3d().direct_space_state.intersect_ray(query)
		if found.is_empty():
			break
		var body: Object = found.collider
		if body is CSGShape3D or body is GridMap or (body is StaticBody3D and body is not AnimatableBody3D):
			var normal: Vector3 = found.normal
			var point: Vector3 = found.position
			return Plane(normal, point)
		var passed := query.exclude
		passed.append(found.rid)
		query.exclude = passed
	return Plane(Vector3.UP, end)
