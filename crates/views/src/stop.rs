//! A stopping rule: how it did, and what it chooses.

use dataset::Series;
use metrics::Estimate;
use report::{Cell, Document, Figure, Ink, Panel, Table};
use serde::Serialize;
use serde_json::{Value, json};
use stop_rule::{Baseline, Choice, Finding, Policy, Reward, Verdict};

use crate::words::{counted, grouped};
use crate::{Presentation, SHOWN, amount, row};

/// A baseline's key in JSON and its name in a sentence.
pub fn baseline_names(baseline: Baseline) -> (&'static str, &'static str) {
    match baseline {
        Baseline::KeepOriginal => ("keep_original", "keep the original"),
        Baseline::StopAtOnce => ("stop_at_once", "stop at once"),
        Baseline::NeverStop => ("never_stop", "never stop"),
        Baseline::FirstAbove => ("first_above", "take the first gain"),
        Baseline::OneOverE => ("one_over_e", "follow the 1/e rule"),
    }
}

/// A fitted rule beside the baselines.
#[derive(Debug)]
pub struct Fitted<'a>(pub &'a Finding);

impl Fitted<'_> {
    fn verdict(&self) -> String {
        let Finding { value, lead, sizes, .. } = self.0;
        let (rival, p) = (baseline_names(self.0.rival).1, crate::words::p_value(lead.p_value()));
        let tested = match sizes.independent {
            all if all == sizes.test => counted(all, "held-out episode"),
            few => format!(
                "{} overlapping held-out windows, worth {} separate ones,",
                grouped(sizes.test),
                grouped(few)
            ),
        };
        let earns = format!("On {tested} the rule earns {}", self.with_error(value));
        let verdict = match self.0.verdict {
            Verdict::Better => format!(
                "Better than every baseline. {earns}, which is {} more than the best of them, to {rival} ({p}).",
                self.with_error(lead)
            ),
            Verdict::NoBetter => format!(
                "No better than a baseline, so use that: {rival}. {earns}, a difference of {} ({p}).",
                self.with_error(lead)
            ),
            Verdict::TooShort => format!(
                "Too short to judge. {earns}, but a verdict needs 80 episodes in all, or one series some 70 horizons long."
            ),
        };
        let cut_short = if self.0.cut_short { " The search was cut short." } else { "" };
        format!("{verdict}{cut_short} This judges the rule, not whether the series is predictable.")
    }

    fn with_error(&self, estimate: &Estimate) -> String {
        format!("{} ± {}", self.amount(estimate.mean), self.amount(estimate.stderr))
    }

    fn amount(&self, value: f64) -> Cell {
        let stderr =
            self.0.baselines.iter().map(|b| b.1.stderr).fold(self.0.value.stderr, f64::max);
        amount(value, stderr, 2)
    }

    fn comparison(&self, cell: impl Fn(f64) -> Cell) -> Table {
        let mut table = Table::new("Mean payoff on held-out episodes", ["rule", "value", "stderr"]);
        let baselines =
            self.0.baselines.iter().map(|(rule, value)| (baseline_names(*rule).1, value));
        for (name, value) in [("the evolved rule", &self.0.value)].into_iter().chain(baselines) {
            table.push(row![name, cell(value.mean), cell(value.stderr)]);
        }
        let sizes = self.0.sizes;
        table.note(format!(
            "The rule was evolved on {} other episodes and chosen on {} more.",
            grouped(sizes.training),
            grouped(sizes.validation)
        ))
    }

    fn describe(&self, mut page: Document) -> Document {
        page.paragraph(self.verdict());
        describe(&self.0.policy, &mut page);
        page.table(self.comparison(|value| self.amount(value)));
        page
    }
}

impl Presentation for Fitted<'_> {
    fn summary(&self) -> Document {
        self.describe(Document::new(""))
    }

    fn json(&self) -> impl Serialize {
        let found = self.0;
        let baselines = |figure: fn(&Estimate) -> f64| -> Value {
            found
                .baselines
                .iter()
                .map(|(rule, value)| (baseline_names(*rule).0, figure(value)))
                .collect()
        };
        json!({
            "verdict": found.verdict,
            "rule": found.policy.text(),
            "perceptrons": found.policy.perceptrons(),
            "value": found.value.mean,
            "stderr": found.value.stderr,
            "baselines": baselines(|value| value.mean),
            "baseline_stderrs": baselines(|value| value.stderr),
            "best_baseline": baseline_names(found.rival).0,
            "lead": found.lead.mean,
            "lead_stderr": found.lead.stderr,
            "p_value": (found.verdict != Verdict::TooShort).then(|| found.lead.p_value()),
            "horizon": found.policy.horizon(),
            "episodes": found.sizes,
            "cut_short": found.cut_short,
        })
    }

    fn table(&self) -> Table {
        self.comparison(Cell::exact)
    }

    fn page(&self) -> Document {
        let steps: Vec<_> = self.0.steps.iter().flatten().map(|&step| step as f64).collect();
        let (rival, name) = (self.0.value.mean - self.0.lead.mean, baseline_names(self.0.rival).1);
        let payoffs = Panel::new("What it earns", "Payoff", "Episodes")
            .histogram("", Ink::Sky, &self.0.payoffs)
            .rule("The rule's mean", Ink::Blue, self.0.value.mean)
            .rule(format!("The best baseline's: {name}"), Ink::Red, rival);
        let steps =
            Panel::new("When it takes a value", "Step", "Episodes").histogram("", Ink::Sky, &steps);
        let mut page = self.describe(Document::new("When to stop"));
        page.figure(
            Figure::new("stop", "The rule on held-out episodes.").panel(steps).panel(payoffs),
        );
        page
    }
}

