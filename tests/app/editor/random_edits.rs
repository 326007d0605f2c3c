//! Seeded sequences of the edits that the editor makes, with saves, undos and redos among them.

use crate::support::yard;
use topple::project::document::{Document, History, OnDisk, PlacementIndex};
use topple::project::edits::buildings;
use topple::project::edits::{Body, Change, Kind, Mirror, RoofStyle, Sketch, Style, Surface, parts};
use topple_sim::design::{Brush, Design, Placement, Stroke};
use topple_sim::math::Vec3;
use topple_sim::text::Source;
use topple_sim::{Id, PartId};

struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count.max(1)
    }

    fn metres(&mut self) -> f32 {
        self.below(81) as f32 / 10.0 - 4.0
    }

    fn point(&mut self) -> Vec3 {
        Vec3::new(self.metres(), self.metres().abs(), self.metres())
    }

    fn change(&mut self) -> Change {
        match self.below(4) {
            0 => Change::Move(self.point()),
            1 => Change::Turn { axis: self.below(3), degrees: self.metres() * 45.0 },
            2 => Change::Scale(1.0 + self.metres() / 8.0),
            _ => Change::Stretch { axis: self.below(3), side: self.metres().signum(), by: self.metres() },
        }
    }
}

fn edit(document: &mut Document, dice: &mut Dice) {
    let chosen = document.buildings.keys().nth(dice.below(document.buildings.len())).cloned();
    let Some(name) = chosen.filter(|_| dice.below(25) > 0) else {
        let name = document.free_building_name("new");
        let file = document.building_file(&name, |path| Source::new(path, &buildings::plot())).expect("a good name");
        document.buildings.insert(name, file);
        return;
    };
    let placement = dice.below(document.project.get().placed.len());
    match dice.below(24) {
        0 => document.delete_building(&name),
        1 => {
            let new = document.free_building_name("Café");
            let file = document.copy_of_building(&name, &new).expect("a good name");
            document.rename_building(&name, new, file);
        }
        2 | 3 => document.project.edit().placed.push(Placement::new(name)),
        4 => document.delete_placement(PlacementIndex(placement)),
        5 => {
            if let Some(placed) = document.project.edit().placed.get_mut(placement) {
                *placed = dice.change().of_placement(placed, &Body::between(Vec3::ZERO, Vec3::ONE));
            }
        }
        6 => {
            document.materials.edit().materials.entry("brick".into()).or_default().density =
                Some(2000.0 + dice.metres())
        }
        _ => {
            let building = document.buildings.get_mut(&name).expect("the chosen one").edit();
            let id = PartId::from_index(dice.below(building.parts.len()));
            let (part, body) = (building.parts[id.index()].clone(), Body::of_part(building, id, None));
            match (dice.below(10), body) {
                (6, Some(body)) => Mirror { axis: dice.below(3), through: body.centre }.parts(building, &[id]),
                (0, _) => _ = parts::delete(building, id),
                (1, _) => document.rename_part(&name, id, "wall \"A\""),
                (2, _) => _ = topple::project::edits::repeat_top_storey(building, None),
                (3, Some(body)) => _ = parts::duplicate(building, id, &body),
                (4, Some(body)) => building.parts[id.index()] = dice.change().of_part(&part, &body),
                (5, _) => {
                    let mut stroke = Stroke::fill(Brush::Material { name: "wood".into() });
                    stroke.part = Some(part.name);
                    building.paint.push(stroke);
                }
                _ => {
                    let (kind, from) = (Kind::ALL[dice.below(Kind::ALL.len())], dice.point());
                    let to = [from, dice.point().with_y(from.y)][dice.below(2)];
                    let corners = [from, to, dice.point().with_y(from.y), dice.point().with_y(from.y), from];
                    let sketch = Sketch {
                        style: Style { roof: RoofStyle::ALL[dice.below(4)].1, ..Style::default() },
                        surface: Surface { normal: Vec3::Z, depth: 0.3 },
                        corners: &corners,
                        kind,
                        from,
                        to,
                        on: body.map(|body| (id, body)),
                        height: 3.0,
                        material: None,
                        kit: &[],
                    };
                    sketch.draft(building).and_then(|draft| draft.apply(building));
                }
            }
        }
    }
}

#[test]
fn random_edits_stay_valid_and_fully_undone_give_back_the_same_bytes() {
    for seed in 0..24 {
        let folder = yard::folder();
        folder.write(yard::WALL, format!("\u{feff}{}", folder.read(yard::WALL).replace('\n', "\r\n")));
        if seed % 2 == 0 {
            folder.rename(yard::MATERIALS, "aside.ron");
        }
        let (before, document) = (folder.files("yard"), Document::open(&folder.path("yard")).unwrap());
        let (mut on_disk, mut history, mut dice) = (OnDisk::of(&document).unwrap(), History::new(document), Dice(seed));
        for step in 1..=60 {
            match dice.below(10) {
                0 => history.undo(),
                1 => history.redo(),
                _ => {
                    let mut work = history.current().clone();
                    edit(&mut work.document, &mut dice);
                    history.edit("an edit", work);
                }
            }
            history.end_gesture();
            let current = &history.current().document;
            current.buildings.values().for_each(|file| assert_eq!(file.get().validate(), Ok(()), "seed {seed}"));
            assert!(current.project.get().placed.iter().all(|placed| current.buildings.contains_key(&placed.building)));
            if step % 15 == 0 {
                on_disk.save(current).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
                let read = Document::open(&folder.path("yard")).unwrap();
                assert!(
                    read.buildings
                        .values()
                        .map(|file| file.get())
                        .eq(current.buildings.values().map(|file| file.get()))
                );
                assert_eq!(
                    (read.project.get(), read.materials.get()),
                    (current.project.get(), current.materials.get())
                );
            }
        }
        let edited = folder.files("yard");
        assert!(edited != before);
        let (_, edits) = history.entries();
        for (count, files) in [(0, &before), (edits, &edited)] {
            history.go_to(count);
            on_disk.save(&history.current().document).unwrap();
            assert!(folder.files("yard") == *files, "seed {seed}, after {count} edits");
        }
    }
}
