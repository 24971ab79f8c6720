//! The protocol repeated on fresh walks.

use control::Monitor;
use evo_engine::{Limits, derive_seed};
use metrics::{Fit, Sample};
use rayon::prelude::*;
use walk_gen::Process;

use crate::settings::Purpose;
use crate::{Champion, Error, Search, Settings, Split, Verification, published};

/// The protocol's result on one fresh walk.
#[derive(Debug, Clone, PartialEq)]
pub struct Trial {
    /// Table 3.
    pub fit: Fit,
    /// Whether that meets the three rules.
    pub meets_rules: bool,
    /// Tables 2 and 4.
    pub verification: Verification,
}

/// The results on many walks.
#[derive(Debug, Clone, PartialEq)]
pub struct Replication {
    /// The generations of each trial.
    pub generations: usize,
    /// One for each walk.
    pub trials: Vec<Trial>,
}

impl Replication {
    /// How many trials met the three rules.
    pub fn meeting_rules(&self) -> usize {
        self.trials.iter().filter(|trial| trial.meets_rules).count()
    }

    /// One figure over all the trials that define it.
    pub fn spread(&self, figure: impl Fn(&Trial) -> Option<f64>) -> Sample {
        self.trials.iter().filter_map(figure).collect()
    }
}

/// Runs the set generations, and no more, on each of `walks` walks drawn from eq. 1.
pub fn replicate(
    walks: usize,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<Replication, Error> {
    monitor.stage("Replicating on fresh walks", walks);
    let seed = settings.seed_for(Purpose::Replicate);
    let trial = |index: usize| {
        let walk =
            Process::WALK.series(published::POINTS, &mut walk_gen::stream(seed, index as u64));
        let settings = Settings { seed: derive_seed(seed, index as u64), ..settings.clone() };
        let split = Split::new(&walk, &settings)?;
        let search = Search::new(&split, &settings);
        let mut evolution = search.start(settings.seed_for(Purpose::Evolve));
        evolution.run(Limits::generations(settings.generations), &Monitor::default(), |_| {});
        let Champion { tree, fit, meets_rules, .. } = Champion::of(&search, &evolution);
        monitor.step();
        Ok(Trial { fit, meets_rules, verification: Verification::new(&tree, &split, &settings) })
    };
    let trials = (0..walks).into_par_iter().with_max_len(1).map(trial).collect::<Result<_, _>>()?;
    Ok(Replication { generations: settings.generations, trials })
}
