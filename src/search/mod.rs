//! Full-text search over numbered records: their terms, the shards that index those, and ranking.

pub mod packing;
pub mod passages;
pub mod ranking;
pub mod shards;
pub mod tokens;
pub mod words;
