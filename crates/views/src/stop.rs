//! A stopping rule: how it did, and what it chooses.

use metrics::Estimate;
use report::{Cell, Document, Figure, Ink, Panel, Rows, Table};
use results::stop::{Choice, Choices, StopRule};
use stop_rule::{Baseline, Finding, Input, Policy, Reward, Verdict};
use wording::{counted, grouped, p_value};

use crate::{Presentation, SHOWN, first_of, row};

/// A baseline's name in a sentence.
pub fn baseline_name(baseline: Baseline) -> &'static str {
    match baseline {
        Baseline::KeepOriginal => "keep the original",
        Baseline::StopAtOnce => "stop at once",
        Baseline::NeverStop => "never stop",
        Baseline::FirstAbove => "take the first gain",
        Baseline::OneOverE => "follow the 1/e rule",
        Baseline::LastIfGain => "take the last value if it gains",
        Baseline::RandomWalk => "follow the random-walk optimum",
    }
}

fn verdict(found: &Finding) -> String {
    let Finding { value, lead, sizes, .. } = found;
    let (rival, p) = (baseline_name(found.rival), p_value(lead.p_value()));
    let tested = match sizes.independent {
        all if all == sizes.test => counted(all, "held-out episode"),
        few => format!(
            "{} overlapping held-out windows, worth {} separate ones,",
            grouped(sizes.test),
            grouped(few)
        ),
    };
    let with_error = |Estimate { mean, stderr, .. }| {
        format!("{} ± {}", amount(found, mean), amount(found, stderr))
    };
    let (earns, lead) =
        (format!("On {tested} the rule earns {}", with_error(*value)), with_error(*lead));
    let verdict = match (found.verdict, found.advice) {
        (Verdict::Better, _) => format!(
            "Better than every baseline. {earns}, which is {lead} more than the best of them, to {rival} ({p})."
        ),
        (Verdict::NoBetter, Some(simple)) => format!(
            "Not shown to beat a simple baseline, so use that: {}. {earns}. Its lead over the best baseline, to {rival}, is {lead} ({p}).",
            baseline_name(simple)
        ),
        (Verdict::NoBetter, None) => format!(
            "No pattern was found, but the rule beats the simple baselines, so use it. {earns}. Its lead over the best play for a random walk is {lead} ({p})."
        ),
        (Verdict::TooShort, _) => format!(
            "Too short to judge. {earns}, but a verdict needs 80 episodes in all, or one series some 70 horizons long."
        ),
    };
    let cut_short = if found.cut_short { " The search was cut short." } else { "" };
    format!("{verdict}{cut_short} Payoffs are means for an episode, ± one standard error.")
}

fn amount(found: &Finding, value: f64) -> Cell {
    let stderr = found.baselines.iter().map(|b| b.1.stderr).fold(found.value.stderr, f64::max);
    crate::amount(value, stderr, 2)
}

fn comparison<'a>(found: &'a Finding, cell: impl Fn(f64) -> Cell + 'a) -> Rows<'a> {
    // Where the last value must be taken, this baseline is the same as never stopping.
    let is_distinct = |rule| rule != Baseline::LastIfGain || found.policy.task().may_decline;
    let baselines = found.baselines.iter().filter(move |(rule, _)| is_distinct(*rule));
    let baselines = baselines.map(|(rule, value)| (baseline_name(*rule), value));
    let all = [("the evolved rule", &found.value)].into_iter().chain(baselines);
    Rows::new(
        ["rule", "value", "stderr"],
        all.map(move |(name, x)| row![name, cell(x.mean), cell(x.stderr)]),
    )
}

fn describe_fit(found: &Finding, mut page: Document) -> Document {
    describe(&found.policy, page.paragraph(verdict(found)));
    let rows = comparison(found, |value| amount(found, value));
    page.table(Table::head("Mean payoff on held-out episodes", rows, usize::MAX).note(format!(
        "The rule was evolved on {} other episodes and chosen on {} more.",
        grouped(found.sizes.training),
        grouped(found.sizes.validation)
    )));
    page
}

impl Presentation for StopRule {
    fn summary(&self) -> Document {
        describe_fit(&self.details, Document::new(""))
    }

    fn rows(&self) -> Rows<'_> {
        comparison(&self.details, Cell::exact)
    }

    fn page(&self) -> Document {
        let steps: Vec<_> = self.details.steps.iter().flatten().map(|&step| step as f64).collect();
        let (rival, name) = (self.value - self.lead, baseline_name(self.best_baseline));
        let payoffs = Panel::new("What it earns", "Payoff", "Episodes")
            .histogram("", Ink::Sky, &self.details.payoffs)
            .rule("The rule's mean", Ink::Blue, self.value)
            .rule(format!("The best baseline's: {name}"), Ink::Red, rival);
        let steps =
            Panel::new("When it takes a value", "Step", "Episodes").histogram("", Ink::Sky, &steps);
        let mut page = describe_fit(&self.details, Document::new("When to stop"));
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
    let meaning = |input| match input {
        Input::Gain => format!("gain is {gain}"),
        Input::Move => {
            "move1 is the latest change in value, move2 the one before, and so on".into()
        }
        Input::StepsLeft => "steps_left is 0 at the last value".into(),
        Input::Original => "original is the episode's first value".into(),
    };
    let used: Vec<_> = policy.inputs_used().into_iter().map(meaning).collect();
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

fn describe_choices(choices: &Choices, table: Table, mut page: Document) -> Document {
    describe(&choices.policy, &mut page);
    page.table(table);
    if choices.longer_than_horizon > 0 {
        page.paragraph(format!(
            "An episode starts at its series' first value, and in {} of these the values past its \
             end were ignored. To ask about now, give only the values since it began.",
            grouped(choices.longer_than_horizon)
        ));
    }
    page
}

impl Presentation for Choices {
    fn summary(&self) -> Document {
        let table = first_of(Table::head("Choices", self.rows(), SHOWN), SHOWN, self.series.len());
        describe_choices(self, table, Document::new(""))
    }

    fn rows(&self) -> Rows<'_> {
        let row = |Choice { id, step, status, time, value }: &Choice| {
            let (step, time) = (step.map(|step| step as f64), time.clone().unwrap_or_default());
            row![&**id, *status, Cell::exact(step), time, Cell::exact(*value)]
        };
        Rows::new(["id", "status", "step", "time", "value"], self.series.iter().map(row))
    }

    fn page(&self) -> Document {
        let table = Table::for_page("Choices", self.rows(), self.series.len());
        describe_choices(self, table, Document::new("The rule's choices"))
    }
}
