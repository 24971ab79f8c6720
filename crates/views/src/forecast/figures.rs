//! The fan chart, the regimes on the history, and the backtest.

use dataset::Series;
use forecaster::Forecaster;
use report::{Figure, Ink, Panel};
use results::forecast::Steps;

use crate::indexed;

/// The most points of history that are drawn one by one.
const DETAIL: usize = 400;

pub(super) fn fan(
    Steps { series, distribution: forecast, levels }: &Steps,
    paths: &[Vec<f64>],
) -> Figure {
    let (start, steps) = (forecast.start, forecast.values.len());
    let (first, last) = (start.saturating_sub((5 * steps).max(60)), series.values[start - 1]);
    let from_last =
        |values| indexed(start - 1, &series.values[start - 1..start]).chain(indexed(start, values));
    let mut panel = Panel::new("The latest values and the forecast", "Time", &series.id);
    for (level, ink) in levels.iter().rev().zip([Ink::Sky, Ink::Blue].into_iter().cycle()) {
        let band = (0..steps).map(|step| {
            let [low, high] = forecast.band(step, level / 100.0);
            ((start + step) as f64, low, high)
        });
        panel = panel.band(
            format!("{level}% band"),
            ink,
            [((start - 1) as f64, last, last)].into_iter().chain(band),
        );
    }
    for (at, path) in paths.iter().enumerate() {
        panel =
            panel.dashed(if at == 0 { "Sampled paths" } else { "" }, Ink::Grey, from_last(path));
    }
    let outliers = forecast.screening.outliers.iter().filter(|outlier| outlier.at >= first);
    if outliers.clone().next().is_some() {
        panel = panel.dots("Outliers", Ink::Orange, outliers.map(|own| (own.at as f64, own.value)));
    }
    let panel = panel
        .line("Observed", Ink::Blue, indexed(first, &series.values[first..start]))
        .line("Forecast", Ink::Red, from_last(&forecast.values))
        .x_ticks(|index| series.grid.label(index));
    Figure::new("forecast", "The forecast with its bands.").panel(panel)
}

pub(super) fn regimes(series: &Series, model: &Forecaster) -> Option<Figure> {
    const INKS: [Ink; 7] =
        [Ink::Blue, Ink::Orange, Ink::Green, Ink::Red, Ink::Purple, Ink::Sky, Ink::Grey];
    let (regimes, first) =
        (model.regimes(series.into())?, series.values.len().saturating_sub(DETAIL));
    let count = regimes.iter().fold(0.0, |most: f64, &regime| most.max(regime)) as usize + 1;
    let history = Panel::new("Regimes on the history", "Time", &series.id).line(
        "",
        Ink::Grey,
        indexed(first, &series.values[first..]),
    );
    let panel = (0..count).zip(INKS.into_iter().cycle()).fold(history, |panel, (regime, ink)| {
        // A row's regime was read from the value before it, so that is where it is marked.
        let points = indexed(first, &series.values[first..]).zip(&regimes[first + 1..]);
        panel.dots(
            format!("Regime {}", regime + 1),
            ink,
            points.filter(|pair| *pair.1 == regime as f64).map(|pair| pair.0),
        )
    });
    let caption = "The regime of the heaviest machine after each value, in the order of its lines.";
    (count > 1).then(|| {
        Figure::new("regimes", caption).panel(panel.x_ticks(|index| series.grid.label(index)))
    })
}

pub(super) fn backtest(series: &Series, forecasts: &[(usize, f64)]) -> Figure {
    let latest = &forecasts[forecasts.len().saturating_sub(DETAIL)..];
    let first = latest.first().map_or(0, |forecast| forecast.0);
    let panel = Panel::new("Forecasts of unseen points, one step ahead", "Time", &series.id)
        .line("Observed", Ink::Blue, indexed(first, &series.values[first..]))
        .dots("Forecast", Ink::Red, latest.iter().map(|&(at, value)| (at as f64, value)))
        .x_ticks(|index| series.grid.label(index));
    Figure::new("backtest", "Each forecast was made from earlier points only.").panel(panel)
}

/// The latest values and the forecast, for a terminal.
pub(super) fn sketch(Steps { series, distribution: forecast, .. }: &Steps) -> Panel {
    let first = forecast.start.saturating_sub((5 * forecast.values.len()).max(40));
    let values = [&series.values[first..forecast.start], &forecast.values].concat();
    let title =
        format!("From {}, with the forecast after the dotted line", series.grid.label(first));
    let panel = Panel::new(title, "", "").line("", Ink::Blue, indexed(first, &values));
    panel.rule("", Ink::Grey, forecast.start as f64 - 1.0)
}
