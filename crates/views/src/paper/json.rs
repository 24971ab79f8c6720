//! The result for scripts, in full precision.

use quantum_ops::Direction;
use serde_json::{Value, json};

use super::Run;
use crate::steps_json;

impl Run<'_> {
    /// The champion, its fit and the audit.
    pub fn summary_json(&self) -> Value {
        let (champion, audit) = (&self.outcome.champion, &self.audit);
        json!({
            "operator": champion.tree.to_string(),
            "sd": champion.fit.sd,
            "eol": champion.fit.eol,
            "mae_machine": champion.fit.mae_machine,
            "mae_mean": champion.fit.mae_mean,
            "rules": self.settings.rules,
            "meets_rules": champion.meets_rules,
            "generations": champion.generations,
            "passes": champion.passes,
            "verify": self.outcome.verification,
            "audit": {
                "replay_sd": audit.champion.mean.sd,
                "replay": audit.champion,
                "replay_eq_21": audit.published,
                "replay_tree": self.guest.as_ref().map(|(_, replay)| replay),
                "shuffles": audit.shuffles,
            },
        })
    }

    /// One entry of `forecast`'s `series`, with bands at these levels in percent.
    pub(super) fn json(&self, levels: &[f64]) -> Value {
        let mut paper = self.summary_json();
        paper["training"] = self.training_rows().collect();
        json!({
            "id": self.series.id,
            // The method makes no test on unseen points, so it can never give evidence of a law.
            "verdict": "luck",
            "p_value": null,
            "finding": self.finding(),
            "rule": self.outcome.champion.tree.to_string(),
            "cut_short": self.cut_short,
            "forecast": steps_json(self.steps_ahead(levels), levels),
            "paper": paper,
        })
    }

    fn training_rows(&self) -> impl Iterator<Item = Value> {
        let pass = &self.outcome.champion.pass;
        pass.decisions().enumerate().map(|(step, (action, belief))| {
            json!({
                "time": self.series.grid.label(step + 1),
                "direction": Direction::of(self.split.moves()[step]).map(|way| way as u8),
                "position": self.split.training()[step + 1],
                "decision": action as u8,
                "belief": belief,
                "calculated": pass.calculated[step],
            })
        })
    }
}
