//! `wargrid rules`

use itertools::Itertools;

use super::{Status, say};
use crate::{
    content::RuleSet,
    files::{Fault, named_rule_set, presets, write_rule_set},
};

#[derive(clap::Args)]
pub struct Args {
    /// A preset or a rule-set file; with none, the presets are listed
    name: Option<String>,
}

pub fn rules(args: &Args) -> Result<Status, Fault> {
    if let Some(name) = &args.name {
        let rules = named_rule_set(name)?;
        say(format_args!(
            "# The rule set {:?}. Saved as a file, this is one too.\n{}",
            rules.name,
            write_rule_set(&rules, None).trim_end()
        ));
        return Ok(Status::Done);
    }
    let plain = RuleSet::default().switches();
    for preset in presets() {
        let changed = named_rule_set(preset)?
            .switches()
            .into_iter()
            .filter(|switch| !plain.contains(switch))
            .map(|switch| switch.key)
            .join(", ");
        say(format_args!(
            "{preset}: {}",
            if changed.is_empty() { "fifth edition, with no house rules" } else { &changed }
        ));
    }
    Ok(Status::Done)
}
