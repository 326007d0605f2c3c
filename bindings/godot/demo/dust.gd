extends Node3D
## Raises a puff of dust for each of Topple's cues that is large enough.

const PUFFS := 24
const LEAST_MASS_KG := 20.0

var _puffs: Array[CPUParticles3D] = []
var _next := 0


func _ready() -> void:
	var mesh := _make_mesh()
	var fade := Gradient.new()
	fade.colors = PackedColorArray([Color(0.72, 0.66, 0.58, 0.3), Color(0.72, 0.66, 0.58, 0.0)])
	for index: int in PUFFS:
		var puff := CPUParticles3D.new()
		puff.emitting = false
		puff.one_shot = true
		puff.amount = 5
		puff.lifetime = 1.8
		puff.explosiveness = 1.0
		puff.mesh = mesh
		puff.color_ramp = fade
		puff.emission_shape = CPUParticles3D.EMISSION_SHAPE_SPHERE
		puff.spread = 180.0
		puff.gravity = Vector3.UP * 0.2
		puff.initial_velocity_max = 1.2
		add_child(puff)
		_puffs.append(puff)
	ToppleWorld.of(self).cue.connect(_on_cue)


func _on_cue(kind: ToppleWorld.CueKind, at: Vector3, details: Dictionary) -> void:
	if kind == ToppleWorld.CueKind.GROAN or details.mass < LEAST_MASS_KG or _puffs[_next].emitting:
		return
	var spread: float = details.spread
	_puffs[_next].global_position = at
	_puffs[_next].emission_sphere_radius = clampf(spread, 0.3, 2.0)
	_puffs[_next].restart()
	_next = (_next + 1) % PUFFS


static func _make_mesh() -> Mesh:
	var texture := GradientTexture2D.new()
	texture.gradient = Gradient.new()
	texture.gradient.colors = PackedColorArray([Color.WHITE, Color(1.0, 1.0, 1.0, 0.0)])
	texture.fill = GradientTexture2D.FILL_RADIAL
	texture.fill_from = Vector2(0.5, 0.5)
	texture.fill_to = Vector2(1.0, 0.5)
	var material := StandardMaterial3D.new()
	material.albedo_texture = texture
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	var quad := QuadMesh.new()
	quad.size = Vector2(1.8, 1.8)
	quad.material = material
	return quad
