//! What inputs, holidays and the longer cycles of the calendar do to a series.
//!
//! Their effects are taken out before the parts of a blend see the values, and put back into the
//! forecast. So a holiday counts in full, whichever parts have the weight.
//!
//! The constants of these modules were chosen on electricity prices, bicycle hires, a transformer's
//! load and a shop's sales.

mod delay;
mod design;
mod draft;
mod fit;
mod input;
mod selection;
mod source;
mod terms;

use std::ops::Range;

use dataset::{DAYS_A_YEAR, Grid};
use serde::{Deserialize, Serialize};

pub(crate) use self::fit::Problem;
use self::input::{Encoded, Encoding};
use self::source::Source;
use crate::calendar::{self, Calendar, MAX_BLOCKS};
use crate::holidays::{Holidays, Rule};
use crate::link::Link;
use crate::{Cycle, Drivers, Error, Holiday, SeriesInput};

/// A holiday's effect rests on a few days, and is taken to be off by this share.
const HOLIDAY_DOUBT: f64 = 0.15;

/// A regression of a series on its inputs and its calendar.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Effects {
    pub(crate) link: Link,
    /// The parts of a day that have coefficients of their own.
    blocks: usize,
    terms: Vec<Term>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Term {
    source: Source,
    /// For each block, one for each of the source's columns.
    coefficients: Vec<Vec<f32>>,
}

/// Some places of a series, which may run past its end.
struct Window<'a> {
    series: SeriesInput<'a>,
    places: Range<usize>,
    blocks: usize,
    calendar: Calendar,
}

impl<'a> Window<'a> {
    fn new(series: SeriesInput<'a>, places: Range<usize>, blocks: usize) -> Self {
        let calendar = Calendar::new(&series.grid, places.clone(), blocks);
        Self { series, places, blocks, calendar }
    }

    fn values(&self) -> &'a [f64] {
        &self.series.values[self.places.clone()]
    }

    /// All the series' values, but missing on the `holidays` among its places.
    fn without(&self, holidays: &Holidays) -> Vec<f64> {
        let (mut values, amounts) =
            (self.series.values.to_vec(), holidays.amounts(&self.calendar.span()));
        let places = values[self.places.clone()].iter_mut().zip(&self.calendar.days);
        let is_holiday = |day| amounts.get(day).is_some_and(|&amount| amount != 0.0);
        places.filter(|own| is_holiday(own.1)).for_each(|own| *own.0 = f64::NAN);
        values
    }

    /// From its first day to its last, if it has dates.
    fn days(&self) -> f64 {
        let (first, last) = self.calendar.span().into_inner();
        f64::from(last - first)
    }

    fn steps_a_day(&self) -> usize {
        calendar::steps_a_day(&self.series.grid)
    }
}

/// The effects at some places of a series.
#[derive(Debug)]
pub(crate) struct Adjustment {
    link: Link,
    first: usize,
    /// The sum at each place, but for leading inputs. Empty if there are no effects.
    amounts: Vec<f32>,
    /// The part of that which holidays give, if there are any.
    holidays: Vec<f32>,
    leading: Vec<Leading>,
}

/// An input whose effect at a place depends on how much of it was known.
#[derive(Debug)]
struct Leading {
    departures: Vec<f32>,
    /// Its coefficient at each place.
    slopes: Vec<f32>,
    delay: usize,
    persistence: f64,
    /// The root mean square of the departures.
    deviation: f64,
}

