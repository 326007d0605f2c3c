use super::*;

fn edit(text: &str, change: impl FnOnce(&mut Building)) -> String {
    let old = load(text).unwrap();
    let mut new = old.clone();
    change(&mut new);
    let edited = source(text).edited(&old, &new).unwrap();
    assert_eq!(edited.parse(1), Ok(new));
    edited.text().to_owned()
}

#[track_caller]
fn assert_house_edit(change: impl FnOnce(&mut Building), before: &str, after: &str) {
    assert_eq!(HOUSE.matches(before).count(), 1);
    assert_eq!(edit(HOUSE, change), HOUSE.replace(before, after));
}

#[test]
fn a_fresh_file_is_laid_out_like_the_samples() {
    let mut building = house();
    building.support.pop();
    building.model = Some(FilePath(r"a\b.glb".into()));
    building.parts[1].name = "a \"long\" name ".repeat(4);
    building.materials.insert("lead".into(), dense(8e6));
    let fresh = Source::new("a.ron", &building).unwrap();
    assert_eq!(
        fresh.text(),
        r##"#![enable(implicit_some, unwrap_newtypes)]
Building(
    version: 1,
    support: [Upward],
    seed: 1000,
    model: r#"a\b.glb"#,
    parts: [
        (name: "wall", shape: Box(min: (-3.0, 0.0, -0.15), max: (3.0, 4.2, 0.15))),
        (
            name: r#"a "long" name a "long" name a "long" name a "long" name "#,
            shape: Sphere(radius: 1.0),
            cell: 0.5,
        ),
        (name: "knob", shape: Sphere(radius: 0.2)),
    ],
    materials: {
        "Glass": (density: 2500.0),
        "lead": (density: 8000000.0),
    },
    budgets: (bodies: 0, sleeps: false),
)
"##
    );
    assert_eq!(fresh.parse(1), Ok(building));
}

#[test]
fn one_number_changes_alone() {
    assert_house_edit(|it| it.parts[1].cell = Some(Positive(0.1)), "Some(0.5)", "Some(0.1)");
    let raise = |it: &mut Building| {
        if let Shape::Box { max, .. } = &mut it.parts[0].shape {
            max[1] = 5.0;
        }
    };
    assert_house_edit(raise, "4.20", "5.0");
}

#[test]
fn a_defaulted_field_is_written_in_the_surrounding_style() {
    let margin = Support::Margin { margin: 1.5 };
    assert_house_edit(|it| it.support[1] = margin, "Margin", "Margin(margin: 1.5)");
    assert_house_edit(|it| it.budgets.bodies = 9, "    },\n", "    },\n    budgets: (bodies: 9),\n");
    assert_house_edit(
        |it| it.model = Some(FilePath("m.glb".into())),
        "// lucky\n",
        "// lucky\n    model: \"m.glb\",\n",
    );
    assert_house_edit(|it| it.parts[2].cell = Some(Positive(2.0)), "2e-1)", "2e-1), cell: 2.0");
    assert_eq!(edit("(seed: 3)", |it| it.version = 1), "(version: 1, seed: 3)");
}

#[test]
fn a_nested_default_that_is_not_its_types_own_is_written_whole() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Project {
        #[serde(default = "generous")]
        budgets: Budgets,
    }
    fn generous() -> Budgets {
        Budgets { bodies: 600, sleeps: false }
    }
    let [old, mut new] = [generous(), generous()].map(|budgets| Project { budgets });
    new.budgets.sleeps = true;
    let edited = source("()").edited(&old, &new).unwrap();
    assert_eq!(edited.text(), "(budgets: (bodies: 600, sleeps: true))");
}

#[test]
fn a_removed_item_leaves_the_comments_round_it() {
    assert_house_edit(|it| it.parts[1].cell = None, ",\n         cell: Some(0.5)", "");
    assert_house_edit(|it| it.support.truncate(1), ", /* tuned */ Margin", " /* tuned */");
    assert_house_edit(|it| _ = it.support.remove(0), "Upward, ", "");
    assert_house_edit(
        |it| drop(it.parts.remove(0)),
        "(name: \"wall\", shape: Box(min: (-3, 0, -.15), max: (3, 4.20, .15))), ",
        "",
    );
}

#[test]
fn list_items_keep_their_text_when_neighbours_change() {
    assert_house_edit(
        |it| it.parts.push(ball("new", 1.0)),
        " // no comma",
        ", // no comma\n        (name: \"new\", shape: Sphere(radius: 1.0))",
    );
    assert_house_edit(
        |it| it.parts.insert(1, ball("new", 1.0)),
        "// thin",
        "// thin\n        (name: \"new\", shape: Sphere(radius: 1.0)),",
    );
    let [a, b, c] = ["a", "b", "c"].map(|name| format!("\n (name: \"{name}\", shape: Sphere(radius: 1)), // {name}"));
    let text = format!("(parts: [{a}{b}{c}\n])");
    assert_eq!(edit(&text, |it| it.parts.swap(0, 2)), format!("(parts: [{c}{b}{a}\n])"));
    let remove_one_and_change_the_next = |it: &mut Building| {
        it.parts.remove(0);
        it.parts[0].cell = Some(Positive(2.0));
    };
    assert_eq!(
        edit(&text, remove_one_and_change_the_next),
        format!("(parts: [\n // a{}{c}\n])", b.replace("))", "), cell: Some(2.0))"))
    );
}

#[test]
fn empty_brackets_open_up_in_the_files_own_style() {
    let empty = "(\r\n\tparts: [],\r\n)";
    let filled = "(\r\n\tparts: [\r\n\t\t(name: \"a\", shape: Sphere(radius: 1.0)),\r\n\t],\r\n)";
    assert_eq!(edit(empty, |it| it.parts.push(ball("a", 1.0))), filled);
    assert_eq!(edit(filled, |it| it.parts.clear()), empty);
}

#[test]
fn map_entries_match_without_letter_case() {
    let recase = |it: &mut Building| it.materials = [("glass".into(), dense(2500.0))].into();
    assert_house_edit(recase, "\"Glass\"", "\"glass\"");
    assert_house_edit(
        |it| drop(it.materials.insert("Ash".into(), dense(700.0))),
        "// float glass\n",
        "// float glass\n        \"Ash\": (density: 700.0),\n",
    );
}

#[test]
fn a_list_too_long_for_the_table_still_keeps_its_text() {
    let old: Vec<u32> = (0..50_000).collect();
    let spelled: String = old.iter().map(|number| format!("+{number}, ")).collect();
    let mut new = old.clone();
    (new[0], new[49_999]) = (70_000, 80_000);
    new.remove(25_000);
    let edited = source(&format!("[{spelled}]")).edited(&old, &new).unwrap();
    let expected = format!("[{spelled}]").replace("+0,", "70000,").replace("+49999,", "80000,").replace(" +25000,", "");
    assert!(edited.text() == expected);
}

#[test]
fn what_could_not_be_loaded_again_is_refused() {
    let refusal = |change: fn(&mut Building)| {
        let mut new = house();
        change(&mut new);
        source(HOUSE).edited(&house(), &new).unwrap_err().cause
    };
    assert_eq!(refusal(|it| it.parts[0] = ball("a", f32::NAN)), "cannot save NaN: numbers must be finite");
    assert_eq!(refusal(|it| drop(it.materials.insert("glass".into(), dense(1.0)))), "cannot save \"glass\" twice");
    assert_eq!(refusal(|it| it.parts[0].cell = Some(Positive(0.0))), "a size must be more than zero");
}
