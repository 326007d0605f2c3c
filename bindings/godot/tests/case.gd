extends Node3D
## The words that tests are written in. Each test has one of these as its level.

const Errors := preload("errors.gd")
const HOUSE := "res://exports/house/house.topple"
## It is 6 m wide, 4.2 m high and 0.3 m thick, and faces along z.
const WALL := "res://exports/five-walls/brick.topple"
const STEPS_PER_SEC := 60

var errors: Errors
var failures: PackedStringArray = []
var checks := 0

var world: ToppleWorld:
	get:
		return ToppleWorld.of(self)


func check(holds: bool, what: String) -> void:
	checks += 1
	if not holds:
		failures.append(what)


func check_within(value: float, least: float, most: float, what: String) -> void:
	check(value >= least and value <= most, "%s is %s, and should be from %s to %s" % [what, value, least, most])


## Checks that there has been exactly one error since the last such check, and that it has these words.
func check_error(words: String) -> void:
	var messages := errors.take()
	check(messages.size() == 1 and messages[0].contains(words), "expected the error `%s`, got %s" % [words, messages])


func run(seconds: float) -> void:
	for step: int in maxi(1, roundi(seconds * STEPS_PER_SEC)):
		await get_tree().physics_frame
	await get_tree().process_frame


## Steps until the condition holds, and fails if it has not after this many simulated seconds.
func run_until(condition: Callable, most_secs: float, what: String) -> void:
	for step: int in roundi(most_secs * STEPS_PER_SEC):
		if condition.call():
			break
		await get_tree().physics_frame
	var holds: bool = condition.call()
	check(holds, "waited in vain until " + what)


func add_building(path: String, at := Vector3.ZERO, parent: Node = self) -> ToppleBuilding:
	var building := ToppleBuilding.new()
	building.blueprint = load(path)
	building.position = at
	parent.add_child(building)
	return building


func add_body(body: PhysicsBody3D, shape: Shape3D, at: Vector3, parent: Node = self) -> PhysicsBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)
	body.position = at
	parent.add_child(body)
	return body


func add_ground(parent: Node = self) -> StaticBody3D:
	return add_body(StaticBody3D.new(), box(Vector3(200, 2, 200)), Vector3.DOWN, parent)


func add_character(at: Vector3, parent: Node = self) -> CharacterBody3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.35
	capsule.height = 1.8
	var character: CharacterBody3D = add_body(CharacterBody3D.new(), capsule, at + Vector3.UP * 0.92, parent)
	character.floor_max_angle = 1.1
	return character


## Walks at this velocity under gravity, and returns the greatest height at which the feet stood on something.
func walk(character: CharacterBody3D, velocity: Vector3, seconds: float) -> float:
	var highest := 0.0
	for step: int in roundi(seconds * STEPS_PER_SEC):
		await get_tree().physics_frame
		character.velocity = Vector3(velocity.x, character.velocity.y - 9.8 / STEPS_PER_SEC, velocity.z)
		character.move_and_slide()
		if character.is_on_floor():
			highest = maxf(highest, character.global_position.y - 0.9)
	return highest


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


## Takes out the front of the house's ground floor, as its demolition scenario does.
func demolish(house: ToppleBuilding, by := ToppleWorld.NOBODY) -> void:
	for x: float in [-3.5, 0.0, 3.5]:
		house.world.blast(house.position + Vector3(x, 1.0, 2.6), 1.6 if x == 0.0 else 1.4, 9.0, by)


## Returns what Godot's own physics has on a line.
func godot_ray(from: Vector3, to: Vector3, within: Node3D = self) -> Dictionary:
	return within.get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))


## Returns an array that gets the arguments of each emission.
func listen(emitted: Signal) -> Array[Array]:
	var heard: Array[Array] = []
	emitted.connect(func(...arguments: Array) -> void: heard.append(arguments))
	return heard
