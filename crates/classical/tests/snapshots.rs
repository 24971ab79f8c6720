//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use classical::Method;
use walk_gen::Process;

#[test]
fn each_method_on_a_seasonal_walk() {
    let walk = Process::DRIFT.series(60, &mut walk_gen::stream(0, 0));
    let season = [1.2, 0.9, 0.7, 1.2].iter().cycle();
    let values: Vec<_> =
        walk.iter().zip(season).map(|(value, index)| value * index / 100.0).collect();
    let line = |method: Method| {
        let (model, mut ahead) = (method.fit(&values, 4).unwrap(), [0.0; 5]);
        let mut filter = model.filter();
        values.iter().for_each(|&value| filter.observe(value));
        filter.forecast(&mut ahead);
        format!("{}\n    {ahead:.8?}", model.describe())
    };
    insta::assert_snapshot!(Method::ALL.map(line).join("\n"));
}