/// The rule, with what its names mean.
fn describe(policy: &Policy, page: &mut Document) {
    let (text, task) = (policy.text(), policy.task());
    let gain =
        if task.minimise { "the original less the value" } else { "the value less the original" };
    let meanings = [
        ("gain", format!("gain is {gain}")),
        ("move", "move1 is the latest change in value, move2 the one before, and so on".into()),
        ("steps_left", "steps_left is 0 at the last value".into()),
        ("original", "original is the episode's first value".into()),
    ];
    let used: Vec<_> = meanings.into_iter().filter(|m| text.contains(m.0)).map(|m| m.1).collect();
    let within =
        policy.horizon().map(|h| format!(" within {}", counted(h, "step"))).unwrap_or_default();
    let pays = if task.reward == Reward::Gain { "its gain" } else { "1 if it is a gain" };
    let cost = if task.cost == 0.0 {
        String::new()
    } else {
        format!(", less {} a step", Cell::exact(task.cost))
    };
    let otherwise = if task.may_decline {
        "decline, which pays and costs nothing"
    } else {
        "take the last value"
    };
    page.code(format!("Stop when {text}")).paragraph(format!(
        "Here {}. If that never holds{within}, {otherwise}. A value pays {pays}{cost}.",
        used.join("; ")
    ));
}

/// What a saved rule chooses in each of some series.
#[derive(Debug)]
pub struct Applied<'a> {
    /// The rule.
    pub policy: &'a Policy,
    /// Each series with its choice, whose step counts the values that are not missing.
    pub choices: Vec<(&'a Series, Choice)>,
    /// How many of the series run on past the end of their episode.
    pub overlong: usize,
}

impl Applied<'_> {
    /// Each series' id, status and step, with the time and value taken.
    fn rows(&self) -> impl Iterator<Item = (&str, &str, Option<usize>, Option<(String, f64)>)> {
        self.choices.iter().map(|&(series, choice)| {
            let status = match choice {
                Choice::Taken(_) => "taken",
                Choice::Forced(_) => "forced",
                Choice::Declined => "declined",
                Choice::Waiting => "waiting",
            };
            let mut observed =
                series.values.iter().enumerate().filter(|(_, value)| !value.is_nan());
            let taken = choice.step().and_then(|step| observed.nth(step));
            (
                &*series.id,
                status,
                choice.step(),
                taken.map(|(at, &value)| (series.grid.label(at), value)),
            )
        })
    }

    fn first_rows(&self, count: usize) -> Table {
        let mut table = Table::new("Choices", ["id", "status", "step", "time", "value"]);
        for (id, status, step, taken) in self.rows().take(count) {
            let (time, value) = taken.unzip();
            let step = Cell::exact(step.map(|step| step as f64));
            table.push(row![id, status, step, time.unwrap_or_default(), Cell::exact(value)]);
        }
        crate::first_of(table, count, self.choices.len())
    }

    fn describe(&self, mut page: Document, rows: usize) -> Document {
        describe(self.policy, &mut page);
        page.table(self.first_rows(rows));
        if self.overlong > 0 {
            page.paragraph(format!(
                "An episode starts at its series' first value, and in {} of these the values past \
                 its end were ignored. To ask about now, give only the values since it began.",
                grouped(self.overlong)
            ));
        }
        page
    }
}

impl Presentation for Applied<'_> {
    fn summary(&self) -> Document {
        self.describe(Document::new(""), SHOWN)
    }

    fn json(&self) -> impl Serialize {
        let series = self.rows().map(|(id, status, step, taken)| {
            let (time, value) = taken.unzip();
            json!({ "id": id, "step": step, "status": status, "time": time, "value": value })
        });
        let mut json = json!({ "rule": self.policy.text(), "longer_than_horizon": self.overlong });
        json["series"] = series.collect();
        json
    }

    fn table(&self) -> Table {
        self.first_rows(usize::MAX)
    }

    fn page(&self) -> Document {
        self.describe(Document::new("The rule's choices"), usize::MAX)
    }
}
