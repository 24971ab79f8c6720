//! `--form` and `--start`.

use anyhow::{Context, bail, ensure};
use formula::{Formula, Names, Parsed};

use super::columns::Selection;

/// The user's formula, over the inputs.
pub(super) struct Theory {
    pub(super) formula: Formula,
    pub(super) constants: Vec<String>,
    pub(super) starts: Vec<Option<f64>>,
}

pub(super) fn start(text: &str) -> Result<(String, f64), &'static str> {
    let pair = text
        .split_once('=')
        .and_then(|(name, value)| Some((name.trim(), value.trim().parse::<f64>().ok()?)));
    let pair =
        pair.filter(|(_, value)| value.is_finite()).map(|(name, value)| (name.into(), value));
    pair.ok_or("it must be names with numbers, such as b1=250,b2=0.5")
}

/// Reads the formula. Of the inputs, `selection` keeps only those that it uses or that are complete,
/// since the others serve only to show deviations and must not cost rows.
pub(super) fn parse(
    text: &str,
    starts: &[(String, f64)],
    selection: &mut Selection,
) -> anyhow::Result<Theory> {
    let Parsed { formula, .. } = read(text, selection)?;
    selection.keep_complete_or(|place| formula.variables().any(|used| used == place));
    let Parsed { formula, constants } = read(text, selection)?;
    if let Some((name, _)) = starts.iter().find(|(name, _)| !constants.contains(name)) {
        bail!("--start names {name:?}, but the constants of --form are: {}", constants.join(", "));
    }
    let start =
        |constant: &String| starts.iter().rfind(|(name, _)| name == constant).map(|start| start.1);
    Ok(Theory { starts: constants.iter().map(start).collect(), formula, constants })
}

fn read(text: &str, selection: &Selection) -> anyhow::Result<Parsed> {
    let labels = selection.labels();
    let is_target = |name: &str| name.trim().trim_matches('`').eq_ignore_ascii_case(&labels.target);
    let text =
        text.split_once('=').filter(|(left, _)| is_target(left)).map_or(text, |(_, right)| right);
    let parsed = Formula::parse(text, &labels.inputs).context("--form")?;
    // A name in another letter case is the column, unless the column is also used as it is spelt.
    let mut columns = labels.inputs.columns.clone();
    for (place, column) in columns.iter_mut().enumerate() {
        let alike =
            parsed.constants.iter().find(|name| name.to_lowercase() == column.to_lowercase());
        if let Some(name) = alike.filter(|_| parsed.formula.variables().all(|used| used != place)) {
            column.clone_from(name);
        }
    }
    let parsed =
        Formula::parse(text, &Names { columns, ..labels.inputs.clone() }).context("--form")?;
    ensure!(
        !parsed.constants.contains(&labels.target),
        "--form uses the target, {:?}; give only the right-hand side, or choose another --target",
        labels.target
    );
    ensure!(
        parsed.formula.variables().next().is_some() || parsed.constants.len() <= 1,
        "--form uses no column, so all its names would be constants; the inputs are: {}",
        labels.inputs.identifiers.join(", ")
    );
    Ok(parsed)
}
