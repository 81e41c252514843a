//! Which Phosphor glyph stands for what.

pub use egui_phosphor::regular::*;

use crate::{
    battle::{Artifact, Creature, Item, Stance},
    command::{Act, Thing},
    content::{Condition, DamageType, Power, StatBlock, Takes},
    names::Name,
    rules::{self, Aiming, Choice, Form, Weapon},
};

/// A stat block's own `icon`, or else its kind's, or else its first weapon.
pub fn creature(who: Creature) -> &'static str {
    let armed = || {
        rules::weapons(who).find(|each| !matches!(each, Weapon::Unarmed)).map(|first| weapon(first.name()))
    };
    of_its_kind(who.stats()).or_else(armed).unwrap_or(PERSON)
}

pub fn monster(stats: &StatBlock) -> &'static str {
    of_its_kind(stats).or_else(|| stats.actions.first().map(|first| weapon(&first.name))).unwrap_or(PERSON)
}

fn of_its_kind(stats: &StatBlock) -> Option<&'static str> {
    const BY_NAME: [(&[&str], &str); 8] = [
        (&["horse", "pony", "mule", "unicorn", "pegasus", "nightmare", "centaur", "camel"], HORSE),
        (&["spider", "scorpion", "centipede", "beetle", "insects", "wasp", "ankheg"], BUG),
        (&["eagle", "hawk", "owl", "raven", "vulture", "roc", "harpy", "cockatrice"], BIRD),
        (&["shark", "quipper", "whale", "octopus", "kraken", "aboleth"], FISH),
        (&["ghost", "specter", "wraith", "shadow", "wisp"], GHOST),
        (&["cat", "lion", "tiger", "panther"], CAT),
        (&["mage", "archmage", "lich", "hag"], MAGIC_WAND),
        (&["priest", "acolyte", "druid", "cultist", "fanatic"], HANDS_PRAYING),
    ];
    let is_called = |words: &[&str]| {
        stats.name.iter().flat_map(|name| name.folded().split(' ')).any(|word| words.contains(&word))
    };
    let by_name = || BY_NAME.iter().find(|(words, _)| is_called(words)).map(|&(_, glyph)| glyph);
    stats.icon.as_ref().and_then(named).or_else(by_name).or(match stats.kind.folded() {
        "aberration" => Some(EYE),
        "beast" | "monstrosity" => Some(PAW_PRINT),
        "celestial" => Some(SUN),
        "construct" => Some(GEAR_SIX),
        "dragon" => Some(FIRE),
        "elemental" => Some(TORNADO),
        "fey" => Some(BUTTERFLY),
        "fiend" => Some(MASK_SAD),
        "ooze" => Some(DROP),
        "plant" => Some(PLANT),
        "undead" => Some(SKULL),
        _ => None,
    })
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
    match (item.get::<Artifact>(), &item.kind().damage) {
        (Some(_), _) => DIAMOND,
        (None, Some(_)) => weapon(item.name()),
        (None, None) => PACKAGE,
    }
}

pub fn power(power: &Power) -> &'static str {
    match power.element() {
        _ if power.to_hit.is_some() && !power.is_magic() => weapon(&power.name),
        _ if power.all_effects().any(|effect| effect.heal.is_some()) => HEART,
        Some(DamageType::Fire) => FIRE,
        Some(DamageType::Cold) => SNOWFLAKE,
        Some(DamageType::Lightning) => LIGHTNING,
        Some(DamageType::Acid | DamageType::Poison) => DROP,
        _ if power.area.is_some() => BROADCAST,
        _ if matches!(power.takes(), Takes::Free | Takes::Bonus) => STAR_FOUR,
        _ => SPARKLE,
    }
}

pub fn choice(who: Creature, choice: &Choice) -> &'static str {
    match choice {
        Choice::Aim(Aiming::Power { call, .. }) | Choice::Act(Act::Use(call) | Act::Cast(call)) => {
            rules::callable(who)
                .find(|known| *known.name == call.name)
                .map_or(SCROLL, |known| power(known.power))
        }
        Choice::Aim(Aiming::Shove(_)) => HAND_PALM,
        Choice::Form(Form::Spells) => MAGIC_WAND,
        Choice::Form(Form::Fly) => BIRD,
        Choice::Aim(Aiming::Attack(name)) => weapon(name),
        Choice::Aim(Aiming::Charge) => stance(Stance::Charging),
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
            Act::Bind(_) | Act::Treat(_) => BANDAIDS,
            Act::Brace => stance(Stance::Braced),
            Act::Escape | Act::Free(_) => LINK_BREAK,
            Act::Hide => condition(Condition::Hidden),
            Act::Search => MAGNIFYING_GLASS,
            Act::Squeeze => ARROWS_IN_LINE_HORIZONTAL,
            Act::Dash(_) => stance(Stance::Dashing),
            Act::Disengage => stance(Stance::Disengaging),
            Act::Dodge => stance(Stance::Dodging),
            Act::Interact(_) => DOOR_OPEN,
            Act::Swap { .. } => SWAP,
            Act::Activate(_) => SUN,
            Act::Deactivate(_) => MOON,
            Act::ClosePortal | Act::Dismiss(_) => PROHIBIT,
            _ => HAND_PALM,
        },
    }
}

pub fn stance(stance: Stance) -> &'static str {
    match stance {
        Stance::Dashing | Stance::Roaming => PERSON_SIMPLE_RUN,
        Stance::Disengaging => SNEAKER_MOVE,
        Stance::Dodging => SHIELD,
        Stance::Charging => CARET_DOUBLE_RIGHT,
        Stance::Braced => NEEDLE,
    }
}

pub fn condition(condition: Condition) -> &'static str {
    match condition {
        Condition::Blinded => EYE_SLASH,
        Condition::Charmed => HEART,
        Condition::Hidden => DETECTIVE,
        Condition::Incapacitated => PROHIBIT,
        Condition::Invisible => GHOST,
        Condition::Paralyzed => LIGHTNING,
        Condition::Petrified => MOUNTAINS,
        Condition::Poisoned => FLASK,
        Condition::Restrained => LINK,
        Condition::Surprised => WARNING,
        Condition::Deafened => EAR_SLASH,
        Condition::Fleeing => PERSON_SIMPLE_RUN,
        Condition::Frightened => SMILEY_NERVOUS,
        Condition::Grappled => HAND_GRABBING,
        Condition::Prone => ARROW_FAT_DOWN,
        Condition::Stunned => SPIRAL,
        Condition::Unconscious => MOON_STARS,
    }
}
