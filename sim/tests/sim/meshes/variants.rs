use super::*;
use crate::scenes::{Yard, assert_near, at, point_blank};
use topple_sim::archetype::Purpose;

fn post() -> Object {
    named("Post", cuboid([0.0; 3], [1.0, 3.0, 1.0]))
}

#[test]
fn lods_and_rubble_are_kept_apart_and_objects_without_a_lod_fill_in() {
    let beam = named("Beam_LOD0", cuboid([1.0, 2.0, 0.0], [5.0, 3.0, 1.0]));
    let far = named("Beam_LOD1", of_quads([sides([1.0, 2.0, 0.0], [5.0, 3.0, 1.0])[5]]));
    let heap = named("Heap_rubble", cuboid([0.0; 3], [2.0, 0.5, 2.0]));
    let archetype = bake([post(), beam, far, heap]).archetype;
    assert_near(archetype.volume(), 7.0, 1e-3);
    let areas = archetype
        .stand_ins()
        .iter()
        .map(|own| (own.purpose, own.facets().map(|facet| area(&facet)).sum::<f64>().round()));
    assert_eq!(areas.collect::<Vec<_>>(), [(Purpose::Lod(1), 14.0 + 4.0), (Purpose::Rubble, 12.0)]);
}

#[test]
fn a_damaged_variant_is_shared_out_among_the_same_chunks() {
    let archetype =
        bake([post(), named("Post_damaged", as_trim(cuboid([0.02, 0.0, 0.0], [0.98, 3.0, 1.0])))]).archetype;
    assert_near(archetype.volume(), 3.0, 1e-4);
    let damaged = || archetype.chunks().ids().map(|chunk| archetype.damaged(chunk).unwrap());
    assert_near(outer_area(damaged()), 6.0 + 8.0 * 0.96, 1e-3);
    assert!(outer_facets(damaged()).all(|facet| facet.coat == Coat::Finish(FinishId::from_index(1))));
    assert!(bake([post()]).archetype.damaged(Id::from_index(0)).is_none());
}

#[test]
fn a_debris_set_is_what_its_object_breaks_into_wherever_it_was_modelled() {
    for x in [0.0, 20.0] {
        // They overlap a little, and do not fill the post.
        let debris = |i: u8| cuboid([x + 0.05, f32::from(i), 0.0], [x + 0.95, (f32::from(i) + 1.2).min(3.0), 1.0]);
        let set = (0..3).map(|i| named(&format!("Post_debris.00{i}"), as_trim(debris(i))));
        let archetype = Arc::new(bake_as(&model("plaster"), set.chain([post()])).archetype);
        let [chunk] = &**archetype.chunks() else { panic!("{archetype:?}") };
        let fragments = archetype.fragments(chunk);
        assert_eq!(fragments.len(), 3);
        assert_near(fragments.iter().map(Solid::volume).sum::<f32>(), 3.0, 1e-4);
        assert!(outer_facets(fragments).all(|facet| facet.coat == Coat::Finish(FinishId::from_index(1))));

        let mut yard = Yard::seeded(&archetype, 0);
        yard.damage(point_blank(at(0.5, 1.5, 1.0), 60.0)).run(2.0);
        assert_eq!(yard.building().pieces().count(), 4);
    }
}

#[test]
fn debris_that_is_named_after_no_object_is_reported() {
    let warnings = bake([post(), named("Pots_debris", cuboid([0.0; 3], [1.0; 3]))]).warnings;
    assert!(matches!(&warnings[..], [warning] if warning.cause.contains("`Pots_debris`")), "{warnings:?}");
}
