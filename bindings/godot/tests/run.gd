extends SceneTree
## Runs each test_ function of the cases, in a level of its own. Arguments choose tests by a part of "case/test".

const Case := preload("case.gd")
const Errors := preload("errors.gd")
const FOLDER := "res://tests/cases"
## These need a display, or a script around them, so they run only when they are named.
const ON_REQUEST: Array[String] = ["drawing", "effects", "glb", "demo"]

var _errors := Errors.new()


func _initialize() -> void:
	OS.add_logger(_errors)
	_run.call_deferred()


func _run() -> void:
	var passed := 0
	var failed := 0
	for file: String in ResourceLoader.list_directory(FOLDER):
		var script: GDScript = load(FOLDER.path_join(file))
		if not script.can_instantiate():
			failed += 1
			continue
		for method: Dictionary in script.get_script_method_list():
			var test: String = method.name
			if not test.begins_with("test_") or not _is_chosen(file.get_basename(), test):
				continue
			var failures := await _run_one(script, test)
			print("ok     " if failures.is_empty() else "FAILED ", file.get_basename(), "/", test)
			for failure: String in failures:
				print("       ", failure)
			passed += int(failures.is_empty())
			failed += int(not failures.is_empty())
	print("%d passed, %d failed" % [passed, failed])
	OS.remove_logger(_errors)
	quit(0 if passed > 0 and failed == 0 else 1)


func _is_chosen(case_name: String, test: String) -> bool:
	var filters := Array(OS.get_cmdline_user_args())
	if filters.is_empty():
		return case_name not in ON_REQUEST
	return filters.any(func(filter: String) -> bool: return ("%s/%s" % [case_name, test]).contains(filter))


func _run_one(script: GDScript, test: String) -> PackedStringArray:
	var case: Case = script.new()
	case.errors = _errors
	root.add_child(case)
	await case.call(test)
	var failures := case.failures
	if case.checks == 0:
		failures.append("it checked nothing")
	for child: Node in root.get_children():
		child.queue_free()
	await process_frame
	await process_frame
	for error: String in _errors.take():
		failures.append("unexpected error: " + error)
	return failures
