//! From a frame's rows and columns to entities and their attributes.

use std::collections::{BTreeMap, BTreeSet};

use dataset::{Column, Frame};
use rayon::prelude::*;

use super::{Attribute, Levels, Novelty, Parts, Table};
use crate::{Error, MAX_CELLS, MAX_COLUMNS, MAX_ENTITIES};

impl Table {
    /// One entity for each row, or for each value of the column `entity`, with its rows as its
    /// parts. Columns that only name rows are set aside, unless they are the `target` or `kept`.
    pub fn new(
        frame: &Frame,
        entity: Option<usize>,
        target: Option<usize>,
        kept: &[usize],
    ) -> Result<Self, Error> {
        if let Some(column) = entity.filter(|_| entity == target) {
            return Err(Error::TargetIsEntity(frame.columns[column].name.clone()));
        }
        let (mut table, groups) = Self::without_attributes(frame, entity)?;
        let place = |(at, column): (usize, &Column)| {
            let by_row = Attribute::new(column);
            let placed = of_entities(&by_row, &table.names, &groups)
                .unwrap_or_else(|_| of_parts(by_row, &groups));
            (Some(at) != target && !kept.contains(&at) && names_rows(column, &placed), placed)
        };
        let others = frame.columns.par_iter().enumerate().filter(|&(at, _)| Some(at) != entity);
        let (naming, described): (Vec<_>, Vec<_>) = others.map(place).partition(|found| found.0);
        table.attributes = described.into_iter().map(|found| found.1).collect();
        let mut naming: Vec<_> = naming.into_iter().map(|found| found.1).collect();
        table.naming_columns = naming.iter().map(|column| column.name.clone()).collect();
        // Text makes a better name than a serial number.
        naming.sort_by_key(|column| matches!(column.levels, Levels::Numbers(_)));
        if let Some(parts) = &mut table.parts {
            let noun =
                naming.iter().find(|c| c.is_of_part && matches!(c.levels, Levels::Labels(_)));
            parts.noun = noun.map_or("row".into(), |column| column.name.clone());
        } else if let Some(column) = naming.first().filter(|_| entity.is_none()) {
            table.names = distinct_names(column);
        }
        Ok(table)
    }

    /// New entities, with the attributes at the places in `needed` taken from columns of their
    /// names, and what is new in those. The other attributes are empty.
    pub(crate) fn read_alike(
        &self,
        frame: &Frame,
        entity: Option<usize>,
        needed: &BTreeSet<usize>,
    ) -> Result<(Self, Vec<Novelty>), Error> {
        let named = |name: &str| find(frame.columns.iter().map(|column| &column.name), name);
        let entity = match (entity, &self.entity_column) {
            (None, Some(name)) if self.parts.is_some() => Some(named(name)?),
            (None, Some(name)) => named(name).ok(),
            _ => entity,
        };
        let (mut table, groups) = Self::without_attributes(frame, entity)?;
        let naming = self.naming_columns.iter().filter_map(|name| named(name).ok());
        if let Some(column) = naming.max().filter(|_| entity.is_none()) {
            table.names = distinct_names(&Attribute::new(&frame.columns[column]));
        }
        let mut novelties = Vec::new();
        for (at, original) in self.attributes.iter().enumerate() {
            if !needed.contains(&at) {
                table.attributes.push(Attribute { codes: Vec::new(), ..original.clone() });
                continue;
            }
            let mut by_row = Attribute::new(&frame.columns[named(&original.name)?]);
            if let (Levels::Numbers(_), Levels::Labels(_)) = (&original.levels, &by_row.levels) {
                return Err(Error::NotNumbers(original.name.clone()));
            }
            let labels = by_row.align(original);
            let placed = match original.is_of_part {
                true => of_parts(by_row, &groups),
                false => of_entities(&by_row, &table.names, &groups)?,
            };
            novelties.extend(labels.into_iter().chain(placed.new_blanks(original)));
            table.attributes.push(placed);
        }
        Ok((table, novelties))
    }

