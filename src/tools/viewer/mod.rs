//! The one page that is both the HTML report and the live debugger, and the data that it shows.
//!
//! The page itself is in `page/`, where `data.js` describes the same shapes from the other side.

mod board;
mod html;
#[cfg(feature = "debugger")]
mod keys;
mod packed;
mod ticks;
mod tree;
mod usage;

pub(crate) use html::report_page;
#[cfg(feature = "debugger")]
pub(crate) use {html::live_page, ticks::TickEncoder, tree::TreeData, usage::UsageData};
