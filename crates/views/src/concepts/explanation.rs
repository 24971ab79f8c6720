//! An explanation, with its exceptions and its chance of being a coincidence.

use report::{Document, Rows, Table};
use results::concepts::{Concepts, Explanation, Rule, Verdict};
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
    let fit = match found.exceptions.len() {
        0 => "Explained exactly".into(),
        _ if found.size == 0 => {
            return "Not explained: no rule was found that beats naming the commonest category."
                .into();
        }
        wrong => format!(
            "Explained with {} among {} entities",
            counted(wrong, "exception"),
            grouped(found.labelled)
        ),
    };
    match found.verdict {
        Verdict::Law => format!("{fit}, and unlikely to be a coincidence."),
        Verdict::Luck => format!("{fit}, but it could be a coincidence."),
        Verdict::Untested => format!("{fit}, but not tested against coincidence."),
    }
}

/// What lies behind the headline, naming up to `shown` exceptions.
fn details(concepts: &Concepts, found: &Explanation, shown: usize) -> String {
    let Explanation { size, shuffles, shuffles_as_good: as_good, .. } = *found;
    let mut notes = Vec::new();
    if concepts.cut_short {
        notes.push("The search was cut short.".into());
    }
    if found.groups_by_value {
        notes.push("Two entities share a category when this has the same value for both.".into());
    }
    if size > 0 && shuffles > 0 {
        notes.push(format!(
            "Its size is {size}, and {as_good} of {shuffles} shuffles of the labels got an \
             explanation as {} (p = {:.2}).",
            if found.exceptions.is_empty() { "short" } else { "good" },
            found.p_value
        ));
    }
    if size > 0 && !found.exceptions.is_empty() {
        notes.push(format!(
            "It is wrong about {}. Always naming the commonest category makes {}.",
            wrong(found, shown),
            counted(found.baseline_exceptions, "mistake")
        ));
    }
    if let Some([a, b]) = &found.indistinguishable {
        notes.push(format!(
            "No exact explanation exists: {a} and {b} agree in every column that is used, but are \
             in different categories."
        ));
    }
    if found.labelled < concepts.entities.len() {
        let unlabelled = grouped(concepts.entities.len() - found.labelled);
        notes.push(format!("Entities without a category were left out: {unlabelled}."));
    }
    if size > 0 {
        notes.push("It was chosen to fit these entities, and may do worse on new ones.".into());
    }
    notes.join(" ")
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
