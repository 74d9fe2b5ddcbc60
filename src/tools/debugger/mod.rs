//! The live debugger: a page in the browser that shows a running game's agents.
//!
//! The game's threads only leave things where a page's thread can fetch them, and never touch a socket.
//! All of the crate's threads and locks are in this module.

mod address;
mod breakpoint;
mod command;
mod feed;
mod http;
mod hub;
mod listing;
mod population;
mod recording;
mod roster;
mod server;
mod watch;

use std::fmt;
use std::path::Path;
use std::sync::atomic::Ordering::{Acquire, Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use hub::{Hub, MockedLeaf};
use server::Server;
pub use watch::Watch;

use crate::base::error::{Diagnostic, Error};
use crate::run::crowd::Crowd;

/// A leaf that panics during a tick must not take the debugger with it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn failure(message: impl Into<String>) -> Diagnostic {
    Diagnostic::about("<debugger>", message)
}

/// An error's first message and its help, for a line on the page.
fn one_sentence(error: Error) -> String {
    let problem = &error.diagnostics()[0];
    [problem.message()].into_iter().chain(problem.help()).collect::<Vec<_>>().join("; ")
}

/// Serves a page on which a designer sees the game's agents think. It needs the `debugger` feature.
///
/// Give each agent a [`Watch`], tick through that, and skip the game's frame while it [is paused](Debugger::is_paused).
/// It changes no run until someone sets a key. Only this computer can connect, and only with the
/// [address](Debugger::address). Dropping it closes the port.
///
/// ```
/// # use std::time::Duration;
/// # use tickwood::{Debugger, Leaf, Status, Tick, Tree};
/// # #[derive(serde::Deserialize)] enum Npc { Patrol }
/// # impl Leaf<()> for Npc { fn tick(&self, _: &mut (), _: &mut Tick) -> Status { Status::Running } }
/// # let mut agent = Tree::<Npc>::from_xml("<BehaviorTree><Patrol/></BehaviorTree>")?.spawn(0);
/// # let (mut world, dt) = ((), Duration::from_millis(16));
/// let debugger = Debugger::start_with("Castle", Some(0), None)?; // or `Debugger::start("Castle")`
/// println!("{}", debugger.address());
/// let mut watch = debugger.watch("gate guard");
/// for _frame in 0..60 {
///     if !debugger.is_paused() {
///         watch.tick(&mut agent, &mut world, dt);
///     }
/// }
/// # Ok::<(), tickwood::Error>(())
/// ```
pub struct Debugger {
    hub: Arc<Hub>,
    server: Server,
}

impl Debugger {
    /// Starts serving, at the address that the game of this name had last time, so that an open page finds it again.
    ///
    /// If that port is taken, perhaps by a second copy of the game, it takes another.
    ///
    /// # Errors
    /// If the system gives it no port, thread or random numbers.
    pub fn start(name: &str) -> Result<Debugger, Error> {
        Debugger::start_with(name, None, None)
    }

    /// As [`Debugger::start`], on a given `port`, or with the address kept in a `folder` of the game's choice.
    ///
    /// Port 0 stands for any that is free, and then nothing is kept.
    ///
    /// # Errors
    /// Also if the port is in use.
    pub fn start_with(name: &str, port: Option<u16>, folder: Option<&Path>) -> Result<Debugger, Error> {
        let hub = Arc::new(Hub::new(name, address::random_text()?));
        let opened = address::open(name, port, folder)?;
        hub.control().warning = opened.warning;
        let server = Server::start(opened.listener, opened.address, Arc::clone(&hub))?;
        Ok(Debugger { hub, server })
    }

    /// What to open in a browser. Whoever has it, on this computer, can set the agents' keys.
    pub fn address(&self) -> String {
        self.server.address().to_string()
    }

    /// Lists an agent under this name, until the watch is dropped. A name that is taken gets a number.
    ///
    /// The page finds its agent again by the name, after a restart too.
    pub fn watch(&self, name: impl fmt::Display) -> Watch {
        let name = name.to_string();
        Watch::new(self.hub.roster().add(name), Arc::downgrade(&self.hub))
    }

    /// Whether the game should hold its frame, because of a breakpoint or the page's pause button.
    ///
    /// Ask once a frame, before ticking. It ends a few seconds after the last page has closed.
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.hub.is_paused.load(Relaxed)
    }

    /// Wakes a sleeper whose key the page wants to set. Call it before [`Crowd::tick_due`].
    ///
    /// `watch_of` finds the watch in an agent's data. It is called only after such a wish or a new pick.
    pub fn wake<L, T>(&self, crowd: &mut Crowd<L, T>, watch_of: impl Fn(&T) -> &Watch) {
        if self.hub.has_new_pick.swap(false, Acquire) {
            // The write that ends the picked agent's sleep may have a breakpoint.
            crowd.iter().for_each(|(_, agent, data)| watch_of(data).begin_recording(agent));
        }
        if self.hub.agents_with_writes.load(Relaxed) > 0 {
            let written = crowd.iter().filter(|(_, _, data)| watch_of(data).has_write());
            let written: Vec<_> = written.map(|(id, ..)| id).collect();
            crowd.wake(written);
        }
    }

    /// Tells the page how a hot reload went. It shows the errors until a later load succeeds.
    pub fn show_load<T>(&self, result: &Result<T, impl fmt::Display>) {
        let errors = result.as_ref().err().map(ToString::to_string);
        let mut control = self.hub.control();
        if errors.is_none() {
            control.notify("Reloaded the trees".to_owned(), false);
        }
        control.errors = errors;
    }

    /// Offers the page these leaves to mock, each with its present script.
    #[doc(hidden)] // For `tickwood debug`.
    pub fn offer_mocks(&self, leaves: impl IntoIterator<Item = (String, String)>) {
        let mocks = leaves.into_iter().map(|(leaf, result)| MockedLeaf { leaf, result }).collect();
        self.hub.control().mocks = Some(mocks);
    }

    /// The scripts that the page has given to leaves since the last call. An empty one stands for the default.
    #[doc(hidden)] // For `tickwood debug`.
    pub fn take_mocks(&self) -> impl Iterator<Item = (String, String)> + use<> {
        std::mem::take(&mut self.hub.control().wanted_mocks).into_iter()
    }
}

impl Drop for Debugger {
    fn drop(&mut self) {
        self.hub.close();
    }
}

/// Without the token, which does not belong in a log.
impl fmt::Debug for Debugger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Debugger")
            .field("port", &self.server.address().port)
            .field("is_paused", &self.is_paused())
            .finish_non_exhaustive()
    }
}
