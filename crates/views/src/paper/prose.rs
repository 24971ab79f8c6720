//! The findings in words.

use report::Cell;

use super::RunView;
use wording::counted;

impl RunView<'_> {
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
        if self.run.cut_short {
            text += " The audit was cut short.";
        }
        text
    }
}
