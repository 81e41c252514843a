//! `wargrid [FILE]`

use std::{env, path::PathBuf};

use super::Status;
use crate::files::Fault;

const WITHOUT_A_WINDOW: &str =
    "These need no display: wargrid run, wargrid replay, wargrid check, wargrid rules. See wargrid --help.";

#[cfg(feature = "gui")]
pub fn open(file: Option<PathBuf>) -> Result<Status, Fault> {
    let document = file.as_deref().map(crate::app::Document::load).transpose()?;
    if let Err(cause) = display() {
        eprintln!("There is no display to open the window on: {cause}.\n{WITHOUT_A_WINDOW}");
        return Ok(Status::BadInput);
    }
    Ok(if crate::app::run(document).is_success() { Status::Done } else { Status::Failed })
}

#[cfg(not(feature = "gui"))]
pub fn open(_: Option<PathBuf>) -> Result<Status, Fault> {
    let cause =
        display().err().map(|cause| format!(", and there is no display: {cause}")).unwrap_or_default();
    eprintln!("This build has no window (it lacks the `gui` feature){cause}.\n{WITHOUT_A_WINDOW}");
    Ok(Status::BadInput)
}

fn display() -> Result<(), String> {
    let uses_x11 = cfg!(all(unix, not(target_os = "macos")));
    match env::var("DISPLAY") {
        Ok(name) if !name.is_empty() => Ok(()),
        _ if uses_x11 => Err("DISPLAY is not set".into()),
        _ => Ok(()),
    }
}
