//! Who is refused, and that nothing on the port harms the game.

use std::io::Write;
use std::net::Shutdown;

use serde_json::json;

use crate::game::{GUARD, Game};
use crate::page::{Answer, Site, eventually};

const SET_ALARM: &str = r#"{"do": "set", "key": "alarm", "value": "true"}"#;

/// The game plays its frames, nobody has set its key, and a new page is served.
#[track_caller]
fn assert_unharmed(game: &mut Game) {
    assert_eq!(game.play(10), 10);
    assert_eq!(game.first().get("alarm").unwrap(), Some(false));
    eventually(|| game.site().get("/").code == 200);
}

#[test]
fn a_request_needs_the_token_its_own_host_and_no_foreign_origin() {
    let mut game = Game::new(GUARD, 1);
    let _page = game.page();
    let site = game.site();
    let Site { port, token } = &site;
    let (query, host) = (format!("?token={token}"), format!("Host: 127.0.0.1:{port}\r\n"));
    let other_port = port ^ 1;
    let refused = [
        (String::new(), host.clone(), "token"),
        ("?token=".to_owned(), host.clone(), "token"),
        (format!("?token={}", &token[..31]), host.clone(), "token"),
        (format!("{query}0"), host.clone(), "token"),
        (format!("?token={}", "0".repeat(32)), host.clone(), "token"),
        (query.clone(), String::new(), "Host"),
        (query.clone(), format!("Host: game.example:{port}\r\n"), "Host"),
        (query.clone(), format!("Host: localhost.game.example:{port}\r\n"), "Host"),
        (query.clone(), format!("Host: 127.0.0.1:{other_port}\r\n"), "Host"),
        (query.clone(), format!("{host}Host: game.example\r\n"), "Host"),
        (query.clone(), format!("{host}Origin: http://game.example\r\n"), "Origin"),
        (query.clone(), format!("{host}origin: null\r\n"), "Origin"),
        (query.clone(), format!("{host}Origin: http://localhost:{other_port}\r\n"), "Origin"),
        (query.clone(), format!("{host}Origin: https://127.0.0.1:{port}\r\n"), "Origin"),
    ];
    for (query, headers, cause) in refused {
        for target in ["GET /", "GET /events", "POST /command", "OPTIONS /command"] {
            let length = SET_ALARM.len();
            let request =
                format!("{target}{query} HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{SET_ALARM}");
            let answer = site.send(&request);
            assert!(answer.code == 403 && answer.body.contains(cause), "{request}\n{answer:?}");
            assert!(!answer.body.contains(token) && !answer.head.contains("Access-Control"));
        }
    }
    assert_unharmed(&mut game);

    let own =
        format!("GET /{query} HTTP/1.1\r\nhost: localhost:{port}\r\nOrigin: http://localhost:{port}\r\n\r\n");
    let answer = site.send(own);
    assert!(answer.code == 200 && answer.body.contains("<script") && !answer.head.contains("Access-Control"));
    assert_eq!(site.post(SET_ALARM).code, 200);
    game.play(1);
    assert_eq!(game.first().get("alarm").unwrap(), Some(true));
}

#[test]
fn no_file_is_served_by_its_path() {
    let game = Game::new(GUARD, 1);
    for path in ["/Cargo.toml", "/../Cargo.toml", "/tree.xml", "/command"] {
        assert_eq!(game.site().get(path).code, 404, "{path}");
    }
}

#[test]
fn an_oversized_or_malformed_request_is_refused_with_its_cause() {
    let mut game = Game::new(GUARD, 1);
    let (site, _page) = (game.site(), game.page());
    let post = site.opening("POST", "/command");
    let requests = [
        (format!("{post}Cookie: {}\r\n\r\n", "a".repeat(40_000)), 431),
        (format!("{post}{}\r\n", "A: b\r\n".repeat(100)), 431),
        (format!("{post}Content-Length: 99999999999\r\n\r\n{SET_ALARM}"), 413),
        (format!("{post}Content-Length: -1\r\n\r\n"), 400),
        (format!("{post}Content-Length: 2\r\nContent-Length: 3\r\n\r\n{{}}"), 400),
        (format!("{post}Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n"), 400),
        ("\0\u{1}\u{2}é\r\n\r\n".to_owned(), 400),
    ];
    for (request, code) in requests {
        assert_eq!(site.send(&request).code, code, "{request:.200}");
    }
    let deep = format!(r#"{{"do": "pause", "x": {}"#, "[".repeat(100_000));
    for body in
        ["", "{", "null", r#"{"do": "dance"}"#, r#"{"do": "pick"}"#, r#"{"do": "list", "from": -1}"#, &deep]
    {
        let answer = site.post(body);
        assert!(answer.code == 400 && answer.body.starts_with("This is no command"), "{answer:?}");
    }
    let mut cut_short = site.connect();
    write!(cut_short, "{post}Content-Length: 500\r\n\r\n{SET_ALARM}").unwrap();
    cut_short.shutdown(Shutdown::Write).unwrap();
    assert_eq!(Answer::read(cut_short).code, 400);
    let too_many = site.post(json!({"do": "breakpoints", "breakpoints": vec![json!({"on": "fault"}); 257]}));
    assert_eq!(too_many.body, "There can be 256 breakpoints at most.");
    assert_unharmed(&mut game);
}

#[test]
fn too_many_connections_are_turned_away_and_silent_ones_are_dropped() {
    let mut game = Game::new(GUARD, 1);
    let site = game.site();
    let mut silent: Vec<_> = (0..32).map(|_| site.connect()).collect();
    assert_eq!(Answer::read(site.connect()).code, 503);
    assert_eq!(game.play(100), 100);
    assert_eq!(Answer::read(silent.remove(0)).code, 408);
    assert_unharmed(&mut game);
}

#[test]
fn pages_leave_room_for_commands() {
    let game = Game::new(GUARD, 1);
    let pages: Vec<_> = (0..8).map(|_| game.site().open()).collect();
    assert_eq!(game.site().get("/events").code, 503);
    pages[0].pick("npc 0");
}

#[test]
fn a_stalled_page_holds_up_neither_the_game_nor_another_page_and_is_dropped() {
    let mut game = Game::new(GUARD, 1);
    let stalled = game.page();
    // Each list is then more than a socket holds.
    let tree = crate::game::tree(GUARD);
    (0..40).for_each(|number| game.add(&tree, &format!("{number}{}", "a".repeat(100_000))));
    assert_eq!(game.play(3000), 3000);

    let mut lively = game.site().open();
    let kept = lively.ticks_until(3000);
    assert_eq!((kept[0], kept.len()), (1001, 2000));
    lively.order(json!({"do": "pause"}));
    drop(lively);
    // The pause ends only when no page is left.
    eventually(|| !game.debugger.is_paused());
    assert_unharmed(&mut game);
    drop(stalled);
}
