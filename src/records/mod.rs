//! A *selection* (`from`, `join`, `where`, `types`, `fields`, `sort`) gives a *table*: records
//! whose columns each have one type. Whatever compares, sorts or describes a field reads that type.
//!
//! A table holds what may be published, and nothing more: later stages never see the rest.

pub mod calendar;
mod choose;
pub mod column;
pub mod compare;
mod computed;
mod conditions;
pub mod dates;
pub mod declaration;
mod declared;
pub mod fields;
mod guess;
pub mod hours;
pub mod inputs;
mod join;
mod load;
mod mentions;
mod pointer;
pub mod private_fields;
pub mod private_records;
pub mod reading;
pub mod record;
mod select;
pub mod selection;
pub mod spans;
pub mod spelling;
pub mod table;
pub mod tidy;
pub mod time;
pub mod topics;
pub mod types;
mod uneven_rows;

pub use select::{select, with_fields};
