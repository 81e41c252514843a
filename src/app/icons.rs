//! Which Phosphor glyph stands for what.

pub use egui_phosphor::regular::*;

use crate::{
    battle::{Artifact, Creature, Item, Stance},
    command::{Act, Thing},
    content::Condition,
    names::Name,
    rules::{self, Aiming, Choice, Form, Weapon},
};

/// A stat block's own `icon`, or else its first weapon.
pub fn creature(who: Creature) -> &'static str {
    let own = who.stats().icon.as_ref().and_then(named);
    own.or_else(|| {
        rules::weapons(who).find(|each| !matches!(each, Weapon::Unarmed)).map(|first| weapon(first.name()))
    })
    .unwrap_or(PERSON)
}

/// Any Phosphor icon, by its name.
fn named(name: &Name) -> Option<&'static str> {
    let wanted = name.folded().replace(' ', "_");
    ICONS.iter().find(|(each, _)| each.eq_ignore_ascii_case(&wanted)).map(|&(_, glyph)| glyph)
}

pub fn weapon(name: &Name) -> &'static str {
    const BY_WORD: [(&[&str], &str); 9] = [
        (&["bow", "sling", "dart", "blowgun", "rock", "net"], CROSSHAIR),
        (&["axe", "halberd", "glaive", "pick"], AXE),
        (&["dagger", "knife", "sickle"], KNIFE),
        (&["hammer", "mace", "club", "maul", "flail", "star"], HAMMER),
        (&["spear", "javelin", "pike", "lance", "trident", "staff"], NEEDLE),
        (&["unarmed", "slam"], HAND_FIST),
        (&["bite", "gore"], TOOTH),
        (&["claw"], PAW_PRINT),
        (&["hooves"], HORSE),
    ];
    let name = name.folded();
    BY_WORD
        .iter()
        .find(|(words, _)| words.iter().any(|word| name.contains(word)))
        .map_or(SWORD, |&(_, glyph)| glyph)
}

pub fn item(item: Item) -> &'static str {
    match (item.get::<Artifact>(), item.kind().damage) {
        (Some(_), _) => DIAMOND,
        (None, Some(_)) => weapon(item.name()),
        (None, None) => PACKAGE,
    }
}

pub fn choice(choice: &Choice) -> &'static str {
    match choice {
        Choice::Aim(Aiming::Attack(name)) => weapon(name),
        Choice::Aim(Aiming::Offhand) => KNIFE,
        Choice::Aim(Aiming::Grapple) | Choice::Act(Act::Take(_) | Act::Interact(Thing::Other(_))) => {
            HAND_GRABBING
        }
        Choice::Aim(Aiming::Mount) | Choice::Act(Act::Control(_)) => HORSE,
        Choice::Aim(Aiming::Dismount) => BOOT,
        Choice::Aim(Aiming::Warg) | Choice::Act(Act::Unwarg) => EYE,
        Choice::Aim(Aiming::Portal) | Choice::Act(Act::Portal(_)) => VINYL_RECORD,
        Choice::Aim(Aiming::Ready { .. }) | Choice::Form(Form::Ready) => TIMER,
        Choice::Form(Form::Help) => HANDSHAKE,
        Choice::Form(Form::Delay) => HOURGLASS,
        Choice::Act(act) => match act {
            Act::Stand => ARROW_FAT_UP,
            Act::Bind(_) => BANDAIDS,
            Act::Escape => LINK_BREAK,
            Act::Dash(_) => stance(Stance::Dashing),
            Act::Disengage => stance(Stance::Disengaging),
            Act::Dodge => stance(Stance::Dodging),
            Act::Interact(_) => DOOR_OPEN,
            Act::Swap { .. } => SWAP,
            Act::Activate(_) => SUN,
            Act::Deactivate(_) => MOON,
            Act::ClosePortal => PROHIBIT,
            _ => HAND_PALM,
        },
    }
}

pub fn stance(stance: Stance) -> &'static str {
    match stance {
        Stance::Dashing => PERSON_SIMPLE_RUN,
        Stance::Disengaging => SNEAKER_MOVE,
        Stance::Dodging => SHIELD,
    }
}

pub fn condition(condition: Condition) -> &'static str {
    match condition {
        Condition::Blinded => EYE_SLASH,
        Condition::Deafened => EAR_SLASH,
        Condition::Fleeing => PERSON_SIMPLE_RUN,
        Condition::Frightened => SMILEY_NERVOUS,
        Condition::Grappled => HAND_GRABBING,
        Condition::Prone => ARROW_FAT_DOWN,
        Condition::Stunned => SPIRAL,
        Condition::Unconscious => MOON_STARS,
    }
}
