extends Node3D
## Plays a game's own scene of particles wherever it is asked to, and uses each copy again once it has finished.

const MOST_COPIES := 32

var _scene: PackedScene
## Each copy has the time at which its last particle ends.
var _busy_until: Dictionary[Node3D, float] = {}
var _clock_secs := 0.0


func _init(scene: PackedScene) -> void:
	var sample := scene.instantiate()
	if sample is Node3D and not _particles_in(sample).is_empty():
		_scene = scene
	else:
		push_error("Topple cannot play `%s`: it must be a 3D scene with particles in it" % scene.resource_path)
	sample.free()


func _process(delta: float) -> void:
	_clock_secs += delta


## Does nothing while all the copies are busy.
func emit_at(at: Vector3) -> void:
	var copy := _find_idle_copy()
	if copy == null:
		return
	copy.position = at
	for particles: Node in _particles_in(copy):
		particles.set(&"one_shot", true)
		particles.call(&"restart")
		_busy_until[copy] = maxf(_busy_until[copy], _clock_secs + _duration_secs_of(particles))


func clear() -> void:
	for copy: Node3D in _busy_until:
		copy.queue_free()
	_busy_until.clear()


func _find_idle_copy() -> Node3D:
	for copy: Node3D in _busy_until:
		if _busy_until[copy] < _clock_secs:
			return copy
	if _scene == null or _busy_until.size() == MOST_COPIES:
		return null
	var added: Node3D = _scene.instantiate()
	add_child(added)
	_busy_until[added] = _clock_secs
	return added


static func _particles_in(root: Node) -> Array[Node]:
	var nodes := root.find_children("*", "", true, false)
	nodes.append(root)
	return nodes.filter(func(node: Node) -> bool: return node is GPUParticles3D or node is CPUParticles3D)


# The last particle starts up to a lifetime after the first.
static func _duration_secs_of(particles: Node) -> float:
	var lifetime: float = particles.get(&"lifetime")
	var explosiveness: float = particles.get(&"explosiveness")
	var speed_scale: float = particles.get(&"speed_scale")
	return lifetime * (2.0 - explosiveness) / speed_scale
