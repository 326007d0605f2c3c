// Puts each chip where it is by now: it flies, bounces once on the ground, lies there, and shrinks away.
shader_type spatial;
render_mode specular_disabled;

#include "common.gdshaderinc"

// A bounce keeps these shares of the speed into the ground, and along it.
const float BOUNCE = 0.3;
const float SLIDE = 0.45;
const float SHRINKING_SECS = 1.0;

// `chips.gd` writes a row for each instance.
uniform sampler2D handfuls : filter_nearest;
uniform float clock_secs;
uniform float lifetime_secs;
uniform vec3 gravity;

varying flat vec3 color;

// Returns a point in the unit ball. Points are denser towards the middle.
vec3 in_ball(vec3 chance) {
	float height = 2.0 * chance.x - 1.0;
	vec2 around = vec2(cos(chance.y * TAU), sin(chance.y * TAU)) * sqrt(max(1.0 - height * height, 0.0));
	return vec3(around.x, height, around.y) * sqrt(chance.z);
}

vec3 turned(vec3 point, vec3 axis, float angle) {
	return mix(axis * dot(axis, point), point, cos(angle)) + cross(axis, point) * sin(angle);
}

// Moves a chip for this long, or until it meets the ground, and returns the seconds that it flew.
float fly(inout vec3 at, inout vec3 velocity, vec4 ground, float most_secs) {
	float height = max(dot(ground.xyz, at) - ground.w, 0.0);
	float rising = dot(ground.xyz, velocity);
	float pull = max(-dot(ground.xyz, gravity), 0.001);
	float secs = min((rising + sqrt(rising * rising + 2.0 * pull * height)) / pull, most_secs);
	at += (velocity + 0.5 * gravity * secs) * secs;
	velocity += gravity * secs;
	return secs;
}

void vertex() {
	vec4 place_and_time = texelFetch(handfuls, ivec2(0, INSTANCE_ID), 0);
	vec4 velocity_and_scatter = texelFetch(handfuls, ivec2(1, INSTANCE_ID), 0);
	vec4 ground = texelFetch(handfuls, ivec2(2, INSTANCE_ID), 0);
	vec4 size_and_radius = texelFetch(handfuls, ivec2(3, INSTANCE_ID), 0);
	vec4 color_and_count = texelFetch(handfuls, ivec2(4, INSTANCE_ID), 0);
	uvec2 chip = uvec2(uint(INSTANCE_ID), uint(UV.x + 0.5));
	vec3 outward = in_ball(random(uvec3(chip, 0u)));
	vec3 astray = in_ball(random(uvec3(chip, 1u)));
	vec3 chance = random(uvec3(chip, 2u));
	float age = clock_secs - place_and_time.w;

	vec3 at = place_and_time.xyz + outward * size_and_radius.w;
	at -= ground.xyz * min(dot(ground.xyz, at) - ground.w, 0.0);
	vec3 velocity = velocity_and_scatter.xyz * (0.6 + 0.4 * chance.x) + (outward + astray) * velocity_and_scatter.w / 2.0;
	float flown_secs = fly(at, velocity, ground, age);
	vec3 into_ground = ground.xyz * dot(ground.xyz, velocity);
	velocity = (velocity - into_ground) * SLIDE - into_ground * BOUNCE;
	flown_secs += fly(at, velocity, ground, age - flown_secs);

	float shown = UV.x < color_and_count.w ? clamp((lifetime_secs - age) / SHRINKING_SECS, 0.0, 1.0) : 0.0;
	vec3 size = size_and_radius.xyz * (0.25 + 0.75 * chance.y * chance.y * chance.y) * shown;
	VERTEX = at + turned(VERTEX * size, normalize(astray + 0.001), chance.z * TAU + 9.0 * flown_secs);
	color = albedo_from_srgb(min(color_and_count.rgb * (0.8 + 0.35 * chance.z), 1.0), OUTPUT_IS_SRGB);
}

void fragment() {
	// The faces share their vertices, so each takes its normal from its slope on the screen.
	vec3 normal = normalize(cross(normalize(dFdx(VERTEX)), normalize(dFdy(VERTEX))));
	NORMAL = dot(normal, VIEW) < 0.0 ? -normal : normal;
	ALBEDO = color;
}
