use std::collections::BTreeSet;
use std::time::Duration;

use concept_former::{Claim, Domain, Ending, Error, Labels, Settings, Theory};
use control::Monitor;
use metrics::Partition;

use crate::explain;

fn form(count: usize, settings: &Settings) -> Theory {
    Theory::form(Domain::Integers(count), None, settings, &Monitor::default()).unwrap()
}

fn up_to_size(size: usize) -> Settings {
    Settings { exhaustive_to: Some(size), ..Settings::default() }
}

#[test]
fn it_reaches_as_many_distinct_partitions_as_bell_counted() {
    for (count, bell) in (1..).zip([1, 2, 5, 15, 52, 203, 877]) {
        let theory = form(count, &Settings::default());
        let distinct: BTreeSet<_> = theory.concepts().iter().map(|one| &one.partition).collect();
        assert_eq!((distinct.len(), theory.concepts().len()), (bell, bell));
        assert_eq!(theory.ending(), Ending::Complete);
        assert!(theory.coverage().mean_size().unwrap() <= 11.0);
    }
}

#[test]
fn a_concept_means_the_same_among_more_integers() {
    let theory = form(6, &Settings::default());
    for concept in theory.concepts() {
        let wider = theory.extend(concept, 14).unwrap();
        assert_eq!(wider.categories()[..6].iter().collect::<Partition>(), concept.partition);
    }
}

#[test]
fn the_primes_to_20_give_the_primes_to_50() {
    let theory = form(20, &up_to_size(4));
    let found = explain(&theory, &Labels::parse(theory.domain(), "2,3,5,7,11,13,17,19|*").unwrap());
    assert!(found.definition.text.ends_with(" if #divisors(x) = 2\notherwise the rest"));
    assert_eq!((found.definition.size, found.chance.is_significant()), (3, Some(true)));

    let numbers: Vec<_> = (21..=50).map(f64::from).collect();
    let labels = found.classifier.classify_integers(&numbers).unwrap();
    let primes = (21..).zip(labels).filter(|(_, label)| *label != Some("the rest"));
    assert_eq!(primes.map(|(x, _)| x).collect::<Vec<_>>(), [23, 29, 31, 37, 41, 43, 47]);
    let fault = Error::NotAnInteger { row: 1, value: 2.5 };
    assert_eq!(found.classifier.classify_integers(&[f64::NAN, 2.5]), Err(fault));
}

#[test]
fn nine_refutes_the_conjecture_that_odd_numbers_past_one_are_prime() {
    let theory = form(8, &up_to_size(3));
    let all = theory.conjectures();
    let is_it = |text: &str| text.contains("x is odd") && text.ends_with("⇒ #divisors(x) = 2");
    let refuted = all.iter().find(|one| is_it(&one.statement)).unwrap();
    assert_eq!((refuted.counterexample.as_deref(), refuted.formed_on), (Some("9"), 8));
    for kind in [Claim::Equivalence, Claim::Implication, Claim::NonExistence] {
        assert!(all.iter().any(|one| one.kind == kind), "{kind:?}");
    }
    let first_failures = all.iter().filter_map(|one| one.counterexample.as_ref());
    assert!(first_failures.map(|x| x.parse::<usize>().unwrap()).all(|x| x > 8));
}

#[test]
fn a_malformed_partition_is_refused_with_its_fault() {
    let parse = |text| Labels::parse(&Domain::Integers(3), text);
    assert_eq!(parse("1,2,3|"), Err(Error::EmptyName(2)));
    assert_eq!(parse("1,2,3|*"), Err(Error::EmptyName(2)));
    assert_eq!(parse("1,2|2,3"), Err(Error::Repeated("2".into())));
    assert_eq!(parse("1|3"), Err(Error::LeftOut("\"2\"".into())));
    assert!(matches!(parse("1|2;3"), Err(Error::UnknownEntity { name, .. }) if name == "2;3"));
    assert_eq!(parse(" 1 , 3 | 2 "), parse("1,3|2"));
}

#[test]
fn a_time_limit_leaves_a_usable_theory_and_no_verdict() {
    let (settings, monitor) = (Settings::default(), Monitor::new(|_| (), Some(Duration::ZERO)));
    let theory = Theory::form(Domain::Integers(9), None, &settings, &monitor).unwrap();
    assert!(theory.ending() == Ending::CutShort && theory.is_valid());
    let labels = Labels::parse(theory.domain(), "1,5|*").unwrap();
    let found = theory.explain(&labels, &settings, &monitor);
    assert_eq!((found.cut_short, found.chance.is_significant()), (true, None));
}
