extends Logger
## Collects Godot's errors and warnings, so that a test fails on any that it did not expect.

var _messages: PackedStringArray = []
var _mutex := Mutex.new()


func take() -> PackedStringArray:
	_mutex.lock()
	var taken := _messages
	_messages = []
	_mutex.unlock()
	return taken


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	_mutex.lock()
	_messages.append(code + rationale)
	_mutex.unlock()
