use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stop_rule::Choice;

use super::*;

const HEADER: usize = 24;
const RISE: [f64; 8] = [100.0, 124.0, 108.0, 102.0, 116.0, 140.0, 124.0, 118.0];

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/../../fixtures/models/{name}.nofluke", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn a_version_1_stopping_rule_opens_whole() {
    let bytes = fixture("stop-v1");
    let saved = Saved::read(&bytes[..]).unwrap();
    assert_eq!(saved.to_bytes().unwrap(), bytes);
    assert_eq!((&*saved.column, saved.id.as_deref()), ("value", Some("series")));
    let Model::Stop(policy) = saved.model else { panic!("it is another kind") };
    assert_eq!((&*policy.text(), policy.horizon()), ("gain > 0", Some(35)));
    assert_eq!(policy.choose(&[5.0, 4.0, 6.0], 35), Choice::Taken(2));
}

#[test]
fn a_version_1_forecaster_opens_whole() {
    let bytes = fixture("forecast-v1");
    let saved = Saved::read(&bytes[..]).unwrap();
    assert_eq!(saved.to_bytes().unwrap(), bytes);
    let Model::Forecast(Forecasters { shared, series, .. }) = saved.model else {
        panic!("it is another kind")
    };
    assert_eq!((shared.len(), series.len()), (8, 10));
    // It was fitted to walks that keep their direction, with a season of 4 on top.
    let forecaster = &series["1"].forecaster;
    let forecast = forecaster.forecast(&shared, &RISE, 0, 1).unwrap();
    assert_eq!(
        (forecaster.season().length, format!("{:.3}", forecast.values[0])),
        (4, "133.937".into())
    );
}

#[test]
fn a_version_1_equation_opens_whole() {
    let bytes = fixture("equation-v1");
    let saved = Saved::read(&bytes[..]).unwrap();
    assert_eq!(saved.to_bytes().unwrap(), bytes);
    let Model::Equation(SavedEquation { formula, inputs }) = saved.model else {
        panic!("it is another kind")
    };
    assert_eq!((&*saved.column, &*inputs[0]), ("counts", "t"));
    // It was fitted to 4800 exp(−t/13) + 150, which is 1916 at t = 13.
    assert!((formula.evaluate(&[vec![13.0]], 1)[0] - 1916.0).abs() < 30.0);
}

#[test]
fn a_version_1_theory_opens_whole() {
    let bytes = fixture("theory-v1");
    let saved = Saved::read(&bytes[..]).unwrap();
    assert_eq!(saved.to_bytes().unwrap(), bytes);
    let Model::Theory(theory) = saved.model else { panic!("it is another kind") };
    assert_eq!(theory.coverage().reached(), 15);
    // It keeps its explanation of '1,4|2,3'.
    assert_eq!(theory.classify_integers(&[9.0, 10.0]).unwrap(), [Some("1,4"), Some("2,3")]);
}

#[test]
fn a_version_1_theory_of_a_table_opens_whole() {
    let bytes = fixture("table-theory-v1");
    let saved = Saved::read(&bytes[..]).unwrap();
    assert_eq!(saved.to_bytes().unwrap(), bytes);
    let Model::Theory(theory) = saved.model else { panic!("it is another kind") };
    assert_eq!(theory.domain().names(), ["a", "b", "c", "d"]);
    assert_eq!(theory.kept_explanation().unwrap(), "p if some item has kg > 6\notherwise q");
}

#[test]
fn every_truncation_and_every_flipped_bit_is_refused() {
    let bytes = fixture("stop-v1");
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

#[test]
fn a_newer_format_is_named() {
    let mut bytes = fixture("stop-v1");
    bytes[8] = 2;
    assert!(matches!(Saved::read(&bytes[..]), Err(Error::Newer(2))));
}

#[test]
fn a_claim_of_a_terabyte_is_refused_without_allocating_it() {
    let claim = [&[253][..], &(1_u64 << 40).to_le_bytes()].concat();
    assert!(matches!(Saved::read(&seal(&claim)[..]), Err(Error::Damaged(_))));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), cases: 2000, ..Default::default() })]

    #[test]
    fn a_wrong_payload_with_a_right_checksum_is_refused_or_usable(
        edits in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        for name in ["stop-v1", "forecast-v1", "equation-v1", "theory-v1", "table-theory-v1"] {
            let mut payload = fixture(name).split_off(HEADER);
            for (place, byte) in &edits {
                *place.get_mut(&mut payload) = *byte;
            }
            match Saved::read(&seal(&payload)[..]).map(|saved| saved.model) {
                Ok(Model::Stop(policy)) => {
                    let step = policy.choose(&[1e300, -1e300, 0.5], 2).step();
                    prop_assert!(step.is_none_or(|step| step <= 2) && !policy.text().is_empty());
                }
                Ok(Model::Forecast(Forecasters { shared, series, .. })) => {
                    for one in series.values() {
                        prop_assert_eq!(one.forecaster.forecast(&shared, &RISE, 0, 3).unwrap().values.len(), 3);
                    }
                }
                Ok(Model::Equation(SavedEquation { formula, inputs })) => {
                    prop_assert_eq!(formula.evaluate(&vec![RISE.to_vec(); inputs.len()], 8).len(), 8);
                }
                Ok(Model::Theory(theory)) => {
                    prop_assert!(theory.concepts().iter().all(|one| theory.define(one).size > 0));
                    prop_assert_eq!(theory.kept_explanation().is_ok(), theory.classifier.is_some());
                }
                Err(error) => prop_assert!(matches!(error, Error::Damaged(_))),
            }
        }
    }
}
