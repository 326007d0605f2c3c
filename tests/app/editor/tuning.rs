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

#[test]
fn a_search_names_the_scenario_that_it_would_break_and_can_pass_them_all() {
    let folder = yard::folder();
    folder.replace(yard::WALL, "margin: 10.0", "margin: 1.01");
    let shot = folder.read(yard::SHOT);
    folder.write("yard/scenarios/falls.ron", shot.replace("at_most: 0.995", "at_most: 0.5"));
    folder.write(yard::SHOT, shot.replace("at_most: 0.995", "at_least: 0.7"));
    let mut editor = Driver::open(folder.path("yard"));
    editor.choose(&["shot", "Play scenario", "Pause", "Tests"]);
    editor.type_number("Seeds", 1.0);
    editor.choose(&["Vary", "margin", "Search"]);
    editor.await_jobs();
    assert!(editor.shows("That breaks falls"), "{:?}", editor.texts());

    editor.choose(&["Pass all tests", "Search"]);
    editor.await_jobs();
    assert!(editor.shows("Nothing passes"), "{:?}", editor.texts());
}
