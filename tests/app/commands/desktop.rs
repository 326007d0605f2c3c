use crate::support::cli::{Folder, assert_mentions};

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let script = &Folder::empty().json(&format!("completions {shell}"))["script"];
        ["export", "scenario"].iter().for_each(|word| assert_mentions(script, word));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_desktop_entry_names_this_program_and_its_icon() {
    let folder = Folder::empty();
    folder.topple("desktop share").exits(0);
    let entry = folder.read("share/applications/topple.desktop");
    assert!(
        entry.contains(&format!("Exec=\"{}\" %f", env!("CARGO_BIN_EXE_topple"))) && entry.contains("Icon=topple\n")
    );
    assert!(folder.read("share/icons/hicolor/scalable/apps/topple.svg").contains("<svg"));
}
