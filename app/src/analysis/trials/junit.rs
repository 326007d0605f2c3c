//! Test results as JUnit XML, which CI systems read.

use super::Tested;
use quick_xml::Writer;
use std::io;

/// XML has no way to write most control characters.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), "\u{FFFD}")
}

/// A suite for each scenario, with a case for each expectation and one for the invariants.
pub fn to_xml(results: &[Tested]) -> io::Result<Vec<u8>> {
    let mut writer = Writer::new_with_indent(b"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_vec(), b' ', 2);
    writer
        .create_element("testsuites")
        .write_inner_content(|writer| results.iter().try_for_each(|tested| suite(writer, tested)))?;
    Ok(writer.into_inner())
}

fn suite(writer: &mut Writer<Vec<u8>>, tested: &Tested) -> io::Result<()> {
    let checks = tested.checks.iter().map(|check| (check.title(), (!check.passed()).then(|| check.describe())));
    let invariants =
        ("no invariant is violated".to_owned(), (!tested.violations.is_empty()).then(|| tested.violations.join("; ")));
    let cases: Vec<(String, Option<String>)> = checks.chain([invariants]).collect();
    let name = printable(tested.name.as_str());
    let counts =
        [cases.len(), cases.iter().filter(|(_, failure)| failure.is_some()).count()].map(|count| count.to_string());
    let time = format!("{:.3}", tested.seconds);
    let attributes = [("name", &*name), ("tests", &counts[0]), ("failures", &counts[1]), ("time", &time)];
    writer.create_element("testsuite").with_attributes(attributes).write_inner_content(|writer| {
        for (title, failure) in &cases {
            let case =
                writer.create_element("testcase").with_attributes([("classname", &*name), ("name", &printable(title))]);
            match failure {
                Some(message) => case.write_inner_content(|writer| {
                    writer
                        .create_element("failure")
                        .with_attribute(("message", &*printable(message)))
                        .write_empty()
                        .map(drop)
                })?,
                None => case.write_empty()?,
            };
        }
        Ok(())
    })?;
    Ok(())
}
