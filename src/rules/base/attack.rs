//! The Attack action, and rolling a blow.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{
    blow::{Blow, aim},
    damage, hands, hiding, multiattack,
    weapons::{Weapon, ready_weapons, weapons},
};
use crate::{
    battle::{AttackRoll, Creature, DamagePart, Event, Harm, Lookup, Outcome, Unresolved, Whereabouts},
    command::Purpose,
    content::{Ability, Cue, Ending, Knack, Mark, Property},
    dice::Label,
    names::Name,
    rules::{
        Ctx, Flow, Hooks, Refusal, Verdict,
        powers::{
            decoys,
            effects::{self, Subject},
            facts::Facts,
            influence,
            known::{Known, Working},
            price, statuses, tally, triggers,
        },
        then,
    },
};

/// An attack that has been rolled.
pub struct Strike {
    pub blow: Blow,
    pub total: i32,
    pub outcome: Outcome,
}

/// Whether the creature has the attack, the hands and the time to use a weapon on anyone.
pub fn may_wield(who: Creature, weapon: Weapon) -> Result<(), Refusal> {
    multiattack::after_attack(who, weapon, None)?;
    if let Weapon::Action(action) = weapon {
        price::must_have_a_use(Known::innate(who, action))?;
        price::must_be_timely(Known::innate(who, action))?;
    }
    let as_a_missile = || super::blow::may_strike(who, true);
    match (weapon.reach(), weapon.range()) {
        (None, _) => as_a_missile(),
        (Some(_), None) => super::blow::may_strike(who, false),
        (Some(_), Some(_)) => super::blow::may_strike(who, false).or_else(|_| as_a_missile()),
    }?;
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
    let candidates: SmallVec<Weapon, 4> = match named {
        Some(name) => weapons(who).filter(|weapon| weapon.answers_to(name)).collect(),
        None if who.hands().iter().all(Option::is_none) => weapons(who).collect(),
        None => ready_weapons(who).collect(),
    };
    // What has teeth or claws does not fall back on its fists.
    let has_its_own =
        candidates.iter().any(|weapon| matches!(weapon, Weapon::Action(_)) && weapon.reach().is_some());
    let mut first_refusal = None;
    for weapon in candidates.into_iter().filter(|weapon| !(has_its_own && matches!(weapon, Weapon::Unarmed)))
    {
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
    let budget = multiattack::after_attack(who, weapon, Some(target.id))?;
    then(move |ctx| {
        ctx.account(Event::BudgetSet { who: blow.who, budget });
        blow.working.iter().for_each(|working| tally::spend_use(ctx, working));
        if let Some(item) = to_draw {
            hands::draw(ctx, blow.who, item);
        }
        strike(ctx, blow, None)
    })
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
    if triggers::fire(ctx, target, Cue::Targeted, Some(who), &blow.facts)? {
        ctx.note(format!("{}'s attack on {} is lost", ctx.name(who), ctx.name(target)));
        return Ok(());
    }
    // What this attack uses up is settled first, so that it does not use up what it gives.
    let used_up = [(who, Ending::Attacks), (target, Ending::Attacked)]
        .map(|(bearer, ending)| (bearer, statuses::ended_by(ctx.creature(bearer), ending)));
    let strike = roll(ctx, blow, occasion)?;
    for (bearer, ids) in used_up {
        ids.into_iter().try_for_each(|id| statuses::end(ctx, bearer, id, "the attack is made"))?;
    }
    hiding::reveal(ctx, who, "attacking gives it away");
    if strike.outcome != Outcome::Miss {
        on_hit(ctx, &strike)?;
        triggers::fire(ctx, target, Cue::Struck, Some(who), &strike.blow.facts)?;
    } else if strike.blow.working.as_ref().is_some_and(|working| working.power.half_on_miss) {
        let dealt = damage::roll(ctx, who, strike.blow.damage.clone(), Some("Half on a miss".into()))?;
        damage::hurt(ctx, target, &damage::halved(&dealt), &strike.blow.facts)?;
    }
    if let Some(item) =
        strike.blow.item.filter(|&item| ranged && ctx.field().item(item).kind().has(Property::Thrown))
    {
        hands::put(ctx, item, Whereabouts::Dropped { at: ctx.creature(target).position().grounded() });
    }
    for listener in Hooks::of(ctx.field()).struck.clone() {
        listener(ctx, &strike)?;
    }
    ctx.settle()
}

fn roll(ctx: &mut Ctx, mut blow: Blow, occasion: Option<&'static str>) -> Flow<Strike> {
    let Blow { who, target, ranged, .. } = blow;
    let roll = ctx.roll_d20(who, Purpose::Attack, blow.test.clone())?;
    let (kept, total) = (roll.kept(), roll.total());
    let mut outcome = blow.outcome(kept, total);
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
    blow.facts.mark(Mark::Critical, outcome == Outcome::Critical);
    // No armour turns a natural 20, so it has no margin to speak of.
    blow.facts.roll = (kept < blow.critical_from.min(20)).then_some((total, blow.armor.class()));
    if let Some(why) = foil(ctx, &blow, total, outcome)?
        && outcome != Outcome::Miss
    {
        ctx.emit(Event::Deflected { who: target, why: why.into() });
        outcome = Outcome::Miss;
    }
    Ok(Strike { blow, total, outcome })
}

/// Why an attack that has been rolled fails after all, if it does.
fn foil(ctx: &mut Ctx, blow: &Blow, total: i32, outcome: Outcome) -> Flow<Option<String>> {
    if decoys::draw(ctx, blow, total)? {
        return Ok(Some(format!("{} is untouched", ctx.name(blow.target))));
    }
    if outcome == Outcome::Miss || !ctx.field().repertoire().cues.contains(Cue::Threatened) {
        return Ok(None);
    }
    let own_armor = |ctx: &Ctx| {
        super::blow::armor_against(ctx.creature(blow.target), Some(ctx.creature(blow.who)), &blow.facts)
            .class()
    };
    let before = own_armor(ctx);
    let prevented = triggers::fire(ctx, blow.target, Cue::Threatened, Some(blow.who), &blow.facts)?;
    let ac = blow.armor.class().saturating_add(own_armor(ctx) - before);
    Ok(match blow.facts.roll {
        _ if prevented => Some("The attack is turned aside".into()),
        Some(_) if total < ac => Some(format!("{total} misses AC {ac}")),
        _ => None,
    })
}

/// What a power that is set off by a hit adds to it.
pub(super) fn added_damage<'a>(
    rider: &'a Working,
    blow: &Blow,
) -> impl Iterator<Item = DamagePart> + use<'a> {
    let kind = blow.damage.first().and_then(|part| part.kind);
    effects::parts(&rider.power.damage, rider.origin.figures).map(move |part| DamagePart {
        kind: part.kind.or(kind),
        source: Some(rider.origin.name.clone()),
        ..part
    })
}

