//! The algebra against textbook identities, NumPy's beliefs and nalgebra's general routines.

use nalgebra::Matrix2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use quantum_ops::Direction::{Down, Up};
use quantum_ops::{Direction, Gate, Joint, Mixture, Operator, State};

fn close(a: Operator, b: Operator) -> bool {
    (a.matrix() - b.matrix()).norm() < 1e-12
}

#[test]
fn gates_are_unitary_and_obey_the_textbook_identities() {
    for gate in Gate::ALL {
        let matrix = gate.operator().matrix();
        assert!((matrix * matrix.adjoint() - Matrix2::identity()).norm() < 1e-12, "{gate:?}");
        assert_eq!(Gate::from_symbol(gate.symbol()), Some(gate));
        assert_eq!(gate.symbol().to_string(), format!("{gate:?}"));
    }
    let [h, x, y, z, s, d, t, i] = Gate::ALL.map(Gate::operator);
    assert!(close(t * t, s) && close(s * s, z) && close(z * z, i));
    assert!(close(h * z * h, x) && close(z * x, d) && close(y * s, s * x));
}

#[test]
fn beliefs_match_numpy() {
    let [h, x, _, z, s, d, t, i] = Gate::ALL.map(Gate::operator);
    let leaning = [
        (i + z, 1.0),
        (i + x * d, 0.0),
        (i + i + z, 0.9),
        (s + t, 0.539504),
        ((t + h) * s, 0.841875),
    ];
    for (operator, p_up) in leaning {
        assert!((operator.belief().chance(Up) - p_up).abs() < 5e-7, "{operator:?}");
    }
    for tie in Gate::ALL.map(Gate::operator).into_iter().chain([i + x, x + d, h * h + d * d]) {
        assert_eq!(tie.belief().chance(Up), 0.5, "{tie:?}");
    }
}

#[test]
fn projection_removes_interference_and_keeps_the_frequencies() {
    let density = State::of_moves(&[2.0, 0.0, -1.0, -5.0, f64::NAN, -3.0]).unwrap().density();
    assert!((density.matrix().m12.re - (0.25_f64 * 0.75).sqrt()).abs() < 1e-15);
    assert!((density.project().chance(Up) - 0.25).abs() < 1e-15);
    assert!((density.project().chance(Down) - 0.75).abs() < 1e-15);
    assert_eq!(State::of_moves(&[0.0, 0.0]), None);
}

#[test]
fn the_four_rewards_are_those_of_eq_15() {
    let joint = Joint::new(Mixture::with_chance_up(0.75), Mixture::with_chance_up(0.875));
    let rewards = [(Up, Up), (Up, Down), (Down, Up), (Down, Down)];
    assert_eq!(rewards.map(|(e, a)| joint.reward(e, a, 32.0)), [21.0, -3.0, -7.0, 1.0]);
}

fn operators() -> impl Strategy<Value = Operator> {
    prop::array::uniform8(-3.0..3.0).prop_map(Operator::from_parts)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..Default::default() })]

    #[test]
    fn sums_and_products_match_nalgebra(a in operators(), b in operators()) {
        prop_assert_eq!((a + b).matrix(), a.matrix() + b.matrix());
        prop_assert!(((a * b).matrix() - a.matrix() * b.matrix()).norm() < 1e-12);
    }

    #[test]
    fn belief_matches_nalgebras_eigenvalues(operator in operators()) {
        let matrix = operator.matrix();
        let values = matrix.schur().eigenvalues().unwrap();
        let nearer = usize::from((values[1] - matrix.m11).norm() < (values[0] - matrix.m11).norm());
        let expected = values[nearer].norm_sqr() / values.norm_squared();
        prop_assert!((operator.belief().chance(Up) - expected).abs() < 1e-9);
    }

    #[test]
    fn the_joint_system_is_the_kronecker_product(event in 0.0..=1.0, action in 0.0..=1.0) {
        let [event, action] = [event, action].map(|p| State::with_chance_up(p).density());
        let product = event.matrix().kronecker(&action.matrix());
        let joint = Joint::new(event.project(), action.project());
        let pairs: [(Direction, Direction); 4] = [(Up, Up), (Up, Down), (Down, Up), (Down, Down)];
        for (row, (e, a)) in pairs.into_iter().enumerate() {
            prop_assert!((joint.chance(e, a) - product[(row, row)].re).abs() < 1e-15);
        }
    }
}
