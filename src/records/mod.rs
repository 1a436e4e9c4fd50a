//! A *selection* (`from`, `where`, `types`, `fields`, `sort`) gives a *table* of records.
//!
//! A table holds what may be published, and nothing more: later stages never see the rest.

mod ambiguity;
pub mod compare;
pub mod conditions;
pub mod declaration;
mod declared;
pub mod fields;
pub mod inputs;
mod load;
mod mentions;
pub mod secrets;
mod select;
pub mod selection;
pub mod table;

pub use select::select;
