//! Fitting the effects: choose a link and a smoothing, find the holidays, and then keep and weigh
//! the sources that help.

use std::ops::Range;

use control::Monitor;

use super::design::Design;
use super::draft::{self, Draft};
use super::input::Encoded;
use super::source::Source;
use super::{Effects, Window, terms};
use crate::calendar::{self, MAX_BLOCKS};
use crate::holidays::{self, Holidays, Rule};
use crate::link::Link;
use crate::{Season, SeasonSource, SeriesInput, direct, ridge};

/// The fewest values from which effects are estimated.
const MIN_VALUES: usize = 16;
/// The most sources that are regressed on together.
const MAX_SOURCES: usize = 24;

/// What the effects of one series are fitted to.
pub(crate) struct Problem<'a> {
    pub(crate) series: SeriesInput<'a>,
    pub(crate) season: Season,
    pub(crate) is_count: bool,
    /// For each input, whether its future is known.
    pub(crate) known: Vec<bool>,
}

impl Problem<'_> {
    /// The effects in the values at `places`. The `offered` holidays are listed or shared.
    pub(crate) fn fit(&self, places: Range<usize>, offered: &[Rule], monitor: &Monitor) -> Effects {
        let blocks = calendar::steps_a_day(&self.series.grid).min(MAX_BLOCKS);
        let window = &Window::new(self.series, places, blocks);
        let count = window.values().iter().filter(|value| !value.is_nan()).count();
        let none = Effects::none(if self.is_count { Link::Rate } else { Link::IDENTITY });
        if count < MIN_VALUES || monitor.is_overdue() {
            return none;
        }
        let season = Some(self.season.length).filter(|season| count >= 3 * season).unwrap_or(1);
        let mut sources = self.sources(window, season, monitor);
        let may_have_holidays = self.series.grid.has_every_day()
            && (!offered.is_empty() || window.days() >= holidays::MIN_DAYS as f64);
        // A direct regression needs a link even where there are no effects.
        let needs_link = !self.is_count && count >= direct::MIN_VALUES;
        if sources.is_empty() && !may_have_holidays && !needs_link || monitor.is_overdue() {
            return none;
        }

        let (draft, found) =
            self.draft(&sources, window, season, may_have_holidays.then_some(offered), monitor);
        sources.extend(found.map(Source::of_holidays));
        let terms = match sources.is_empty() || monitor.is_overdue() {
            true => Vec::new(),
            false => terms::fit(sources, &draft, window, self.is_count, monitor),
        };
        let effects = Effects { link: draft.link, blocks, terms };
        if self.is_count { effects.into_rates(window) } else { effects }
    }

    /// The first fit, and the holidays that it shows if any are `offered` or may be found.
    fn draft(
        &self,
        sources: &[Source],
        window: &Window,
        season: usize,
        offered: Option<&[Rule]>,
        monitor: &Monitor,
    ) -> (Draft, Option<Holidays>) {
        let mut links = Link::candidates(window.values());
        links.truncate(if self.is_count { 1 } else { links.len() });
        let mut draft = Draft::new(sources, &links, window, season);
        let search = |draft: &Draft| {
            let offered = offered.filter(|_| !monitor.is_overdue())?;
            Holidays::find(draft.residuals(sources, window)?, offered)
        };
        let mut found = search(&draft);
        // Holidays pass for spikes, and so for a reason to bend the scale.
        if let Some(holidays) = found.as_ref().filter(|_| draft.link != links[0]) {
            let values = &window.without(holidays);
            let ordinary = Window::new(
                SeriesInput { values, ..self.series },
                window.places.clone(),
                window.blocks,
            );
            let link = Draft::new(sources, &links, &ordinary, season).link;
            if link != draft.link {
                draft = Draft::new(sources, &[link], window, season);
                found = search(&draft);
            }
        }
        (draft, found)
    }

    fn sources(&self, window: &Window, season: usize, monitor: &Monitor) -> Vec<Source> {
        let is_declined = self.season == Season { length: 1, source: SeasonSource::Given };
        let cycles =
            if is_declined { Vec::new() } else { Source::cycles(window, self.season.length) };
        let inputs =
            self.series.inputs.iter().zip(&self.known).take_while(|_| !monitor.is_overdue());
        let inputs =
            inputs.flat_map(|(input, &known)| Encoded::candidates(input, known, window, season));
        let mut inputs = Vec::from_iter(inputs.map(Source::Input));
        if cycles.len() + inputs.len() > MAX_SOURCES {
            inputs = strongest_first(inputs, window, season, monitor);
        }
        cycles.into_iter().chain(inputs).take(MAX_SOURCES).collect()
    }
}

/// `sources` by how much each explains alone.
fn strongest_first(
    sources: Vec<Source>,
    window: &Window,
    season: usize,
    monitor: &Monitor,
) -> Vec<Source> {
    let values = window.values();
    let response = draft::response(values, Link::candidates(values)[0]);
    let left = |source: Source| {
        let design = Design::new(std::slice::from_ref(&source), &[&response], window);
        let all = ridge::total(&design.whitened(draft::GAINS[1], season).coarse_equations());
        // Akaike's criterion, so that a source is not favoured for having many columns.
        let error = all.nested_errors(draft::RIDGE.overall).last().unwrap_or(f64::MAX);
        (error * (1.0 + 2.0 * source.width() as f64 / values.len() as f64), source)
    };
    let mut ranked =
        Vec::from_iter(sources.into_iter().take_while(|_| !monitor.is_overdue()).map(left));
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut sources = Vec::from_iter(ranked.into_iter().map(|(_, source)| source));
    // Room for what weekdays add is found only after every input has its own.
    let are_refinements =
        Vec::from_iter(sources.iter().map(|own| sources.iter().any(|other| own.refines(other))));
    let mut are_refinements = are_refinements.into_iter();
    let refinements =
        Vec::from_iter(sources.extract_if(.., |_| are_refinements.next() == Some(true)));
    sources.into_iter().chain(refinements).collect()
}
