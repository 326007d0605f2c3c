@tool
@icon("../icons/plain.svg")
class_name ToppleSetPiece
extends ToppleFile
## A recorded fall from a [code].setpiece[/code] file, for [method ToppleBuilding.play].

@export_storage var _bytes: PackedByteArray:
	set(value):
		_bytes = value
		_forget()


## Makes a set piece from the content of its file. [param path] is only for messages.
static func from_bytes(path: String, bytes: PackedByteArray) -> ToppleSetPiece:
	var set_piece := ToppleSetPiece.new()
	set_piece.source_path = path
	set_piece._bytes = bytes
	return set_piece


## Returns how long it plays.
func get_seconds() -> float:
	var native := _get_native() as ToppleNativeSetPiece
	return native.seconds() if native else 0.0


func _decode() -> Variant:
	return ToppleNativeSetPiece.decode(source_path, _bytes)
