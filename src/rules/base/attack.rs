//! The Attack action, and rolling a blow.

use smallvec::SmallVec;

use super::{
    blow::{Blow, aim},
    budget, conditions, damage, hands,
    rolls::{self},
    weapons::{Weapon, ready_weapons, weapons},
};
use crate::{
    battle::{AttackRoll, Budget, Cost, Creature, Event, Hand, Lookup, Outcome, Until, Whereabouts},
    command::Purpose,
    content::{OnHit, Property},
    dice::Label,
    names::Name,
    rules::{Ctx, Flow, Hooks, Refusal, Verdict, then},
};

/// An attack that has been rolled.
pub struct Strike {
    pub blow: Blow,
    pub total: i32,
    pub outcome: Outcome,
}

/// Whether the creature has the attack, the hands and the time to use a weapon on anyone.
pub fn may_wield(who: Creature, weapon: Weapon) -> Result<(), Refusal> {
    let budget = who.budget();
    if budget.attacks_left == 0 {
        budget::afford(who, Cost::Action)?;
    } else {
        let whole_action = weapon.takes_whole_action() || weapon.has(Property::Loading);
        Refusal::unless(!whole_action, || Refusal::WholeAction(weapon.name().clone()))?;
    }
    if weapon.is_stowed() {
        hands::drawing_cost(who)?;
    }
    Refusal::unless(weapon.has_the_hands(who), || Refusal::NeedsBothHands(weapon.name().clone()))
}

/// Aims the named weapon, or else the first that can do it. Only empty hands draw one unasked.
fn choose<'w>(
    who: Creature<'w>,
    target: Creature,
    named: Option<&Name>,
) -> Result<(Weapon<'w>, Blow), Refusal> {
    let candidates: SmallVec<[Weapon; 4]> = match named {
        Some(name) => weapons(who).filter(|weapon| weapon.answers_to(name)).collect(),
        None if who.hands().iter().all(Option::is_none) => weapons(who).collect(),
        None => ready_weapons(who).collect(),
    };
    let mut first_refusal = None;
    for weapon in candidates {
        match may_wield(who, weapon).and_then(|()| aim(who, target, weapon)) {
            Ok(blow) => return Ok((weapon, blow)),
            Err(refusal) => first_refusal = first_refusal.or(Some(refusal)),
        }
    }
    let name = named.unwrap_or(Weapon::Unarmed.name());
    Err(first_refusal.unwrap_or_else(|| match hands::find(who, name) {
        Ok(item) => Refusal::NotAWeapon(item.name().clone()),
        Err(lacking) => lacking,
    }))
}

pub fn aim_action(who: Creature, target: Creature, named: Option<&Name>) -> Result<Blow, Refusal> {
    choose(who, target, named).map(|(_, blow)| blow)
}

/// One attack of the Attack action.
pub fn attack(who: Creature, target: Creature, named: Option<&Name>) -> Verdict {
    let (weapon, blow) = choose(who, target, named)?;
    let to_draw = blow.item.filter(|_| weapon.is_stowed());
    let budget = after_attacking(who, weapon);
    then(move |ctx| {
        ctx.account(Event::BudgetSet { who: blow.who, budget });
        if let Some(item) = to_draw {
            hands::draw(ctx, blow.who, item);
        }
        strike(ctx, blow, None)
    })
}

/// The budget once the Attack action has begun, or one more of its attacks is used.
pub fn after_attacking(who: Creature, weapon: Weapon) -> Budget {
    let before = who.budget();
    let single = weapon.takes_whole_action() || weapon.has(Property::Loading);
    let in_off_hand = weapon
        .item()
        .is_some_and(|item| matches!(item.whereabouts(), Whereabouts::Held { hand: Hand::Off, .. }));
    Budget {
        spent: before.spent | Cost::Action,
        attacks_left: before.attacks_left.checked_sub(1).unwrap_or(if single {
            0
        } else {
            who.stats().attacks.get() - 1
        }),
        led_light: before.led_light || weapon.has(Property::Light) && !in_off_hand,
        ..before
    }
}

/// Rolls an attack that has been paid for, and all that follows from it.
pub fn strike(ctx: &mut Ctx, blow: Blow, occasion: Option<&'static str>) -> Flow {
    strike_with(ctx, blow, occasion, wound)
}

/// The same, for a hit that does something other than wound.
pub fn strike_with(
    ctx: &mut Ctx,
    blow: Blow,
    occasion: Option<&'static str>,
    on_hit: fn(&mut Ctx, &Strike) -> Flow,
) -> Flow {
    let Blow { who, target, ranged, .. } = blow;
    let roll = ctx.roll_d20(who, Purpose::Attack, blow.test.clone())?;
    let (total, outcome) = (roll.total(), blow.outcome(roll.kept()));
    let (weapon, armor, occasion) = (blow.weapon.clone(), blow.armor.clone(), occasion.map(Label::from));
    ctx.emit(Event::Attacked(Box::new(AttackRoll {
        who,
        target,
        weapon,
        ranged,
        occasion,
        roll,
        armor,
        outcome,
    })));
    let strike = Strike { blow, total, outcome };
    if outcome != Outcome::Miss {
        on_hit(ctx, &strike)?;
    }
    if let Some(item) =
        strike.blow.item.filter(|&item| ranged && ctx.world().item(item).kind().has(Property::Thrown))
    {
        hands::put(ctx, item, Whereabouts::Dropped { at: ctx.creature(target).position() });
    }
    for listener in Hooks::of(ctx.world()).struck.clone() {
        listener(ctx, &strike)?;
    }
    ctx.settle()
}

