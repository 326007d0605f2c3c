@icon("../icons/plain.svg")
class_name ToppleWorld
extends Node
## Steps and draws all of Topple's buildings in one [World3D], and takes the calls that damage them.
##
## The first [ToppleBuilding] makes one if there is none. Add your own to change the settings.
## Damage happens in the next physics step. A call that is refused shows an error and returns [code]false[/code].

## Events of one kind and material, merged for dust, sound and camera shake. [param details] has
## [code]building[/code], [code]material[/code] with its [code]color[/code] and [code]pattern[/code],
## [code]spread[/code], [code]velocity[/code], [code]volume[/code], [code]mass[/code], [code]joules[/code],
## [code]seconds[/code] and the number of [code]events[/code].
signal cue(kind: CueKind, at: Vector3, details: Dictionary)
## Something struck or resisted a character or another body that Godot's physics does not move. The impulse is in N·s.
signal body_pushed(body: Node3D, impulse: Vector3)
## Live tuning has changed the buildings of these names.
signal retuned(building_names: PackedStringArray)
## A step has ended, and its signals have been emitted.
signal stepped

enum CueKind { BREAK, IMPACT, CRUMBLE, GROAN, COLLAPSE }

## The instigator of damage that nobody is credited with.
const NOBODY := -1

const Effects := preload("../effects/effects.gd")
const Level := preload("../internal/level.gd")
const Materials := preload("../internal/materials.gd")
const Shots := preload("../internal/shots.gd")
const _WORLD_KEY := &"_topple_world"
const _SHORTEST_STEP_SECS := 0.001
const _LONGEST_STEP_SECS := 0.1
# The world steps after the game's scripts have moved their bodies, and before Godot's physics does.
const _PRIORITY := 1000

## The export whose budgets, LOD distances and lifecycle apply. A [ToppleScene] gives its own if this is empty.
@export var settings: ToppleExport:
	set(value):
		settings = value
		_configure()
## Varies how pieces scatter.
@export var random_seed := 0:
	set(value):
		random_seed = value
		_configure()
## Takes in changes to the exported tuning while the game runs from its project folder.
@export var live_tuning := true
## Detail is measured from these nodes. With none, it is measured from the current camera.
@export var viewers: Array[Node3D] = []

@export_group("Collision")
## The layers of buildings and of debris that rests. This group is read when the world enters the tree.
@export_flags_3d_physics var collision_layer := 1
## The layers of debris that moves. They are added to the mask of every character that meets buildings.
## Keep them out of the masks of rigid bodies, which get impulses instead.
@export_flags_3d_physics var moving_debris_layer := 1 << 31
## Buildings, debris and shots meet the level's bodies on these layers.
@export_flags_3d_physics var level_mask := 0xFFFFFFFF
## Debris is in Godot's physics only this near to a character or another moving body. Set it to
## [constant @GDScript.INF] if Godot's own rays must meet all debris.
@export_range(0.0, 100.0, 0.1, "or_greater", "suffix:m") var debris_reach := 1.0

@export_group("Drawing")
## The layers that buildings are drawn on. This group is read when the world enters the tree.
@export_flags_3d_render var render_layers := 1
## What a shot looks like, at a radius of 1 m. The default is an iron ball.
@export var shot_mesh: Mesh
## Moves pieces smoothly between physics steps, which shows them up to one step late.
@export var interpolates := true

@export_group("Effects")
## Shows dust and chips where things break and land. [signal cue] is emitted either way.
@export var shows_effects := true:
	set(value):
		shows_effects = value
		_renew_effects()
## A scene with [GPUParticles3D] or [CPUParticles3D] in it, which is played once in place of each cloud of dust.
@export var dust_particles: PackedScene:
	set(value):
		dust_particles = value
		_renew_effects()
## A scene with [GPUParticles3D] or [CPUParticles3D] in it, which is played once in place of each burst of chips.
@export var chip_particles: PackedScene:
	set(value):
		chip_particles = value
		_renew_effects()

## Takes each new [StandardMaterial3D], and returns the [Material] to draw with in its place.
var material_filter: Callable

var _native := ToppleNativeWorld.create(self, Vector3.DOWN)
var _level: Level
var _shots: Shots
var _effects: Effects
var _world_3d: World3D
var _is_automatic := false
# Buildings stand at the next step or frame, when the level around them is complete.
var _waiting: Dictionary[ToppleBuilding, bool] = {}
var _standing: Dictionary[ToppleBuilding, bool] = {}
# Where a server's clients look from.
var _remote_viewers: PackedVector3Array = []
var _unstepped_secs := 0.0
var _last_step_secs := 0.0
var _last_failure := ""


## Returns the world that [param node] is in, and makes one if there is none.
static func of(node: Node) -> ToppleWorld:
	if not node.is_inside_tree():
		push_error("Topple cannot find the world of `%s`: it is not in the tree" % node.name)
		return null
	var found := _found_in(node.get_viewport().find_world_3d())
	if found:
		return found
	var world := ToppleWorld.new()
	world.name = "ToppleWorld"
	world._is_automatic = true
	world._open(node.get_viewport())
	# The viewport may be busy adding the level.
	node.get_viewport().add_child.call_deferred(world)
	return world


