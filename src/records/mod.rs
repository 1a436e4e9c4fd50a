//! A *selection* (`from`, `join`, `where`, `types`, `fields`, `sort`) gives a *table*: records
//! whose columns each have one type. Whatever compares, sorts or describes a field reads that type.
//!
//! A table holds what may be published, and nothing more: later stages never see the rest.

mod ambiguity;
mod choose;
pub mod column;
pub mod compare;
mod computed;
mod conditions;
pub mod declaration;
mod declared;
pub mod fields;
pub mod inputs;
mod join;
mod load;
mod mentions;
mod pointer;
mod private_fields;
mod private_records;
pub mod record;
mod select;
pub mod selection;
mod serial_dates;
pub mod table;
pub mod time;
pub mod types;
mod uneven_rows;

pub use select::select;
