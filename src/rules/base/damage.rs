//! Rolling damage, and taking it through resistance, vulnerability and immunity.

use smallvec::SmallVec;

use super::dying;
use crate::{
    battle::{DamagePart, DamageRoll, Event, Harm},
    command::{CreatureId, Purpose, Roller},
    content::{DamageType, StatBlock},
    dice::Label,
    rules::{Ctx, Flow},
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

pub fn hurt(ctx: &mut Ctx, who: CreatureId, dealt: &[Dealt], critical: bool) -> Flow {
    let victim = ctx.creature(who);
    if !victim.is_alive() {
        return Ok(());
    }
    let harm: Vec<Harm> = dealt.iter().map(|&dealt| defend(victim.stats(), dealt)).collect();
    let (taken, before) = (Harm::total(&harm), victim.health().hp);
    ctx.emit(Event::Damaged { who, harm, hp: before.saturating_sub(taken) });
    if taken > 0 && taken >= before {
        dying::drop_to_zero(ctx, who, taken - before, critical)?;
    }
    Ok(())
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