## Fires a ball that flies under gravity, in m/s, kg and metres. Start it outside the shooter's own body.
func shoot(from: Vector3, toward: Vector3, speed := 40.0, mass := 250.0, radius := 0.2, by := NOBODY) -> bool:
	return _native.shoot(from, toward, speed, mass, radius, by)


## Sets off an explosion. [param push] is the speed that it gives loose pieces, in m/s.
func blast(at: Vector3, radius := 1.2, push := 12.0, by := NOBODY) -> bool:
	return _native.blast(at, radius, push, by)


## Hits the first thing along a line at once, as a bullet does. The default just breaks concrete.
func strike(from: Vector3, toward: Vector3, joules := 10000.0, by := NOBODY) -> bool:
	return _native.strike(from, toward, joules, by)


## Drags a capsule with its ends at [param a] and [param b] through whatever is in its way, as a monster's arm.
func sweep(
	a: Vector3, b: Vector3, motion: Vector3, radius := 0.4, speed := 12.0, mass := 5000.0, by := NOBODY
) -> bool:
	return _native.sweep(a, b, motion, radius, speed, mass, by)


## Turns the pieces whose centres lie in the box to dust, with no push.
func remove(region: AABB, by := NOBODY) -> bool:
	return _native.remove(region, by)


## Ends all debris in the box.
func clear_debris(region: AABB) -> bool:
	return _native.clear_debris(region)


## Returns the first piece on a line, standing or loose, or an empty dictionary. It has [code]building[/code],
## [code]position[/code] and [code]normal[/code], and all that [method ToppleBuilding.get_piece] gives.
func cast_ray(from: Vector3, to: Vector3) -> Dictionary:
	_stand_waiting()
	return _native.cast_ray(from, to)


## Returns the damage of every building, for a saved game.
func save_damage() -> PackedByteArray:
	_stand_waiting()
	return _native.save_damage()


## Puts saved damage back. The buildings must be in the tree, and are found by name and place.
func load_damage(bytes: PackedByteArray) -> bool:
	_stand_waiting()
	return _native.load_damage(bytes)


## Begins a capture for the profiler in Topple's editor. It is kept in memory until [method stop_capture].
func start_capture(title := "Godot") -> void:
	_native.start_capture(title)


## Ends the capture, and writes it to a file such as [code]user://fight.capture[/code].
func stop_capture(path: String) -> bool:
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		push_error("Topple cannot write %s: %s" % [path, error_string(FileAccess.get_open_error())])
		return false
	var bytes := _native.stop_capture()
	return not bytes.is_empty() and file.store_buffer(bytes)


## Takes in changes to the tuning in an export's folder, also one outside the project or beside an exported game.
func watch_folder(path: String) -> bool:
	return _native.watch_folder(ProjectSettings.globalize_path(path))


## Takes in a change to a body, a CSG shape or a grid map before the next step. Otherwise that takes up to 2 s.
func refresh_collider(node: Node3D) -> void:
	if _level:
		_level.refresh(node)


## Returns the last step's counts: [code]steps[/code], [code]step_usec[/code], [code]buildings[/code],
## [code]moving[/code], [code]bodies[/code], [code]rubble[/code], [code]shots[/code], [code]godot_bodies[/code] and
## [code]batches[/code].
func get_statistics() -> Dictionary:
	return _native.statistics()


## Returns a hash of the whole state, for tests.
func get_state_hash() -> String:
	return _native.state_hash()


## Returns whether it follows a server. Only the server can then damage its buildings.
func is_client() -> bool:
	return _native.is_client()


## Returns the points that detail is measured from on this machine.
func get_viewer_positions() -> PackedVector3Array:
	var positions: PackedVector3Array = []
	for viewer: Variant in viewers:
		if is_instance_valid(viewer):
			var node: Node3D = viewer
			if node.is_inside_tree():
				positions.append(node.global_position)
	var camera := get_viewport().get_camera_3d() if is_inside_tree() else null
	if positions.is_empty() and camera:
		positions.append(camera.global_position)
	return positions


func _init() -> void:
	process_physics_priority = _PRIORITY
	process_priority = _PRIORITY


func _enter_tree() -> void:
	var earlier := _found_in(get_viewport().find_world_3d())
	if earlier != self:
		if earlier and earlier._is_automatic and earlier._standing.is_empty() and earlier._waiting.is_empty():
			earlier.queue_free()
		elif earlier:
			push_warning("Topple has a second world, whose buildings do not meet the others: %s" % get_path())
		_open(get_viewport())
	if _shots == null:
		_shots = Shots.new(shot_mesh)
		add_child(_shots, false, INTERNAL_MODE_BACK)
	_shots.layers = render_layers
	_renew_effects()


func _exit_tree() -> void:
	_close()


