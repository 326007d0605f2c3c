extends "../picture_case.gd"
## Dust and chips. These need a display.

const GLASS := "res://exports/five-walls/glass.topple"
## These are the air where the wall stood, and the ground there, as the camera sees them from just above it.
const AIR := AABB(Vector3(-3, 0.5, 0), Vector3(6, 4, 0))
const GROUND := AABB(Vector3(-3, -0.15, 0), Vector3(6, 0.3, 0))
const BELOW := AABB(Vector3(-3, -4, 0), Vector3(6, 3.5, 0))


func test_a_building_raises_dust_and_leaves_chips_with_no_code() -> void:
	await _crumble(WALL)
	var picture := await take_picture()
	check_within(_share_in(picture, AIR, _is_hazy), 0.1, 1.0, "the share of the air that is dusty")
	check(_share_in(picture, AIR, _is_brick) > 0.0, "chips of brick fly")

	await _skip(5.0)
	picture = await take_picture()
	check(colors_in(picture, AIR).all(is_sky), "the dust clears, and the chips come down")
	check(_share_in(picture, GROUND, _is_brick) > 0.02, "chips lie on the ground")
	check(colors_in(picture, BELOW).all(is_sky), "none has fallen through it")

	await _skip(4.0)
	check(colors_in(await take_picture(), GROUND).all(is_sky), "the chips go in the end")


func test_glass_leaves_shards_and_raises_no_dust() -> void:
	await _crumble(GLASS)
	var picture := await take_picture()
	check(not colors_in(picture, AIR).all(is_sky), "shards fly")
	check_within(_share_in(picture, AIR, _is_hazy), 0.0, 0.01, "the share of the air that is dusty")


func test_the_switch_turns_them_off_and_keeps_the_cues() -> void:
	world.shows_effects = false
	var cues := listen(world.cue)
	await _crumble(WALL)
	check(colors_in(await take_picture(), AIR).all(is_sky), "nothing is in the air")
	check(not cues.is_empty() and cues[0][2].pattern == "brick", "a cue names the pattern")
	check(not cues.is_empty() and cues[0][2].color == Color8(164, 82, 60), "a cue has the colour")


func test_they_go_with_the_last_building() -> void:
	var wall := await _crumble(WALL)
	check(not colors_in(await take_picture(), AIR).all(is_sky), "they are there at first")
	wall.free()
	check(colors_in(await take_picture(), AIR).all(is_sky), "nothing is left for the next level")


func test_a_game_has_its_own_particles_played_in_their_place() -> void:
	var gpu_particles := GPUParticles3D.new()
	gpu_particles.process_material = ParticleProcessMaterial.new()
	gpu_particles.draw_pass_1 = _make_ball(Color.GREEN)
	var cpu_particles := CPUParticles3D.new()
	cpu_particles.mesh = _make_ball(Color.YELLOW)
	cpu_particles.gravity = Vector3.RIGHT * 20.0
	world.dust_particles = _pack(gpu_particles)
	world.chip_particles = _pack(cpu_particles)
	await _crumble(WALL)
	var colors := colors_in(await take_picture(), AIR)
	check(Color.GREEN in colors, "its dust is shown")
	check(Color.YELLOW in colors, "its chips are shown")
	check(not colors.any(_is_hazy) and not colors.any(_is_brick), "the add-on's are not")
	# Godot's particles age only while they are drawn.
	await run(2.5)
	check(colors_in(await take_picture(), AIR).all(is_sky), "each is played only once")


func test_a_scene_without_particles_is_refused() -> void:
	world.dust_particles = _pack(Node3D.new())
	await run(0.1)
	check_error("must be a 3D scene with particles in it")
	await _crumble(WALL)


# Turns a whole wall to dust, so that all that is left to see is its effects.
func _crumble(path: String) -> ToppleBuilding:
	add_ground()
	var wall := add_building(path)
	look_from(Vector3(0, 0.1, 8))
	await run(0.1)
	world.remove(AABB(Vector3(-4, -1, -1), Vector3(8, 6, 2)))
	await run(0.3)
	return wall


# Lets time pass without drawing it, which is slow in software.
func _skip(seconds: float) -> void:
	RenderingServer.render_loop_enabled = false
	await run(seconds)
	RenderingServer.render_loop_enabled = true


func _share_in(picture: Image, area: AABB, holds: Callable) -> float:
	var colors := colors_in(picture, area)
	return float(colors.filter(holds).size()) / colors.size()


# The sky shows through dust, and through nothing else.
func _is_hazy(color: Color) -> bool:
	return color.r > 0.1 and color.r < 0.4 and color.b > 0.7


func _is_brick(color: Color) -> bool:
	return color.r > 1.4 * color.g and color.g > color.b and color.b > 0.1


func _make_ball(color: Color) -> Mesh:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	var ball := SphereMesh.new()
	ball.radial_segments = 8
	ball.rings = 4
	ball.material = material
	return ball


func _pack(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene
