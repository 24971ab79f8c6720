//! The categorisation to explain.

use std::collections::BTreeMap;

use crate::table::{Attribute, Levels};
use crate::{Domain, Error, MAX_CATEGORIES};

/// Named categories, and the one that each entity of a domain is in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Labels {
    /// No category is empty.
    pub(crate) names: Vec<String>,
    /// An entity without a category is left out of the explanation.
    pub(crate) categories: Vec<Option<u32>>,
    /// The attribute that they come from.
    pub(crate) target: Option<usize>,
}

impl Labels {
    /// The values of a table's column.
    pub fn from_column(domain: &Domain, name: &str) -> Result<Self, Error> {
        let table = domain.table().ok_or(Error::NoColumns)?;
        let target = table.find(name)?;
        let (attribute, world) = (&table.attributes[target], domain.world());
        if attribute.is_of_part {
            // A column is of parts only because some entity varies in it.
            let fault =
                |(at, name): (usize, &String)| attribute.variation(name, world.block(2, at));
            return Err(table
                .names()
                .iter()
                .enumerate()
                .find_map(fault)
                .unwrap_or(Error::OtherDomain));
        }
        let mut used: Vec<_> = attribute.codes.iter().flatten().copied().collect();
        used.sort_unstable();
        used.dedup();
        if used.len() < 2 {
            return Err(Error::OneCategory(attribute.name.clone()));
        }
        let place = |code| used.partition_point(|&level| level < code) as u32;
        let categories = attribute.codes.iter().map(|code| code.map(place)).collect();
        let names = used.iter().map(|&level| attribute.levels.name(level as usize)).collect();
        Self { names, categories, target: Some(target) }.within_limit()
    }

    /// Groups of entities by name, as in `1,4|2,3,5`. A `*` stands for all that are not named.
    pub fn parse(domain: &Domain, text: &str) -> Result<Self, Error> {
        let entities = domain.names();
        let places: BTreeMap<_, _> = entities.iter().map(String::as_str).zip(0..).collect();
        let (mut names, mut categories, mut rest) = (Vec::new(), vec![None; entities.len()], None);
        for (group, members) in (0..).zip(text.split('|')) {
            let members: Vec<_> = members.split(',').map(str::trim).collect();
            for &name in &members {
                let slot = match places.get(name) {
                    Some(&entity) => &mut categories[entity],
                    None if name == "*" => &mut rest,
                    None if name.is_empty() => return Err(Error::EmptyName(group as usize + 1)),
                    None => {
                        let known = wording::quoted(&entities);
                        return Err(Error::UnknownEntity { name: name.into(), known });
                    }
                };
                if slot.replace(group).is_some() {
                    return Err(Error::Repeated(name.into()));
                }
            }
            names.push(if members == ["*"] { "the rest".into() } else { members.join(",") });
        }
        categories.iter_mut().for_each(|category| *category = category.or(rest));
        let mut unplaced = entities.iter().zip(&categories).filter(|(_, c)| c.is_none()).peekable();
        if unplaced.peek().is_some() {
            return Err(Error::LeftOut(wording::quoted(unplaced.map(|(name, _)| name))));
        } else if let Some(group) = rest.filter(|&group| !categories.contains(&Some(group))) {
            return Err(Error::EmptyName(group as usize + 1));
        }
        Self { names, categories, target: None }.within_limit()
    }

    /// A column that looks as if it groups rows into entities: its labels stand in many runs, and
    /// no run mixes categories. Such rows are not separate evidence, as the shuffles take them to be.
    pub fn grouping_column<'a>(&self, domain: &'a Domain) -> Option<&'a str> {
        let groups = |column: &&Attribute| {
            let Levels::Labels(levels) = &column.levels else { return false };
            let rows: Vec<_> = column.codes.iter().zip(&self.categories).collect();
            let mut runs = rows.chunk_by(|a, b| a.0 == b.0);
            levels.len() > 2 * self.names.len()
                && runs.clone().count() == levels.len()
                && runs.all(|run| run.iter().all(|row| row.1 == run[0].1))
        };
        let table = domain.table().filter(|table| table.noun().is_none())?;
        table.attributes.iter().find(groups).map(|column| &*column.name)
    }

    pub(super) fn members(&self, label: u32) -> usize {
        self.categories.iter().filter(|&&own| own == Some(label)).count()
    }

    /// The members of the largest category.
    pub(super) fn commonest(&self) -> usize {
        (0..self.names.len() as u32).map(|label| self.members(label)).max().unwrap_or(0)
    }

    fn within_limit(self) -> Result<Self, Error> {
        match self.names.len() {
            ..=MAX_CATEGORIES => Ok(self),
            count => Err(Error::TooManyCategories(count)),
        }
    }
}
