extends "../picture_case.gd"
## What reaches the screen. These need a display.

const WOODEN_WALL := "res://exports/five-walls/wood.topple"


func test_a_wall_is_textured_and_shows_its_hole_and_its_rubble() -> void:
	world.shows_effects = false
	add_ground()
	var wall := add_building(WALL)
	look_from(Vector3(0, 2, 7))
	var middle := Vector3(0, 2.2, 0.15)
	var foot := AABB(Vector3(-2, 0, 2.0), Vector3(4, 0.35, 0))
	var picture := await take_picture()
	var colors := colors_in(picture, AABB(middle - Vector3(0.4, 0.4, 0), Vector3(0.8, 0.8, 0)))
	check(colors.all(func(color: Color) -> bool: return color.r > color.b), "the wall is the colour of brick")
	var lightness := colors.map(func(color: Color) -> float: return color.get_luminance())
	check_within(lightness.max() - lightness.min(), 0.03, 1.0, "the contrast of its pattern")
	check(colors_in(picture, foot).all(is_sky), "nothing lies before it")

	world.blast(Vector3(0, 2, -0.3), 1.2, 3.0)
	await run(1.5)
	picture = await take_picture()
	check(is_sky(picture.get_pixelv(camera.unproject_position(middle))), "the sky shows through the hole")
	check(not is_sky(picture.get_pixelv(camera.unproject_position(Vector3(2.7, 1, 0.15)))), "its end is still drawn")
	check(not colors_in(picture, foot).all(is_sky), "rubble lies before it")
	check_within(world.get_statistics().batches, 1, 8, "the number of batches")

	wall.free()
	picture = await take_picture()
	check(colors_in(picture, AABB(Vector3(-3, 0, 0), Vector3(6, 4, 0))).all(is_sky), "a freed wall leaves nothing")


func test_broken_wood_is_pale_and_grained() -> void:
	world.shows_effects = false
	add_building(WOODEN_WALL)
	look_from(Vector3(0, 2, 3))
	var outside := _mean_of(colors_in(await take_picture(), AABB(Vector3(-1, 1, 0.15), Vector3(2, 2, 0))))

	world.remove(AABB(Vector3(-4, 2, -1), Vector3(8, 3, 2)))
	await run(0.1)
	var top: Vector3 = world.cast_ray(Vector3(0, 5, 0), Vector3.ZERO).position
	camera.look_at_from_position(top + Vector3.UP * 0.25, top, Vector3.FORWARD)
	var picture := await take_picture()
	var along := colors_in(picture, AABB(top + Vector3.LEFT * 0.1, Vector3(0.2, 0, 0.002)))
	var across := colors_in(picture, AABB(top + Vector3.FORWARD * 0.1, Vector3(0.002, 0, 0.2)))
	# The editor draws the outside of this wood as (168, 124, 76), and a break in it as (213, 176, 125).
	check_within(_mean_of(across).g / outside.g, 1.3, 1.6, "a break's green over the outside's")
	check_within(_mean_of(across).b / outside.b, 1.5, 1.9, "a break's blue over the outside's")
	check(_unevenness_of(across) > 3.0 * _unevenness_of(along), "its grain runs along the wall")


func test_a_filter_replaces_materials() -> void:
	var green := StandardMaterial3D.new()
	green.albedo_color = Color.GREEN
	world.material_filter = func(_material: StandardMaterial3D) -> Material: return green
	add_building(WALL)
	look_from(Vector3(0, 2, 7))
	var picture := await take_picture()
	var color := picture.get_pixelv(picture.get_size() / 2)
	check(color.g > 0.5 and color.r < 0.2, "the wall is green: %s" % color)


func _mean_of(colors: Array[Color]) -> Color:
	return colors.reduce(func(sum: Color, color: Color) -> Color: return sum + color) / colors.size()


# Returns how much the lightness changes over a line of pixels, in strides that pass over the rounding of each.
func _unevenness_of(colors: Array[Color]) -> float:
	var change := 0.0
	for index: int in range(8, colors.size(), 8):
		change += absf(colors[index].get_luminance() - colors[index - 8].get_luminance())
	return change / colors.size()
