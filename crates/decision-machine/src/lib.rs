#![doc = include_str!("../README.md")]

mod audit;
mod audited;
mod coins;
mod forecast;
mod lanes;
mod pass;
mod protocol;
pub mod published;
mod replication;
mod search;
mod settings;
mod split;
mod training;

pub use audit::{Audit, Replay, Shuffles, audit};
pub use audited::AuditedRun;
pub use forecast::{Errors, Forecast, Paths, Verification};
pub use pass::Pass;
pub use protocol::{Champion, Outcome, run};
pub use replication::{Replication, Trial, replicate};
pub use search::{Fitness, Search};
pub use settings::Settings;
pub use split::{Error, MAX_ORDER, MAX_POINTS, Split};