fn wound(ctx: &mut Ctx, strike: &Strike) -> Flow {
    for replacement in Hooks::of(ctx.field()).instead_of_damage.clone() {
        if replacement(ctx, strike)? {
            return Ok(());
        }
    }
    let (blow, Blow { who, target, .. }) = (&strike.blow, &strike.blow);
    let used_up = statuses::ended_by(ctx.creature(*who), Ending::Hits);
    let riders =
        triggers::gather(ctx, *who, Cue::Hit, Some(*target), &blow.facts, |vessel| blow.carries(vessel))?;
    let riders = riders.into_iter().map(|armed| armed.working).collect_vec();
    let was_up = ctx.creature(*target).health().hp > 0;
    let added = riders.iter().flat_map(|rider| added_damage(rider, blow)).collect();
    let Some(taken) = deal(ctx, strike, added)? else { return Ok(()) };
    let facts = Facts { taken, roll: None, ..blow.facts.clone() };
    for working in blow.working.iter().chain(&riders) {
        effects::apply_all(
            ctx,
            working,
            &working.power.effects,
            &[Subject { who: *target, facts: facts.clone(), rests_on: None }],
        )?;
    }
    for id in used_up.into_iter().filter(|_| !riders.is_empty()) {
        statuses::end(ctx, *who, id, "it is used up")?;
    }
    let of_the_item = blow.item.and_then(|item| ctx.field().item(item).kind().note.clone());
    if let Some(note) = of_the_item
        .or_else(|| blow.working.as_ref().filter(|working| working.power.is_weapon())?.power.note.clone())
    {
        ctx.emit(Event::LeftToTheGm(Box::new(Unresolved {
            name: blow.weapon.clone(),
            note,
            targets: vec![*target],
            dc: None,
        })));
    }
    if was_up && ctx.creature(*target).health().hp == 0 {
        triggers::fire(ctx, *who, Cue::Kill, Some(*target), &facts)?;
    }
    Ok(())
}

/// Rolls a hit's damage with what is added to it, and returns what was taken. None if it is averted.
fn deal(
    ctx: &mut Ctx,
    Strike { blow, outcome, .. }: &Strike,
    added: Vec<DamagePart>,
) -> Flow<Option<SmallVec<damage::Dealt, 2>>> {
    let mut parts = blow.damage.clone();
    parts.extend(added);
    if parts.is_empty() {
        return Ok(Some(SmallVec::new()));
    }
    let rule = (*outcome == Outcome::Critical).then(|| Hooks::of(ctx.field()).critical.explanation.clone());
    if rule.is_some() {
        blow.worsen(ctx.field(), &mut parts);
    }
    let mut dealt = damage::roll(ctx, blow.who, parts, rule)?;
    let uses_strength =
        blow.facts.marks.contains(Mark::Weapon) && blow.facts.aptitude == Some(Ability::Str.into());
    if let Some(cause) =
        influence::source_of(ctx.creature(blow.who), Knack::HalfDamage).filter(|_| uses_strength)
    {
        ctx.note(format!("{}: the damage is halved", cause.title()));
        dealt = damage::halved(&dealt);
    }
    if let Some(rule) = blow.doubled_by {
        ctx.note(format!("{rule}: the damage is doubled"));
        dealt.iter_mut().for_each(|(_, points)| *points = points.saturating_mul(2));
    }
    for soften in Hooks::of(ctx.field()).softening.clone() {
        soften(ctx, blow, &mut dealt)?;
    }
    for avert in Hooks::of(ctx.field()).averting.clone() {
        let harm = dealt
            .iter()
            .map(|&each| damage::defend(ctx.creature(blow.target), each, &blow.facts))
            .collect_vec();
        if Harm::total(&harm) > 0 && avert(ctx, blow, Harm::total(&harm))? {
            return Ok(None);
        }
    }
    damage::hurt(ctx, blow.target, &dealt, &blow.facts).map(Some)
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
