//! An explanation, with its exceptions and its chance of being a coincidence.

use concept_former::{Chance, Explanation, Rule};
use report::{Document, Table};

use super::named;
use crate::words::{counted, grouped};
use crate::{SHOWN, row};

/// The most categories whose rules fit a screen beside the explanation.
const MAX_CATEGORIES_SHOWN: usize = 8;

/// The verdict in JSON.
pub(super) fn verdict(found: &Explanation) -> &'static str {
    found.chance.is_significant().map_or("untested", |is_law| if is_law { "law" } else { "luck" })
}

/// The explanation in a screenful.
pub(super) fn summary(found: &Explanation, names: &[String]) -> Document {
    let mut lines: Vec<_> = found.definition.text.lines().map(String::from).collect();
    if lines.len() > SHOWN + 1 {
        let hidden = lines.len() - SHOWN;
        lines
            .splice(SHOWN - 1..lines.len() - 1, [format!("… and {hidden} more; --report has all")]);
    }
    let mut page = Document::new("");
    page.paragraph(headline(found)).code(lines.join("\n")).paragraph(details(found, names, 6));
    if (1..=MAX_CATEGORIES_SHOWN).contains(&found.rules.len()) {
        page.table(one_vs_rest_table(found, names, 3));
    }
    page
}

/// Adds the whole explanation.
pub(super) fn describe(found: &Explanation, names: &[String], page: &mut Document) {
    page.paragraph(headline(found))
        .code(&found.definition.text)
        .paragraph(details(found, names, 60));
    if !found.rules.is_empty() {
        page.table(one_vs_rest_table(found, names, 20));
    }
}

fn headline(found: &Explanation) -> String {
    let fit = match found.exceptions.len() {
        0 => "Explained exactly".into(),
        _ if found.definition.size == 0 => {
            return "Not explained: no rule was found that beats naming the commonest category."
                .into();
        }
        wrong => format!(
            "Explained with {} among {} entities",
            counted(wrong, "exception"),
            grouped(found.labelled)
        ),
    };
    match found.chance.is_significant() {
        Some(true) => format!("{fit}, and unlikely to be a coincidence."),
        Some(false) => format!("{fit}, but it could be a coincidence."),
        None => format!("{fit}, but not tested against coincidence."),
    }
}

/// What lies behind the headline, naming up to `shown` exceptions.
fn details(found: &Explanation, names: &[String], shown: usize) -> String {
    let (size, Chance { shuffles, as_good }) = (found.definition.size, found.chance);
    let mut notes = Vec::new();
    if found.cut_short {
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
            found.chance.p_value()
        ));
    }
    if size > 0 && !found.exceptions.is_empty() {
        notes.push(format!(
            "It is wrong about {}. Always naming the commonest category makes {}.",
            named(&wrong(found), names, shown, ", "),
            counted(found.baseline, "mistake")
        ));
    }
    if let Some([a, b]) = found.twins.map(|twins| twins.map(|entity| &names[entity])) {
        notes.push(format!(
            "No exact explanation exists: {a} and {b} agree in every column that is used, but are \
             in different categories."
        ));
    }
    if found.labelled < names.len() {
        let unlabelled = grouped(names.len() - found.labelled);
        notes.push(format!("Entities without a category were left out: {unlabelled}."));
    }
    if size > 0 {
        notes.push("It was chosen to fit these entities, and may do worse on new ones.".into());
    }
    notes.join(" ")
}

fn wrong(found: &Explanation) -> Vec<usize> {
    found.exceptions.iter().map(|exception| exception.entity).collect()
}

fn one_vs_rest_table(found: &Explanation, names: &[String], shown: usize) -> Table {
    let mut table =
        Table::new("Each category alone", ["category", "members", "rule", "exceptions"]);
    for Rule { label, definition, members, missed, intruders } in &found.rules {
        let phrase = |(verb, entities, noun): (&str, &Vec<usize>, &str)| match entities.len() {
            0 => None,
            count if count > shown => Some(format!("{verb} {}", counted(count, noun))),
            _ => Some(format!("{verb} {}", named(entities, names, shown, ", "))),
        };
        let kinds = [("misses", missed, "member"), ("takes", intruders, "other")];
        let phrases: Vec<_> = kinds.into_iter().filter_map(phrase).collect();
        let exceptions = if phrases.is_empty() { "none".into() } else { phrases.join("; ") };
        table.push(row![&**label, *members, &*definition.text, exceptions]);
    }
    table
}

/// A row for the whole explanation, with no category, and then one for each category alone.
pub(super) fn table(found: &Explanation, names: &[String]) -> Table {
    let all = |entities: &[usize]| named(entities, names, entities.len(), ", ");
    let mut table = Table::new("Rules", ["category", "definition", "size", "misses", "also_takes"]);
    let whole = found.definition.text.replace('\n', "; ");
    table.push(row!["", whole, found.definition.size, all(&wrong(found)), ""]);
    for Rule { label, definition, missed, intruders, .. } in &found.rules {
        table.push(row![&**label, &*definition.text, definition.size, all(missed), all(intruders)]);
    }
    table
}
