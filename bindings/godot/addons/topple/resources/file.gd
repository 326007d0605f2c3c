@tool
@icon("../icons/plain.svg")
class_name ToppleFile
extends Resource
## A file of a Topple export. It is decoded when it is first used, which must be on the main thread.
##
## Tunings and scenery are plain [ToppleFile]s, so that an exported game takes them along.

## The path that it was read from.
@export_storage var source_path := ""

# The native object, or the cause of a failure as a string, or null before the first use.
var _decoded: Variant = null


## Returns why the file cannot be used, or an empty string if it can.
func get_problem() -> String:
	if _decoded == null:
		_decoded = _decode()
	return _decoded if _decoded is String else ""


func _decode() -> Variant:
	return ""


# Returns the native object. Without one, it reports why.
func _get_native() -> RefCounted:
	var problem := get_problem()
	if not problem.is_empty():
		push_error("Topple cannot load " + problem)
		return null
	return _decoded


func _forget() -> void:
	var was_used := _decoded != null
	_decoded = null
	if was_used:
		# A reload sets one property after another, and all must be set before anyone looks.
		emit_changed.call_deferred()
