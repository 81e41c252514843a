//! Reading what people write and bring: scenes, rule sets and maps.

mod allowance;
mod atlas;
mod bundled;
mod cast;
mod fault;
mod format;
pub mod import;
mod library;
mod map;
mod replace;
mod rule_set;
mod scene;
mod section;
#[cfg(test)]
mod tests;
mod uvtt;

pub use atlas::{Atlas, read_picture};
pub use bundled::bundled_scenes;
pub(crate) use fault::check_size;
pub use fault::{Fault, Source};
pub use format::Stamp;
pub use library::{is_library, read_library};
pub use map::{Opening as OpeningKind, opening_square};
pub use replace::{export_file, file_stem, replace_file, unused_path};
pub use rule_set::{is_rule_set, named_rule_set, presets, read_rule_set, write_rule_set};
pub use scene::{Scene, ScriptLine};
