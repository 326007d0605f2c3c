extends Node3D
## Walk about a house and knock it down, alone or with others.

enum Action { SHOOT, BLAST, SEND_TRUCK, RESET }

const Player := preload("player.gd")
const Session := preload("session.gd")
const HELP := "WASD walks, space jumps. Left click shoots, right click blasts. T sends the truck, R resets."
const BLAST_RANGE_METRES := 100.0
const TRUCK_SPEED := 18.0

@onready var house: ToppleBuilding = $House
@onready var player: Player = $Player
@onready var _truck: RigidBody3D = $Truck
@onready var _truck_start := _truck.global_transform
@onready var _session: Session = $Session
@onready var _status: Label = $Status


## Asks for an action along the player's line of sight. Alone, this machine is its own server.
func request(action: Action) -> void:
	if _session.is_connected_or_alone():
		_act.rpc_id(1, action, player.camera.global_position, -player.camera.global_basis.z)


func _ready() -> void:
	house.collapsed.connect(_on_collapsed)
	_session.begin(OS.get_cmdline_user_args(), player, _truck)


func _process(_delta: float) -> void:
	_status.text = "%s\n%s. %d%% stands." % [HELP, _session.status, roundi(house.get_standing() * 100.0)]


func _unhandled_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	var button := event as InputEventMouseButton
	var key := event as InputEventKey
	if button and Input.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif button and button.button_index == MOUSE_BUTTON_LEFT:
		request(Action.SHOOT)
	elif button and button.button_index == MOUSE_BUTTON_RIGHT:
		request(Action.BLAST)
	elif key and key.physical_keycode == KEY_T:
		request(Action.SEND_TRUCK)
	elif key and key.physical_keycode == KEY_R:
		request(Action.RESET)
	elif key and key.physical_keycode == KEY_ESCAPE:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


@rpc("any_peer", "call_local", "reliable")
func _act(action: Action, eye: Vector3, direction: Vector3) -> void:
	var by := multiplayer.get_remote_sender_id()
	match action:
		Action.SHOOT:
			house.world.shoot(eye + direction, eye + direction * 2.0, 40.0, 250.0, 0.2, by)
		Action.BLAST:
			var found := house.world.cast_ray(eye, eye + direction * BLAST_RANGE_METRES)
			if found:
				var at: Vector3 = found.position
				house.world.blast(at, 1.6, 9.0, by)
		Action.SEND_TRUCK:
			_place_truck(TRUCK_SPEED)
		Action.RESET:
			_place_truck(0.0)
			house.reset()


func _place_truck(speed: float) -> void:
	_truck.global_transform = _truck_start
	_truck.linear_velocity = Vector3.RIGHT * speed
	_truck.angular_velocity = Vector3.ZERO


func _on_collapsed(by: int) -> void:
	print("The house has fallen." if by == ToppleWorld.NOBODY else "Player %d brought the house down." % by)
