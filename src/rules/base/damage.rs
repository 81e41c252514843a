//! Rolling damage, and taking it through defences and temporary hit points.

use enumset::EnumSet;
use smallvec::SmallVec;

use super::{conditions, dying};
use crate::{
    battle::{Creature, DamagePart, DamageRoll, Event, Harm, Life, Lookup},
    command::{CreatureId, Purpose, Roller},
    content::{Change, Condition, Cue, DamageType, Defence, Knack},
    dice::Label,
    rules::{
        Ctx, Flow, Hooks,
        powers::{facts::Facts, influence, triggers},
    },
};

/// An amount of one type of damage, or of none.
pub type Dealt = (Option<DamageType>, u32);

/// Parts of one type are summed, so that resistance rounds only once.
pub fn roll(
    ctx: &mut Ctx,
    roller: impl Into<Roller>,
    parts: impl IntoIterator<Item = DamagePart>,
    rule: Option<Label>,
) -> Flow<SmallVec<Dealt, 2>> {
    let roller = roller.into();
    let (mut rolls, mut dealt) = (Vec::new(), SmallVec::<Dealt, 2>::new());
    for part in parts {
        let roll = DamageRoll { faces: ctx.roll(roller, Purpose::Damage, part.dice)?, part };
        match dealt.iter_mut().find(|(kind, _)| *kind == roll.part.kind) {
            Some((_, sum)) => *sum = sum.saturating_add(roll.total()),
            None => dealt.push((roll.part.kind, roll.total())),
        }
        rolls.push(roll);
    }
    ctx.emit(Event::DamageRolled { rolls, rule });
    Ok(dealt)
}

/// An odd point is carried from type to type, so that the total is rounded only once.
pub fn halved(dealt: &[Dealt]) -> SmallVec<Dealt, 2> {
    let halve = |carried: &mut u32, &(kind, amount): &Dealt| {
        let whole = amount.saturating_add(*carried);
        *carried = whole % 2;
        Some((kind, whole / 2))
    };
    dealt.iter().scan(0, halve).collect()
}

/// Damage that has been taken.
#[derive(Clone, Copy)]
pub struct Wound {
    pub who: CreatureId,
    pub by: Option<CreatureId>,
    /// After defences, and with any overkill and any temporary hit points lost.
    pub taken: u32,
    pub kinds: EnumSet<DamageType>,
    pub life_before: Life,
}

/// Returns what was taken of each type.
pub fn hurt(ctx: &mut Ctx, who: CreatureId, dealt: &[Dealt], cause: &Facts) -> Flow<SmallVec<Dealt, 2>> {
    Ok(hurt_together(ctx, [(who, dealt)], cause)?.pop().unwrap_or_default())
}

/// Everyone takes their damage before any rule hears of it, so their order decides nothing.
pub fn hurt_together(
    ctx: &mut Ctx,
    victims: impl IntoIterator<Item = (CreatureId, impl AsRef<[Dealt]>)>,
    cause: &Facts,
) -> Flow<Vec<SmallVec<Dealt, 2>>> {
    let (mut wounds, mut all) = (SmallVec::<Wound, 2>::new(), Vec::new());
    for (who, dealt) in victims {
        let life_before = ctx.creature(who).health().life;
        let facts = take(ctx, who, dealt.as_ref(), cause)?;
        let wound = Wound { who, by: cause.by, taken: facts.damage(None), kinds: facts.kinds, life_before };
        wounds.extend((wound.taken > 0).then_some(wound));
        all.push(facts.taken);
    }
    for index in 0..Hooks::of(ctx.field()).wounded.len() {
        let listener = Hooks::of(ctx.field()).wounded[index];
        wounds.iter().try_for_each(|&wound| listener(ctx, wound))?;
    }
    Ok(all)
}