    /// The entities alone, and the rows of each.
    fn without_attributes(
        frame: &Frame,
        entity: Option<usize>,
    ) -> Result<(Self, Vec<Vec<usize>>), Error> {
        let (rows, columns) = (frame.rows(), frame.columns.len());
        if rows * columns > MAX_CELLS || columns > MAX_COLUMNS {
            return Err(Error::TooLarge { rows, columns });
        }
        let (names, groups): (Vec<_>, Vec<_>) = match entity {
            Some(column) => group(&Attribute::new(&frame.columns[column]))?.into_iter().unzip(),
            None => (0..rows).map(|row| ((row + 1).to_string(), vec![row])).unzip(),
        };
        match names.len() {
            0 => return Err(Error::NoInputs),
            count if count > MAX_ENTITIES => return Err(Error::TooManyEntities(count)),
            _ => {}
        }
        let counts = groups.iter().map(Vec::len).collect();
        let table = Self {
            parts: (names.len() < rows).then(|| Parts { noun: String::new(), counts }),
            names,
            attributes: Vec::new(),
            entity_column: entity.map(|column| frame.columns[column].name.clone()),
            naming_columns: Vec::new(),
        };
        Ok((table, groups))
    }
}

/// The place of `name`, in its own letter case or else in any.
pub(super) fn find<'a>(
    names: impl Iterator<Item = &'a String> + Clone,
    name: &str,
) -> Result<usize, Error> {
    let exact = names.clone().position(|own| own == name);
    let found = exact.or_else(|| names.clone().position(|own| own.eq_ignore_ascii_case(name)));
    found.ok_or_else(|| Error::NoColumn { name: name.into(), known: wording::quoted(names) })
}

/// Each value of a column with its rows, in order of first appearance.
fn group(column: &Attribute) -> Result<Vec<(String, Vec<usize>)>, Error> {
    let mut groups = vec![Vec::new(); column.levels.len()];
    for (row, code) in column.codes.iter().enumerate() {
        let code = code.ok_or_else(|| Error::NoEntity { row, column: column.name.clone() })?;
        groups[code as usize].push(row);
    }
    let used = groups.into_iter().enumerate().filter(|(_, rows)| !rows.is_empty());
    let mut named: Vec<_> = used.map(|(level, rows)| (column.levels.name(level), rows)).collect();
    named.sort_by_key(|(_, rows)| rows[0]);
    Ok(named)
}

/// The column with one value for each entity. A value may be
/// written on just one of an entity's rows if that is so for every entity.
fn of_entities(
    by_row: &Attribute,
    names: &[String],
    groups: &[Vec<usize>],
) -> Result<Attribute, Error> {
    let code = |row: &usize| by_row.codes[*row];
    let is_heading = groups.iter().all(|rows| rows[1..].iter().all(|row| code(row).is_none()));
    let fault = |(name, rows): (&String, &Vec<usize>)| by_row.variation(name, rows.iter().copied());
    if let Some(fault) = names.iter().zip(groups).find_map(fault).filter(|_| !is_heading) {
        return Err(fault);
    }
    let codes = groups.iter().map(|rows| code(&rows[0])).collect();
    Ok(Attribute {
        name: by_row.name.clone(),
        levels: by_row.levels.clone(),
        codes,
        is_of_part: false,
    })
}

fn of_parts(by_row: Attribute, groups: &[Vec<usize>]) -> Attribute {
    let codes = groups.iter().flatten().map(|&row| by_row.codes[row]).collect();
    Attribute { codes, is_of_part: true, ..by_row }
}

/// Whether a column is text that hardly ever repeats, or serial numbers that never do.
fn names_rows(column: &Column, placed: &Attribute) -> bool {
    let rows = placed.codes.len();
    match &placed.levels {
        Levels::Labels(labels) => rows > 2 && labels.len() * 10 >= rows * 9,
        Levels::Numbers(numbers) if numbers.len() == rows => {
            let is_consecutive =
                rows > 2 && numbers.windows(2).all(|pair| pair[1] - pair[0] == 1.0);
            is_consecutive || column.holds_serial_numbers()
        }
        Levels::Numbers(_) => false,
    }
}

/// A column's values as names. The second `frog` is `frog#2`.
fn distinct_names(column: &Attribute) -> Vec<String> {
    let mut uses = BTreeMap::new();
    let name = |code: &Option<u32>| {
        let name = code.map_or("unnamed".into(), |level| column.levels.name(level as usize));
        match *uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => name,
            count => format!("{name}#{count}"),
        }
    };
    column.codes.iter().map(name).collect()
}
