use rand::RngExt;
use walk_gen::Process;

use super::*;

type Draw<'a> = &'a dyn Fn(u64) -> Vec<f64>;

/// Six years of a season of 12, with 4% of noise.
fn seasonal(index: u64) -> Vec<f64> {
    let rng = &mut walk_gen::stream(0, index);
    (0..72).map(|at| truth(at) * rng.random_range(0.93..1.07)).collect()
}

fn truth(at: usize) -> f64 {
    100.0 + 25.0 * libm::sin(at as f64 * std::f64::consts::FRAC_PI_6)
}

fn screen(series: &[f64], season: usize) -> Screening {
    Screening::new(series, 0..series.len(), season)
}

fn scaled(mut series: Vec<f64>, places: Range<usize>, factor: f64) -> Vec<f64> {
    series[places].iter_mut().for_each(|value| *value *= factor);
    series
}

#[test]
fn odd_values_are_named_wherever_they_stand_and_replaced_by_near_the_truth() {
    let cases =
        [(71..72, 5.0), (71..72, 0.3), (0..1, 0.1), (40..41, 10.0), (50..54, 0.2), (9..11, 0.0)];
    for (index, (places, factor)) in (0..).zip(cases) {
        let found = screen(&scaled(seasonal(index), places.clone(), factor), 12);
        assert!(found.outliers.iter().map(|outlier| outlier.at).eq(places), "{found:?}");
        let is_near = |outlier: &Outlier| (outlier.expected / truth(outlier.at) - 1.0).abs() < 0.15;
        assert!(found.outliers.iter().all(is_near) && found.shifts.is_empty(), "{found:?}");
    }
}

#[test]
fn a_lasting_change_is_a_shift_and_not_a_run_of_outliers() {
    for factor in [2.0, 0.4, 1000.0] {
        let found = screen(&scaled(seasonal(0), 63..72, factor), 12);
        let ([], [shift]) = (&found.outliers[..], &found.shifts[..]) else { panic!("{found:?}") };
        assert!(shift.at == 63 && (shift.factor / factor - 1.0).abs() < 0.12, "{shift:?}");
    }
}

#[test]
fn ordinary_series_of_many_kinds_are_left_alone() {
    let draw = |process: Process, index| process.series(100, &mut walk_gen::stream(1, index));
    let december = |at: usize| if at % 12 == 11 { 4.0 } else { 1.0 };
    let kinds: [(usize, Draw); 7] = [
        (12, &seasonal),
        (12, &|index| seasonal(index).iter().zip(0..).map(|(y, at)| y * december(at)).collect()),
        (12, &|index| {
            (0..200)
                .map(|at| truth(at) + if at % 70 < index as usize % 9 { 3.0 } else { 0.0 })
                .collect()
        }),
        (1, &|index| draw(Process::WALK, index)),
        (1, &|index| draw(Process::INDEPENDENT, index)),
        (1, &|index| Vec::from_iter((0..60).map(|at| (index + at) as f64))),
        (1, &|index| {
            Vec::from_iter((0..60).map(|at| libm::pow(1.0 + index as f64 / 400.0, at.into())))
        }),
    ];
    for (season, kind) in kinds {
        let changed =
            (0..100).filter(|&index| screen(&kind(index), season) != Screening::default());
        assert!(changed.count() <= 1);
    }
}

#[test]
fn an_outbreak_in_a_cycle_is_no_shift() {
    let cycle = |at: u32| 50.0 + 4000.0 * libm::pow(libm::sin(f64::from(at) / 9.0), 2.0);
    let mut series: Vec<_> = (0..300).map(cycle).collect();
    series[165..176].fill(60.0);
    series[176..190].fill(6000.0);
    assert_eq!(screen(&series, 1).shifts, []);
}

#[test]
fn zeros_are_a_stop_only_once_they_outlast_the_earlier_pauses() {
    let stopped = Screening { stopped: Some(66), ..Screening::default() };
    assert_eq!(screen(&scaled(seasonal(0), 66..72, 0.0), 12), stopped);
    let closed_in_winter = [[5.0; 7].as_slice(), &[0.0; 5]].concat().repeat(4);
    assert_eq!(screen(&closed_in_winter, 12).stopped, None);
    assert_eq!(screen(&[closed_in_winter, vec![0.0; 7]].concat(), 12).stopped, Some(43));
    assert_eq!(screen(&[0.0; 20], 1).stopped, None);
}
