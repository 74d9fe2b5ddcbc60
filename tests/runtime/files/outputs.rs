//! A write leaves the old file or the whole new one, and never replaces an input.

use std::fs;

use tempfile::TempDir;
use tickwood::{HtmlReport, Library, Mocks, OutputFile, Profile, Trace};

#[test]
fn writers_that_race_leave_one_whole_file_and_no_draft() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("baseline.json");
    let versions = ["a".repeat(200_000), "b".repeat(100_000)];
    fs::write(&path, &versions[0]).unwrap();
    std::thread::scope(|scope| {
        let write = |version| (0..10).for_each(|_| OutputFile::new(&path).write(version).unwrap());
        let writers = versions.each_ref().map(|version| scope.spawn(move || write(version)));
        while !writers.iter().all(|writer| writer.is_finished()) {
            assert!(versions.contains(&fs::read_to_string(&path).unwrap()));
        }
    });
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_input_is_known_under_any_spelling_even_before_it_exists() {
    let folder = TempDir::new().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir(at("sub")).unwrap();
    fs::write(at("old.xml"), "").unwrap();
    for name in ["old.xml", "new.xml"] {
        for way in ["", "./", "sub/../", "unmade/../"] {
            let error = OutputFile::new(at(&format!("{way}{name}"))).apart_from([at(name)]).unwrap_err();
            assert!(error.to_string().contains("write to another file"), "{error}");
        }
        OutputFile::new(at("sub").join(name)).apart_from([at(name)]).unwrap();
    }
}

#[test]
fn what_is_saved_about_a_tree_never_replaces_its_file() {
    let folder = TempDir::new().unwrap();
    let (path, xml) = (folder.path().join("guard.txt"), super::tree("<Patrol/>"));
    fs::write(&path, &xml).unwrap();
    let tree = Mocks::new().tree(Library::new().load(&path).unwrap(), "Main").unwrap();
    let mut profile = Profile::new(&tree);
    tree.spawn(0).tick_with(&mut (), std::time::Duration::ZERO, &mut profile);
    let profile = profile.to_saved().unwrap();
    for saved in
        [profile.save(&path), HtmlReport::new(&profile).save(&path), Trace::new(&tree, 1).save(&path)]
    {
        assert!(saved.unwrap_err().to_string().contains("write to another file"));
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), xml);
}

#[test]
fn a_folder_is_no_file_to_write() {
    let folder = TempDir::new().unwrap();
    for name in ["", "unmade/", "unmade/file", ".."] {
        assert!(OutputFile::new(folder.path().join(name)).write("x").is_err(), "{name}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_and_stays_a_link() {
    use std::os::unix::fs::symlink;
    let folder = TempDir::new().unwrap();
    let at = |name: &str| folder.path().join(name);
    for (link, target) in [("first", "second"), ("second", "real"), ("circle", "circle"), ("here", ".")] {
        symlink(target, at(link)).unwrap();
    }
    // The links lead nowhere at first.
    for contents in ["made", "replaced"] {
        assert!(OutputFile::new(at("first")).apart_from([at("real")]).is_err());
        OutputFile::new(at("first")).write(contents).unwrap();
        assert_eq!(fs::read_to_string(at("real")).unwrap(), contents);
        assert!(at("first").is_symlink() && at("second").is_symlink());
    }
    fs::hard_link(at("real"), at("twin")).unwrap();
    for name in ["twin", "here/real"] {
        assert!(OutputFile::new(at(name)).apart_from([at("first")]).is_err(), "{name}");
    }
    assert!(OutputFile::new(at("circle")).write("").unwrap_err().to_string().contains("in a circle"));
}

#[cfg(unix)]
#[test]
fn a_file_has_the_permissions_that_a_plain_write_would_leave() {
    use std::os::unix::fs::PermissionsExt;
    let folder = TempDir::new().unwrap();
    let (ours, plain) = (folder.path().join("ours"), folder.path().join("plain"));
    let write_both = |contents: &str| {
        assert_eq!(OutputFile::new(&ours).write(contents).is_ok(), fs::write(&plain, contents).is_ok());
        let state = |path| (fs::metadata(path).unwrap().permissions(), fs::read(path).unwrap());
        assert_eq!(state(&ours), state(&plain));
    };
    write_both("new");
    for mode in [0o600, 0o775, 0o444] {
        for path in [&ours, &plain] {
            fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
        }
        write_both(&format!("{mode:o}"));
    }
}
