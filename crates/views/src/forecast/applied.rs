//! What a saved forecaster makes of a file.

use dataset::Series;
use forecaster::Forecast;
use report::{Document, Table};
use serde::Serialize;
use serde_json::json;

use super::{Ahead, SHOWN_STEPS, Streamed, figures, result_table};
use crate::{Presentation, SHOWN, first_of, row};

/// A saved model's forecasts of one series.
#[derive(Debug)]
pub struct Prediction<'a> {
    /// The series.
    pub series: &'a Series,
    /// For each of its values, the forecast from those before it, or NaN.
    pub rows: Vec<f64>,
    /// The forecast past its end.
    pub forecast: Forecast,
}

/// The same for each series of a file.
#[derive(Debug)]
pub struct Applied<'a> {
    /// One for each series.
    pub series: Vec<Prediction<'a>>,
    /// The bands to give, in percent.
    pub levels: &'a [f64],
}

impl Applied<'_> {
    fn aheads(&self) -> impl Iterator<Item = Ahead<'_>> {
        self.series.iter().map(|one| Ahead {
            series: one.series,
            forecast: &one.forecast,
            levels: self.levels,
        })
    }
}

impl Presentation for Applied<'_> {
    fn summary(&self) -> Document {
        let mut next = Table::new("The next value of each series", ["id", "time", "value"]);
        for ahead in self.aheads().take(SHOWN) {
            let time = ahead.series.grid.label(ahead.forecast.start);
            next.push(row![&*ahead.series.id, time, ahead.amount(ahead.forecast.values[0])]);
        }
        let mut page = Document::new("");
        page.table(match self.aheads().next().filter(|_| self.series.len() == 1) {
            Some(only) => only.table(SHOWN_STEPS),
            None => first_of(next, SHOWN, self.series.len()),
        });
        page
    }

    fn json(&self) -> impl Serialize {
        let each = || {
            self.series.iter().zip(self.aheads()).map(|(one, ahead)| {
                let times: Vec<_> = (0..one.rows.len()).map(|row| one.series.grid.label(row)).collect();
json!({ "id": one.series.id, "times": times, "predictions": one.rows, "forecast": ahead.json() })
            })
        };
        std::collections::BTreeMap::from([("series", Streamed(each))])
    }

    fn table(&self) -> Table {
        result_table(self.aheads(), self.levels)
    }

    fn page(&self) -> Document {
        let mut page = Document::new("Forecasts by a saved model");
        for ahead in self.aheads().take(SHOWN) {
            page.heading(&ahead.series.id)
                .figure(figures::fan(ahead, &[]))
                .table(ahead.table(usize::MAX));
        }
        page
    }
}
