@tool
@icon("../icons/plain.svg")
class_name ToppleExport
extends ToppleFile
## A whole Topple project, from its [code]scene.ron[/code]: buildings, their places, scenery and budgets.

@export_storage var _files: Dictionary:
	set(value):
		_files = value
		_forget()


## Makes an export from the bytes of its files, by file name. [param path] is that of its [code]scene.ron[/code].
static func from_files(path: String, files: Dictionary) -> ToppleExport:
	var export := ToppleExport.new()
	export.source_path = path
	export._files = files
	return export


func _decode() -> Variant:
	return ToppleNativeExport.decode(source_path.get_base_dir(), _files)
