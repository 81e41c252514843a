//! The scenes that are built into the program.

use include_dir::{Dir, include_dir};

use super::Source;

static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

/// In the order of their file names.
pub fn bundled_scenes() -> impl Iterator<Item = Source> {
    SCENES.files().filter_map(|file| Some(Source::new(file.path(), file.contents_utf8()?)))
}
