extends "../case.gd"
## Live tuning from an export's folder.

## The file system reports a change in its own time.
const MOST_WAITS := 3000

var _folder := DirAccess.create_temp("topple")
var _tuning_path := _folder.get_current_dir().path_join("brick.tuning.ron")
var _tuning := FileAccess.get_file_as_string(WALL.get_basename() + ".tuning.ron")


func test_a_saved_tuning_reaches_the_running_game() -> void:
	var wall := _add_wall_from_folder()
	var retunings := listen(world.retuned)
	_shoot()
	await run(0.5)
	check(wall.get_standing() < 1.0, "the shot breaks the wall at first")
	wall.reset()

	_save(RegEx.create_from_string("(break|damage)_speed: [0-9.]+").sub(_tuning, "$1_speed: 500.0", true))
	await _wait_for(func() -> bool: return not retunings.is_empty())
	check(retunings == [[PackedStringArray(["brick"])]], "the wall is retuned")
	_shoot()
	await run(0.5)
	check(wall.get_standing() == 1.0, "the same shot now breaks nothing")


func test_a_mistake_is_reported_with_its_place() -> void:
	_add_wall_from_folder()
	await run(0.1)
	_save(_tuning.replace("support: [", "suport: ["))
	await _wait_for(func() -> bool: return not errors._messages.is_empty())
	check_error("brick.tuning.ron:")


func _add_wall_from_folder() -> ToppleBuilding:
	var path := _folder.get_current_dir().path_join("brick.topple")
	DirAccess.copy_absolute(WALL, path)
	_save(_tuning)
	add_ground()
	return add_building(path)


func _save(text: String) -> void:
	FileAccess.open(_tuning_path, FileAccess.WRITE).store_string(text)


func _shoot() -> void:
	world.shoot(Vector3(0, 2, 6), Vector3(0, 2, 0))


func _wait_for(condition: Callable) -> void:
	for wait: int in MOST_WAITS:
		if condition.call():
			return
		OS.delay_msec(10)
		await get_tree().physics_frame