impl Effects {
    pub(crate) fn none(link: Link) -> Self {
        Self { link, blocks: 1, terms: Vec::new() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Their amounts at `places` of `series`, which [`check`](Self::check) has passed.
    pub(crate) fn at(&self, series: SeriesInput, places: Range<usize>) -> Adjustment {
        let (link, first) = (self.link, places.start);
        let mut all = Adjustment {
            link,
            first,
            amounts: Vec::new(),
            holidays: Vec::new(),
            leading: Vec::new(),
        };
        if self.is_empty() {
            return all;
        }
        all.amounts.resize(places.len(), 0.0);
        let window = Window::new(series, places, self.blocks);
        for Term { source, coefficients } in &self.terms {
            let slopes = |column: usize| {
                window
                    .calendar
                    .blocks
                    .iter()
                    .map(move |&own| coefficients[usize::from(own)][column])
            };
            if let Source::Input(input) = source
                && let Encoding::Leading { delay, persistence, deviation, .. } = input.encoding
            {
                let (departures, slopes) = (input.departures(&window), slopes(0).collect());
                all.leading.push(Leading { departures, slopes, delay, persistence, deviation });
                continue;
            }
            let mut own = vec![0.0; all.amounts.len()];
            for (at, column) in source.columns(&window).iter().enumerate() {
                let cells = own.iter_mut().zip(column).zip(slopes(at));
                cells.for_each(|((sum, cell), slope)| *sum += cell * slope);
            }
            all.amounts.iter_mut().zip(&own).for_each(|(sum, own)| *sum += own);
            if matches!(source, Source::Holidays { .. }) {
                all.holidays = own;
            }
        }
        all
    }

    /// Refuses a series that lacks the dates or an input that they need.
    pub(crate) fn check(&self, series: SeriesInput) -> Result<(), Error> {
        let needs_dates = self.blocks > 1 || self.sources().any(Source::needs_dates);
        if !self.is_empty() && needs_dates && series.grid.seconds_from(0).is_none() {
            return Err(Error::NoDates);
        }
        for Encoded { name, encoding } in self.inputs() {
            let is_labelled = encoding.is_labelled();
            if series.input(name).is_none_or(|input| input.labels.is_empty() == is_labelled) {
                let kind = if is_labelled { "labels" } else { "numbers" };
                return Err(Error::NoInput { name: name.clone(), kind });
            }
        }
        Ok(())
    }

    /// The name of each input that has an effect, and whether its future must be known.
    pub(crate) fn input_names(&self) -> Vec<(&str, bool)> {
        let is_leading = |input: &Encoded| matches!(input.encoding, Encoding::Leading { .. });
        let mut names = Vec::from_iter(self.inputs().map(|own| (&*own.name, !is_leading(own))));
        names.sort_unstable();
        names.dedup();
        names
    }

    /// What they allow for, on a series' `grid` and at its latest `level`.
    pub(crate) fn drivers(&self, grid: &Grid, level: f64) -> Drivers {
        let weekdays = if matches!(grid, Grid::Weekdays { .. }) { 5.0 / 7.0 } else { 1.0 };
        let steps = weekdays / grid.spacing().unwrap_or(1.0);
        let inputs = self.input_names().into_iter().map(|(name, is_known)| (name.into(), is_known));
        let mut all = Drivers { inputs: inputs.collect(), ..Drivers::default() };
        for Term { source, coefficients } in &self.terms {
            match source {
                Source::Week => all.cycles.push((Cycle::Week, 7.0 * steps)),
                Source::Month => all.cycles.push((Cycle::Month, DAYS_A_YEAR / 12.0 * steps)),
                Source::Year => all.cycles.push((Cycle::Year, DAYS_A_YEAR * steps)),
                Source::Holidays { holidays, scale } => {
                    let holiday = |(name, size): (_, f64)| {
                        let slopes = coefficients.iter().map(|own| own[usize::from(size > 0.0)]);
                        let slope = source::FREE * slopes.sum::<f32>() / self.blocks as f32;
                        let effect =
                            self.link.restore(level, f64::from(slope) * size / scale) - level;
                        Holiday { name, effect }
                    };
                    all.holidays = holidays.named().map(holiday).collect();
                    all.holidays.sort_by(|a, b| b.effect.abs().total_cmp(&a.effect.abs()));
                    all.moves_holidays = holidays.are_moved();
                }
                Source::Input(_) => {}
            }
        }
        all
    }

    pub(crate) fn has_listed_holidays(&self) -> bool {
        self.sources()
            .any(|own| matches!(own, Source::Holidays { holidays, .. } if holidays.has_listed()))
    }

    /// About how many coefficients were freely estimated. Neighbouring parts of the day share most of
    /// theirs, but for the week's.
    pub(crate) fn freedom(&self) -> usize {
        let freedom = |source: &Source| match source {
            Source::Week => 6 * self.blocks,
            _ => source.width() * self.blocks.div_ceil(4),
        };
        self.sources().map(freedom).sum()
    }

    /// Takes in more listed holidays, if there is an effect for them.
    pub(crate) fn list_holidays(&mut self, listed: &[Rule]) {
        for term in &mut self.terms {
            if let Source::Holidays { holidays, .. } = &mut term.source {
                holidays.extend(listed);
            }
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let is_valid = |Term { source, coefficients }: &Term| {
            let suits =
                |own: &Vec<f32>| own.len() == source.width() && own.iter().all(|c| c.is_finite());
            source.is_valid(self.blocks)
                && coefficients.len() == self.blocks
                && coefficients.iter().all(suits)
        };
        self.link.is_valid()
            && (1..=MAX_BLOCKS).contains(&self.blocks)
            && self.terms.iter().all(is_valid)
    }

    fn sources(&self) -> impl Iterator<Item = &Source> {
        self.terms.iter().map(|term| &term.source)
    }

    fn inputs(&self) -> impl Iterator<Item = &Encoded> {
        self.sources().filter_map(|own| if let Source::Input(own) = own { Some(own) } else { None })
    }

    /// Linear effects as shares of what each part of the day would hold without them.
    fn into_rates(mut self, window: &Window) -> Self {
        let Link::Linear { scale, .. } = self.link else { return self };
        let adjustment = self.at(window.series, window.places.clone());
        let rest = adjustment.remove(window.series.values);
        let overall = metrics::mean(window.values()).unwrap_or(0.0);
        for block in 0..self.blocks {
            let own = rest[window.places.clone()]
                .iter()
                .zip(&window.calendar.blocks)
                .filter(|own| usize::from(*own.1) == block);
            let rate = metrics::mean(&Vec::from_iter(own.map(|own| *own.0))).unwrap_or(0.0);
            let factor = (scale / rate.max(overall / 10.0).max(1e-3)) as f32;
            let slopes = self.terms.iter_mut().flat_map(|term| &mut term.coefficients[block]);
            slopes.for_each(|slope| *slope *= factor);
        }
        Self { link: Link::Rate, ..self }
    }
}

impl Adjustment {
    pub(crate) const NONE: Self = Self {
        link: Link::IDENTITY,
        first: 0,
        amounts: Vec::new(),
        holidays: Vec::new(),
        leading: Vec::new(),
    };

    /// The values of a series, without their effects at its places.
    pub(crate) fn remove(&self, values: &[f64]) -> Vec<f64> {
        let mut rest = values.to_vec();
        for (at, value) in rest[self.first..].iter_mut().take(self.amounts.len()).enumerate() {
            *value = self.link.remove(*value, self.amount(at, at)).unwrap_or(f64::NAN);
        }
        rest
    }

    /// `value` with the effects at place `at` put in, as they seemed when `known` values were.
    pub(crate) fn restore(&self, value: f64, at: usize, known: usize) -> f64 {
        self.link.restore(value, self.amount(at - self.first, known - self.first))
    }

    /// The standard deviation that holidays, and the unknown future of leading inputs, give that.
    pub(crate) fn doubt(&self, value: f64, at: usize, known: usize) -> f64 {
        let variance = |Leading { slopes, delay, persistence, deviation, .. }: &Leading| {
            let unknown = (at + 1 - known).saturating_sub(*delay) as f64;
            let size = f64::from(slopes[at - self.first]) * deviation;
            size * size * (1.0 - libm::pow(*persistence, 2.0 * unknown))
        };
        let holiday =
            HOLIDAY_DOUBT * f64::from(self.holidays.get(at - self.first).copied().unwrap_or(0.0));
        let deviation = (holiday * holiday + self.leading.iter().map(variance).sum::<f64>()).sqrt();
        let value = self.restore(value, at, known);
        (self.link.restore(value, deviation) - self.link.restore(value, -deviation)) / 2.0
    }

    fn amount(&self, at: usize, known: usize) -> f64 {
        let lead = |Leading { departures, slopes, delay, persistence, .. }: &Leading| {
            let (then, latest) = (at.saturating_sub(*delay), known.saturating_sub(1));
            let fading =
                if then > latest { libm::pow(*persistence, (then - latest) as f64) } else { 1.0 };
            fading * f64::from(departures[then.min(latest)] * slopes[at])
        };
        self.amounts
            .get(at)
            .map_or(0.0, |&sum| f64::from(sum) + self.leading.iter().map(lead).sum::<f64>())
    }
}
