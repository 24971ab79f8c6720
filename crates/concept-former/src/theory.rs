//! A formed theory: the clearest concept for each categorisation that it reached.

use std::sync::Arc;

use control::Monitor;
use metrics::{Coverage, Partition};
use numerics::bits;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::construction::{Constructions, Given, Id};
use crate::domain::Evaluator;
use crate::search::Search;
use crate::settings::Budget;
use crate::{
    Conjecture, Definition, Domain, Ending, Error, Labels, MAX_INTEGERS, Settings, conjecture,
};

/// The clearest concept for one categorisation.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Concept {
    pub(crate) id: Id,
    /// How it categorises the theory's entities.
    pub partition: Partition,
}

/// Concepts and conjectures about a domain, formed ahead of any question.
///
/// One that was deserialised must pass [`Self::is_valid`] before any other use.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Theory {
    pub(crate) domain: Arc<Domain>,
    pub(crate) steps: Constructions,
    pub(crate) concepts: Vec<Concept>,
    conjectures: Vec<Conjecture>,
    effort: Vec<usize>,
    ending: Ending,
}

impl Theory {
    /// Forms a theory. If `labels` come from a column, no concept reads that column; they play no
    /// other part.
    pub fn form(
        domain: Domain,
        labels: Option<&Labels>,
        settings: &Settings,
        monitor: &Monitor,
    ) -> Result<Self, Error> {
        domain.check()?;
        let background = domain.background(labels.and_then(|labels| labels.target));
        if background.is_empty() {
            return Err(Error::NoInputs);
        }
        let evaluator = Evaluator::new(&domain, &domain);
        let budget = Budget::new(&domain, &evaluator.world, settings);
        monitor.stage("Forming concepts", budget.max_size);
        let mut search = Search::new(&evaluator, &budget);
        let ending = search.run(&background, |given| evaluator.given(given), monitor);

        let mut steps = Constructions::default();
        let ids = steps.import(&search.steps, &search.clearest);
        let concept = |(&found, id): (&Id, Id)| {
            let table = search.table(search.steps.step(found));
            Concept { id, partition: evaluator.keys(steps.shape(id), &table).collect() }
        };
        let mut concepts: Vec<_> = search.clearest.par_iter().zip(ids).map(concept).collect();
        // Among concepts that are as clear, those that tell more entities apart come first.
        concepts.par_sort_by_cached_key(|Concept { id, partition }| {
            let alike: usize = partition.blocks().iter().map(|block| block.len().pow(2)).sum();
            (steps.size(*id), steps.shape(*id), alike)
        });
        let (effort, conjectures) =
            (search.effort, conjecture::make(&domain, &background, monitor));
        let ending = if monitor.is_overdue() { Ending::CutShort } else { ending };
        Ok(Self { domain: domain.into(), steps, concepts, conjectures, effort, ending })
    }

    /// What it is about.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// One concept for each categorisation reached, the clearest first.
    pub fn concepts(&self) -> &[Concept] {
        &self.concepts
    }

    /// What one of its concepts means.
    pub fn define(&self, concept: &Concept) -> Definition {
        Definition::new(&self.domain, &self.steps, concept.id)
    }

    /// Its conjectures, with those that were refuted.
    pub fn conjectures(&self) -> &[Conjecture] {
        &self.conjectures
    }

    /// The categorisations that it reaches, by size.
    pub fn coverage(&self) -> Coverage {
        Coverage::new(self.domain.entities(), self.concepts.iter().map(|c| self.steps.size(c.id)))
    }

    /// The evaluations that had been made by the end of each size, from 1.
    pub fn effort(&self) -> &[usize] {
        &self.effort
    }

    /// Why its search ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// How one of its concepts categorises the integers from 1 to `count`.
    pub fn extend(&self, concept: &Concept, count: usize) -> Result<Partition, Error> {
        if self.domain.table().is_some() {
            return Err(Error::OtherDomain);
        } else if !(1..=MAX_INTEGERS).contains(&count) {
            return Err(Error::Integers(count));
        }
        let wider = Domain::Integers(count);
        let evaluator = Evaluator::new(&self.domain, &wider);
        let table = evaluator.concept(&self.steps, concept.id);
        Ok(evaluator.keys(self.steps.shape(concept.id), &table).collect())
    }

    /// Whether every part is in range, so that no use of it can panic.
    pub fn is_valid(&self) -> bool {
        let is_sound = |concept: &Concept| {
            concept.id.index() < self.steps.len()
                && self.steps.shape(concept.id).categorises()
                && concept.partition.categories().len() == self.domain.entities()
        };
        self.domain.supports(&self.steps)
            && self.effort.len() <= crate::construction::MAX_SIZE
            && self.concepts.iter().all(is_sound)
    }
}

/// The coverage of `count` integers when the rows of each background table are moved at random.
///
/// Such tables mean nothing, so this is what the grammar reaches with no arithmetic in it.
pub fn random_control(count: usize, settings: &Settings) -> Result<Coverage, Error> {
    let domain = Domain::Integers(count);
    domain.check()?;
    let (evaluator, background) = (Evaluator::new(&domain, &domain), domain.background(None));
    let scrambled = |given: Given| {
        let (table, length) =
            (evaluator.given(given), evaluator.world.length(given.shape().arity()));
        let mut rows: Vec<_> = (0..length).map(|at| bits::get(&table, at)).collect();
        let slot = background.iter().take_while(|&&other| other != given).count();
        rows.shuffle(&mut evo_engine::stream(settings.seed, 0, slot as u64));
        bits::collect(rows)
    };
    let budget = Budget::new(&domain, &evaluator.world, settings);
    let mut search = Search::new(&evaluator, &budget);
    search.run(&background, scrambled, &Monitor::default());
    Ok(Coverage::new(count, search.clearest.iter().map(|&id| search.steps.size(id))))
}
