use std::path::PathBuf;

use forecaster::{Forecaster, ListedDay, SeriesInput, Settings};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stop_rule::Choice;

use super::*;

const HEADER: usize = 24;
const RISE: [f64; 8] = [100.0, 124.0, 108.0, 102.0, 116.0, 140.0, 124.0, 118.0];
const SMALL: [&str; 5] = ["stop-v1", "forecast-v1", "equation-v1", "theory-v1", "table-theory-v1"];

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/models")
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(folder().join(name).with_extension("nofluke")).unwrap()
}

fn open(name: &str) -> Saved {
    Saved::read(&fixture(name)[..]).unwrap()
}

fn bytes(saved: &Saved) -> Vec<u8> {
    let mut bytes = Vec::new();
    saved.write(&mut bytes).unwrap();
    bytes
}

fn sealed(version: u32, payload: &[u8]) -> Result<Saved, Error> {
    let mut bytes = Vec::new();
    envelope::seal(version, payload, &mut bytes).unwrap();
    Saved::read(&bytes[..])
}

/// The payload of every file in `fixtures/models/v1`.
fn version_1_payloads() -> Vec<Vec<u8>> {
    let paths = std::fs::read_dir(folder().join("v1")).unwrap().map(|entry| entry.unwrap().path());
    let models = paths.filter(|path| path.extension().unwrap() == "nofluke");
    let payloads: Vec<_> =
        models.map(|path| std::fs::read(path).unwrap().split_off(HEADER)).collect();
    assert_eq!(payloads.len(), 13);
    payloads
}

#[test]
fn the_frozen_types_hold_every_byte_of_a_version_1_file() {
    for payload in version_1_payloads() {
        let again = bincode::serde::encode_to_vec(
            v1::decode(&payload).unwrap(),
            bincode::config::standard(),
        );
        assert!(again.unwrap() == payload);
    }
}

fn equation_with_bands() -> Saved {
    let rows = equation_finder::Observations::new(
        vec![RISE.into()],
        RISE.map(|x| x + x % 7.0).into(),
        None,
    );
    let found = equation_finder::find(&rows.unwrap(), Default::default(), &Default::default());
    let (formula, bands) = (found.equation.formula, Some(found.bands));
    let model = Model::Equation(SavedEquation { formula, inputs: vec!["x".into()], bands });
    Saved { model, ..open("equation-v1") }
}

/// A measured series with a week, a year, holidays and each kind of input, and a count.
fn forecasters_with_effects() -> Saved {
    let start = jiff::civil::date(2021, 1, 1);
    let date = |day: usize| start + jiff::Span::new().days(day as i64);
    let noise =
        |index| walk_gen::Process::INDEPENDENT.series(1100, &mut walk_gen::stream(0, index));
    let input = |name: &str, index, labels: &[&str], known: usize| {
        let cell = |(day, draw): (usize, f64)| if day < known { draw % 2.0 } else { f64::NAN };
        let values = noise(index).into_iter().enumerate().map(cell).collect();
        dataset::Input {
            name: name.into(),
            values,
            labels: labels.iter().map(|own| own.to_string()).collect(),
        }
    };
    let labels = ["dry", "wet"];
    let inputs = [
        input("a", 1, &[], 1100),
        input("b", 2, &labels, 1100),
        input("c", 3, &[], 1090),
        input("d", 4, &labels, 1090),
    ];
    let value = |(day, draw): (usize, f64)| {
        let cell = |at: usize, delay| inputs[at].values[day.saturating_sub(delay)];
        let is_holiday = day % 100 == 50 || (date(day).month(), date(day).day()) == (7, 4);
        let level = 900.0 + 50.0 * libm::sin(day as f64 / 58.13) - 400.0 * f64::from(is_holiday);
        let effects = cell(0, 0) * f64::from(1 + u8::from(day % 7 == 1))
            + cell(1, 0)
            + cell(2, 2)
            + cell(3, 1);
        if day < 1090 { level + 40.0 * effects + draw / 100.0 } else { f64::NAN }
    };
    let values = Vec::from_iter(noise(0).into_iter().enumerate().map(value));
    let counts = Vec::from_iter(noise(5).iter().map(|draw| draw % 4.0));
    let grid = dataset::Grid::Days { start, step: 1 };
    let all =
        [SeriesInput { values: &values, grid, inputs: &inputs }, SeriesInput::undated(&counts)];
    let holidays =
        (0..11).map(|at| ListedDay { date: date(100 * at + 50), name: "fair".into() }).collect();
    let found =
        forecaster::fit(&all, &Settings { holidays, ..Default::default() }, &Default::default());
    let models = Vec::from_iter(found.series.into_iter().map(|own| own.unwrap().model));
    assert!(models[0].blend().inputs().len() == 4 && models[1].is_count());
    let model =
        |own: &Forecaster| SeriesModel { times: None, spacing: None, blend: own.blend().clone() };
    let series = ["a", "b"].map(String::from).into_iter().zip(models.iter().map(model)).collect();
    let model = Model::Forecast(Forecasters { horizon: 6, shared: found.shared, series });
    Saved { model, ..open("forecast-v1") }
}

