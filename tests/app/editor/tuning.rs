use crate::support::driver::Driver;
use crate::support::yard;
use topple_sim::design::Rule;

#[test]
fn a_goal_is_stated_on_the_timeline_searched_for_and_then_passes_its_test() {
    let folder = yard::folder();
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["shot", "Play scenario"]);
    editor.run_for(2.0);
    editor.choose(&["Pause", "Timeline", "Expectation", "Is down by now", "Update scenario", "Tests", "Run all tests"]);
    editor.await_jobs();
    assert!(editor.shows("3 of 3 seeds fail") && editor.shows("all 3 seeds pass"), "{:?}", editor.texts());

    editor.choose(&["Vary", "margin"]);
    editor.type_number("Lowest", 1.9);
    editor.click("Search");
    editor.await_jobs();
    assert!(editor.shows("Nothing passes"));

    editor.type_number("Lowest", 1.0);
    editor.click("Search");
    editor.await_jobs();
    assert!(editor.shows("margin passes from 1 to"), "{:?}", editor.texts());
    editor.choose(&["Use margin", "Run all tests"]);
    editor.await_jobs();
    assert!(matches!(editor.design("wall").support[..], [Rule::Margin { margin }] if margin < 1.5));
    assert!(!editor.shows("seeds fail") && editor.shows("all 3 seeds pass"));
}
