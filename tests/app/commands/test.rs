use crate::support::cli::assert_mentions;
use crate::support::yard;
use quick_xml::events::Event;

#[test]
fn an_expectation_counts_once_over_its_seeds_and_junit_names_the_failure() {
    let folder = yard::folder();
    folder.replace(yard::SHOT, "seconds: 2.0,", "seconds: 2.0, seeds: 3,");
    folder.replace(
        yard::SHOT,
        "expect: [",
        r#"expect: [Standing(time: 2.0, part: "panel", at_most: 0.1), NoEvictions,"#,
    );
    folder.rename(yard::SHOT, "yard/scenarios/a & b's.ron");
    let report = folder.topple("test yard --junit out/results.xml --json").exits(1).json();
    assert_eq!([&report["passed"], &report["failed"]], [3, 1]);

    let xml = folder.read("out/results.xml");
    let (mut reader, mut elements) = (quick_xml::Reader::from_str(&xml), Vec::new());
    loop {
        match reader.read_event().unwrap() {
            Event::Start(element) | Event::Empty(element) => elements.push(element.name().as_ref().to_vec()),
            Event::Eof => break,
            _ => {}
        }
    }
    let count = |name: &str| elements.iter().filter(|element| *element == name.as_bytes()).count();
    assert_eq!([count("testsuite"), count("testcase"), count("failure")], [1, 5, 1]);
    assert!(xml.contains("a &amp; b&apos;s") && xml.contains("3 of 3 seeds fail"), "{xml}");
    folder.topple("test yard --seeds 2 --junit out/results.xml").exits(1);
    assert!(folder.read("out/results.xml").contains("2 of 2 seeds fail"));
}

#[test]
fn an_expectation_about_a_part_that_is_not_there_is_refused_with_its_line() {
    let folder = yard::folder();
    folder.replace(yard::SHOT, "time: 0.4,", r#"time: 0.4, part: "pannel","#);
    let error = folder.refusal("check yard");
    assert_eq!(error["line"], 8);
    assert_mentions(&error["help"], "panel");
}
