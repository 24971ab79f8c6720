//! The findings in words.

use report::Cell;

use super::Run;
use crate::words::{counted, grouped};

impl Run<'_> {
    /// Whether the rules were met, and what the audit makes of that.
    pub fn finding(&self) -> String {
        let (champion, replay) = (&self.outcome.champion, &self.audit.champion);
        let effort = format!(
            "{} passes in {}{}",
            grouped(champion.passes),
            counted(champion.generations, "generation"),
            if self.outcome.stop.is_cut_short() { " (cut short)" } else { "" },
        );
        let result = match self.missed_rules().as_slice() {
            [] => format!("The best of {effort} meets the three rules"),
            missed => format!(
                "None of {effort} met the three rules. The fittest misses on {}",
                missed.join(" and ")
            ),
        };
        let reading = if champion.fit.sd <= self.audit.champion.sds.quantile(0.95).unwrap_or(1.0) {
            "so the chosen pass is an ordinary one"
        } else {
            "so the chosen pass was a lucky one"
        };
        format!(
            "{result}, and guesses {} of the training directions. On fresh draws the same tree \
             guesses {}, {reading}. This judges the fit only: a tree that sees no data cannot tell \
             whether the series has a law.",
            Cell::percent(champion.fit.sd, 0),
            Cell::percent(replay.mean.sd, 0),
        )
    }

    fn missed_rules(&self) -> Vec<&'static str> {
        let holds = self.settings.rules.each(&self.outcome.champion.fit);
        ["SD", "EOL", "MAE"]
            .into_iter()
            .zip(holds)
            .filter(|rule| !rule.1)
            .map(|rule| rule.0)
            .collect()
    }

    /// The three rules, with their terms explained.
    pub(super) fn rules(&self) -> String {
        let rules = &self.settings.rules;
        format!(
            "The rules ask for SD (the share of directions guessed) above {}, EOL (the share of the \
             greatest reward earned) above {}, and a machine's MAE below {} times the mean's.",
            rules.sd, rules.eol, rules.mae_ratio,
        )
    }

    /// How the real order fares among shuffled copies.
    pub fn shuffle_finding(&self) -> String {
        let Some(shuffles) = &self.audit.shuffles else {
            return "The search on shuffled copies was cut short before it had a result.".into();
        };
        let mut text = format!(
            "With {} each, {} of {} shuffled copies of the moves were fitted at least as well as \
             the real order was in as many (p = {}). In that time {} copies met the three rules, and \
             the real order {}.",
            counted(shuffles.generations, "generation"),
            shuffles.as_good,
            shuffles.copies,
            Cell::fixed(shuffles.p_value, 2),
            shuffles.meeting_rules,
            if self.settings.rules.are_met(&shuffles.real) { "did too" } else { "did not" },
        );
        if shuffles.p_value <= 0.05 {
            text += " The real order is easier to fit, which reflects the shape of its path and \
                     not anything that the tree has learned.";
        }
        if shuffles.generations < self.settings.generations {
            text += " The series is long, so every order got fewer generations; --effort deep \
                     allows more.";
        }
        if self.cut_short {
            text += " The audit was cut short.";
        }
        text
    }
}
