//! Writing a file whole or not at all.

use std::{fs, io::Write, path::Path};

use super::Fault;

pub fn replace_file(path: &Path, contents: &[u8]) -> Result<(), Fault> {
    let write = || {
        let folder = std::path::absolute(path)?.with_file_name("");
        fs::create_dir_all(&folder)?;
        // Made like any other file, so that it gets the usual permissions.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        draft.write_all(contents)?;
        draft.as_file().sync_data()?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Fault::new(path, format!("cannot be written: {error}")))
}

/// The same, but a slip of the name never replaces a file of another kind. That is known before
/// the contents are made. False if none are.
pub fn export_file(
    path: &Path,
    extension: &str,
    make: impl FnOnce() -> Option<Vec<u8>>,
) -> Result<bool, Fault> {
    if path.exists() && !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)) {
        return Err(Fault::new(
            path,
            format!("this is not a .{extension} file, so it is left as it is; choose another name"),
        ));
    }
    make().map_or(Ok(false), |contents| replace_file(path, &contents).map(|()| true))
}

/// Only the words of a name are used, so it can never be a path, nor one of Windows' devices.
pub fn file_stem(name: &str) -> String {
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty());
    let stem: String = itertools::join(words, " ").chars().take(48).collect();
    match stem.trim_end() {
        "" => "Untitled".into(),
        stem if DEVICES.contains(&stem.to_lowercase().trim_end_matches(char::is_numeric)) => {
            format!("{stem}_")
        }
        stem => stem.into(),
    }
}

/// With a number after the name, if it needs one.
pub fn unused_path(folder: &Path, stem: &str, extension: &str) -> std::path::PathBuf {
    let numbers = [String::new()].into_iter().chain((2..).map(|number| format!(" ({number})")));
    numbers
        .map(|number| folder.join(format!("{stem}{number}.{extension}")))
        .find(|path| !path.exists())
        .unwrap_or_default()
}
