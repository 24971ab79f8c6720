//! Experiments: the notebook's line, the incline, and an inquiry on the user's apparatus.

mod incline;
mod inquiry;
mod line;

pub use incline::Incline;
pub use inquiry::Inquired;
pub use line::Descent;
