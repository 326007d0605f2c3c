use super::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Text to scatter through a file: every kind of token, and some broken ones.
const SCRAPS: [&str; 24] = [
    "(", ")", "[", "]", "{", "}", ",", ":", "\"", "\\", "r#\"", "/*", "*/", "//", "\r", "\n", "é", "-", "e9", "0x",
    "#!", "Some(", "\\u{", "\u{feff}",
];

fn change(building: &mut Building, (kind, place, number, name): (u8, usize, f32, String)) {
    let parts = &mut building.parts;
    let index = place % parts.len().max(1);
    match kind {
        0 => building.seed = place as u64,
        1 => building.budgets.sleeps ^= true,
        2 => building.model = (place % 3 > 0).then(|| FilePath(name.replace('\r', ""))),
        3 => building.support.push(Support::Margin { margin: number }),
        4 => building.support.truncate(place % 3),
        5 => building.support.reverse(),
        6 => drop(building.materials.insert(format!("m{}", place % 3), dense(number))),
        7 => drop(building.materials.pop_first()),
        8 => parts.insert(place % (parts.len() + 1), ball(&name, number)),
        _ if parts.is_empty() => {}
        9 => drop(parts.remove(index)),
        10 => parts.swap(0, index),
        11 => parts[index].name = name,
        12 => parts[index].shape = Shape::Sphere { radius: number },
        _ => parts[index].cell = (number > 0.0).then_some(Positive(number)),
    }
}

fn changes() -> impl Strategy<Value = Vec<(u8, usize, f32, String)>> {
    let number = any::<u32>().prop_map(f32::from_bits);
    let number = number.prop_filter("finite", |it| it.is_finite());
    let name = vec(any::<char>(), 0..6).prop_map(String::from_iter);
    vec((0..14_u8, any::<usize>(), number, name), 1..6)
}

/// A list with the given gaps before, between and after its tokens, and the comments in it.
fn commented_list(numbers: &[u8], gaps: &[u8]) -> (String, Vec<String>) {
    let tokens = numbers.iter().flat_map(|it| [",".into(), it.to_string()]);
    let mut tokens: Vec<String> = tokens.skip(1).collect();
    tokens.extend((!numbers.is_empty() && gaps[0] < 3).then(|| ",".into()));
    tokens.push("]".into());
    let (mut text, mut comments) = (String::from("["), Vec::new());
    for (index, (token, gap)) in tokens.iter().zip(gaps).enumerate() {
        let gap = ["", " ", "\r\n\t", " //@\n", "/*@*/", "\n/*@\n*/ "][usize::from(*gap)];
        let comment = format!("<{index}>");
        text += &(gap.replace('@', &comment) + token);
        comments.extend(gap.contains('@').then_some(comment));
    }
    (text, comments)
}

proptest! {
    #![proptest_config(ProptestConfig {
        failure_persistence: None,
        rng_seed: RngSeed::Fixed(7),
        ..ProptestConfig::default()
    })]

    #[test]
    fn edits_read_back_and_keep_the_comments(rounds in vec(changes(), 1..4)) {
        let (mut file, mut old) = (source(HOUSE), house());
        let mut comments = vec![
            "// The corner house.", "// lucky", "// The front.", "// thin", "/* last */",
            "// no comma", "/* tuned */", "// float glass",
        ];
        for changes in rounds {
            let mut new = old.clone();
            changes.into_iter().for_each(|it| change(&mut new, it));
            // An empty `support` or `materials` is removed, with the comments inside it.
            comments.retain(|&it| it != "/* tuned */" || !new.support.is_empty());
            comments.retain(|&it| it != "// float glass" || !new.materials.is_empty());

            file = file.edited(&old, &new).unwrap();
            prop_assert_eq!(file.parse(1), Ok(new.clone()));
            prop_assert_eq!(Source::new("a.ron", &new).unwrap().parse(1), Ok(new.clone()));
            for comment in &comments {
                prop_assert_eq!(file.text().matches(comment).count(), 1, "{}", file.text());
            }
            old = new;
        }
    }

    #[test]
    fn comments_survive_wherever_they_stand(
        old in vec(0..5_u8, 0..6),
        new in vec(0..5_u8, 0..6),
        gaps in vec(0..6_u8, 12),
    ) {
        let (text, comments) = commented_list(&old, &gaps);
        let edited = source(&text).edited(&old, &new).unwrap();
        prop_assert_eq!(edited.parse(1), Ok(new));
        for comment in &comments {
            prop_assert_eq!(edited.text().matches(comment).count(), 1, "{}", edited.text());
        }
    }

    #[test]
    fn arbitrary_bytes_are_kept_or_placed(bytes in vec(any::<u8>(), 0..24)) {
        match Source::from_bytes("a.ron", &bytes) {
            Ok(source) => prop_assert_eq!(source.to_bytes(), bytes),
            Err(error) => prop_assert!(error.place.is_some()),
        }
    }

    #[test]
    fn a_damaged_file_is_editable_or_its_error_is_placed(
        damage in vec((0..HOUSE.len(), 0..3_usize, 0..SCRAPS.len()), 1..4),
    ) {
        let mut text = HOUSE.to_owned();
        for (at, cut, scrap) in damage {
            let range = text.floor_char_boundary(at)..text.floor_char_boundary(at + cut);
            text.replace_range(range, SCRAPS[scrap]);
        }
        match load(&text) {
            Ok(old) => {
                let edited = source(&text).edited(&old, &house()).unwrap();
                prop_assert_eq!(edited.parse(1), Ok(house()));
            }
            Err(error) => prop_assert!(error.place.is_some()),
        }
    }
}
