extends CharacterBody3D
## An ordinary first-person character. It needs nothing of Topple's to walk on rubble.

const WALK_SPEED := 5.0
const JUMP_SPEED := 5.0
const RADIANS_PER_PIXEL := 0.0025

@onready var camera: Camera3D = $Camera


func _physics_process(delta: float) -> void:
	var wish := basis * Vector3(_axis(KEY_A, KEY_D), 0.0, _axis(KEY_W, KEY_S)).normalized() * WALK_SPEED
	velocity = Vector3(wish.x, velocity.y, wish.z) + get_gravity() * delta
	if is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = JUMP_SPEED
	move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotate_y(-motion.screen_relative.x * RADIANS_PER_PIXEL)
		camera.rotation.x = clampf(camera.rotation.x - motion.screen_relative.y * RADIANS_PER_PIXEL, -1.5, 1.5)


func _axis(negative: Key, positive: Key) -> float:
	return float(Input.is_physical_key_pressed(positive)) - float(Input.is_physical_key_pressed(negative))