fn take(ctx: &mut Ctx, who: CreatureId, dealt: &[Dealt], cause: &Facts) -> Flow<Facts> {
    let victim = ctx.creature(who);
    if !victim.is_alive() {
        return Ok(Facts::default());
    }
    let harm: Vec<Harm> = dealt.iter().map(|&dealt| defend(victim, dealt, cause)).collect();
    let facts = Facts {
        kinds: harm.iter().filter(|each| each.taken > 0).filter_map(|each| each.kind).collect(),
        taken: harm.iter().map(|each| (each.kind, each.taken)).collect(),
        ..cause.clone()
    };
    let absorbed = harm
        .iter()
        .filter(|each| each.defence.as_deref() == Some(ABSORBS))
        .fold(0, |sum: u32, each| sum.saturating_add(each.dealt));
    let (total, before) = (Harm::total(&harm), victim.health());
    let taken = total.saturating_sub(before.temp_hp);
    ctx.emit(Event::Damaged {
        who,
        by: cause.by,
        harm,
        hp: before.hp.saturating_sub(taken),
        temp_hp: before.temp_hp.saturating_sub(total),
    });
    match taken.checked_sub(before.hp).filter(|_| taken > 0) {
        Some(_) if before.life == Life::Up && triggers::fire(ctx, who, Cue::Dropping, cause.by, &facts)? => {
            ctx.emit(Event::HitPointsSet { who, hp: 1, cause: "it holds on".into() });
        }
        Some(excess) => dying::drop_to_zero(ctx, who, excess, cause)?,
        None if total > 0 => conditions::rouse(ctx, who),
        None => {}
    }
    if absorbed > 0 && ctx.creature(who).is_alive() {
        dying::heal(ctx, who, absorbed, "absorbed");
    }
    Ok(facts)
}

/// Temporary hit points do not add up: the higher figure stands.
pub fn shield(ctx: &mut Ctx, who: CreatureId, temp_hp: u32) {
    let target = ctx.creature(who);
    if temp_hp > target.health().temp_hp && target.is_alive() && !influence::has(target, Knack::NoTempHp) {
        ctx.emit(Event::TempHpSet { who, temp_hp });
    }
}

/// The DC of a save against a blow's after-effects: 10, or half the damage.
pub fn shock(wound: Wound) -> i32 {
    (wound.taken / 2).max(10) as i32
}

const ABSORBS: &str = "healed by it";

/// Those that it has against one type of damage.
pub fn defences(who: Creature, kind: DamageType, cause: &Facts) -> EnumSet<Defence> {
    let (stats, is_stone) = (who.stats(), who.is(Condition::Petrified));
    let innate = [
        (Defence::Resist, stats.resist.contains(kind) || is_stone),
        (Defence::Vulnerable, stats.vulnerable.contains(kind)),
        (Defence::Immune, stats.immune.contains(kind) || is_stone && kind == DamageType::Poison),
    ];
    let mut defences: EnumSet<_> =
        innate.into_iter().filter_map(|(defence, has)| has.then_some(defence)).collect();
    if who.repertoire().defences {
        let (by, guards) = (
            cause.by.map(|by| who.field().creature(by)),
            |change| matches!(change, Change::Defend(_, kinds) if kinds.contains(kind)),
        );
        defences.extend(influence::changes(who, by, cause, guards).filter_map(|(_, change)| {
            if let Change::Defend(defence, _) = change { Some(defence) } else { None }
        }));
    }
    defences
}

pub fn defend(who: Creature, (kind, dealt): Dealt, cause: &Facts) -> Harm {
    let defences = kind.map(|kind| defences(who, kind, cause)).unwrap_or_default();
    let (taken, defence) = match (defences.contains(Defence::Resist), defences.contains(Defence::Vulnerable))
    {
        _ if defences.contains(Defence::Absorb) => (0, Some(ABSORBS)),
        _ if defences.contains(Defence::Immune) => (0, Some("immune")),
        (true, true) => (dealt / 2 * 2, Some("resistant and vulnerable")),
        (true, false) => (dealt / 2, Some("resistant")),
        (false, true) => (dealt.saturating_mul(2), Some("vulnerable")),
        (false, false) => (dealt, None),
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

    #[test]
    fn temporary_hit_points_go_first_and_do_not_add_up() {
        Trial::new("").hero("Ana A1", "spells = ['false life']; slots = [2]").run(
            "dice Ana healing 3 1; cast Ana 'false life'; cast Ana 'false life'; expect Ana temp-hp 7
             damage Ana 5; expect Ana hp 10; damage Ana 5; expect Ana hp 7; expect Ana temp-hp 0",
        );
    }
}
