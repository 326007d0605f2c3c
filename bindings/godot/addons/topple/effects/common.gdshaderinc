// What the shaders of dust and chips share.

// Returns three numbers from 0 to 1 that depend only on the key.
vec3 random(uvec3 key) {
	uvec3 bits = key * 1664525u + 1013904223u;
	bits += bits.yzx * bits.zxy;
	bits ^= bits >> 16u;
	bits += bits.yzx * bits.zxy;
	return vec3(bits >> 16u) / 65535.0;
}

// The Compatibility renderer takes an albedo in sRGB, and the others take a linear one.
vec3 albedo_from_srgb(vec3 color, bool output_is_srgb) {
	return output_is_srgb ? color : pow(color, vec3(2.2));
}
