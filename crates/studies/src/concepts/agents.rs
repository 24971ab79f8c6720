//! Each agent alone beside the team, on one budget.

use concept_former::{InterestingnessWeights, Settings};
use control::Effort;
use report::{Cell, Table};
use views::row;

use super::form;
use crate::Error;

/// A percentage of the normal effort, low enough that the choice of concepts matters.
const EFFORT: f64 = 5.0;

/// The table for the integers from 1 to `count`, and what it shows.
pub(super) fn compare(count: usize) -> Result<(Table, String), Error> {
    let columns = ["agents", "concepts tried", "reached", "mean size"];
    let mut table = Table::new(format!("Agents on 1 to {count}"), columns);
    let effort = Effort::NORMAL.times(EFFORT / 100.0);
    let mut reach = |name: String, agents: &[InterestingnessWeights]| -> Result<usize, Error> {
        let settings = Settings { effort, agents: agents.to_vec(), ..Settings::default() };
        let theory = form(count, &settings)?;
        let (coverage, tried) = (theory.coverage(), theory.effort().last().map_or(0, |&all| all));
        table.push(row![name, tried, coverage.reached(), Cell::fixed(coverage.mean_size(), 2)]);
        Ok(coverage.reached())
    };
    let (mut least, mut most) = (usize::MAX, 0);
    for weights @ InterestingnessWeights { novelty, variety, applicability, parsimony } in
        InterestingnessWeights::TEAM
    {
        let alone =
            reach(format!("One: {novelty}, {variety}, {applicability}, {parsimony}"), &[weights])?;
        (least, most) = (least.min(alone), most.max(alone));
    }
    let team = reach("All three".into(), &InterestingnessWeights::TEAM)?;
    let table = table.note(format!(
        "Each search has {EFFORT}% of the normal budget at each size. An agent's numbers are its \
         weights on novelty, variety, applicability and parsimony."
    ));
    let finding = format!(
        "On one budget, the team reaches {team} categorisations, and its agents alone reach from \
         {least} to {most}."
    );
    Ok((table, finding))
}
