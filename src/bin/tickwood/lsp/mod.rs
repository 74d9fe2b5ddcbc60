//! `tickwood lsp`

// A module imports only from those above it.
mod lines;

mod paths;

mod mentions;

mod file;

mod index;

mod keys;

mod usage;

mod unit;

mod workspace;

mod messages;

mod suggestion;

mod values;

mod completion;

mod hover;

mod outline;

mod navigation;

mod rename;

mod server;

use clap::Args;
use lsp_server::Connection;
// The fuzz target calls it too, with a connection in memory.
pub use server::serve;

use crate::console::Failure;

/// Serve an editor with messages, completion, hover and renaming, on standard input and output
#[derive(Args)]
pub struct Lsp {
    /// Changes nothing. Some editors pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub fn execute(self) -> Result<(), Failure> {
        let (connection, threads) = Connection::stdio();
        let served = serve(connection);
        // After a failure the reading thread may wait for input for ever, so it is not joined.
        let ended = served.and_then(|()| Ok(threads.join()?));
        ended.map_err(|error| Failure::Message(format!("the editor's connection failed: {error}")))
    }
}
