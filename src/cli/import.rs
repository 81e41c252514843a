//! `wargrid import`

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use serde_json::json;

use super::{Status, complain, say};
use crate::files::{
    Fault, Scene, Source,
    import::{Imported, Manual, Prose},
};

#[derive(clap::Args)]
pub struct Args {
    /// Stat blocks (5etools, Open5e, Improved Initiative, 5e-bits or plain text), or Universal VTT maps
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Write a .toml file for each here; without it, only report
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Leave out the sentences that are not automated, which are otherwise kept as notes
    #[arg(long)]
    figures_only: bool,
    /// Print the totals, and what is not automated, as JSON
    #[arg(long)]
    json: bool,
}

pub fn import(args: &Args) -> Result<Status, Fault> {
    let (mut worst, mut all) = (Status::Done, Imported::default());
    for path in &args.files {
        match convert(path, args) {
            Ok(mut imported) => {
                all.monsters.append(&mut imported.monsters);
                all.manual.append(&mut imported.manual);
                all.actions += imported.actions;
            }
            Err(fault) => worst = complain(&fault, Status::BadInput),
        }
    }
    let (creatures, actions, automated) = (all.monsters.len(), all.actions, all.automated());
    if args.json {
        say(format_args!(
            "{:#}",
            json!({ "creatures": creatures, "actions": actions, "automated": automated, "manual": all.manual })
        ));
    } else if creatures > 0 {
        for Manual { creature, name, kind, text } in &all.manual {
            say(format_args!("GM resolves: {creature}, {name} ({kind}): {text}"));
        }
        say(format_args!("{creatures} creatures with {actions} actions, of which {automated} are automated"));
    }
    if args.out.is_none() && !args.json && worst == Status::Done {
        say("Nothing was written; give --out DIR for that");
    }
    Ok(worst)
}

fn convert(path: &Path, args: &Args) -> Result<Imported, Fault> {
    let source = Source::read(path)?;
    let (imported, text) = if source.is_a_map() {
        Scene::read(source)?;
        let whole_path = std::path::absolute(path).map_err(|error| Fault::new(path, error))?;
        (
            Imported::default(),
            format!("map.file = {}\n", toml::Value::from(whole_path.to_string_lossy().into_owned())),
        )
    } else {
        let imported = Imported::read(&source, if args.figures_only { Prose::Dropped } else { Prose::Kept })?;
        let text = imported.to_toml();
        (imported, text)
    };
    if let Some(folder) = &args.out {
        let to = folder.join(path.file_name().unwrap_or_default()).with_extension("toml");
        write_new(folder, &to, &text)
            .map_err(|error| Fault::new(&to, format!("cannot be written: {error}")))?;
        if !args.json {
            say(format_args!("{}: written to {}", path.display(), to.display()));
        }
    }
    Ok(imported)
}

/// A file that is there already may have been edited, so it is never replaced.
fn write_new(folder: &Path, path: &Path, text: &str) -> std::io::Result<()> {
    fs::create_dir_all(folder)?;
    if fs::read_to_string(path).is_ok_and(|there| there == text) {
        Ok(())
    } else {
        fs::File::create_new(path)?.write_all(text.as_bytes())
    }
}
