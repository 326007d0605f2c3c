use super::super::MAX_NESTING;
use super::*;

/// Each case is a file on one line and its message on the next.
fn assert_messages(cases: &str) {
    let lines: Vec<&str> = cases.trim().lines().map(str::trim).collect();
    for [text, expected] in lines.as_chunks().0 {
        let message = load(text.replace('¶', "\r\n")).unwrap_err().to_string();
        assert_eq!(message, format!("a.ron:{expected}"), "{text}");
    }
}

#[test]
fn syntax_errors_point_at_their_cause() {
    assert_messages(
        r#"
        // nothing
        1:1: the file is empty
        (seed: 1¶ version: 1)
        1:9: a comma is missing here
        (seed: ¶ version: 1)
        1:2: `seed` has no value
        (seed: , version: 1)
        1:8: a value is missing here
        (¶seed = 1)
        2:6: `=` does not belong here (write `:` between a name and its value)
        (model: “é”)
        1:9: `“` is a curly quote (put text in straight quotes: "like this")
        (parts: [(name: "a, like: "b")])
        1:17: this text is never closed with `"`
        (model: "models\")
        1:9: this text is never closed with `"` (a backslash before a quote keeps the text open)
        (seed: 1 /* a /* b */)
        1:10: this comment is never closed with `*/`
        (parts: [¶seed: 1,¶)
        1:9: this `[` is never closed with `]` (found `)` at line 3, column 1)
        (¶  budgets: (bodies: 1,¶  seed: 1,¶)
        2:12: this `(` is never closed with `)`
        (seed: 1))
        1:10: there is more text after the end (a file holds one value; look for a bracket that closes too early)
        #![enable(implicit_some)¶(parts: [])
        1:1: this header is never closed with `]`
        # seed¶()
        1:1: `#` does not belong here (a comment starts with `//`)
        (seed: 1,5)
        1:10: this value has no name (write decimals with a point, as in 1.5)
        "#,
    );
}

#[test]
fn wrong_names_come_with_the_near_one() {
    assert_messages(
        r#"
        (sede: 1)
        1:2: unknown field `sede` (did you mean `seed`?)
        (budgets: (colour: 1))
        1:12: unknown field `colour` (expected one of `bodies`, `sleeps`)
        (support: [upward])
        1:12: unknown name `upward` (did you mean `Upward`?)
        (support: ["Margin"])
        1:12: this must be a name without quotes, not `"Margin"` (did you mean `Margin`?)
        Biulding(seed: 1)
        1:1: this must be `Building(..)`, not `Biulding(name: ..)` (did you mean `Building`?)
        (parts: [(name: "é", shape: Sphere)])
        1:29: the field `radius` is missing
        (seed: 1, seed: 1)
        1:11: `seed` is written twice
        (materials: {"Été": (), "éTÉ": ()})
        1:25: `"éTÉ"` is written twice
        (novelty: 1, version: 2)
        1:23: version 2 is newer than this program, which reads up to 1 (update Topple to open this file)
        "#,
    );
}

#[test]
fn wrong_values_are_explained_without_jargon() {
    assert_messages(
        r#"
        (support: [Margin(margin: NaN)])
        1:27: `margin` must be a finite number, not `NaN`
        (support: [Margin(margin: -inf)])
        1:27: `margin` must be a finite number, not `-inf`
        (support: [Margin(margin: 1e39)])
        1:27: the number `1e39` is too large
        (support: [Margin(margin: 3m)])
        1:27: `margin` must be a number, not `3m` (write numbers without units)
        (support: [Margin(1.5)])
        1:12: this must be named fields, as in `Margin(margin: ..)`, not `Margin(..)`
        (support: [Upward(1)])
        1:12: `Upward` takes no values
        (support: Upward)
        1:11: `support` must be a list in `[..]`, not `Upward`
        (seed: -1)
        1:8: `seed` must be 0 or more, not `-1`
        (seed: 1.5)
        1:8: `seed` must be a whole number, not `1.5`
        (seed: 1e99999999999)
        1:8: the number `1e99999999999` is too large
        (budgets: (bodies: 5e9))
        1:20: `bodies` must be at most 4294967295, not `5e9`
        (budgets: (sleeps: yes))
        1:20: `sleeps` must be `true` or `false`, not `yes`
        (parts: [(name: wall)])
        1:17: `name` must be text in quotes, not `wall` (write "wall")
        (parts: [(name: "a\q")])
        1:19: `\q` has no meaning in text (write a backslash as `\\`)
        (parts: [(shape: Box(min: (1,5, 2, 3)))])
        1:27: `min` needs 3 values, not 4 (write decimals with a point, as in 1.5)
        (parts: [(shape: Box(min: (1, 5, 2, 3)))])
        1:27: `min` needs 3 values, not 4
        (parts: [(cell: Some(0))])
        1:22: a size must be more than zero
        "#,
    );
}

#[test]
fn a_legacy_encoding_is_reported_where_it_first_shows() {
    assert_eq!(
        load(b"(\n// caf\xe9\n)").unwrap_err().to_string(),
        "a.ron:2:7: this character is not UTF-8 or UTF-16 (save the file as UTF-8)"
    );
}

#[test]
fn invalid_bytes_are_told_from_a_replacement_character_that_is_written() {
    let utf8 = ["(\n// \u{fffd} ".as_bytes(), b"\xff\n)"].concat();
    let lone_surrogate = "\u{feff}(\n// \u{fffd} ".encode_utf16().chain([0xd800, 0x29]).flat_map(u16::to_be_bytes);
    let odd_length = "\u{feff}(\n// \u{fffd} ".encode_utf16().flat_map(u16::to_le_bytes).chain([0x29]);
    for bytes in [utf8, lone_surrogate.collect(), odd_length.collect()] {
        let message = load(bytes).unwrap_err().to_string();
        assert_eq!(message, "a.ron:2:6: this character is not UTF-8 or UTF-16 (save the file as UTF-8)");
    }
}

#[test]
fn utf16_with_no_mark_is_told_what_it_lacks() {
    assert_eq!(
        load(b"(\0)\0").unwrap_err().to_string(),
        "a.ron:1:2: a zero byte does not belong here (UTF-16 needs a byte-order mark; save the file as UTF-8)"
    );
}

#[test]
fn nesting_stops_at_the_limit() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(Source::from_bytes("a.ron", nested(MAX_NESTING).as_bytes()).is_ok());
    assert_eq!(load(nested(100_000)).unwrap_err().to_string(), "a.ron:1:65: brackets are nested more than 64 deep");
}

#[test]
fn a_huge_line_is_trimmed_round_the_place() {
    let padding = "é".repeat(5000);
    let error = load(format!("(/*{padding}*/ sede: 1 /*{padding}*/)")).unwrap_err();
    let place = error.place.unwrap();
    assert_eq!((place.column, place.width), (5007, 4));
    assert_eq!(place.line_text.chars().count(), 320);
    assert_eq!(&place.line_text[place.underlined_bytes()], "sede");
}
