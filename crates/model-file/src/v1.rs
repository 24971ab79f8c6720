//! Format version 1, as released: these types in `bincode`'s standard encoding. That encoding has
//! no names, so the order of every field and variant is the format. **Nothing here may change.**

use std::collections::BTreeMap;

use bincode::error::DecodeError;
use serde::{Deserialize, Serialize};

/// The longest payload. Without a limit, nine bytes could ask for a terabyte.
const MAX_BYTES: usize = 1 << 29;

/// A forecaster's `percents` has a slot for each classical method, then for each of five machines
/// of its own, and then for the shared machines.
pub(crate) const OWN_SLOTS: std::ops::Range<u64> = 8..13;
/// Whether the machine in each own slot sees values with the season taken out. Shared ones all do.
pub(crate) const IS_ADJUSTED: [bool; 5] = [false, true, false, false, true];
/// The slot of dynamic Theta, whose errors set the scale of the bands.
pub(crate) const SCALE_SLOT: usize = 4;

pub(crate) fn decode(payload: &[u8]) -> Result<Saved, DecodeError> {
    let encoding = bincode::config::standard().with_limit::<MAX_BYTES>();
    let (saved, used) = bincode::serde::decode_from_slice(payload, encoding)?;
    (used == payload.len()).then_some(saved).ok_or(DecodeError::Other("it runs on past its end"))
}

