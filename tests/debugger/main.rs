//! The live debugger as its page meets it. Each test talks only to a server that it has started itself.

mod access;
mod addresses;
mod breakpoints;
mod command;
mod game;
mod page;
mod runs;
mod watching;
