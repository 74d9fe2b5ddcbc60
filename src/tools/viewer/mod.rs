//! The one page that is both the HTML report and the live debugger, and the data that it shows.
//!
//! The page itself is in `page/`, where `data.js` describes the same shapes from the other side.

#![allow(dead_code)] // Until the debugger uses the rest.

mod board;
mod html;
mod packed;
mod ticks;
mod tree;
mod usage;

#[allow(unused_imports)]
pub(crate) use html::{live_page, report_page};
#[allow(unused_imports)]
pub(crate) use {
    ticks::{TickEncoder, TicksData},
    tree::TreeData,
    usage::UsageData,
};
