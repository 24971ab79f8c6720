//! The verdict, the season and what was mended, in sentences.

use forecaster::{Baseline, Forecaster, Pattern, Season, SeasonSource, Verdict};
use results::forecast::{LevelShift, Outlier, Screening, SeriesForecast, Steps};
use wording::{counted, first_few, p_value, rounded};

use super::amount;

/// The most outliers that a summary names.
const SHOWN_OUTLIERS: usize = 4;

pub(super) fn baseline(baseline: Baseline) -> &'static str {
    match baseline {
        Baseline::LastValue => "the last value",
        Baseline::Drift => "the last value plus the usual move",
        Baseline::LogDrift => "the last value grown at the usual rate",
        Baseline::Level => "the average so far",
        Baseline::Line => "a straight line",
        Baseline::LogLine => "a curve of steady growth",
    }
}

fn pattern(pattern: &Pattern) -> &'static str {
    match pattern {
        Pattern::Season => "a season",
        Pattern::Momentum => "momentum",
        Pattern::PullToLevel => "a pull to a level",
        Pattern::Other => "a pattern in the latest values",
    }
}

pub(super) fn verdict(one: &SeriesForecast) -> String {
    let unseen = counted(one.held_out.points, "unseen point");
    let p = one.p_value.map(|p| format!(" ({})", p_value(p))).unwrap_or_default();
    let errors = one.baseline.map_or_else(String::new, |best| {
        let [ours, theirs] = [one.held_out.forecaster, one.held_out.baseline]
            .map(|scores| amount(&one.forecast, scores.mae));
        format!(
            " One step ahead, on {unseen}, its mean error was {ours}. That of the best such \
             forecast, {}, was {theirs}.",
            baseline(best)
        )
    });
    match one.verdict {
        Verdict::Law => format!(
            "A law: {}. The forecaster beats every forecast that needs no pattern{p}.{errors}",
            Vec::from_iter(one.patterns.iter().map(pattern)).join(" and ")
        ),
        Verdict::Luck => format!(
            "Luck: there is no evidence that the forecaster beats the forecasts that need no \
             pattern{p}.{errors}"
        ),
        Verdict::TooShort => {
            format!("Too short to tell law from luck: only {unseen} could be forecast.")
        }
    }
}

pub(super) fn season(model: &Forecaster, points: usize) -> String {
    let Season { length, source } = model.season();
    let season = match (length, source) {
        _ if length > points => {
            format!("A season of {length} steps is longer than the series, and is not used.")
        }
        (1, _) if model.has_yearly_cycle() => String::new(),
        (1, SeasonSource::Given) => "No season is used.".into(),
        (1, _) => "No season was found.".into(),
        (_, SeasonSource::Given) => format!("The season is {length} steps, as given."),
        (_, SeasonSource::Dates) => format!("The season is {length} steps, from the dates."),
        (_, SeasonSource::Data) => format!("The season is {length} steps, found in the data."),
    };
    let cycle = " A smooth yearly cycle is taken out first, and added back to the forecast.";
    format!("{season}{}", if model.has_yearly_cycle() { cycle } else { "" }).trim().into()
}

/// What would have misled the forecast, if anything.
pub(super) fn screening(found: &Screening, steps: &Steps) -> Option<String> {
    let Screening { outliers, level_shifts, stopped } = found;
    let outlier = |Outlier { time, value, expected }: &Outlier| {
        format!("{} at {time} (expected {})", wording::exact(*value), rounded(*expected, 3))
    };
    let outliers = (!outliers.is_empty()).then(|| {
        let named = first_few(outliers.iter().rev().map(outlier), SHOWN_OUTLIERS, ", ");
        format!("Set aside {}: {named}.", counted(outliers.len(), "outlier"))
    });
    let doubt = steps.distribution.doubted().map(|_| {
        "The last value may instead start a new level, so the bands reach towards it. If it is \
         wrong or incomplete, --exclude leaves it out."
            .to_owned()
    });
    let shifts = level_shifts.iter().map(|LevelShift { time, factor }| {
        format!(
            "At {time} the level moved to {} times the old one, and is taken to stay.",
            rounded(*factor, 2)
        )
    });
    let stopped = stopped.iter().map(|time| {
        format!(
            "It has been zero since {time}, far longer than ever before, so the forecast is zero."
        )
    });
    let sentences: Vec<_> =
        outliers.into_iter().chain(doubt).chain(shifts).chain(stopped).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}
