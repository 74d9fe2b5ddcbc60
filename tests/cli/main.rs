//! The `tickwood` command, as a designer or a CI job runs it.

mod commands;
mod dry_runs;
mod limits;
mod outputs;
mod project_file;
mod reports;

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_tickwood");

/// A folder of files to run the command in.
struct Desk(TempDir);

#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    out: String,
    errors: String,
}

impl Desk {
    fn with(files: &[(&str, &str)]) -> Desk {
        let desk = Desk(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// On Linux, with 1 GiB of address space.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(if cfg!(target_os = "linux") { "sh" } else { PROGRAM });
        if cfg!(target_os = "linux") {
            command.args(["-c", "ulimit -v 1048576 && exec \"$0\" \"$@\"", PROGRAM]);
        }
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, arguments: &str) -> Outcome {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { status: output.status.code(), out: text(output.stdout), errors: text(output.stderr) }
    }

    /// The output of a command that has nothing to complain of.
    #[track_caller]
    fn output(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!((outcome.status, &*outcome.errors), (Some(0), ""));
        outcome.out
    }

    /// Returns all of standard error.
    #[track_caller]
    fn assert_says(&self, arguments: &str, status: i32, message: &str) -> String {
        let outcome = self.run(arguments);
        assert!(
            outcome.status == Some(status) && outcome.errors.contains(message),
            "{arguments}: {outcome:?}"
        );
        outcome.errors
    }
}

fn tree(nodes: &str) -> String {
    format!("<BehaviorTree>{nodes}</BehaviorTree>")
}
