extends SceneTree
## Fells the office, and prints what the add-on adds to Topple's own step, apart from drawing.
##
## Both are timed in the same steps, so the share holds on a busy machine. See docs/godot.md for the command.

const Case := preload("case.gd")
const OFFICE := "res://exports/office/scene.ron"
const STEPS := 18 * 60
## Where a character stands: out of the way, in the path of the fall, or in that path with all debris copied.
const SETUPS: Dictionary[String, Array] = {
	"a character 30 m away": [Vector3(0, 0, 30), 1.0],
	"a character under the fall": [Vector3(14, 0, 0), 1.0],
	"all debris in Godot's physics": [Vector3(14, 0, 0), INF],
}


class TimedWorld:
	extends ToppleWorld

	var whole_usec := 0
	var own_usec := 0

	func _physics_process(delta: float) -> void:
		var start := Time.get_ticks_usec()
		super(delta)
		whole_usec += Time.get_ticks_usec() - start
		own_usec += get_statistics().step_usec


func _initialize() -> void:
	_measure_all.call_deferred()


func _measure_all() -> void:
	if not ResourceLoader.exists(OFFICE):
		push_error("Export the office first, with `../export-samples exports office`.")
		quit(1)
		return
	for setup: String in SETUPS:
		await _measure(setup, SETUPS[setup][0], SETUPS[setup][1])
	quit()


func _measure(setup: String, place: Vector3, debris_reach: float) -> void:
	var level := Case.new()
	var world := TimedWorld.new()
	var scene := ToppleScene.new()
	world.debris_reach = debris_reach
	world.cue.connect(func(..._arguments: Array) -> void: pass)
	scene.source = load(OFFICE)
	level.add_child(world)
	level.add_child(scene)
	level.add_character(place)
	root.add_child(level)
	await level.run(0.5)

	world.whole_usec = 0
	world.own_usec = 0
	world.remove(AABB(Vector3(-3, 0, -8), Vector3(11, 3.1, 16)))
	world.remove(AABB(Vector3(2, 3.1, -8), Vector3(6, 3.4, 16)))
	var start := Time.get_ticks_usec()
	for step: int in STEPS:
		await physics_frame
	var frames_usec := Time.get_ticks_usec() - start
	print("%s: Topple's step takes %.2f ms, the add-on adds %.1f%%, and Godot's own frame %.1f%%. %d%% stands." % [
		setup,
		world.own_usec / 1000.0 / STEPS,
		100.0 * (world.whole_usec - world.own_usec) / world.own_usec,
		100.0 * (frames_usec - world.whole_usec) / world.own_usec,
		scene.get_building("office").get_standing() * 100.0,
	])
	level.free()
