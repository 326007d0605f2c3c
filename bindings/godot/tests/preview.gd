@tool
extends Node3D
## Checks the previews when the `test` script opens this scene in Godot's editor.


func _ready() -> void:
	if not OS.get_cmdline_user_args().has("--check-previews"):
		return
	var buildings := ($Hillside as ToppleScene).get_buildings()
	buildings.append($House)
	var shown := buildings.filter(func(one: ToppleBuilding) -> bool: return one._preview.mesh.get_surface_count() > 0)
	var packed := PackedScene.new()
	packed.pack(self)
	print("%d previews, %d saved nodes" % [shown.size(), packed.get_state().get_node_count()])
