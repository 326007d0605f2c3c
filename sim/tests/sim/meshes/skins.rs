use super::*;
use crate::scenes::{Yard, assert_near, at, point_blank};

/// Of [`wall_with_window`].
const WALL_AREA: f64 = 28.0 + 20.0 * 0.3;

fn fragments(archetype: &Archetype) -> impl Iterator<Item = &Solid> {
    archetype.chunks().iter().flat_map(|chunk| match archetype.fragments(chunk) {
        [] => std::slice::from_ref(&chunk.solid),
        fragments => fragments,
    })
}

/// A wall with a ledge that is too slight to be a chunk.
fn with_ledge() -> Archetype {
    bake([cuboid([0.0; 3], [12.0, 3.0, 0.4]), cuboid([0.0, 2.0, 0.39], [2.0, 2.04, 0.44])]).archetype
}

#[test]
fn chunks_fragments_and_the_far_form_each_show_all_of_the_surface_once_with_its_uvs() {
    let archetype = bake([wall_with_window()]).archetype;
    assert!(fragments(&archetype).count() > archetype.chunks().len() * 2);
    let far = archetype.coarse_solids().map(|(solid, _)| solid);
    for solids in [solids(&archetype).collect::<Vec<_>>(), fragments(&archetype).collect(), far.collect()] {
        assert_near(outer_area(solids.iter().copied()), WALL_AREA, 1e-3);
        let mut corners = outer_facets(solids).flat_map(|facet| facet.corners);
        assert!(corners.all(|corner| corner.uv.distance(uv_at(corner.position)) < 1e-4));
    }
}

#[test]
fn each_piece_is_drawn_closed_around_its_share_of_the_model() {
    let archetype = bake([wall_with_window()]).archetype;
    for solid in solids(&archetype).chain(fragments(&archetype)) {
        let cone = |facet: Facet| {
            area(&facet) * f64::from(facet.corners[0].normal.dot(facet.corners[0].position - solid.centre())) / 3.0
        };
        assert_near(solid.facets().map(cone).sum::<f64>(), solid.volume(), f64::from(solid.volume()) * 0.01);
    }
}

#[test]
fn cut_faces_reach_into_relief_and_stay_inside_the_model() {
    let archetype = with_ledge();
    assert!(!is_solid_at(&archetype, [1.0, 2.02, 0.42]));
    let cuts = solids(&archetype)
        .chain(fragments(&archetype))
        .flat_map(Solid::facets)
        .filter(|facet| facet.coat == Coat::Interior);
    let proud: Vec<Vec3> =
        cuts.flat_map(|facet| facet.corners).map(|corner| corner.position).filter(|point| point.z > 0.405).collect();
    let is_in_ledge =
        |point: &Vec3| point.cmpge(at(-0.005, 1.995, 0.0)).all() && point.cmple(at(2.005, 2.045, 0.445)).all();
    assert!(!proud.is_empty() && proud.iter().all(is_in_ledge), "{proud:?}");
}

#[test]
fn shards_take_their_share_of_a_panes_skin() {
    let archetype = Arc::new(bake_as(&model("glass"), [cuboid([0.0; 3], [2.0, 2.0, 0.02])]).archetype);
    let mut yard = Yard::seeded(&archetype, 0);
    yard.damage(point_blank(at(1.0, 1.0, 0.02), 40.0)).run(0.1);
    let building = yard.building();
    let shards: Vec<&Solid> = building.pieces().skip(1).map(|piece| piece.solid).collect();
    assert!(shards.len() > 10);
    assert_near(outer_area(shards), 8.0 + 8.0 * 0.02, 1e-3);
}

#[test]
fn a_file_keeps_skins_finishes_and_one_copy_of_each_image() {
    let mut finishes = FINISHES.map(Finish::new);
    finishes.iter_mut().for_each(|finish| finish.image = Some(topple_sim::ImageId::from_index(0)));
    let mut mesh = Arc::new(Mesh::new(vec![wall_with_window()], finishes.into(), vec![[1, 2, 3].into()]).unwrap());
    let mut design = model("stone");
    design.parts.push(design.parts[0].clone());
    design.parts[1].shift(Vec3::X * 5.0);
    let bytes = topple_sim::bake(&design, &MaterialLibrary::default(), &mut mesh).unwrap().archetype.to_bytes();
    let read = Archetype::from_bytes(&bytes).unwrap();
    assert_eq!((read.finishes().len(), read.images().len(), read.to_bytes() == bytes), (2, 1, true));
    assert_near(outer_area(solids(&read)), WALL_AREA * 2.0, 1e-3);
}

#[test]
fn a_scaled_placement_scales_the_skin() {
    let yard = Yard::with(&bake([wall_with_window()]).archetype.into(), 0, |project| project.placed[0].scale = 2.0);
    assert_near(outer_area(solids(yard.building().archetype())), WALL_AREA * 4.0, 1e-2);
}
