extends MultiMeshInstance3D
## The chips, splinters and shards that a cue throws, as in Topple's editor.
##
## Each instance is a handful of chips. Its row of a texture says how it was thrown, and the shader works out the rest,
## so chips cost the processor nothing once they fly.

const SHADER := preload("chips.gdshader")
const CHIPS_PER_HANDFUL := 32
## Past this many handfuls, each new one replaces the oldest.
const MOST_HANDFULS := 512
const TEXELS_PER_HANDFUL := 5
const MOST_CHIPS_PER_CUE := 512
const LIFETIME_SECS := 8.0
## No chip is taken to fly farther than this, when they are culled.
const REACH_METRES := 60.0
## Chips for each m² of a cube of the volume that broke, and the share of them that these patterns throw.
const CHIPS_PER_AREA := 130.0
const ABUNDANCE: Dictionary[String, float] = {"glass": 2.5, "wood": 0.8, "metal": 0.1}
## These are the proportions of a lump, and of what these patterns throw in its place.
const LUMP := Vector3(1.0, 0.7, 0.85)
const SPLINTER := Vector3(1.8, 0.25, 0.35)
const SHAPES: Dictionary[String, Vector3] = {"glass": Vector3(1.4, 0.08, 0.9), "wood": SPLINTER, "metal": SPLINTER}

var _material := ShaderMaterial.new()
var _handfuls := Image.create_empty(TEXELS_PER_HANDFUL, MOST_HANDFULS, false, Image.FORMAT_RGBAF)
var _texture := ImageTexture.create_from_image(_handfuls)
var _is_texture_stale := false
var _thrown_handfuls := 0
## The clock starts again whenever the last chip has gone, which keeps it exact in the shader.
var _clock_secs := 0.0
var _last_throw_secs := 0.0


static func count_of(kind: ToppleWorld.CueKind, details: Dictionary) -> int:
	var abundance: float = ABUNDANCE.get(details.pattern, 1.0)
	var events: float = details.events
	var count := _side_of(kind, details) ** 2 * CHIPS_PER_AREA * abundance * events ** (1.0 / 3.0)
	return mini(int(count), MOST_CHIPS_PER_CUE)


func _init(render_layers: int) -> void:
	_material.shader = SHADER
	_material.set_shader_parameter(&"handfuls", _texture)
	_material.set_shader_parameter(&"lifetime_secs", LIFETIME_SECS)
	material_override = _material
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = _make_handful()
	multimesh.instance_count = MOST_HANDFULS
	multimesh.visible_instance_count = 0
	for index: int in MOST_HANDFULS:
		multimesh.set_instance_transform(index, Transform3D.IDENTITY)
	layers = render_layers
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	gi_mode = GI_MODE_DISABLED


func _process(delta: float) -> void:
	if _thrown_handfuls == 0:
		return
	_clock_secs += delta
	if _clock_secs > _last_throw_secs + LIFETIME_SECS:
		clear()
		return
	_material.set_shader_parameter(&"clock_secs", _clock_secs)
	if _is_texture_stale:
		_is_texture_stale = false
		_texture.update(_handfuls)
		multimesh.visible_instance_count = mini(_thrown_handfuls, MOST_HANDFULS)


func throw(kind: ToppleWorld.CueKind, at: Vector3, details: Dictionary, ground: Plane, gravity: Vector3) -> void:
	var side := _side_of(kind, details)
	var scatter := _scatter_of(kind, details)
	var velocity: Vector3 = details.velocity - gravity.normalized() * 0.25 * scatter
	var radius: float = 1.3 * details.spread + 0.5 * side
	var size: Vector3 = SHAPES.get(details.pattern, LUMP) * minf(0.07 + 0.12 * side, 0.26)
	var color: Color = details.color

	var reach := AABB(at, Vector3.ZERO).grow(REACH_METRES)
	multimesh.custom_aabb = reach if _thrown_handfuls == 0 else multimesh.custom_aabb.merge(reach)
	_material.set_shader_parameter(&"gravity", gravity)
	for left: int in range(count_of(kind, details), 0, -CHIPS_PER_HANDFUL):
		var row := _thrown_handfuls % MOST_HANDFULS
		_write(0, row, at, _clock_secs)
		_write(1, row, velocity, scatter)
		_write(2, row, ground.normal, ground.d)
		_write(3, row, size, radius)
		_write(4, row, Vector3(color.r, color.g, color.b), left)
		_thrown_handfuls += 1
	_last_throw_secs = _clock_secs
	_is_texture_stale = true


func clear() -> void:
	_thrown_handfuls = 0
	_clock_secs = 0.0
	multimesh.visible_instance_count = 0


# Returns the side of a cube of the volume that turns to chips, in metres.
static func _side_of(kind: ToppleWorld.CueKind, details: Dictionary) -> float:
	var volume: float = details.volume
	var joules: float = details.joules
	match kind:
		ToppleWorld.CueKind.IMPACT:
			volume = minf(joules * 3e-7, volume)
		ToppleWorld.CueKind.GROAN:
			volume *= 0.005
		ToppleWorld.CueKind.COLLAPSE:
			volume = 0.0
	return volume ** (1.0 / 3.0)


# Returns the most speed that each chip adds in a direction of its own, in m/s.
static func _scatter_of(kind: ToppleWorld.CueKind, details: Dictionary) -> float:
	var joules: float = details.joules
	match kind:
		ToppleWorld.CueKind.BREAK:
			return minf(1.5 + 0.02 * sqrt(joules), 7.0)
		ToppleWorld.CueKind.IMPACT:
			return minf(1.0 + 0.015 * sqrt(joules), 5.0)
		ToppleWorld.CueKind.CRUMBLE:
			return 1.2
	return 0.3


# Makes an octahedron for each chip, with the chip's number in its UV.
static func _make_handful() -> ArrayMesh:
	var corners: Array[Vector3] = [Vector3.RIGHT, Vector3.BACK, Vector3.LEFT, Vector3.FORWARD, Vector3.UP, Vector3.DOWN]
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for chip: int in CHIPS_PER_HANDFUL:
		for corner: Vector3 in corners:
			tool.set_uv(Vector2(chip, 0.0))
			tool.set_normal(corner)
			tool.add_vertex(corner * 0.7)
		for side: int in 4:
			var next := (side + 1) % 4
			for corner: int in [side, next, 4, next, side, 5]:
				tool.add_index(chip * corners.size() + corner)
	return tool.commit()


func _write(column: int, row: int, vector: Vector3, number: float) -> void:
	_handfuls.set_pixel(column, row, Color(vector.x, vector.y, vector.z, number))
