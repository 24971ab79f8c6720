//! A forecaster's regressions: on its own past, and on its inputs and its calendar.

use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Direct {
    link: Link,
    coefficients: Vec<Vec<[f32; 24]>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Effects {
    link: Link,
    blocks: u64,
    terms: Vec<Term>,
}

#[derive(Serialize, Deserialize)]
enum Link {
    Linear { centre: f64, scale: f64 },
    Asinh { centre: f64, scale: f64 },
    Rate,
}

#[derive(Serialize, Deserialize)]
struct Term {
    source: Source,
    coefficients: Vec<Vec<f32>>,
}

#[derive(Serialize, Deserialize)]
enum Source {
    Week,
    Month,
    Year,
    Holidays { holidays: Holidays, scale: f64 },
    Input { name: String, encoding: Encoding },
}

#[derive(Serialize, Deserialize)]
enum Encoding {
    Curve { units: Units, knots: Vec<f64>, delay: u64, echoes: Vec<u64>, memory: u64 },
    ByDay { units: Units, delay: u64, weekends: bool },
    Labels(Vec<String>),
    Leading { reading: Reading, usual: Vec<f64>, delay: u64, persistence: f64, deviation: f64 },
}

#[derive(Serialize, Deserialize)]
enum Reading {
    Number(Units),
    Label(String),
}

#[derive(Serialize, Deserialize)]
struct Units {
    centre: f64,
    scale: f64,
    range: [f64; 2],
}

#[derive(Serialize, Deserialize)]
struct Holidays {
    each: Vec<Holiday>,
    weekdays: [f64; 7],
    moved: [f64; 3],
    unseen: f64,
}

#[derive(Serialize, Deserialize)]
struct Holiday {
    rule: Rule,
    size: f64,
}

#[derive(Serialize, Deserialize)]
struct Rule {
    anchor: Anchor,
    offset: i16,
}

#[derive(Serialize, Deserialize)]
enum Anchor {
    Date { month: i8, day: i8 },
    Weekday { month: i8, nth: i8, weekday: u8 },
    Easter,
    Listed { name: String, days: Vec<i32> },
}
