//! Combines what a call's filters ask, so that those on one list hold for one item of it.
//! `src/js/runtime/demands.js` is the same rule in JavaScript.

use super::files::Failure;
use super::index_files::IndexFiles;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// It has a word where a range needs an amount or a date.
    Unknown,
    Yes,
}

/// One thing that a call asks of each record, or of each item of a list.
pub struct Demand<'a> {
    pub list: Option<usize>,
    /// Two demands on one field may be met by two items, as `many: all` is.
    pub field: Option<&'a str>,
    pub fits: Vec<Fit>,
}

/// How each of `total` records or items meets all the demands.
fn jointly<'a>(demands: impl IntoIterator<Item = &'a Demand<'a>>, total: usize) -> Vec<Fit> {
    let mut fits = vec![Fit::Yes; total];
    for demand in demands {
        for (fit, own) in fits.iter_mut().zip(&demand.fits) {
            *fit = (*fit).min(*own);
        }
    }
    fits
}

/// What the demands on a list's items ask of the items' owners.
fn lifted<'a>(
    files: &IndexFiles,
    list: usize,
    demands: &[Demand<'a>],
) -> Result<Vec<Demand<'a>>, Failure> {
    let within = files.index.lists[list].within;
    let (gaps,): (String,) = files.load(format_args!("list-{list}"))?;
    let total = files.total_of(within)?;
    let owners = files.numbers_of(&gaps, total)?;
    let has_rival = |demand: &&Demand| {
        let on_field = demands.iter().filter(|other| other.field == demand.field);
        demand.field.is_some() && on_field.count() > 1
    };
    let (rivals, others): (Vec<_>, Vec<_>) = demands.iter().partition(has_rival);
    let lift = |rival: Option<&Demand<'a>>| {
        let mut fits = vec![Fit::No; total as usize];
        let of_items = jointly(others.iter().copied().chain(rival), owners.len());
        for (owner, fit) in owners.iter().zip(of_items) {
            fits[*owner as usize] = fit.max(fits[*owner as usize]);
        }
        Demand {
            list: within,
            field: rival.and_then(|rival| rival.field),
            fits,
        }
    };
    if rivals.is_empty() {
        return Ok(vec![lift(None)]);
    }
    Ok(rivals.into_iter().map(Some).map(lift).collect())
}

/// How each record meets them all.
pub fn by_record(files: &IndexFiles, mut demands: Vec<Demand>) -> Result<Vec<Fit>, Failure> {
    for list in (0..files.index.lists.len()).rev() {
        let own = Vec::from_iter(demands.extract_if(.., |demand| demand.list == Some(list)));
        if !own.is_empty() {
            demands.extend(lifted(files, list, &own)?);
        }
    }
    Ok(jointly(&demands, files.total as usize))
}