func _physics_process(delta: float) -> void:
	# In deep slow motion, several of Godot's steps make one of Topple's.
	_unstepped_secs += delta
	if _unstepped_secs < _SHORTEST_STEP_SECS:
		return
	_last_step_secs = minf(_unstepped_secs, _LONGEST_STEP_SECS)
	_unstepped_secs = 0.0

	_native.set_gravity(_get_gravity())
	_native.set_viewers(get_viewer_positions() + _remote_viewers)
	_level.before_step()
	_stand_waiting()
	var retuned_names := _native.apply_live_tuning()
	_report_once(_native.step(_last_step_secs))
	if is_client():
		_match_server()
	_level.after_step(_last_step_secs)

	_native.emit_signals()
	if not retuned_names.is_empty():
		retuned.emit(retuned_names)
	stepped.emit()


func _process(_delta: float) -> void:
	_stand_waiting()
	var share_ahead := 1.0 - Engine.get_physics_interpolation_fraction() if interpolates else 0.0
	_shots.show_shots(_native.draw(share_ahead * _last_step_secs))


static func _found_in(world_3d: World3D) -> ToppleWorld:
	var found: Variant = world_3d.get_meta(_WORLD_KEY) if world_3d.has_meta(_WORLD_KEY) else null
	return found if is_instance_valid(found) else null


# A world that was made for a building is opened before it enters the tree, so that the building can use it at once.
func _open(viewport: Viewport) -> void:
	_world_3d = viewport.find_world_3d()
	_world_3d.set_meta(_WORLD_KEY, self)
	_level = Level.new(self, viewport)
	_level.kinematic_pushed.connect(body_pushed.emit)
	_native.set_gravity(_get_gravity())
	_native.start_colliders(_world_3d.space, collision_layer, moving_debris_layer, debris_reach)
	if _has_display():
		_native.start_drawing(_world_3d.scenario, render_layers, _make_material)


func _close() -> void:
	if _found_in(_world_3d) == self:
		_world_3d.remove_meta(_WORLD_KEY)
	_level.close()
	_level = null
	_native.leave_servers()


# A client's simulation follows a server for good, so it takes a new one to play alone or to host.
func _stop_being_client() -> void:
	if not is_client() or not is_inside_tree() or _level == null:
		return
	for building: ToppleBuilding in _standing.keys():
		_remove_building(building)
		_add_building(building)
	_close()
	_native = ToppleNativeWorld.create(self, Vector3.DOWN)
	_configure()
	_open(get_viewport())


func _add_building(building: ToppleBuilding) -> void:
	_waiting[building] = true


func _remove_building(building: ToppleBuilding) -> void:
	_waiting.erase(building)
	_standing.erase(building)
	_native.despawn(building._id)
	building._id = ToppleBuilding._NONE
	# A world that was made for a level outlives it, and the next level should not begin in its dust.
	if _effects and _standing.is_empty():
		_effects.clear()


func _stand_waiting() -> void:
	if _waiting.is_empty():
		return
	if _level:
		_level.take_in_new_nodes()
	for building: ToppleBuilding in _waiting.keys():
		var blueprint := building.blueprint._get_native() as ToppleNativeBlueprint
		var building_name := building.blueprint.get_building_name()
		var place := building.global_transform
		if blueprint and is_client():
			_native.add_blueprint(blueprint)
			building._id = _native.adopt(building, building_name, place)
			if building._id == ToppleBuilding._NONE:
				continue
		elif blueprint:
			building._id = _native.spawn(building, blueprint, building_name, place, building.anchors_to_level)
			_watch_source_of(building.blueprint)
		_waiting.erase(building)
		if building._id != ToppleBuilding._NONE:
			_standing[building] = true


# A server stands and removes buildings in a client's world, and the nodes take those that are in their places.
func _match_server() -> void:
	for building: ToppleBuilding in _native.orphaned_nodes():
		_remove_building(building)
		_add_building(building)
	_stand_waiting()


func _watch_source_of(blueprint: ToppleBlueprint) -> void:
	var folder := ProjectSettings.globalize_path(blueprint.source_path.get_base_dir())
	if live_tuning and OS.has_feature("editor") and folder.is_absolute_path() and DirAccess.dir_exists_absolute(folder):
		_native.watch_folder(folder)


func _configure() -> void:
	_native.configure(settings._get_native() as ToppleNativeExport if settings else null, random_seed)


func _renew_effects() -> void:
	if _effects:
		_effects.queue_free()
		_effects = null
	if shows_effects and is_inside_tree() and _has_display():
		_effects = Effects.new(self)
		add_child(_effects, false, INTERNAL_MODE_BACK)


static func _has_display() -> bool:
	return DisplayServer.get_name() != "headless"


func _get_gravity() -> Vector3:
	var direction: Vector3 = PhysicsServer3D.area_get_param(_world_3d.space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR)
	var strength: float = PhysicsServer3D.area_get_param(_world_3d.space, PhysicsServer3D.AREA_PARAM_GRAVITY)
	return direction * strength


func _make_material(description: Dictionary) -> Material:
	var material := Materials.make(description)
	return material_filter.call(material) if material_filter.is_valid() else material


# A failure comes again in every step.
func _report_once(failure: String) -> void:
	if failure != _last_failure and not failure.is_empty():
		push_error("Topple cannot step: " + failure)
	_last_failure = failure
