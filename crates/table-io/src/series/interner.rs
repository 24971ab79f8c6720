//! Numbers texts, such as ids, in order of first appearance.

use indexmap::IndexSet;

#[derive(Default)]
pub(super) struct Interner {
    texts: IndexSet<Box<str>>,
    latest: usize,
}

impl Interner {
    /// The number of `text`, if it has one.
    #[inline]
    pub(super) fn find(&mut self, text: &str) -> Option<usize> {
        // In a sorted file it is the latest or the next, and then no hash is needed. Texts are
        // short, so comparing them in line beats the call that `==` makes.
        let is_at = |place| self.texts.get_index(place).is_some_and(|own| is_same(own, text));
        if is_at(self.latest) {
            return Some(self.latest);
        }
        self.latest =
            if is_at(self.latest + 1) { self.latest + 1 } else { self.texts.get_index_of(text)? };
        Some(self.latest)
    }

    /// Gives a number to a new `text`.
    pub(super) fn add(&mut self, text: &str) -> usize {
        self.latest = self.texts.insert_full(text.into()).0;
        self.latest
    }

    pub(super) fn len(&self) -> usize {
        self.texts.len()
    }

    pub(super) fn into_texts(self) -> impl Iterator<Item = Box<str>> {
        self.texts.into_iter()
    }
}

#[inline]
fn is_same(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.bytes().zip(other.bytes()).all(|(a, b)| a == b)
}
