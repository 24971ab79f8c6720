//! The forecaster: its time and accuracy on three competitions.

use std::fmt::Write;

use control::Monitor;
use forecaster::{Forecast, SeriesInput, Settings};
use metrics::Sample;
use report::{Cell, Table};
use views::row;

use super::{Peers, timed};

/// The peer is slow, so it runs on one series in this many.
const PEER_STRIDE: usize = 10;

/// The series of one frequency.
#[derive(serde::Deserialize)]
struct Group {
    season: usize,
    series: Vec<Entry>,
}

#[derive(serde::Deserialize)]
struct Entry {
    past: Vec<f64>,
    future: Vec<f64>,
}

#[derive(serde::Deserialize)]
struct PeerRun {
    seconds: f64,
    forecasts: Vec<Vec<f64>>,
}

pub(super) fn run(peers: Option<&Peers>) -> anyhow::Result<Vec<Table>> {
    let Some(peers) = peers else { return Ok(Vec::new()) };
    let columns =
        ["data", "forecaster", "MASE", "sMAPE", "80% covers", "95% covers", "ms a series"];
    let mut table = Table::new("Competitions, on one thread", columns);
    for name in ["M3", "M1", "Tourism"] {
        compete(name, peers, &mut table)?;
    }
    Ok(vec![table])
}

pub(super) fn forecast<'a>(
    series: impl Iterator<Item = &'a Vec<f64>>,
    settings: &Settings,
) -> Vec<Forecast> {
    let requests: Vec<_> = series.map(|values| SeriesInput::undated(values)).collect();
    let found = forecaster::fit(&requests, settings, &Monitor::default());
    found
        .series
        .into_iter()
        .map(|finding| finding.expect("the series is usable").forecast)
        .collect()
}

/// Each series' MASE, sMAPE and two coverages, and the seconds that they all took.
#[derive(Default)]
struct Tally {
    scores: Vec<[f64; 4]>,
    seconds: Option<f64>,
}

fn compete(name: &str, peers: &Peers, table: &mut Table) -> anyhow::Result<()> {
    let [mut all, mut tenth, mut peer] = <[Tally; 3]>::default();
    for Group { season, series } in peers.python::<Vec<Group>>("competition.py", &[name])? {
        let settings = Settings {
            horizon: series[0].future.len(),
            season: Some(season),
            ..Settings::default()
        };
        let (forecasts, seconds) =
            timed(1, || forecast(series.iter().map(|one| &one.past), &settings))?;
        let scores =
            series.iter().zip(&forecasts).map(|(one, o)| one.score(season, &o.values, Some(o)));
        all.scores.extend(scores.clone());
        tenth.scores.extend(scores.step_by(PEER_STRIDE));
        *all.seconds.get_or_insert(0.0) += seconds;

        let some: Vec<_> = series.iter().step_by(PEER_STRIDE).collect();
        let run = statsforecast(&some, season, settings.horizon, peers)?;
        peer.scores
            .extend(some.iter().zip(&run.forecasts).map(|(one, f)| one.score(season, f, None)));
        *peer.seconds.get_or_insert(0.0) += run.seconds;
    }
    let sample = format!("{name}, every tenth");
    for (data, who, tally) in
        [(name, "nofluke", all), (&sample, "nofluke", tenth), (&sample, "statsforecast", peer)]
    {
        let mean = |at: usize, decimals| {
            Cell::fixed(tally.scores.iter().map(|s| s[at]).collect::<Sample>().mean(), decimals)
        };
        let each =
            Cell::fixed(tally.seconds.map(|seconds| 1e3 * seconds / tally.scores.len() as f64), 1);
        table.push(row![data, who, mean(0, 3), mean(1, 2), mean(2, 1), mean(3, 1), each]);
    }
    Ok(())
}

fn statsforecast(
    series: &[&Entry],
    season: usize,
    horizon: usize,
    peers: &Peers,
) -> anyhow::Result<PeerRun> {
    let mut csv = String::from("unique_id,ds,y\n");
    for (id, one) in series.iter().enumerate() {
        (1..)
            .zip(&one.past)
            .try_for_each(|(time, value)| writeln!(csv, "S{id:05},{time},{value}"))?;
    }
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, csv)?;
    peers.python(
        "statsforecast_m3.py",
        &[&file.path().to_string_lossy(), &season.to_string(), &horizon.to_string()],
    )
}

impl Entry {
    fn score(&self, season: usize, forecast: &[f64], bands: Option<&Forecast>) -> [f64; 4] {
        let (past, future, steps) = (&self.past, &self.future, self.future.len() as f64);
        let mase = metrics::mase(future, forecast, past, season).unwrap_or(f64::NAN);
        let smape = metrics::smape(future, forecast).unwrap_or(f64::NAN);
        let covers = |chance| {
            bands.map_or(f64::NAN, |forecast| {
                let bands = (0..future.len()).map(|step| forecast.band(step, chance));
                let held = future
                    .iter()
                    .zip(bands)
                    .filter(|(value, [low, high])| (low..=high).contains(value));
                100.0 * held.count() as f64 / steps
            })
        };
        [mase, smape, covers(0.8), covers(0.95)]
    }
}