fn wound(ctx: &mut Ctx, strike: &Strike) -> Flow {
    for replacement in Hooks::of(ctx.world()).instead_of_damage.clone() {
        if replacement(ctx, strike)? {
            return Ok(());
        }
    }
    let (world, blow, critical) = (ctx.world(), &strike.blow, strike.outcome == Outcome::Critical);
    let note = blow.item.and_then(|item| world.item(item).kind().note.clone());
    let (parts, rule) = match critical {
        true => (blow.critical_damage(world), Some(Hooks::of(world).critical.explanation.clone())),
        false => (blow.damage.clone(), None),
    };
    let mut dealt = damage::roll(ctx, blow.who, parts, rule)?;
    for soften in Hooks::of(ctx.world()).softening.clone() {
        soften(ctx, blow, &mut dealt)?;
    }
    damage::hurt(ctx, blow.target, &dealt, critical)?;
    if let Some(OnHit { save, dc, condition }) = blow.on_hit
        && ctx.creature(blow.target).is_alive()
        && !rolls::save(ctx, blow.target, save, dc.into(), format!("the {}", blow.weapon))?
    {
        conditions::give(ctx, blow.target, condition, Until::Cleared);
    }
    if let Some(note) = note {
        ctx.note(format!("GM resolves: {note}"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn armed(keys: &str, orc_at: &str) -> Trial {
        let keys = format!("abilities = {{ str = 16, dex = 14 }}; {keys}");
        Trial::new("").hero("Ana A1", &keys).foe(&format!("Orc {orc_at}"), "hp = 50; ac = 13")
    }

    #[test]
    fn the_log_explains_the_roll() {
        armed("holding = ['mace']", "B1").logs(
            "start; dice Ana attack 8; dice Ana damage 4; attack Ana Orc",
            &[
                "Ana attacks Orc: Hit, 7",
                "d20 [8] + 5 = 13 against AC 13",
                "STR +3, proficiency +2",
                "1d6 [4] + 3 STR = 7 bludgeoning",
            ],
        );
    }

    #[test]
    fn a_natural_one_misses_whatever_the_bonus() {
        armed("proficiency = 20", "B1").run(
            "dice Ana attack 1 2; attack Ana Orc; expect Orc hp 50; attack Ana Orc unarmed; expect Orc hp 46",
        );
    }

    #[test]
    fn a_bow_uses_dex_and_suffers_at_long_range_and_beside_a_foe() {
        armed("holding = ['shortbow']", "Q1")
            .run("dice Ana attack 9; dice Ana damage 1; attack Ana Orc; expect Orc hp 47");
        for square in ["R1", "B1"] {
            armed("holding = ['shortbow']", square)
                .run("dice Ana attack 19 8; attack Ana Orc; expect Orc hp 50");
        }
    }

    #[test]
    fn reach_range_and_cover_are_required() {
        armed("holding = ['mace']", "C1")
            .run("refuse attack Ana Orc; refuse attack Ana Ana; refuse attack Ana Orc longbow");
        armed("holding = ['dart']", "N1").run("refuse attack Ana Orc");
        armed("holding = ['pike']", "C1").rows(".#. .#.").run("refuse attack Ana Orc");
        armed("holding = ['pike']", "C1").run("dice Ana attack 2; attack Ana Orc");
    }

    #[test]
    fn hands_decide_what_a_weapon_can_do() {
        armed("holding = ['longsword']", "B1").logs("dice Ana attack 15; attack Ana Orc", &["1d10 ["]);
        armed("holding = ['longsword', 'shield']", "B1")
            .logs("dice Ana attack 15; attack Ana Orc", &["1d8 ["]);
        armed("holding = ['greataxe', 'shield']", "B1").run("refuse attack Ana Orc greataxe");
    }

    #[test]
    fn a_thrown_weapon_lands_by_its_target() {
        armed("holding = ['javelin']", "D1").run(
        "dice Ana attack 15; dice Ana damage 2; attack Ana Orc; expect Orc hp 45; expect Ana not holding javelin
         refuse take Ana javelin; move Ana C1; take Ana javelin; expect Ana holding javelin",
    );
    }

    #[test]
    fn extra_attacks_share_one_action_unless_the_weapon_must_be_loaded() {
        armed("attacks = 2", "B1").run(
            "start; attack Ana Orc; refuse dodge Ana; move Ana B2; attack Ana Orc; refuse attack Ana Orc",
        );
        armed("attacks = 2; holding = ['light crossbow']", "E1")
            .run("start; attack Ana Orc; refuse attack Ana Orc");
    }

    #[test]
    fn a_bite_can_force_a_save() {
        let trial = Trial::new("").foe("Wolf B1", "base = 'wolf'").hero("Ana A1", "hp = 50");
        trial.run("dice Wolf attack 15 15; dice Ana save 11 10; attack Wolf Ana; expect Ana not prone; attack Wolf Ana; expect Ana prone");
    }
}
