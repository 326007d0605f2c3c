@tool
extends RefCounted
## Makes Godot's materials from the descriptions that the native library gives.

const PNG_FIRST_BYTE := 0x89


static func make(description: Dictionary) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.resource_name = description.name
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.albedo_color = description.color
	material.albedo_texture = _texture(description, "color_image")

	material.roughness = description.roughness
	material.metallic = description.metalness
	material.roughness_texture = _texture(description, "roughness_image")
	material.roughness_texture_channel = BaseMaterial3D.TEXTURE_CHANNEL_GREEN
	material.metallic_texture = material.roughness_texture
	material.metallic_texture_channel = BaseMaterial3D.TEXTURE_CHANNEL_BLUE

	material.normal_texture = _texture(description, "normal_image")
	material.normal_enabled = material.normal_texture != null
	material.normal_scale = description.normal_scale

	material.emission = description.emission
	material.emission_enabled = material.emission != Color.BLACK
	material.emission_texture = _texture(description, "emission_image")
	if material.emission_texture:
		material.emission_operator = BaseMaterial3D.EMISSION_OP_MULTIPLY

	material.texture_repeat = description.repeats
	if description.is_pixelated:
		material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST_WITH_MIPMAPS
	else:
		material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
	if description.is_double_sided:
		material.cull_mode = BaseMaterial3D.CULL_DISABLED
	if description.blends:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	elif description.cutoff > 0.0:
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
		material.alpha_scissor_threshold = description.cutoff
	return material


static func _texture(description: Dictionary, key: String) -> ImageTexture:
	var bytes: PackedByteArray = description[key]
	if bytes.is_empty():
		return null
	var image := Image.new()
	var error := image.load_png_from_buffer(bytes) if bytes[0] == PNG_FIRST_BYTE else image.load_jpg_from_buffer(bytes)
	if error != OK:
		push_error("Topple cannot read an image of the material `%s`" % description.name)
		return null
	image.generate_mipmaps(key == "normal_image")
	return ImageTexture.create_from_image(image)
