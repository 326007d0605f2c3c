extends RefCounted
## One cloud of dust, which grows, drifts and thins out.

const MOST_RADIUS := 8.0
## The drift of a cloud of one metre, in m/s. Larger clouds rise faster.
const BREEZE := Vector3(0.2, 0.5, -0.1)
## These are how quickly the radius catches up with the volume, and how quickly rolling slows, for each second.
const GROWTH := 5.7
const DRAG := 0.9

var at: Vector3
## The volume that broke to make the cloud, in m³.
var volume: float
var color: Color
var ground: Plane
## The speed at which it rolls along the ground. A cloud that only rises has none.
var velocity := Vector3.ZERO
var radius := 0.0
## The share of its lifetime that the cloud has lived, from 0 to 1.
var life := 0.0
## Picks the shape of its billows. It comes from the place, so that the game's random numbers are left alone.
var billow: float


func _init(place: Vector3, broken_volume: float, tint: Color, ground_below: Plane) -> void:
	at = place
	volume = broken_volume
	color = tint
	ground = ground_below
	billow = fposmod((at.x + at.y + at.z) * 3.7, 1.0)


func age(seconds: float) -> void:
	life += seconds / (1.1 + 0.45 * get_full_radius())
	radius = lerpf(get_full_radius() * (0.8 + 0.7 * life), radius, exp(-GROWTH * seconds))
	at += (velocity if is_rolling() else BREEZE * sqrt(radius)) * seconds
	velocity *= exp(-DRAG * seconds)


func is_rolling() -> bool:
	return velocity != Vector3.ZERO


func get_full_radius() -> float:
	return minf(0.35 + 2.3 * volume ** (1.0 / 3.0), MOST_RADIUS)


## Returns how visible the cloud is. The least visible one gives way to a new cloud.
func get_prominence() -> float:
	return get_full_radius() * (1.0 - life) ** 2
