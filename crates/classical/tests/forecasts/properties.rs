//! What holds on any input.

use classical::{Method, Model};
use proptest::collection::vec;
use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_close, run};

/// Signed noise, positive noise, mostly zeros or a walk, all within ±1.
fn unit_series() -> impl Strategy<Value = Vec<f64>> {
    let walk = |moves: Vec<f64>| (0..moves.len()).map(|n| moves[..n].iter().sum()).collect();
    prop_oneof![
        vec(-1.0..1.0, 1..80),
        vec(0.0..1.0, 1..80),
        vec(prop_oneof![9 => Just(0.0), 1 => 0.0..1.0], 1..80),
        vec(-0.01..0.0125, 1..80).prop_map(walk),
    ]
}

/// The fit of each method that applies. On values of about unit size, each must where it says it
/// does.
fn models(values: &[f64], season: usize) -> impl Iterator<Item = Model> {
    let is_tame = values.iter().all(|&value| value == 0.0 || (1e-9..1e3).contains(&value.abs()));
    Method::ALL.into_iter().filter_map(move |method| {
        let applies = match method {
            Method::LastValue => true,
            Method::SeasonalNaive => (2..=values.len()).contains(&season),
            Method::Growth => {
                is_tame && values.len() >= 5 && values.iter().all(|&value| value > 0.0)
            }
            _ => is_tame && values.len() >= 5,
        };
        let model = method.fit(values, season);
        assert!(model.is_some() || !applies, "{method:?} did not fit {values:?}");
        model.inspect(|model| assert_eq!(model.method(), method))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn forecasts_are_finite_on_any_finite_input(
        wild in vec(POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO, 1..40),
        tame in unit_series(),
        season in prop_oneof![9 => 0..13_usize, 1 => Just(usize::MAX)],
    ) {
        for model in models(&wild, season).chain(models(&tame, season)) {
            for values in [&wild, &tame] {
                prop_assert!(run::<20>(&model, values).iter().all(|value| value.is_finite()));
            }
        }
    }

    #[test]
    fn forecasts_from_every_origin_grow_no_faster_than_a_steep_line(
        values in unit_series(),
        season in 1..13_usize,
    ) {
        for model in models(&values, season) {
            for origin in 1..=values.len() {
                for (step, value) in run::<30>(&model, &values[..origin]).into_iter().enumerate() {
                    prop_assert!(value.abs() <= 10.0 * (step + 1) as f64, "{value} from {model:?}");
                }
            }
        }
    }

    #[test]
    fn without_a_season_forecasts_move_with_the_level(values in unit_series()) {
        let raised: Vec<f64> = values.iter().map(|value| value + 100.0).collect();
        for model in models(&values, 1).filter(|model| model.method() != Method::Growth) {
            assert_close(run::<8>(&model, &raised), run(&model, &values).map(|f| f + 100.0), 1e-8);
        }
    }

    #[test]
    fn a_decoded_model_is_valid_and_forecasts_alike(values in unit_series(), season in 1..7_usize) {
        for model in models(&values, season) {
            let decoded: Model = serde_json::from_value(serde_json::to_value(&model)?)?;
            prop_assert!(decoded.is_valid());
            prop_assert_eq!(run::<8>(&decoded, &values), run::<8>(&model, &values));
        }
    }
}
