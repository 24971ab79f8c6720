//! An explanation, with its exceptions and its chance of being a coincidence.

use report::{Document, Rows, Table};
use results::concepts::{Concepts, Explanation, Risk, Rule, Verdict};
use wording::{counted, first_few, grouped};

use crate::{SHOWN, row};

/// The most categories whose rules fit a screen beside the explanation.
const MAX_CATEGORIES_SHOWN: usize = 8;

/// The explanation in a screenful.
pub(super) fn summary(concepts: &Concepts, found: &Explanation) -> Document {
    let mut lines: Vec<_> = found.definition.lines().map(String::from).collect();
    if lines.len() > SHOWN + 1 {
        let hidden = lines.len() - SHOWN;
        lines
            .splice(SHOWN - 1..lines.len() - 1, [format!("… and {hidden} more; --report has all")]);
    }
    let mut page = Document::new("");
    page.paragraph(headline(found)).code(lines.join("\n")).paragraph(details(concepts, found, 6));
    if (1..=MAX_CATEGORIES_SHOWN).contains(&found.rules.len()) {
        page.table(one_vs_rest_table(found, 3));
    }
    page
}

/// Adds the whole explanation.
pub(super) fn describe(concepts: &Concepts, found: &Explanation, page: &mut Document) {
    page.paragraph(headline(found)).code(&found.definition).paragraph(details(concepts, found, 60));
    if !found.rules.is_empty() {
        page.table(one_vs_rest_table(found, 20));
    }
}

fn headline(found: &Explanation) -> String {
    let fit = match (&found.risk, found.exceptions.len()) {
        (Some(risk), _) => format!("A condition was found that makes {} likelier", risk.category),
        (_, 0) => "Explained exactly".into(),
        _ if found.size == 0 => {
            return "Not explained: no rule was found that beats naming the commonest category, or \
                    that makes a category likelier than chance would."
                .into();
        }
        (_, wrong) => format!(
            "Explained with {} among {} entities",
            counted(wrong, "exception"),
            grouped(found.labelled)
        ),
    };
    match found.verdict {
        Verdict::Law if found.risk.is_some() => {
            format!("{fit}, and it is unlikely to be a coincidence.")
        }
        Verdict::Law => format!("{fit}, and unlikely to be a coincidence."),
        Verdict::Luck => format!("{fit}, but it could be a coincidence."),
        Verdict::Untested => format!("{fit}, but not tested against coincidence."),
    }
}

/// What lies behind the headline, naming up to `shown` exceptions.
fn details(concepts: &Concepts, found: &Explanation, shown: usize) -> String {
    let is_rule = found.size > 0;
    let unlabelled = concepts.entities.len() - found.labelled;
    let twins = found.indistinguishable.as_ref().filter(|_| found.risk.is_none());
    let notes = [
        concepts.cut_short.then(|| "The search was cut short.".into()),
        found
            .groups_by_value
            .then(|| "Two entities share a category when this has the same value for both.".into()),
        found.risk.as_ref().map(|risk| rates(found, risk)),
        (is_rule && found.shuffles > 0).then(|| chance(found)),
        (is_rule && found.risk.is_none() && !found.exact).then(|| {
            format!(
                "It is wrong about {} {}. Always naming the commonest category makes {}.",
                if found.exceptions.len() == 1 { "entity" } else { "entities" },
                wrong(found, shown),
                counted(found.baseline_exceptions, "mistake")
            )
        }),
        twins.map(|[a, b]| {
            format!(
                "No exact explanation exists: entities {a} and {b} agree in every column that is \
                 used, but are in different categories."
            )
        }),
        (unlabelled > 0).then(|| {
            format!("Entities without a category were left out: {}.", grouped(unlabelled))
        }),
        is_rule
            .then(|| "It was chosen to fit these entities, and may do worse on new ones.".into()),
    ];
    Vec::from_iter(notes.into_iter().flatten()).join(" ")
}

fn rates(found: &Explanation, risk: &Risk) -> String {
    let [inside, outside] = [risk.inside, risk.outside]
        .map(|rate| format!("{} of {}", grouped(rate.members), grouped(rate.entities)));
    let prediction = found.classifier.text().replace('\n', ", ");
    format!(
        "That is {inside} entities, against {outside}. `apply` names only the likeliest category: \
         {prediction}."
    )
}

fn chance(found: &Explanation) -> String {
    let Explanation { shuffles, shuffles_as_good: as_good, p_value, copies, .. } = *found;
    let test = format!(
        "With the labels shuffled, the same search did as well {as_good} times in {shuffles} \
         (p = {p_value:.2})."
    );
    match copies {
        0 => test,
        _ => format!(
            "{test} That test counts {} of the {} entities, as the others repeat them exactly or nearly.",
            grouped(found.labelled - copies),
            grouped(found.labelled)
        ),
    }
}

fn wrong(found: &Explanation, shown: usize) -> String {
    first_few(found.exceptions.iter().map(|exception| &exception.entity), shown, ", ")
}

fn one_vs_rest_table(found: &Explanation, shown: usize) -> Table {
    let mut table =
        Table::new("Each category alone", ["category", "members", "rule", "exceptions"]);
    for Rule { category, definition, members, misses, also_takes, .. } in &found.rules {
        let phrase = |(verb, entities, noun): (&str, &Vec<String>, &str)| match entities.len() {
            0 => None,
            count if count > shown => Some(format!("{verb} {}", counted(count, noun))),
            _ => Some(format!("{verb} {}", entities.join(", "))),
        };
        let kinds = [("misses", misses, "member"), ("takes", also_takes, "other")];
        let phrases: Vec<_> = kinds.into_iter().filter_map(phrase).collect();
        let exceptions = if phrases.is_empty() { "none".into() } else { phrases.join("; ") };
        table.push(row![&**category, *members, &**definition, exceptions]);
    }
    table
}

/// A row for the whole explanation, with no category, and then one for each category alone.
pub(super) fn rows(found: &Explanation) -> Rows<'_> {
    let whole =
        row!["", found.definition.replace('\n', "; "), found.size, wrong(found, usize::MAX), ""];
    let each = found.rules.iter().map(
        |Rule { category, definition, size, misses, also_takes, .. }| {
            row![&**category, &**definition, *size, misses.join(", "), also_takes.join(", ")]
        },
    );
    Rows::new(
        ["category", "definition", "size", "misses", "also_takes"],
        [whole].into_iter().chain(each),
    )
}
