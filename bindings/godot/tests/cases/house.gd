extends "../case.gd"
## The exported house, from the first blast to a walk over what is left.


func test_it_falls_and_a_character_stands_on_the_rubble() -> void:
	add_ground()
	var house := add_building(HOUSE)
	var collapses := listen(house.collapsed)
	var hits := listen(house.hit)
	var lost_parts := listen(house.part_lost)
	var cues := listen(world.cue)
	await run(1.0)
	check(house.is_intact() and house.get_standing() == 1.0, "it stands by itself")

	demolish(house, 7)
	await run(10.0)
	check_within(house.get_standing(), 0.0, 0.25, "the share that stands")
	check(collapses == [[7]], "it collapses once, by the one who blasted it: %s" % [collapses])
	check(hits.any(func(hit: Array) -> bool: return hit[1] == "brick" and hit[3] and hit[4] == 7), "brick is broken")
	check(lost_parts.any(func(lost: Array) -> bool: return lost[0] == "roof"), "the roof is lost")
	check(cues.any(func(cue: Array) -> bool: return cue[0] == ToppleWorld.CueKind.COLLAPSE), "a collapse is cued")
	check(cues.all(func(cue: Array) -> bool: return cue[2].building == house), "cues name the house")

	var heap := _find_heap()
	check_within(heap.y, 0.5, 6.0, "the height of the rubble")
	var character := add_character(heap + Vector3.UP)
	await walk(character, Vector3.ZERO, 1.5)
	check_within(character.position.y - 0.9, heap.y - 0.7, heap.y + 1.0, "the height of the character's feet")
	var start := character.position
	var highest := await walk(character, (start * Vector3(1, 0, 1)).normalized() * 3.0, 2.0)
	check_within(highest, 0.4, 7.0, "the height at which it walks")
	check_within(start.distance_to(character.position), 1.5, 9.0, "how far it walks")


# Returns the highest point of loose rubble on a coarse grid.
func _find_heap() -> Vector3:
	var heap := Vector3.ZERO
	for x: int in range(-3, 4):
		for z: int in range(0, 8):
			var found := world.cast_ray(Vector3(x, 20, z), Vector3(x, 0, z))
			if found and found.state != ToppleBuilding.PieceState.STANDING and found.normal.y > 0.8:
				heap = found.position if found.position.y > heap.y else heap
	return heap
