use super::{Simulation, draw, picture, scene};
use crate::support::cli::Folder;
use topple_sim::design::Region;
use topple_sim::math::Vec3;
use topple_sim::{Damage, Shot};

/// Two-metre boxes in one place, each in a primary colour of its own.
fn wall_with_variants() -> Folder {
    let folder = Folder::empty();
    let mut obj = "mtllib wall.mtl\n".to_owned();
    for (name, color) in [("Wall", "grey"), ("Wall_damaged", "red"), ("Wall_LOD1", "green"), ("Wall_rubble", "red")] {
        obj += &format!("o {name}\nusemtl {color}\n");
        obj.extend((0..8).map(|bits| format!("v {} {} {}\n", (bits & 1) * 2 - 1, bits & 2, (bits & 4) / 2 - 1)));
        let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        obj.extend(faces.map(|face| face.map(|corner| corner - 8)).map(|[a, b, c, d]| format!("f {a} {b} {c} {d}\n")));
    }
    folder.write("wall.obj", obj);
    folder.write("wall.mtl", "newmtl grey\nKd 0.5 0.5 0.5\nnewmtl red\nKd 1 0 0\nnewmtl green\nKd 0 1 0\n");
    folder.json("import wall.obj -o wall.ron --material concrete");
    folder
}

#[test]
fn a_model_s_own_lod_damage_and_rubble_are_drawn_when_they_are_due() {
    let Some(mut picture) = picture() else { return };
    let scene = scene(wall_with_variants().path("wall.ron"));
    let mut red_and_green = |simulation: &Simulation| {
        let image = draw(&mut picture, &simulation.request());
        [0, 1].map(|channel| image.rgba.chunks(4).any(|pixel| pixel[channel] > 100 && pixel[1 - channel] < 60))
    };
    let mut simulation = Simulation::new(&scene);
    let near = simulation.camera;
    assert_eq!(red_and_green(&simulation), [false, false]);
    simulation.camera.distance = 60.0;
    assert_eq!(red_and_green(&simulation), [false, true]);

    simulation.camera = near;
    let mut knock = Shot::new(Vec3::new(0.0, 1.0, 1.4), Vec3::Y);
    knock.speed = 12.0;
    assert_eq!(red_and_green(simulation.damage(knock).step(5)), [true, false]);

    let mut simulation = Simulation::new(&scene);
    simulation
        .damage(Damage::Remove(Region::Box { min: Vec3::splat(-9.0), max: Vec3::splat(9.0) }))
        .step(1)
        .effects
        .clear();
    assert_eq!(red_and_green(&simulation), [true, false]);
}
