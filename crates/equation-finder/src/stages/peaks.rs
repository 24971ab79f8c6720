//! Peaks and dips. Each has a centre and a width, and a library lists only blocks with one constant.

use formula::normal::{Base, Sum};
use formula::{Formula, Names};

use crate::judge::Sample;

/// Over `x`, with the height, the sharpness and the centre as constants, in that order.
const PEAKS: [&str; 2] = ["h*exp(-k*(x - m)^2)", "h/(1 + k*(x - m)^2)"];
/// The widths that are tried, as shares of the variable's range.
const WIDTHS: [f64; 2] = [0.15, 0.03];

/// For each variable, peaks at the greatest value and dips at the least, with and without a base line.
pub(super) fn propose(sample: &Sample) -> Vec<Sum> {
    let names = Names::new(vec!["x".into()]);
    let texts = PEAKS.into_iter().flat_map(|peak| [peak.into(), format!("{peak} + b")]);
    let shapes: Vec<_> = texts
        .map(|text: String| Formula::parse(&text, &names).expect("it is well formed").formula)
        .collect();
    let mut forms = Vec::new();
    for &variable in &sample.active {
        let xs = &sample.columns()[variable];
        let [low, high] = sample.ranges[variable];
        let centres = extremes(&sample.target).map(|row| xs[row]);
        for centre in centres.into_iter().filter(|&centre| low < centre && centre < high) {
            for (shape, width) in
                shapes.iter().flat_map(|shape| WIDTHS.map(|w| (shape, w * (high - low))))
            {
                let form = shape.clone().with_constants(&[1.0, 1.0 / (width * width), centre, 1.0]);
                forms.push(
                    form.normal_form()
                        .substitute(|_| Some(Base::Variable(variable).to(1.0).into())),
                );
            }
        }
    }
    forms
}

/// The rows of the least and the greatest value.
fn extremes(values: &[f64]) -> [usize; 2] {
    (0..values.len()).fold([0, 0], |[least, most], row| {
        [
            if values[row] < values[least] { row } else { least },
            if values[row] > values[most] { row } else { most },
        ]
    })
}
