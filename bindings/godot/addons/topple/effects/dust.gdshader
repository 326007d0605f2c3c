// Draws each cloud as a billowing disc that faces the camera. It is lit, so that it does not glow at night.
shader_type spatial;
render_mode skip_vertex_transform, depth_draw_never, shadows_disabled, specular_disabled, diffuse_lambert_wrap;

#include "common.gdshaderinc"

varying vec2 corner;
varying vec2 billow_at;
varying float radii_above_ground;

float noise(vec2 at) {
	uvec3 cell = uvec3(uvec2(at), 0u);
	vec2 blend = smoothstep(0.0, 1.0, fract(at));
	float low = mix(random(cell).x, random(cell + uvec3(1u, 0u, 0u)).x, blend.x);
	float high = mix(random(cell + uvec3(0u, 1u, 0u)).x, random(cell + uvec3(1u, 1u, 0u)).x, blend.x);
	return mix(low, high, blend.y) - 0.5;
}

// The custom data has the cloud's billow, its life, and the radii from its centre down to the ground.
void vertex() {
	float radius = max(length(MODEL_MATRIX[0].xyz), 0.001);
	vec3 centre = MODELVIEW_MATRIX[3].xyz;
	vec3 up = VIEW_MATRIX[1].xyz;
	corner = VERTEX.xy;
	billow_at = corner * 1.9 + vec2(10.0 + 50.0 * INSTANCE_CUSTOM.x, 10.0 - INSTANCE_CUSTOM.y);
	radii_above_ground = INSTANCE_CUSTOM.z + dot(corner, up.xy);

	// A disc at the front of its ball is not cut by the rubble inside it.
	float depth = max(-centre.z, 0.001);
	float nearer = min(0.9 * radius, 0.8 * depth);
	bool is_orthogonal = PROJECTION_MATRIX[3][3] > 0.5;
	VERTEX = centre + vec3(corner * radius, 0.0);
	VERTEX = is_orthogonal ? VERTEX + vec3(0.0, 0.0, nearer) : VERTEX * (1.0 - nearer / depth);
	NORMAL = normalize(up + vec3(corner * 0.4, 0.6));

	// A cloud thins out as the eye enters it.
	COLOR.a *= clamp(depth / radius - 0.75, 0.0, 1.0);
}

void fragment() {
	float billow = noise(billow_at) + 0.45 * noise(billow_at * 2.4 + billow_at.yx * 0.6);
	float core = clamp(1.0 - dot(corner, corner), 0.0, 1.0);
	float density = smoothstep(0.0, 1.0, core * (0.9 + 1.1 * billow)) * sqrt(core);
	ALBEDO = albedo_from_srgb(COLOR.rgb, OUTPUT_IS_SRGB);
	ALPHA = COLOR.a * density * clamp(radii_above_ground * 3.0 + 0.1, 0.0, 1.0);
}
