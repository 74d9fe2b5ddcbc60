//! The server in a real editor, set up with the manual's own lines.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::client::PROGRAM;
use crate::{Editor, GUARD, ROOT};

#[test]
fn neovim_shows_fixes_completes_and_renames() {
    if Command::new("nvim").arg("--version").output().is_err() {
        assert!(env::var_os("CI").is_none(), "`nvim` is not installed");
        return eprintln!("skipped: `nvim` is not installed");
    }
    let editor = Editor::in_game();
    let page = fs::read_to_string(Path::new(ROOT).join("docs/designers.md")).unwrap();
    editor.write("init.lua", page.split("```lua\n").nth(1).unwrap().split("```").next().unwrap());
    let sound = format!("\u{feff}{}", GUARD.replace("<Sleep", "<Sleep name='🐉'").replace('\n', "\r\n"));
    editor.write("ai/guard.xml", &sound.replace("duration", "Duration"));
    let path = format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), env::var("PATH").unwrap());
    let output = Command::new("nvim")
        .args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l"])
        .arg(Path::new(ROOT).join("tests/lsp/neovim.lua"))
        .envs(["XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, editor.path("home"))))
        .env("PATH", path)
        .current_dir(&editor.folder)
        .stdin(Stdio::null())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(editor.read("ai/guard.xml"), sound.replace("goal=", "place="));
    assert!(editor.read("ai/patrol.xml").contains(r#"<MoveTo goal="{place}"/>"#));
}
