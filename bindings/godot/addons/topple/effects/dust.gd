extends MultiMeshInstance3D
## Clouds of dust, as in Topple's editor: few, thin and short-lived, so that they never hide what made them.

const Cloud := preload("cloud.gd")
const SHADER := preload("dust.gdshader")
const MOST_CLOUDS := 20
const MOST_OPACITY := 0.65
## Less than this many m³ raises nothing that can be seen.
const LEAST_VOLUME := 0.002
## What a landing grinds up, in m³.
const VOLUME_PER_JOULE := 1e-5
## The share of the usual dust that these patterns raise.
const DUSTINESS: Dictionary[String, float] = {"glass": 0.0, "metal": 0.0, "wood": 0.25}
## All dust is mostly of this colour, and a third of its material's.
const PALE := Color(0.88, 0.83, 0.75)
## Dust that rises within a cloud, while that is in this share of its life, joins it.
const JOINING_LIFE := 0.3
## A new cloud replaces only one that has less than this share of its prominence.
const YIELDING_SHARE := 0.45

## A landing of this many joules drives a ring of this many clouds out along the ground.
const SURGE_JOULES := 60000.0
const SURGE_CLOUDS := 7
## They start at this many m/s for each metre of their radius.
const SURGE_SPEED := 2.6
## They are thinner than other clouds, because they pass between the viewer and the fall.
const SURGE_OPACITY := 0.7

var _clouds: Array[Cloud] = []


## Returns how many m³ of a cue turn to dust.
static func volume_of(kind: ToppleWorld.CueKind, details: Dictionary) -> float:
	var volume: float = details.volume
	var joules: float = details.joules
	match kind:
		ToppleWorld.CueKind.BREAK, ToppleWorld.CueKind.CRUMBLE:
			return volume * _dustiness_of(details)
		ToppleWorld.CueKind.IMPACT:
			return minf(joules * VOLUME_PER_JOULE, volume) * _dustiness_of(details)
	return 0.0


func _init(render_layers: int) -> void:
	var material := ShaderMaterial.new()
	material.shader = SHADER
	var quad := QuadMesh.new()
	quad.size = Vector2(2.0, 2.0)
	quad.material = material
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.use_colors = true
	multimesh.use_custom_data = true
	multimesh.mesh = quad
	multimesh.instance_count = MOST_CLOUDS
	multimesh.visible_instance_count = 0
	layers = render_layers
	cast_shadow = SHADOW_CASTING_SETTING_OFF
	gi_mode = GI_MODE_DISABLED


func _process(delta: float) -> void:
	if _clouds.is_empty():
		return
	for cloud: Cloud in _clouds:
		cloud.age(delta)
	_clouds = _clouds.filter(func(cloud: Cloud) -> bool: return cloud.life < 1.0)
	_show_clouds()


func raise(kind: ToppleWorld.CueKind, at: Vector3, details: Dictionary, ground: Plane) -> void:
	var material_color: Color = details.color
	var joules: float = details.joules
	var added := Cloud.new(at, volume_of(kind, details), PALE.lerp(material_color, 1.0 / 3.0), ground)
	if kind == ToppleWorld.CueKind.IMPACT and joules * _dustiness_of(details) >= SURGE_JOULES:
		_surge(added)
	for cloud: Cloud in _clouds:
		var is_within := cloud.at.distance_to(at) < 0.8 * cloud.get_full_radius()
		if is_within and cloud.life < JOINING_LIFE and not cloud.is_rolling():
			cloud.volume += added.volume
			return
	_add(added)


func clear() -> void:
	_clouds.clear()
	_show_clouds()


static func _dustiness_of(details: Dictionary) -> float:
	return DUSTINESS.get(details.pattern, 1.0)


# Sends a ring of clouds out from a landing. One that has only just left there grows instead.
func _surge(landing: Cloud) -> void:
	var has_grown := false
	for cloud: Cloud in _clouds:
		var is_near := cloud.at.distance_to(landing.at) < 3.0 * Cloud.MOST_RADIUS
		if is_near and cloud.life < JOINING_LIFE and cloud.is_rolling():
			cloud.volume += landing.volume / SURGE_CLOUDS
			has_grown = true
	if has_grown:
		return
	for index: int in SURGE_CLOUDS:
		var cloud := Cloud.new(landing.at, landing.volume, landing.color, landing.ground)
		cloud.billow = float(index) / SURGE_CLOUDS
		var outward := Vector3.RIGHT.rotated(Vector3.UP, landing.at.x + cloud.billow * TAU)
		cloud.velocity = outward * cloud.get_full_radius() * SURGE_SPEED
		_add(cloud)


func _add(added: Cloud) -> void:
	if _clouds.size() < MOST_CLOUDS:
		_clouds.append(added)
		return
	var least := INF if added.is_rolling() else added.get_prominence() * YIELDING_SHARE
	var replaced := -1
	for index: int in _clouds.size():
		if not _clouds[index].is_rolling() and _clouds[index].get_prominence() < least:
			least = _clouds[index].get_prominence()
			replaced = index
	if replaced >= 0:
		_clouds[replaced] = added


func _show_clouds() -> void:
	var bounds := AABB()
	for index: int in _clouds.size():
		var cloud := _clouds[index]
		var radii_above_ground := minf(cloud.ground.distance_to(cloud.at) / maxf(cloud.radius, 0.01), 2.0)
		multimesh.set_instance_transform(index, Transform3D(Basis.from_scale(Vector3.ONE * cloud.radius), cloud.at))
		multimesh.set_instance_color(index, Color(cloud.color, _opacity_of(cloud)))
		multimesh.set_instance_custom_data(index, Color(cloud.billow, cloud.life, radii_above_ground, 0.0))
		var own := AABB(cloud.at, Vector3.ZERO).grow(cloud.radius)
		bounds = own if index == 0 else bounds.merge(own)
	multimesh.visible_instance_count = _clouds.size()
	# The shader turns each quad to the camera, so the quads' own box would cull them too soon.
	multimesh.custom_aabb = bounds


func _opacity_of(cloud: Cloud) -> float:
	# Clouds that share a place share its opacity.
	var crowd := 0.0
	for other: Cloud in _clouds:
		crowd += maxf(1.0 - other.at.distance_to(cloud.at) / (other.radius + 0.001), 0.0) * (1.0 - other.life)
	var fade := minf(cloud.life * 20.0, 1.0) * (1.0 - cloud.life) ** 1.3
	return MOST_OPACITY * fade * (SURGE_OPACITY if cloud.is_rolling() else 1.0) / maxf(crowd, 1.0) ** 0.7
