//! `wargrid [FILE]`

use std::path::PathBuf;

use super::Status;
use crate::files::Fault;

#[cfg(feature = "gui")]
pub fn open(file: Option<PathBuf>) -> Result<Status, Fault> {
    let document = file.as_deref().map(crate::app::Document::load).transpose()?;
    // Bevy would panic, so the display is tried first.
    #[cfg(target_os = "linux")]
    if let Err(cause) = x11rb::connect(None) {
        return Ok(do_without(&format!("There is no display to open the window on ({cause}).")));
    }
    Ok(if crate::app::run(document).is_success() { Status::Done } else { Status::Failed })
}

#[cfg(not(feature = "gui"))]
pub fn open(_: Option<PathBuf>) -> Result<Status, Fault> {
    Ok(do_without("This build has no window: it lacks the `gui` feature."))
}

#[cfg(any(target_os = "linux", not(feature = "gui")))]
fn do_without(reason: &str) -> Status {
    eprintln!("{reason}\nThese need no display: wargrid run, wargrid replay, wargrid check, wargrid rules.");
    Status::BadInput
}
