#![doc = include_str!("../README.md")]

mod baseline;
mod decimal;
mod episodes;
mod finding;
mod inputs;
mod matrix;
mod policy;
mod scale;
mod search;
mod selection;
mod settings;
mod walk;

pub use baseline::Baseline;
pub use episodes::{Episodes, Sizes};
pub use finding::{Finding, Verdict, fit};
pub use inputs::Input;
pub use linear_cnf::Form;
pub use policy::{Choice, Policy};
pub use search::Breeding;
pub use selection::learning_curves;
pub use settings::{Error, MAX_STEPS, MAX_WINDOW, Reward, Settings, Task};
