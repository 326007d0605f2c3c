use super::names::{BadName, check_stem};
use super::*;
use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use topple_sim::design::{Building, MaterialLibrary, Part, Placement, Shape};
use topple_sim::math::Vec3;
use topple_sim::{Blueprint, Scene};

/// Every entry of a folder, with no content for a subfolder.
fn listing(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into(), fs::read(entry.path()).ok())).collect()
}

/// Two walls. Every file of its export depends on the number.
fn scene(number: u8) -> Scene {
    let mut design = Building::default();
    let shape = Shape::Box { min: Vec3::ZERO, max: Vec3::new(1.0, f32::from(number), 0.2) };
    design.parts.push(Part::new("wall", shape, "concrete"));
    design.collapse_energy = Some(f32::from(number));
    let archetype = Arc::new(topple_sim::bake(&design, &MaterialLibrary::default(), &mut ()).unwrap().archetype);
    let mut scene = Scene::of("east", Blueprint::new(archetype.clone()));
    scene.buildings.insert(format!("wall {number}").into(), Blueprint::new(archetype));
    scene.project.placed.push(Placement::new(format!("wall {number}")));
    scene
}

fn staged(folder: &Path, scene: &Scene) -> FileSet {
    let mut set = FileSet::new(folder).unwrap();
    for (name, bytes) in scene.to_files().unwrap() {
        let kind = match name.to_str().unwrap() {
            Scene::FILE_NAME => Kind::Scene,
            name if name.ends_with(".topple") => Kind::Archetype,
            _ => Kind::Tuning,
        };
        set.add(name.as_os_str(), kind, &bytes).unwrap();
    }
    set
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for (name, content) in listing(from) {
        match content {
            Some(bytes) => fs::write(to.join(name), bytes).unwrap(),
            None => copy_folder(&from.join(&name), &to.join(&name)),
        }
    }
}

/// Each rename in turn fails. The folder is copied before every rename, which is what a kill there would leave.
#[test]
fn a_set_is_all_old_or_all_new_wherever_it_fails_or_is_killed() {
    let (old, new) = (scene(1), scene(2));
    let [old_files, new_files] = [&old, &new].map(|scene| scene.to_files().unwrap());
    for failing in 0..=new_files.len() + 1 {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("export");
        staged(&folder, &old).commit().unwrap();
        let before = listing(&folder);

        let mut killed = Vec::new();
        let outcome = staged(&folder, &new).commit_with(|from, to| {
            killed.push(scratch.path().join(killed.len().to_string()));
            copy_folder(&folder, killed.last().unwrap());
            if killed.len() == failing + 1 { Err(io::Error::other("blocked")) } else { fs::rename(from, to) }
        });
        assert_eq!(outcome.is_ok(), failing > new_files.len());
        assert!(outcome.is_ok() || listing(&folder) == before, "rename {failing} was not taken back");

        for (step, folder) in killed.iter().enumerate() {
            let expected = if step == 0 { &old_files } else { &new_files };
            let in_game = Scene::read(folder.join(Scene::FILE_NAME)).unwrap();
            assert!(in_game.to_files().unwrap() == *expected, "a game sees a mix at step {step}");
            finish_interrupted(folder).unwrap();
            let found = listing(folder);
            assert!(expected.iter().all(|(name, bytes)| found[name].as_ref() == Some(bytes)));
            assert!(found.keys().all(|name| !name.to_str().unwrap().starts_with('.')), "{:?}", found.keys());
        }
    }
}

#[test]
fn a_file_that_appears_during_the_work_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let set = staged(folder.path(), &scene(1));
    let output = Output::new(&folder.path().join("a.png"), Kind::Png, &Inputs::default()).unwrap();
    for name in ["scene.ron", "a.png"] {
        fs::write(folder.path().join(name), "mine").unwrap();
    }
    assert!(set.commit().is_err() && output.write(b"new").is_err());
    assert!(listing(folder.path()).into_values().eq([Some(b"mine".to_vec()), Some(b"mine".to_vec())]));
}

#[test]
fn leftovers_are_cleared_but_not_a_running_program_s_files_or_a_user_s() {
    let folder = tempfile::tempdir().unwrap();
    let running = staged(folder.path(), &scene(1));
    let kept: [(&str, &[u8]); 3] = [(".topple-saving", b"[]"), (".topple-Art123", b"glTF by an artist"), ("a", b"")];
    let left: [(&str, &[u8]); 3] =
        [(".topple-41-0.tmp", b"half"), (".topple-x1Y2z3", b"TOPPLE\0A"), (".topple-x1Y2z4", b"")];
    kept.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let before = listing(folder.path());
    left.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());

    leftovers::clear(folder.path());
    assert!(listing(folder.path()) == before, "{:?}", listing(folder.path()).keys());
    running.commit().unwrap();
}

#[test]
fn a_read_only_file_is_refused_unless_it_need_not_change() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.ron");
    fs::write(&path, "old").unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();

    assert_eq!(replace(&path, b"new").unwrap_err().kind(), ErrorKind::PermissionDenied);
    replace(&path, b"old").unwrap();
    assert!(listing(folder.path()).into_values().eq([Some(b"old".to_vec())]));
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_permissions_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, real, ordinary] = ["link", "real", "ordinary"].map(|it| folder.path().join(it));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("real", &link).unwrap();
    fs::write(&ordinary, "").unwrap();

    replace(&link, b"one").unwrap();
    assert_eq!(mode(&real), mode(&ordinary));

    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    replace(&link, b"two").unwrap();
    assert_eq!(fs::read(&real).unwrap(), b"two");
    assert_eq!(mode(&real), 0o640);
    assert!(link.is_symlink());
}

#[test]
fn windows_device_names_are_refused_in_any_spelling_and_their_lookalikes_are_not() {
    for name in ["aux", "AUX", "Con", "nul.old", "prn ", "com1", "LPT9.v2", "com²", "conin$"] {
        assert!(matches!(check_stem(name), Err(BadName::Reserved(_))), "{name}");
    }
    for name in ["auxiliary", "com", "com10", "my aux", "old.con", "家"] {
        assert_eq!(check_stem(name), Ok(()));
    }
}

#[test]
fn no_other_module_writes_to_disk() {
    const WRITES: [&str; 9] = [
        "fs::write",
        "fs::copy",
        "fs::rename",
        "fs::remove_",
        "fs::create_dir",
        "File::create",
        "File::options",
        "OpenOptions",
        ".persist",
    ];
    fn check(path: &Path) -> usize {
        let name = path.file_stem().unwrap();
        if name == "disk" || name == "tests" {
            return 0;
        }
        if path.is_dir() {
            return fs::read_dir(path).unwrap().map(|entry| check(&entry.unwrap().path())).sum();
        }
        if path.extension().is_none_or(|ending| ending != "rs") {
            return 0;
        }
        let text = fs::read_to_string(path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        for line in code.filter(|line| !line.trim_start().starts_with("//")) {
            assert!(WRITES.iter().all(|call| !line.contains(call)), "{}: {line}", path.display());
        }
        1
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    assert!(check(&root.join("app/src")) > 100 && check(&root.join("sim/src")) > 100);
}
