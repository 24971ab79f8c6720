//! Theories of the integers: what they reach, whether a team helps, and what they re-invent.

mod agents;
mod classics;
mod reach;

use concept_former::{Domain, Settings, Theory};
use control::Monitor;
use reach::Reach;
use report::Document;

use crate::{Error, Findings, Plan, csv_files};

pub(crate) fn run(plan: &Plan, monitor: &Monitor) -> Result<Findings, Error> {
    let largest = plan.size.pick(8, 6);
    monitor.stage("Forming theories of the integers", (5..=largest).count() + 2);
    let measure = |count| Reach::measure(count, plan.seed).inspect(|_| monitor.step());
    let reaches = (5..=largest).map(measure).collect::<Result<Vec<_>, _>>()?;
    let (agents, on_agents) = agents::compare(largest).inspect(|_| monitor.step())?;
    let (classics, on_classics) =
        classics::seek(plan.size.pick(7, 5)).inspect(|_| monitor.step())?;

    let (coverage, last) = (reach::table(&reaches), &reaches[reaches.len() - 1]);
    let mut page = Document::new("Theory formation");
    page.paragraph(last.finding()).table(coverage.clone()).figure(last.figure());
    page.heading("One agent or a team").paragraph(&on_agents).table(agents.clone());
    page.heading("What it re-invents").paragraph(&on_classics).table(classics.clone());
    page.table(views::concepts::conjectures(&last.theory, 3));
    let tables = [
        ("concepts-coverage", coverage),
        ("concepts-agents", agents),
        ("concepts-classics", classics),
    ];
    Ok(Findings { page, files: csv_files(tables), summary: vec![last.finding(), on_classics] })
}

/// The theory of the integers from 1 to `count`.
fn form(count: usize, settings: &Settings) -> Result<Theory, Error> {
    Ok(Theory::form(Domain::Integers(count), None, settings, &Monitor::default())?)
}
