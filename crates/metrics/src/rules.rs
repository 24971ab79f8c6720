use schemars::JsonSchema;
use serde::Serialize;

/// The figures of the paper's Table 3, all taken on the training data.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct Fit {
    /// The similarity degree.
    pub sd: f64,
    /// The effective operational level.
    pub eol: f64,
    /// The MAE of the machine's reconstruction.
    pub mae_machine: f64,
    /// The MAE of the training mean.
    pub mae_mean: f64,
}

/// The levels that a [`Fit`] must pass. The default is the paper's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
pub struct InductiveRules {
    /// SD must be above this.
    pub sd: f64,
    /// EOL must be above this.
    pub eol: f64,
    /// The machine's MAE must be below this multiple of the mean's.
    pub mae_ratio: f64,
}

impl Default for InductiveRules {
    fn default() -> Self {
        Self { sd: 0.8, eol: 0.3, mae_ratio: 1.0 }
    }
}

impl InductiveRules {
    /// Whether each rule holds: SD, EOL, MAE.
    #[inline]
    pub fn each(&self, fit: &Fit) -> [bool; 3] {
        self.margins(fit).map(|margin| margin > 0.0)
    }

    /// Whether all three hold.
    #[inline]
    pub fn are_met(&self, fit: &Fit) -> bool {
        self.each(fit) == [true; 3]
    }

    /// By how much the fit misses the levels, in total.
    #[inline]
    pub fn shortfall(&self, fit: &Fit) -> f64 {
        self.margins(fit).iter().map(|&margin| if margin > 0.0 { 0.0 } else { -margin }).sum()
    }

    /// MAE counts as a ratio, so that all three margins are free of the series' units.
    #[inline]
    fn margins(&self, fit: &Fit) -> [f64; 3] {
        [fit.sd - self.sd, fit.eol - self.eol, self.mae_ratio - fit.mae_machine / fit.mae_mean]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_must_be_passed_and_not_only_reached() {
        let fit = Fit { sd: 24.0 / 30.0, eol: 0.31, mae_machine: 4.0, mae_mean: 4.0 };
        assert_eq!(InductiveRules::default().each(&fit), [false, true, false]);
        assert!(InductiveRules { sd: 0.7, eol: 0.3, mae_ratio: 1.1 }.are_met(&fit));
    }

    #[test]
    fn shortfall_adds_the_misses_and_ignores_the_margins_to_spare() {
        let fit = Fit { sd: 0.7, eol: 0.9, mae_machine: 5.0, mae_mean: 4.0 };
        assert!((InductiveRules::default().shortfall(&fit) - 0.35).abs() < 1e-12);
    }
}
