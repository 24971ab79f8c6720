//! What a new table holds that the one which a concept was formed on did not.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use super::{Attribute, Levels};

/// Cells in one column of a new table, of a kind that the original column did not have.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Novelty {
    /// The column.
    pub column: String,
    /// What is new in it.
    pub kind: NoveltyKind,
}

/// What is new in a column.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NoveltyKind {
    /// Labels that differ from a known one only in letter case or Unicode form, each with the one
    /// that it is read as.
    Respelled(Vec<[String; 2]>),
    /// Labels that match no known one, or several. They fail every test for a label.
    Unseen(Vec<String>),
    /// The same in a column that had only two labels. They are unknown, since a rule could as well
    /// have tested for the other.
    Neither(Vec<String>),
    /// This many blank cells.
    Blank(usize),
}

impl Attribute {
    /// Its blank cells, if `original` had none, so that no test was made with them in view.
    pub(super) fn new_blanks(&self, original: &Self) -> Option<Novelty> {
        let blanks = self.codes.iter().filter(|code| code.is_none()).count();
        let is_new = blanks > 0 && !original.codes.contains(&None);
        is_new.then(|| Novelty { column: self.name.clone(), kind: NoveltyKind::Blank(blanks) })
    }

    /// Whether each cell is one that the tests of `original` cannot speak for.
    pub(super) fn unknown_cells(&self, original: &Self) -> Vec<bool> {
        let is_blank_new = self.new_blanks(original).is_some();
        let is_third = |level| {
            original.two_labels().is_some_and(|known| !known.contains(&self.levels.name(level)))
        };
        let levels: Vec<_> = (0..self.levels.len()).map(is_third).collect();
        self.codes.iter().map(|code| code.map_or(is_blank_new, |at| levels[at as usize])).collect()
    }

    fn two_labels(&self) -> Option<&[String]> {
        match &self.levels {
            Levels::Labels(labels) if labels.len() == 2 => Some(labels),
            _ => None,
        }
    }

    /// Spells its labels as `original` does, where that is unambiguous, and says which are new.
    pub(super) fn align(&mut self, original: &Self) -> Vec<Novelty> {
        let (mut respelled, mut unseen) = (Vec::new(), Vec::new());
        if let Levels::Labels(known) = &original.levels {
            let spellings = Spellings::new(known);
            let names = (0..self.levels.len()).map(|level| self.levels.name(level));
            let spell = |name: String| match spellings.of(&name) {
                Some(spelling) if spelling == name => name,
                Some(spelling) => {
                    respelled.push([name, spelling.into()]);
                    spelling.into()
                }
                None => {
                    unseen.push(name.clone());
                    name
                }
            };
            self.relabel(&Vec::from_iter(names.map(spell)));
        }
        let kinds = [
            (!respelled.is_empty()).then_some(NoveltyKind::Respelled(respelled)),
            (!unseen.is_empty()).then(|| match original.two_labels() {
                Some(_) => NoveltyKind::Neither(unseen),
                None => NoveltyKind::Unseen(unseen),
            }),
        ];
        kinds
            .into_iter()
            .flatten()
            .map(|kind| Novelty { column: self.name.clone(), kind })
            .collect()
    }

    /// Gives each level a new name. Those with the same name become one.
    fn relabel(&mut self, names: &[String]) {
        let labels = Vec::from_iter(BTreeSet::from_iter(names.iter().cloned()));
        let place = |name| labels.partition_point(|label| label < name) as u32;
        let places: Vec<_> = names.iter().map(place).collect();
        self.codes.iter_mut().flatten().for_each(|code| *code = places[*code as usize]);
        self.levels = Levels::Labels(labels);
    }
}

/// Known labels, by what is left of them without letter case and Unicode form.
struct Spellings<'a>(BTreeMap<String, Vec<&'a str>>);

impl<'a> Spellings<'a> {
    fn new(known: &'a [String]) -> Self {
        let mut spellings = BTreeMap::<_, Vec<_>>::new();
        known.iter().for_each(|label| spellings.entry(folded(label)).or_default().push(&**label));
        Self(spellings)
    }

    /// The known label that `label` is, or else the only one that it is like.
    fn of(&self, label: &str) -> Option<&'a str> {
        match &self.0.get(&folded(label))?[..] {
            [only] => Some(only),
            several => several.iter().copied().find(|&known| known == label),
        }
    }
}

/// Upper case, unlike lower, also joins `ß` with `ss` and the two forms of sigma.
fn folded(label: &str) -> String {
    String::from_iter(label.nfkc()).to_uppercase()
}

#[test]
fn a_label_takes_a_known_spelling_only_if_one_alone_is_like_it() {
    let known = ["glass", "caf\u{e9}", "Straße", "mA", "MA"].map(String::from);
    let spellings = Spellings::new(&known);
    let read = ["GLASS", "Cafe\u{301}", "STRASSE", "MA", "ma", "glas"].map(|new| spellings.of(new));
    assert_eq!(read, [Some("glass"), Some("caf\u{e9}"), Some("Straße"), Some("MA"), None, None]);
}
