//! Rolling damage, and taking it through resistance, vulnerability and immunity.

use smallvec::SmallVec;

use super::{conditions, dying};
use crate::{
    battle::{DamagePart, DamageRoll, Event, Harm, Life},
    command::{CreatureId, Purpose, Roller},
    content::{DamageType, StatBlock},
    dice::Label,
    rules::{Ctx, Flow, Hooks},
};

/// An amount of one type of damage, or of none.
pub type Dealt = (Option<DamageType>, u32);

/// Parts of one type are summed, so that resistance rounds only once.
pub fn roll(
    ctx: &mut Ctx,
    roller: impl Into<Roller>,
    parts: impl IntoIterator<Item = DamagePart>,
    rule: Option<Label>,
) -> Flow<SmallVec<[Dealt; 2]>> {
    let roller = roller.into();
    let (mut rolls, mut dealt) = (Vec::new(), SmallVec::<[Dealt; 2]>::new());
    for part in parts {
        let roll = DamageRoll { faces: ctx.roll(roller, Purpose::Damage, part.dice)?, part };
        match dealt.iter_mut().find(|(kind, _)| *kind == Some(roll.part.kind)) {
            Some((_, sum)) => *sum = sum.saturating_add(roll.total()),
            None => dealt.push((Some(roll.part.kind), roll.total())),
        }
        rolls.push(roll);
    }
    ctx.emit(Event::DamageRolled { rolls, rule });
    Ok(dealt)
}

/// Damage that has been taken.
#[derive(Clone, Copy)]
pub struct Wound {
    pub who: CreatureId,
    /// After defences, and with any overkill.
    pub taken: u32,
    pub life_before: Life,
}

pub fn hurt(ctx: &mut Ctx, who: CreatureId, dealt: &[Dealt], critical: bool) -> Flow {
    hurt_together(ctx, [(who, dealt)], critical)
}

/// Everyone takes their damage before any rule hears of it, so their order decides nothing.
pub fn hurt_together(
    ctx: &mut Ctx,
    victims: impl IntoIterator<Item = (CreatureId, impl AsRef<[Dealt]>)>,
    critical: bool,
) -> Flow {
    let mut wounds = SmallVec::<[Wound; 2]>::new();
    for (who, dealt) in victims {
        wounds.extend(take(ctx, who, dealt.as_ref(), critical));
    }
    for index in 0..Hooks::of(ctx.world()).wounded.len() {
        let listener = Hooks::of(ctx.world()).wounded[index];
        wounds.iter().try_for_each(|&wound| listener(ctx, wound))?;
    }
    Ok(())
}

fn take(ctx: &mut Ctx, who: CreatureId, dealt: &[Dealt], critical: bool) -> Option<Wound> {
    let victim = ctx.creature(who);
    if !victim.is_alive() {
        return None;
    }
    let harm: Vec<Harm> = dealt.iter().map(|&dealt| defend(victim.stats(), dealt)).collect();
    let (taken, before) = (Harm::total(&harm), victim.health());
    ctx.emit(Event::Damaged { who, harm, hp: before.hp.saturating_sub(taken) });
    if taken == 0 {
        return None;
    }
    match taken.checked_sub(before.hp) {
        Some(excess) => dying::drop_to_zero(ctx, who, excess, critical),
        None => conditions::rouse(ctx, who),
    }
    Some(Wound { who, taken, life_before: before.life })
}

/// The DC of a save against a blow's after-effects: 10, or half the damage.
pub fn shock(wound: Wound) -> i32 {
    (wound.taken / 2).max(10) as i32
}

fn defend(stats: &StatBlock, (kind, dealt): Dealt) -> Harm {
    let among = |set: enumset::EnumSet<DamageType>| kind.is_some_and(|kind| set.contains(kind));
    let (taken, defence) = match (among(stats.immune), among(stats.resist), among(stats.vulnerable)) {
        (true, ..) => (0, Some("immune")),
        (_, true, true) => (dealt / 2 * 2, Some("resistant and vulnerable")),
        (_, true, false) => (dealt / 2, Some("resistant")),
        (_, false, true) => (dealt.saturating_mul(2), Some("vulnerable")),
        (_, false, false) => (dealt, None),
    };
    Harm { kind, dealt, taken, defence: defence.map(Label::from) }
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn defences_apply_type_by_type() {
        let trial = Trial::new("").foe(
            "Golem A1",
            "hp = 100; resist = ['fire', 'cold']; vulnerable = ['acid', 'cold']; immune = ['poison']",
        );
        trial.logs(
        "damage Golem 7 fire; expect Golem hp 97; damage Golem 7 acid; expect Golem hp 83; damage Golem 7 poison
         damage Golem 7 cold; expect Golem hp 77; damage Golem 7; expect Golem hp 70",
        &["Golem is resistant: 7 fire becomes 3"],
    );
    }

    #[test]
    fn resistance_rounds_once_for_each_type() {
        let trial = Trial::new("").item("barbed club", "base = 'club'; extra_damage = '1d4 bludgeoning'");
        let trial =
            trial.hero("Ana A1", "holding = ['barbed club']").foe("Ooze B1", "resist = ['bludgeoning']");
        trial.run("dice Ana attack 15; dice Ana damage 3 3; attack Ana Ooze; expect Ooze hp 7");
    }

    #[test]
    fn a_penalty_never_heals() {
        let trial = Trial::new("").hero("Ana A1", "abilities.str = 3").foe("Orc B1", "");
        trial.run("dice Ana attack 19; attack Ana Orc; expect Orc hp 10");
    }
}
