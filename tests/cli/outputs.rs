//! No command damages a file, or replaces one that it reads.

use std::fs;

use crate::{Desk, tree};

const PALETTE: &str = "<root><include path='more.xml'/></root>";
const MORE: &str = "<TreeNodesModel><Action ID='Jump'/></TreeNodesModel>";

#[test]
fn no_output_replaces_a_tree_a_palette_or_what_they_include() {
    let files = [("a.xml", &*tree("<Jump/>")), ("p.xml", PALETTE), ("more.xml", MORE)];
    let desk = Desk::with(&files);
    for (command, flag) in [("convert", "-o"), ("show", "-o"), ("run", "--trace"), ("run", "--profile")] {
        for (name, contents) in files {
            desk.assert_says(
                &format!("{command} a.xml --palette p.xml {flag} ./{name}"),
                1,
                "write to another",
            );
            assert_eq!(fs::read_to_string(desk.0.path().join(name)).unwrap(), contents);
        }
    }
    desk.assert_says("run a.xml --trace new/../a.xml", 1, "write to another");
    desk.assert_says("run a.xml --trace out.json --profile ./out.json", 1, "need a file each");
}

#[test]
fn no_report_replaces_a_recording_or_the_tree_that_it_is_of() {
    let desk = Desk::with(&[("a.xml", &tree("<Jump/>"))]);
    desk.output("run a.xml --ticks 2 --profile p.json --trace t.json");
    for (inputs, files) in [
        ("--trace t.json", "t.json a.xml"),
        ("--trace t.json --why Jump", "t.json a.xml"),
        ("p.json --trace t.json", "p.json t.json a.xml"),
    ] {
        for file in files.split(' ') {
            desk.assert_says(&format!("report {inputs} -o ./{file}"), 1, "write to another");
        }
    }
    assert_eq!(fs::read_to_string(desk.0.path().join("a.xml")).unwrap(), tree("<Jump/>"));
}

#[cfg(target_os = "linux")]
fn shell(desk: &Desk, script: &str) -> std::process::Output {
    let mut command = std::process::Command::new("sh");
    command.args(["-c", script, crate::PROGRAM]).current_dir(desk.0.path()).output().unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_halfway_leaves_the_old_file() {
    let wide = tree(&format!("<Sequence>{}</Sequence>", "<Jump/>".repeat(2000)));
    let desk = Desk::with(&[("a.xml", &wide), ("out.json", "good")]);
    for command in
        ["convert a.xml -o", "show a.xml -o", "run a.xml --ticks 1 --profile", "run a.xml --ticks 1 --trace"]
    {
        let outcome = shell(&desk, &format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" {command} out.json"));
        assert!(String::from_utf8_lossy(&outcome.stderr).contains("cannot write"), "{outcome:?}");
        assert_eq!(fs::read_to_string(desk.0.path().join("out.json")).unwrap(), "good");
        assert_eq!(fs::read_dir(desk.0.path()).unwrap().count(), 2);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn standard_output_can_be_named_as_the_file() {
    let desk = Desk::with(&[("a.xml", &tree("<Jump/>")), ("log", "earlier\n")]);
    let picture = desk.output("show a.xml");
    assert_eq!(desk.output("show a.xml -o /dev/stdout"), picture);
    assert!(shell(&desk, "\"$0\" show a.xml -o /dev/stdout >> log").status.success());
    assert_eq!(fs::read_to_string(desk.0.path().join("log")).unwrap(), format!("earlier\n{picture}"));
}

#[cfg(unix)]
#[test]
fn a_files_name_never_reaches_the_terminal_raw() {
    const ODD: &str = "a\u{1b}[2J\nforged\u{9b}";
    let faulty = tree("<Sequence><Script code='a := b'/><Loop><Jump/></Loop><Late/></Sequence>");
    let desk = Desk::with(&[
        (&format!("{ODD}.xml"), &faulty),
        (&format!("{ODD}.bad"), "<"),
        ("a.xml", &tree("<A/>")),
    ]);
    desk.output("run a.xml --profile a.json");
    for arguments in [
        "check *.bad",
        "check *.xml",
        "check *.missing",
        "run *.xml --events --ticks 1",
        "run *.xml --ticks 2 --profile *.json --trace *.trace",
        "run a.xml --profile *.unknown",
        "show *.xml -o *.xml",
        "show a.xml -o */missing",
        "report *.json",
        "report a.json *.json",
        "report *.json --baseline a.json",
        "report *.bad",
        "convert *.xml --to btcpp",
    ] {
        let arguments: Vec<_> = arguments.split(' ').map(|word| word.replace('*', ODD)).collect();
        let output = desk.command("").args(&arguments).output().unwrap();
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let is_raw = printed.contains(['\u{1b}', '\u{9b}']) || printed.contains("\nforged");
        assert!(printed.contains("forged") && !is_raw, "{arguments:?}: {printed:?}");
    }
}
