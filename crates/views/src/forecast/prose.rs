//! The verdict, the seasons, the inputs and what was mended, in sentences.

use forecaster::{Baseline, Pattern, Season, SeasonSource, Verdict};
use results::forecast::{
    Cycle, Drivers, Holiday, Input, InputStatus, LevelShift, Outlier, Screening, SeriesForecast,
    Steps,
};
use wording::{counted, first_few, grouped, p_value, quoted, rounded};

use super::amount;

/// The most outliers that a summary names.
const SHOWN_OUTLIERS: usize = 4;
/// The most holidays, and inputs of many series, that it names.
const SHOWN_HOLIDAYS: usize = 8;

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
        Pattern::Input => "its inputs",
        Pattern::Holidays => "holidays",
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

pub(super) fn season(one: &SeriesForecast) -> String {
    let (Season { length, source }, cycles) = (one.forecaster.season(), &one.drivers.cycles);
    let season = match (length, source) {
        _ if length > one.forecast.series.values.len() => {
            format!("A season of {length} steps is longer than the series, and is not used.")
        }
        (1, _) if !cycles.is_empty() => String::new(),
        (1, SeasonSource::Given) => "No season is used.".into(),
        (1, _) => "No season was found.".into(),
        (_, SeasonSource::Given) => format!("The season is {length} steps, as given."),
        (_, SeasonSource::Dates) => format!("The season is {length} steps, from the dates."),
        (_, SeasonSource::Data) => format!("The season is {length} steps, found in the data."),
    };
    let name = |cycle: &Cycle| match cycle {
        Cycle::Week => "the week",
        Cycle::Month => "the month",
        Cycle::Year => "the year",
    };
    let also = if length > 1 { " It also" } else { "It" };
    let cycles = (!cycles.is_empty()).then(|| {
        format!("{also} follows {}.", Vec::from_iter(cycles.iter().map(name)).join(" and "))
    });
    season + &cycles.unwrap_or_default()
}

/// The inputs, the holidays and whether it is a count, if there is anything to say.
pub(super) fn drivers(one: &SeriesForecast) -> Option<String> {
    let Drivers { inputs, holidays, holidays_move_off_weekends, .. } = &one.drivers;
    let kinds = [
        (InputStatus::Used, "Inputs used"),
        (InputStatus::PastOnly, "Inputs used through their past only"),
        (InputStatus::Dropped, "Inputs dropped, as no help on unseen points"),
    ];
    let inputs = kinds.into_iter().filter_map(|(status, title)| {
        let names =
            Vec::from_iter(inputs.iter().filter(|own| own.status == status).map(|own| &own.name));
        (!names.is_empty()).then(|| format!("{title}: {}.", quoted(names)))
    });
    let holiday = |Holiday { name, effect }: &Holiday| {
        format!("{name} ({}{})", if *effect > 0.0 { "+" } else { "" }, rounded(*effect, 2))
    };
    let holidays = (!holidays.is_empty()).then(|| {
        format!("Holidays: {}.", first_few(holidays.iter().map(holiday), SHOWN_HOLIDAYS, ", "))
    });
    let others = [
        (*holidays_move_off_weekends, "A date that falls on a weekend is kept on a working day."),
        (
            one.forecaster.is_count(),
            "It is a count, so the forecast and its bands are whole numbers.",
        ),
    ];
    let others = others.into_iter().filter(|own| own.0).map(|own| own.1.to_owned());
    let sentences = Vec::from_iter(inputs.chain(holidays).chain(others));
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// In how many of `all` each input is used, and how many have holidays.
pub(super) fn drivers_of_many(all: &[SeriesForecast]) -> Option<String> {
    let count =
        |test: &dyn Fn(&Drivers) -> bool| all.iter().filter(|one| test(&one.drivers)).count();
    let input = |(at, input): (usize, &Input)| {
        let used = count(&|own| own.inputs[at].status != InputStatus::Dropped);
        format!("{:?} in {}", input.name, grouped(used))
    };
    let inputs = &all[0].drivers.inputs;
    let inputs = (!inputs.is_empty()).then(|| {
        let each = first_few(inputs.iter().enumerate().map(input), SHOWN_HOLIDAYS, ", ");
        format!("An input is dropped from each series that it does not help on unseen points. Used: {each}.")
    });
    let holidays = Some(count(&|own| !own.holidays.is_empty())).filter(|&count| count > 0);
    let holidays = holidays.map(|count| format!("Holidays move {} series.", grouped(count)));
    let sentences = Vec::from_iter(inputs.into_iter().chain(holidays));
    (!sentences.is_empty()).then(|| sentences.join(" "))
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
