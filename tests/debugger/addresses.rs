//! The port and the token across restarts.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use tickwood::Debugger;

use crate::game::debugger;
use crate::page::{Site, eventually};

fn start(folder: &Path) -> Debugger {
    Debugger::start_with("My ../game", None, Some(folder)).unwrap()
}

fn site(debugger: &Debugger) -> Site {
    Site::at(&debugger.address())
}

#[test]
fn a_restart_keeps_the_address_and_tells_the_page_that_it_is_another_run() {
    let folder = tempfile::tempdir().unwrap();
    let first = start(folder.path());
    let (address, page) = (first.address(), site(&first).open());
    drop(first);
    // Another test may have the port for a moment.
    eventually(|| {
        let again = start(folder.path());
        again.address() == address && site(&again).open().hello["run"] != page.hello["run"]
    });
    assert_eq!(page.hello["title"], "My ../game");
}

#[test]
fn a_second_copy_of_a_game_gets_an_address_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let (first, second) = (start(folder.path()), start(folder.path()));
    let (one, other) = (site(&first), site(&second));
    assert!(one.port != other.port && one.token != other.token);
    drop(second);
    eventually(|| site(&start(folder.path())) == other);
    assert!(!format!("{first:?}").contains(&one.token));
}

#[test]
fn a_port_in_use_is_a_clear_error() {
    let (folder, taken) =
        (tempfile::tempdir().unwrap(), TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap());
    let port = taken.local_addr().unwrap().port();
    let error = Debugger::start_with("Game", Some(port), Some(folder.path())).unwrap_err().to_string();
    assert!(error.contains(&format!("port {port} is in use")) && error.contains("another port"), "{error}");
}

#[test]
fn tokens_are_random() {
    let (one, other) = (site(&debugger()).token, site(&debugger()).token);
    assert!(one != other && one.len() == 32);
}

#[cfg(unix)]
#[test]
fn only_its_owner_can_read_the_file_and_a_token_that_others_could_read_is_replaced() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let token = site(&start(folder.path())).token;
    let file = folder.path().join("debugger-My----game.json");
    let mode = || fs::metadata(&file).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(), 0o600);
    fs::set_permissions(&file, fs::Permissions::from_mode(0o644)).unwrap();
    assert_ne!(site(&start(folder.path())).token, token);
    assert_eq!(mode(), 0o600);
}

#[test]
fn a_damaged_file_is_made_anew_and_one_that_cannot_be_written_is_told_to_the_page() {
    let folder = tempfile::tempdir().unwrap();
    drop(start(folder.path()));
    let file = folder.path().join("debugger-My----game.json");
    for damaged in ["", "[{", r#"[{"port": 0, "token": ""}]"#] {
        fs::write(&file, damaged).unwrap();
        let token = site(&start(folder.path())).token;
        assert!(token.len() == 32 && fs::read_to_string(&file).unwrap().contains(&token));
    }
    let homeless = start(&file);
    let notice = site(&homeless).open().next("notice");
    assert!(notice["text"].as_str().unwrap().contains("will not outlast a restart"), "{notice}");
}
