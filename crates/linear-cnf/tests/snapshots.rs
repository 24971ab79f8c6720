//! This crate's numbers, guarded against change. Review one with `cargo insta review`.

use linear_cnf::{Columns, Firing, Form, Input, Mutator, Rule};
use walk_gen::Process;

#[test]
fn a_line_of_mutations_and_the_rows_that_each_fires_on() {
    let (inputs, rng) = ([Input::new("a", 0), Input::new("b", 0)], &mut walk_gen::stream(0, 0));
    let mut column = || Process::INDEPENDENT.values(rng).take(64).map(|x| x as i16 - 500).collect();
    let columns = Columns::new(vec![column(), column()]);
    let mutator = Mutator { columns: &columns, inputs: 2, max_size: 4, reach: 0.5 };
    let mut rule = Rule::single(Form::Cnf, mutator.perceptron(rng));
    let (mut firing, mut bits) = (Firing::default(), Vec::new());
    let line = |_| {
        rule = mutator.mutate(&rule, rng);
        firing.update(&rule, &columns);
        firing.combine(&rule, &mut bits);
        format!("{:016x} {}", bits[0], rule.text(&inputs))
    };
    insta::assert_snapshot!(Vec::from_iter((0..16).map(line)).join("\n"));
}
