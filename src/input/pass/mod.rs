//! One pass over some sources: in rounds, on several threads, with results and faults in order.

mod feed;
mod report;
mod rounds;
mod subject;

pub use feed::check;
pub use report::{Fault, Faults, OnError, Report};
pub use rounds::{Pass, PassError};
pub use subject::{Collector, Subject, Turn};
