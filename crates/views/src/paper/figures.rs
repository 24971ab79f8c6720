//! Figures 1 and 2, and the audit's.

use metrics::Fit;
use report::{Figure, Ink, Panel};

use super::RunView;
use crate::indexed;

impl RunView<'_> {
    pub(super) fn figure_1(&self) -> Figure {
        let panel =
            Panel::new("Training points and their reconstruction", "Point", &self.series.id)
                .line("Observed", Ink::Blue, indexed(0, self.split.training()))
                .line(
                    "Reconstructed",
                    Ink::Orange,
                    indexed(1, &self.outcome.champion.pass.calculated),
                )
                .x_ticks(|index| self.series.grid.label(index));
        let caption = "Figure 1. The champion's best pass over the training points.";
        Figure::new("figure-1", caption).panel(panel)
    }

    pub(super) fn figure_2(&self) -> Figure {
        let (all, origin) = (&self.outcome.verification, self.first_verify() - 1);
        let from_origin = |values: &[f64]| -> Vec<_> {
            indexed(origin, &self.split.training()[origin..])
                .chain(indexed(origin + 1, values))
                .collect()
        };
        let caption =
            "Figure 2. Three single forecasts of the verify points, and the mean of 1,000.";
        let panels =
            ["(a) F1", "(b) F2", "(c) F3"].iter().zip(&all.singles).map(|(title, single)| {
                Panel::new(*title, "Point", &self.series.id)
                    .line("Observed", Ink::Blue, from_origin(self.split.verify()))
                    .line("Single forecast", Ink::Orange, from_origin(&single.values))
                    .dashed("Mean of 1,000", Ink::Red, from_origin(&all.average.values))
                    .x_ticks(|index| self.series.grid.label(index))
            });
        panels.fold(Figure::new("figure-2", caption), Figure::panel)
    }

    pub(super) fn audit_figure(&self) -> Figure {
        let replay = Panel::new("The champion on fresh draws", "SD", "Passes")
            .histogram("Replays", Ink::Sky, self.audit.champion.sds.values())
            .rule("The chosen pass", Ink::Red, self.outcome.champion.fit.sd);
        let caption =
            "The chosen pass beside what chance gives. Fits rank by least shortfall, then by EOL.";
        let figure = Figure::new("audit", caption).panel(replay);
        let Some(shuffles) = &self.audit.shuffles else { return figure };
        let place = |fit: &Fit| (self.settings.rules.shortfall(fit), fit.eol);
        figure.panel(
            Panel::new("The search on shuffled moves", "Shortfall from the rules", "EOL")
                .dots("Shuffled copies", Ink::Grey, shuffles.fits.iter().map(place))
                .dots("The real order", Ink::Blue, [place(&shuffles.real)]),
        )
    }
}