#[test]
fn the_systems_write_exactly_the_types_of_version_2_and_read_them_back() {
    let mut all: Vec<_> =
        version_1_payloads().iter().map(|payload| sealed(1, payload).unwrap()).collect();
    let Model::Explanation { classifier, .. } = open("table-theory-v1").model else { panic!() };
    let theory = TheorySource::Repeatable(Formation {
        effort: control::Effort::DEEP,
        target: Some("y".into()),
    });
    all.push(Saved { model: Model::Explanation { classifier, theory }, ..open("stop-v1") });
    all.extend([equation_with_bands(), forecasters_with_effects()]);
    for saved in all {
        let file = bytes(&saved);
        let declared: v2::Saved = rmp_serde::from_slice(&file[HEADER..]).unwrap();
        assert!(encode(&declared).unwrap() == file[HEADER..]);
        assert!(Saved::read(&file[..]).unwrap() == saved);
    }
}

#[test]
fn a_version_1_stopping_rule_opens_whole() {
    let saved = open("stop-v1");
    assert_eq!((&*saved.column, saved.id.as_deref()), ("value", Some("series")));
    let Model::Stop(policy) = saved.model else { panic!("it is another kind") };
    assert_eq!((&*policy.text(), policy.horizon()), ("gain > 0", Some(35)));
    assert_eq!(policy.choose(&[5.0, 4.0, 6.0], 35), Choice::Taken(2));
}

#[test]
fn a_version_1_forecaster_opens_whole() {
    let Model::Forecast(Forecasters { shared, series, .. }) = open("forecast-v1").model else {
        panic!("it is another kind")
    };
    assert_eq!((shared.lines().len(), series.len()), (8, 10));
    // It was fitted to walks that keep their direction, with a season of 4 on top.
    let forecaster = Forecaster::new(series["1"].blend.clone(), shared).unwrap();
    let next = forecaster.forecast(SeriesInput::undated(&RISE), 0, 1).unwrap().values[0];
    assert_eq!((forecaster.season().length, format!("{next:.3}")), (4, "133.937".into()));
}

#[test]
fn a_version_1_equation_opens_whole() {
    let saved = open("equation-v1");
    let Model::Equation(SavedEquation { formula, inputs, .. }) = saved.model else {
        panic!("it is another kind")
    };
    assert_eq!((&*saved.column, &*inputs[0]), ("counts", "t"));
    // It was fitted to 4800 exp(−t/13) + 150, which is 1916 at t = 13.
    assert!((formula.evaluate(&[vec![13.0]], 1)[0] - 1916.0).abs() < 30.0);
}

fn explanation(name: &str) -> (concept_former::Classifier, concept_former::Theory) {
    match open(name).model {
        Model::Explanation { classifier, theory: TheorySource::Kept(theory) } => {
            (classifier, *theory)
        }
        _ => panic!("it is another kind"),
    }
}

#[test]
fn a_version_1_theory_opens_whole() {
    let (classifier, theory) = explanation("theory-v1");
    assert_eq!(theory.coverage().reached(), 15);
    assert_eq!(classifier.classify_integers(&[9.0, 10.0]).unwrap(), [Some("1,4"), Some("2,3")]);
}

