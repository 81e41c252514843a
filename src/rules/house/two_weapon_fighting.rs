//! `two-weapon-fighting`: a light weapon in the off hand, for the bonus action. With the switch off
//! it is the SRD's: melee weapons only, and a negative modifier still counts.

use crate::{
    battle::{Cost, Creature, Lookup},
    command::Act,
    content::{Property, RuleSet},
    rules::{
        Aiming, Blow, Choice, Offer, Refusal, Verdict, Weapon,
        base::{attack, blow, budget},
        hooks::Rulebook,
        require, then,
    },
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if !rules.has_action(rules.two_weapon_fighting) {
        return;
    }
    book.hooks.acts.push(|who, act| {
        if let Act::Offhand(target) = *act { Some(strike(who, who.field().creature(target))) } else { None }
    });
    book.hooks.offers.push(offer);
}

/// The main hand's weapon and the off hand's, where they are light.
fn light_weapons(who: Creature<'_>) -> [Option<Weapon<'_>>; 2] {
    let serves = |weapon: &Weapon| {
        weapon.has(Property::Light) && (who.field().rules().two_weapon_fighting || weapon.reach().is_some())
    };
    who.hands().map(|held| held.and_then(Weapon::of).filter(serves))
}

fn offer(who: Creature, offers: &mut Vec<Offer>) {
    if let [_, Some(weapon)] = light_weapons(who) {
        offers.push(Offer::open(
            who,
            format!("Off-hand {}", weapon.name()),
            Choice::Aim(Aiming::Offhand),
            second_weapon(who).map(drop),
        ));
    }
}

fn second_weapon(who: Creature<'_>) -> Result<Weapon<'_>, Refusal> {
    let [first, second] = light_weapons(who);
    let second =
        second.ok_or_else(|| Refusal::Because(who.name().clone(), "has no light weapon in the off hand"))?;
    let has_led = if who.field().fight().is_on() { who.budget().led_light } else { first.is_some() };
    require(has_led, who, "must first attack with a light weapon in the main hand")?;
    budget::afford(who, Cost::Bonus)?;
    Ok(second)
}

pub fn aim(who: Creature, target: Creature) -> Result<Blow, Refusal> {
    let weapon = second_weapon(who)?;
    let mut blow = blow::aim(who, target, weapon)?;
    let (ability, house) = (weapon.ability(who).label(), who.field().rules().two_weapon_fighting);
    for part in &mut blow.damage {
        part.modifiers.retain(|modifier| modifier.source != ability || modifier.value < 0 && !house);
    }
    Ok(blow)
}

fn strike(who: Creature, target: Creature) -> Verdict {
    let blow = aim(who, target)?;
    then(move |ctx| {
        ctx.spend(blow.who, Cost::Bonus);
        attack::strike(ctx, blow, Some("two-weapon fighting"))
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn wielding(switches: &str, keys: &str) -> Trial {
        Trial::new(switches).hero("Ana A1", keys).foe("Orc B1", "hp = 50")
    }

    #[test]
    fn it_follows_an_attack_with_a_light_weapon_once() {
        let house = "two-weapon-fighting = true";
        wielding(house, "holding = ['club', 'dagger']").run(
        "start; refuse offhand Ana Orc; attack Ana Orc; offhand Ana Orc; refuse offhand Ana Orc; until round 2; attack Ana Orc unarmed; refuse offhand Ana Orc",
    );
        for hands in ["'mace', 'dagger'", "'dagger', 'mace'", "'dagger'"] {
            wielding(house, &format!("holding = [{hands}]"))
                .run("start; attack Ana Orc; refuse offhand Ana Orc");
        }
    }

    #[test]
    fn the_house_form_drops_even_a_penalty() {
        for (switches, hp) in [("two-weapon-fighting = true", 46), ("", 48)] {
            wielding(switches, "holding = ['club', 'club']; abilities.str = 6")
                .run(&format!("dice Ana attack 10; dice Ana damage 4; offhand Ana Orc; expect Orc hp {hp}"));
        }
    }
}
