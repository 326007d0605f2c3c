extends "case.gd"
## The words for tests that look at the screen, which need a display.

const SKY := Color.BLUE

var camera := Camera3D.new()


func look_from(eye: Vector3) -> void:
	camera.position = eye
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = SKY
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	add_child(camera)


func take_picture() -> Image:
	await run(0.1)
	await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image()


## Returns the pixels of a rectangle that faces the camera.
func colors_in(picture: Image, area: AABB) -> Array[Color]:
	var corner := camera.unproject_position(area.position)
	var pixels := Rect2i(Rect2(corner, camera.unproject_position(area.end) - corner).abs())
	var colors: Array[Color] = []
	for y: int in range(pixels.position.y, pixels.end.y):
		for x: int in range(pixels.position.x, pixels.end.x):
			colors.append(picture.get_pixel(x, y))
	return colors


func is_sky(color: Color) -> bool:
	return color.b > 0.9 and color.r < 0.1
