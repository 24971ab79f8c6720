//! Equations as JSON.

use equation_finder::{Equation, Finding, Sigma, Source};
use formula::Style;
use serde_json::{Map, Value, json};

use super::{Fitted, Labels, Origin, constant_name, steps, verdict_name};

impl Labels {
    /// `name` gives each constant's, by slot.
    pub(crate) fn json(&self, equation: &Equation, name: impl Fn(usize) -> String) -> Value {
        let constants = equation.constants.iter().enumerate().map(|(slot, constant)| {
            let [low, high] = constant.interval;
            json!({ "name": name(slot), "value": constant.value, "error": constant.error, "lo95": low, "hi95": high })
        });
        let deviations = equation.deviations.iter().map(|found| {
            json!({ "variable": self.inputs.columns[found.column], "p_value": found.p_value, "share": found.share })
        });
        json!({
            "text": self.equation(equation),
            "form": equation.formula.print(Style::Python, &self.inputs, |slot, _| name(slot)),
            "python": equation.formula.print_exact(Style::Python, &self.inputs),
            "latex": self.right_side(equation, Style::Latex),
            "size": equation.formula.size(),
            "constants": Value::from_iter(constants),
            "chi_square": equation.test.map(|test| test.chi_square),
            "dof": equation.test.map(|test| test.dof),
            "p_value": equation.test.map(|test| test.p_value),
            "deviations": Value::from_iter(deviations),
        })
    }

    fn numbered(&self, equation: &Equation) -> Value {
        self.json(equation, |slot| constant_name(self, slot))
    }
}

fn error(equation: &Equation) -> Value {
    let (kind, size) = match equation.sigma {
        Sigma::Constant(sigma) => ("constant", Some(sigma)),
        Sigma::Share(share) => ("proportional", Some(share)),
        Sigma::Each(_) => ("column", None),
    };
    let source = match equation.source {
        Source::Stated => "stated",
        Source::Repeats(_) => "repeats",
        Source::Scatter => "scatter",
    };
    json!({ "kind": kind, "size": size, "source": source })
}

fn search(labels: &Labels, finding: &Finding) -> Value {
    let rivals = finding.rivals.iter().map(|rival| {
        let mut entry = labels.numbered(&rival.equation);
        entry["log_odds_against"] = rival.behind.into();
        entry
    });
    let unsnapped = finding.unsnapped.as_ref().map(|unsnapped| {
        let mut entry = labels.numbered(&unsnapped.equation);
        for (slot, &number) in unsnapped.snapped_to.iter().enumerate() {
            entry["constants"][slot]["snapped_to"] = number.into();
        }
        entry
    });
    let generalisation = finding.generalisation.as_ref().map(|found| {
        let steps = found.steps.iter().map(|step| {
            json!({
                "law": steps::law(labels, step),
                "slices": step.slices,
                "dissenting": step.dissenting,
                "acceptable_forms": step.acceptable,
            })
        });
        json!({ "steps": Value::from_iter(steps), "equation": labels.numbered(&found.equation) })
    });
    let front = finding.front.iter().map(|point| {
        let python = point.formula.print_exact(Style::Python, &labels.inputs);
        json!({ "size": point.formula.size(), "misfit": point.misfit, "python": python })
    });
    let outliers = finding.outliers.as_ref().map(|outliers| {
        json!({ "rows": outliers.rows, "equation_without": labels.numbered(&outliers.equation) })
    });
    json!({
        "outliers": outliers,
        "rivals": Value::from_iter(rivals),
        "unsnapped": unsnapped,
        "generalisation": generalisation,
        "front": Value::from_iter(front),
        "last_stage": finding.stage.name(),
        "cut_short": finding.cut_short,
    })
}

impl Fitted<'_> {
    pub(crate) fn to_json(&self) -> Value {
        let (equation, inputs) = (self.equation(), &self.labels.inputs);
        let variables = inputs.columns.iter().zip(&inputs.identifiers);
        let mut json = json!({
            "verdict": verdict_name(equation.verdict()),
            "equation": self.labels.json(equation, |slot| self.constant_name(slot)),
            "rivals": [],
            "target": self.labels.target,
            "variables": Map::from_iter(variables.map(|(name, code)| (name.clone(), code.as_str().into()))),
            "unused": Value::from_iter(self.unused().map(|column| inputs.columns[column].as_str())),
            "error": error(equation),
            "rows": self.rows.rows(),
            "skipped_rows": self.skipped,
        });
        if let Origin::Search(finding) = self.origin
            && let Value::Object(found) = search(self.labels, finding)
        {
            found.into_iter().for_each(|(key, value)| json[key] = value);
        }
        json
    }
}
