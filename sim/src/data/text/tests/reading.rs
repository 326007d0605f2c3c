use super::super::FieldPath;
use super::*;

#[test]
fn every_encoding_and_line_ending_reads_alike_and_is_kept() {
    let accented = HOUSE.replace("corner", "café 🏠").replace("    ", "\t\u{a0}");
    for newline in ["\n", "\r\n", "\r"] {
        for mark in ["", "\u{feff}"] {
            let text = format!("{mark}{}", accented.replace('\n', newline));
            let encoders: [fn(&str) -> Vec<u8>; 3] = [
                |text| text.into(),
                |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
                |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            ];
            for (encode, is_utf16) in encoders.into_iter().zip([false, true, true]) {
                if is_utf16 && mark.is_empty() {
                    let refusal = Source::from_bytes("a.ron", &encode(&text)).unwrap_err();
                    assert!(refusal.place.is_some() && refusal.help.unwrap().ends_with("save the file as UTF-8"));
                    continue;
                }
                let source = Source::from_bytes("a.ron", &encode(&text)).unwrap();
                assert_eq!(source.parse(1), Ok(house()));
                assert_eq!(source.to_bytes(), encode(&text));

                let reseeded = Building { seed: 8, ..house() };
                let edited = source.edited(&house(), &reseeded).unwrap();
                assert_eq!(edited.to_bytes(), encode(&text.replace("1_000", "8")));
            }
        }
    }
}

#[test]
fn other_spellings_mean_the_same() {
    for (written, respelled) in [
        ("Building(", "#![enable(implicit_some)]\n("),
        ("1_000", "1e3"),
        ("1_000", "+1000.00"),
        ("1_000", "0x3e8"),
        ("1_000", "Some(1000)"),
        ("Upward", "Upward ( )"),
        ("Margin", "Margin()"),
        ("/* tuned */", "/* a /* nested */ one */"),
        ("(-3, 0, -.15)", "[-3., 0, -15e-2,]"),
        ("Some(0.5)", "0.5"),
        ("(name: \"cap\"", "Part(name: r#\"cap\"#"),
        ("\"knob\"", "\"kn\\u{6f}\\x62\", cell: None"),
    ] {
        assert!(HOUSE.contains(written));
        let text = HOUSE.replace(written, respelled);
        assert_eq!(load(text), Ok(house()), "{respelled}");
    }
}

#[test]
fn a_seed_keeps_all_its_digits() {
    assert_eq!(load("(seed: 18446744073709551615.0)").unwrap().seed, u64::MAX);
}

#[test]
fn only_a_file_path_keeps_its_backslashes() {
    let model = |path: &str| load(format!("(model: \"{path}\")")).unwrap().model.unwrap().0;
    for path in [r"models\tower.glb", r"..\models\x.glb", r"new\roof\0.glb", r"models\x64.glb", r"\\server\a.glb"] {
        assert_eq!(model(path), path);
    }
    for (written, meant) in [
        (r"bob\'s house.gltf", "bob's house.gltf"),
        (r"models\\tower.glb", r"models\tower.glb"),
        (r"models\\bob\x27s caf\u{e9} caf\xc3\xa9.glb", r"models\bob's café café.glb"),
        ("models/\\\n    tower.glb", "models/tower.glb"),
    ] {
        assert_eq!(model(written), meant);
    }
    assert_eq!(source(r#""a\tb""#).parse(1), Ok("a\tb".to_owned()));
}

#[test]
fn a_field_path_finds_its_value_or_the_nearest_ancestor() {
    let position = |path: FieldPath| {
        let place = source(HOUSE).diagnostic(&path, "bad").place.unwrap();
        let underlined = &place.line_text[place.underlined_bytes()];
        format!("{path} {}:{} {underlined}", place.line, place.column)
    };
    let root = FieldPath::root();
    let part = |index| root.field("parts").index(index);
    assert_eq!(
        [
            position(part(0).field("shape").field("max").index(1)),
            position(part(1).field("cell")),
            position(root.field("support").index(1).field("margin")),
            position(root.field("materials").key("glass").field("density")),
            position(root.field("budgets").field("bodies")),
        ],
        [
            "parts[0].shape.max[1] 8:64 4.20",
            "parts[1].cell 11:21 0.5",
            "support[1].margin 4:35 Margin",
            "materials[\"glass\"].density 15:28 2.5e3",
            "budgets.bodies 2:1 Building",
        ]
    );
}
