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
        let (sd, replay_sd) = (Cell::fixed(champion.fit.sd, 2), Cell::fixed(replay.mean.sd, 2));
        let result = if champion.meets_rules {
            format!("The best of {effort} meets the three rules, with a training SD of {sd}.")
        } else {
            format!("None of {effort} met the three rules. The fittest has a training SD of {sd}.")
        };
        let reading = match (champion.meets_rules, 2 * replay.meeting_rules > replay.passes) {
            (true, true) => "so the fit holds, but only as a standing bet on one direction",
            (true, false) => "so the fit was a lucky pass",
            (false, _) => "which is what its guesses are worth",
        };
        format!(
            "{result} On fresh draws the same tree averages {replay_sd}, {reading}. This judges the \
             fit only: a tree that sees no data cannot tell whether the series has a law."
        )
    }

    /// How the real order fares among shuffled copies.
    pub fn shuffle_finding(&self) -> String {
        let Some(shuffles) = &self.audit.shuffles else {
            return "The search on shuffled copies was cut short before it had a result.".into();
        };
        let mut text = format!(
            "With {} each, {} of {} shuffled copies of the moves were fitted at least as well as \
             the real order (p = {}), and {} met the three rules.",
            counted(shuffles.generations, "generation"),
            shuffles.as_good,
            shuffles.copies,
            Cell::fixed(shuffles.p_value, 2),
            shuffles.meeting_rules,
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
