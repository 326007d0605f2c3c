extends "../case.gd"
## What reaches the screen. These need a display.

const SKY := Color.BLUE

var _camera := Camera3D.new()


func test_a_wall_is_textured_and_shows_its_hole_and_its_rubble() -> void:
	add_ground()
	var wall := add_building(WALL)
	_look_from(Vector3(0, 2, 7))
	var middle := Vector3(0, 2.2, 0.15)
	var foot := AABB(Vector3(-2, 0, 2.0), Vector3(4, 0.35, 0))
	var picture := await _take_picture()
	var colors := _colors_in(picture, AABB(middle - Vector3(0.4, 0.4, 0), Vector3(0.8, 0.8, 0)))
	check(colors.all(func(color: Color) -> bool: return color.r > color.b), "the wall is the colour of brick")
	var lightness := colors.map(func(color: Color) -> float: return color.get_luminance())
	check_within(lightness.max() - lightness.min(), 0.03, 1.0, "the contrast of its pattern")
	check(_colors_in(picture, foot).all(_is_sky), "nothing lies before it")

	world.blast(Vector3(0, 2, -0.3), 1.2, 3.0)
	await run(1.5)
	picture = await _take_picture()
	check(_is_sky(picture.get_pixelv(_camera.unproject_position(middle))), "the sky shows through the hole")
	check(not _is_sky(picture.get_pixelv(_camera.unproject_position(Vector3(2.7, 1, 0.15)))), "its end is still drawn")
	check(not _colors_in(picture, foot).all(_is_sky), "rubble lies before it")
	check_within(world.get_statistics().batches, 1, 8, "the number of batches")

	wall.free()
	picture = await _take_picture()
	check(_colors_in(picture, AABB(Vector3(-3, 0, 0), Vector3(6, 4, 0))).all(_is_sky), "a freed wall leaves nothing")


func test_a_filter_replaces_materials() -> void:
	var green := StandardMaterial3D.new()
	green.albedo_color = Color.GREEN
	world.material_filter = func(_material: StandardMaterial3D) -> Material: return green
	add_building(WALL)
	_look_from(Vector3(0, 2, 7))
	var picture := await _take_picture()
	var color := picture.get_pixelv(picture.get_size() / 2)
	check(color.g > 0.5 and color.r < 0.2, "the wall is green: %s" % color)


func _look_from(eye: Vector3) -> void:
	_camera.position = eye
	_camera.environment = Environment.new()
	_camera.environment.background_mode = Environment.BG_COLOR
	_camera.environment.background_color = SKY
	_camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	_camera.environment.ambient_light_color = Color.WHITE
	_camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	add_child(_camera)


func _take_picture() -> Image:
	await run(0.1)
	await RenderingServer.frame_post_draw
	return get_viewport().get_texture().get_image()


# Returns the pixels of an upright rectangle that faces the camera.
func _colors_in(picture: Image, area: AABB) -> Array[Color]:
	var corner := _camera.unproject_position(area.position)
	var pixels := Rect2i(Rect2(corner, _camera.unproject_position(area.end) - corner).abs())
	var colors: Array[Color] = []
	for y: int in range(pixels.position.y, pixels.end.y):
		for x: int in range(pixels.position.x, pixels.end.x):
			colors.append(picture.get_pixel(x, y))
	return colors


func _is_sky(color: Color) -> bool:
	return color.b > 0.9 and color.r < 0.1