#[test]
fn a_version_1_theory_of_a_table_opens_whole() {
    let (classifier, theory) = explanation("table-theory-v1");
    assert_eq!(theory.domain().names(), ["a", "b", "c", "d"]);
    assert_eq!(classifier.text(), "p if some item has kg > 6\notherwise q");
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    for bytes in [fixture("stop-v1"), bytes(&open("stop-v1"))] {
        for end in 0..bytes.len() {
            assert!(matches!(Saved::read(&bytes[..end]), Err(Error::Truncated)), "{end}");
            for bit in 0..8 {
                let mut flipped = bytes.clone();
                flipped[end] ^= 1 << bit;
                assert!(Saved::read(&flipped[..]).is_err(), "bit {bit} of byte {end}");
            }
        }
        assert!(matches!(Saved::read(&[&bytes[..], &[0]].concat()[..]), Err(Error::Damaged(_))));
    }
}

#[test]
fn only_a_later_format_is_called_newer() {
    assert!(matches!(sealed(VERSION + 1, &[]), Err(Error::Newer(3))));
    assert!(matches!(sealed(0, &[]), Err(Error::Damaged(_))));
}

#[test]
fn a_vast_claim_or_endless_nesting_is_refused() {
    let terabyte = [&[253][..], &(1_u64 << 40).to_le_bytes()].concat();
    let unknown_field = [&b"\x81\xa1x"[..], &[0x91; 100_000]].concat();
    for (version, payload) in
        [(1, terabyte), (2, b"\xdf\xff\xff\xff\xff".into()), (2, unknown_field)]
    {
        assert!(matches!(sealed(version, &payload), Err(Error::Damaged(_))));
    }
}

/// Uses every part of a model.
fn exercise(model: Model) {
    let define_all = |theory: &concept_former::Theory| {
        assert!(theory.concepts().iter().all(|one| theory.define(one).size > 0));
    };
    match model {
        Model::Stop(policy) => {
            let step = policy.choose(&[1e300, -1e300, 0.5], 2).step();
            assert!(step.is_none_or(|step| step <= 2) && !policy.text().is_empty());
        }
        Model::Forecast(Forecasters { shared, series, .. }) => {
            for one in series.into_values() {
                let forecaster = Forecaster::new(one.blend, shared.clone()).unwrap();
                match forecaster.forecast(SeriesInput::undated(&RISE), 0, 3) {
                    Ok(forecast) => assert_eq!(forecast.values.len(), 3),
                    Err(error) => assert!(matches!(error, forecaster::Error::OtherScale { .. })),
                }
            }
        }
        Model::Equation(SavedEquation { formula, inputs, bands }) => {
            let columns = vec![RISE.to_vec(); inputs.len()];
            assert_eq!(formula.evaluate(&columns, 8).len(), 8);
            assert!(bands.iter().all(|bands| bands.on(&columns, 8)[0][0].len() == 8));
        }
        Model::Theory(theory) => define_all(&theory),
        Model::Explanation { classifier, theory } => {
            let _ = (classifier.text(), classifier.classify_integers(&RISE));
            if let TheorySource::Kept(theory) = theory {
                define_all(&theory);
            }
        }
    }
}

#[test]
fn a_wrong_payload_with_a_right_checksum_is_refused_or_usable() {
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(0), cases: 600, ..Default::default() };
    let both = |name| [(name, 1, fixture(name)), (name, 2, bytes(&open(name)))];
    let bands = ("bands", 2, bytes(&equation_with_bands()));
    for (name, version, file) in SMALL.into_iter().flat_map(both).chain([bands]) {
        let usable = std::cell::Cell::new(0);
        proptest!(config.clone(), |(place: prop::sample::Index, byte: u8)| {
            let mut payload = file[HEADER..].to_vec();
            *place.get_mut(&mut payload) = byte;
            match sealed(version, &payload) {
                Ok(saved) => {
                    exercise(saved.model);
                    usable.set(usable.get() + 1);
                }
                Err(error) => prop_assert!(matches!(error, Error::Damaged(_))),
            }
        });
        assert!((10..590).contains(&usable.get()), "{name}: {usable:?}");
    }
}