impl Classical {
    pub(crate) fn slot(&self) -> usize {
        match self.form {
            ClassicalForm::LastValue => 0,
            ClassicalForm::Drift => 1,
            ClassicalForm::SeasonalNaive(_) => 2,
            ClassicalForm::Theta { dynamic, .. } => 3 + usize::from(dynamic),
            ClassicalForm::Smoothing(_) => 5,
            ClassicalForm::Autoregression { .. } => 6,
            ClassicalForm::Growth(_) => 7,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    pub(crate) column: String,
    pub(crate) time: Option<String>,
    pub(crate) id: Option<String>,
    pub(crate) model: Model,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Model {
    Stop(Policy),
    Forecast(Forecasters),
    Equation(Equation),
    Theory(Box<Theory>),
}

// Stopping rules

#[derive(Serialize, Deserialize)]
pub(crate) struct Policy {
    rule: Rule,
    inputs: PolicyInputs,
    task: Task,
    horizon: Option<u64>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Rule {
    form: RuleForm,
    clauses: Vec<Vec<Perceptron>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum RuleForm {
    Cnf,
    Dnf,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Perceptron {
    weights: [i16; 16],
    threshold: i64,
    negated: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PolicyInputs {
    window: u64,
    minimise: bool,
    exponent: i32,
    level_exponent: i32,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Task {
    reward: Reward,
    cost: f64,
    may_decline: bool,
    minimise: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Reward {
    Gain,
    Above,
}

// Forecasters

#[derive(Serialize, Deserialize)]
pub(crate) struct Forecasters {
    pub(crate) horizon: u16,
    pub(crate) shared: Vec<Machine>,
    pub(crate) series: BTreeMap<String, SeriesModel>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SeriesModel {
    pub(crate) times: Option<[String; 2]>,
    pub(crate) forecaster: Forecaster,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Forecaster {
    pub(crate) seasonal: Option<Seasonal>,
    pub(crate) classical: Vec<Classical>,
    pub(crate) own: Vec<(u64, Machine)>,
    pub(crate) percents: [u8; 14],
    pub(crate) calibration: Calibration,
    pub(crate) season: Season,
    pub(crate) cycle: Option<Cycle>,
    pub(crate) origin: u32,
    pub(crate) fitted_values: u64,
    pub(crate) error_scales: Vec<f64>,
    pub(crate) exponent: i32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Seasonal {
    multiplicative: bool,
    indices: Vec<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Classical {
    adjustment: Option<Seasonal>,
    form: ClassicalForm,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum ClassicalForm {
    LastValue,
    Drift,
    SeasonalNaive(u64),
    Theta { dynamic: bool, alpha: f64, share: f64, start: f64 },
    Smoothing(Vec<(f64, Smoothing)>),
    Autoregression { constant: f64, reversion: f64, terms: Vec<(u64, f64)> },
    Growth(Vec<(f64, Smoothing)>),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Smoothing {
    trend: Trend,
    gains: Gains,
    offset: f64,
    slope: f64,
    seasonal: Seasonal,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Trend {
    None,
    Damped,
    Linear,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Gains {
    alpha: f64,
    beta: f64,
    gamma: f64,
    phi: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Calibration {
    pub(crate) scales: Vec<f64>,
    pub(crate) tail: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Season {
    length: u64,
    source: SeasonSource,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SeasonSource {
    Given,
    Dates,
    Data,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Cycle {
    period: f64,
    amounts: [f64; 12],
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Machine {
    pub(crate) features: FeatureSet,
    pub(crate) regimes: Vec<Regime>,
    pub(crate) reach: f64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FeatureSet {
    inputs: Vec<Input>,
    relative: bool,
    exponents: Vec<i32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Input {
    Level,
    Move(u32),
    Trend(u32),
    Gap(u32),
    Smoothness,
    Unrest,
    Surge,
    Age,
    Steadiness,
    Theta,
    Smoothed(u8),
    Slope(u32),
    Line(u32),
    MedianMove(u32),
    MedianGap(u32),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Regime {
    pub(crate) guard: Option<Rule>,
    pub(crate) leaves: Vec<LeafModel>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct LeafModel {
    pub(crate) constant: f64,
    pub(crate) coefficients: Vec<f64>,
    pub(crate) belief: Option<Belief>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Belief {
    gates: String,
    pub(crate) p_up: f64,
}

// Equations

#[derive(Serialize, Deserialize)]
pub(crate) struct Equation {
    pub(crate) formula: Vec<Op>,
    pub(crate) inputs: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Op {
    Variable(u16),
    Number(f64),
    Pi,
    Constant { slot: u16, value: f64 },
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Negate,
    Call(Function),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Function {
    Sqrt,
    Exp,
    Log,
    Sin,
    Cos,
    Tan,
    Tanh,
    Asin,
    Acos,
    Atan,
    Abs,
}

// Theories

#[derive(Serialize, Deserialize)]
pub(crate) struct Theory {
    pub(crate) domain: Domain,
    pub(crate) steps: Vec<Step>,
    pub(crate) concepts: Vec<Concept>,
    pub(crate) conjectures: Vec<Conjecture>,
    pub(crate) effort: Vec<u64>,
    pub(crate) ending: Ending,
    pub(crate) classifier: Option<Classifier>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Domain {
    Integers(u64),
    Table(Table),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Table {
    names: Vec<String>,
    parts: Option<Parts>,
    attributes: Vec<Attribute>,
    entity_column: Option<String>,
    naming_columns: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Parts {
    noun: String,
    counts: Vec<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Attribute {
    name: String,
    levels: Levels,
    codes: Vec<Option<u32>>,
    is_of_part: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Levels {
    Numbers(Vec<f64>),
    Labels(Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Step {
    Given(Given),
    Unary(Unary, u32),
    Binary(Binary, u32, u32),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Given {
    Divides,
    Product,
    Sum,
    AtMost,
    Part,
    OfEntity(Test),
    OfPart(Test),
    Same(u16),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Test {
    attribute: u16,
    comparison: Comparison,
    level: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Comparison {
    Is,
    AtMost,
    Above,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Unary {
    Exists(u8),
    Match { column: u8, with: u8 },
    Size(u8),
    Split { column: u8, value: u8 },
    AtLeast(u8),
    Negate,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Binary {
    Conjoin(Binding),
    Forall(Binding),
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Binding {
    X,
    A,
    B,
    Xa,
    Xb,
    Ab,
    Ba,
    Xab,
    Xba,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Concept {
    id: u32,
    partition: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Conjecture {
    kind: Claim,
    statement: String,
    formed_on: u64,
    tested_on: u64,
    counterexample: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Claim {
    Equivalence,
    Implication,
    NonExistence,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Ending {
    Complete,
    Spent,
    Full,
    CutShort,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Classifier {
    pub(crate) steps: Vec<Step>,
    pub(crate) labels: Vec<String>,
    pub(crate) cases: Vec<Case>,
    pub(crate) otherwise: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Case {
    concept: u32,
    key: u64,
    label: u32,
}
