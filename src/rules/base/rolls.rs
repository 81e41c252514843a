//! Ability checks and saving throws.

use super::{budget, stances};
use crate::{
    battle::{Battlefield, Creature, Event, LastCheck, Lookup},
    command::{Check, CreatureId, Purpose, Sway},
    content::{Ability, Aptitude, Cue, Ending, Skill, Stat},
    dice::{D20Roll, D20Test, Label, Modifiers},
    rules::{
        Ctx, Flow, Hooks, Refusal, Verdict,
        policies::{CheckingPolicy, SavingPolicy},
        powers::{facts::Facts, influence, statuses, triggers},
        require, then,
    },
};

/// What a d20 is being rolled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tested {
    Attack(Ability),
    Check(Aptitude),
    /// A DEX check, which nobody can help with.
    Initiative,
    Save(Ability),
    DeathSave,
}

impl Tested {
    pub fn ability(self) -> Option<Ability> {
        match self {
            Self::Attack(ability) | Self::Save(ability) => Some(ability),
            Self::Check(aptitude) => Some(aptitude.ability()),
            Self::Initiative => Some(Ability::Dex),
            Self::DeathSave => None,
        }
    }

    pub fn is_check(self) -> bool {
        matches!(self, Self::Check(_) | Self::Initiative)
    }
}

pub const GMS_WORD: &str = "the GM's word";

/// What a saving throw must reach, and how the log says so.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    pub number: i32,
    pub label: Label,
}

/// A saving throw, worked out up to its dice.
pub struct SavingThrow {
    pub test: D20Test,
    pub need: Need,
}

impl Default for SavingPolicy {
    fn default() -> Self {
        Self {
            adds_own_bonus: true,
            needs: |_, ability, dc, _| Need {
                number: dc,
                label: format!("{} DC {dc}", ability.label()).into(),
            },
        }
    }
}

impl Default for CheckingPolicy {
    fn default() -> Self {
        Self { frame: |_, _, _| {}, help: |test, source| test.advantage.push(source) }
    }
}

/// What a creature adds to a check or save by its own figures.
pub fn bonus(who: Creature, tested: Tested) -> Modifiers {
    let (mut modifiers, mind) = (Modifiers::default(), who.mind());
    if matches!(tested, Tested::Save(_)) && !Hooks::of(who.field()).saving.adds_own_bonus {
        return modifiers;
    }
    if let Some(ability) = tested.ability() {
        modifiers.add(ability.label(), who.modifier(ability));
    }
    match tested {
        Tested::Check(Aptitude::Skill(skill)) if mind.expertise.contains(skill) => {
            modifiers.add("expertise", 2 * i32::from(mind.proficiency))
        }
        Tested::Check(Aptitude::Skill(skill)) if mind.skills.contains(skill) => {
            modifiers.add("proficiency", mind.proficiency)
        }
        Tested::Save(ability) if mind.saves.contains(ability) => {
            modifiers.add("proficiency", mind.proficiency)
        }
        _ => {}
    }
    modifiers
}

/// The one of two skills at which it is better.
pub fn better_of(who: Creature, a: Skill, b: Skill) -> Aptitude {
    let worth = |skill: Skill| bonus(who, Tested::Check(skill.into())).total();
    Aptitude::Skill(if worth(b) > worth(a) { b } else { a })
}

pub fn test(who: Creature, tested: Tested) -> D20Test {
    weigh(who.field(), test_against(who, tested, &Facts::default()))
}

fn test_against(who: Creature, tested: Tested, threat: &Facts) -> D20Test {
    let mut test = D20Test { modifiers: bonus(who, tested), ..D20Test::default() };
    test.advantage_if(tested == Tested::Save(Ability::Dex) && stances::is_dodging(who), stances::DODGING);
    adjust(who, tested, &mut test);
    let aptitude = if let Tested::Check(aptitude) = tested {
        Some(aptitude)
    } else {
        tested.ability().map(Aptitude::from)
    };
    let (stat, by) = (
        if tested.is_check() { Stat::Checks } else { Stat::Saves },
        threat.by.map(|by| who.field().creature(by)),
    );
    influence::affect(who, stat, by, &Facts { aptitude, ..threat.clone() }, &mut test);
    test
}

/// The rule set's last word on a test.
pub fn weigh(field: Battlefield, mut test: D20Test) -> D20Test {
    Hooks::of(field).weighing.iter().for_each(|weigh| weigh(&mut test));
    test
}

/// `circumstances` are those that only the caller knows.
pub fn saving_throw(
    who: Creature,
    ability: Ability,
    dc: i32,
    threat: &Facts,
    circumstances: impl FnOnce(&mut D20Test),
) -> SavingThrow {
    let (hooks, mut test) = (Hooks::of(who.field()), test_against(who, Tested::Save(ability), threat));
    hooks.resisting.iter().for_each(|hook| hook(who, ability, threat, &mut test));
    circumstances(&mut test);
    SavingThrow { test: weigh(who.field(), test), need: (hooks.saving.needs)(who, ability, dc, threat) }
}

pub fn adjust(who: Creature, tested: Tested, test: &mut D20Test) {
    for hook in &Hooks::of(who.field()).testing {
        hook(who, tested, test);
    }
}

/// Whether the save succeeds.
pub fn save(
    ctx: &mut Ctx,
    who: CreatureId,
    ability: Ability,
    dc: i32,
    against: impl Into<Label>,
) -> Flow<bool> {
    let throw = saving_throw(ctx.creature(who), ability, dc, &Facts::default(), |_| {});
    roll_save(ctx, who, against, throw).map(|(success, _)| success)
}

/// Whether it succeeds in the end, and what the roll came to.
pub fn roll_save(
    ctx: &mut Ctx,
    who: CreatureId,
    against: impl Into<Label>,
    SavingThrow { test, need }: SavingThrow,
) -> Flow<(bool, i32)> {
    let roll = ctx.roll_d20(who, Purpose::Save, test)?;
    let (success, total) = (roll.meets(need.number), roll.total());
    ctx.emit(Event::Saved { who, against: against.into(), needs: need.label, roll: Box::new(roll), success });
    statuses::befall(ctx, who, Ending::Saves)?;
    let is_overruled = !success && triggers::fire(ctx, who, Cue::FailedSave, None, &Facts::default())?;
    if is_overruled {
        ctx.note(format!("{} succeeds instead", ctx.name(who)));
    }
    Ok((success || is_overruled, total))
}

pub fn check(ctx: &mut Ctx, who: CreatureId, aptitude: Aptitude, dc: Option<i32>) -> Flow<D20Roll> {
    roll_check(ctx, who, aptitude, dc, test(ctx.creature(who), Tested::Check(aptitude)))
}

pub fn roll_check(
    ctx: &mut Ctx,
    who: CreatureId,
    aptitude: Aptitude,
    dc: Option<i32>,
    test: D20Test,
) -> Flow<D20Roll> {
    let mut test = weigh(ctx.field(), test);
    (Hooks::of(ctx.field()).checking.frame)(ctx.creature(who), aptitude, &mut test);
    let dc = dc.or(test.under.map(|_| D20Roll::PAR));
    let roll = ctx.roll_d20(who, Purpose::Check, test)?;
    let result = LastCheck { dc, success: dc.map(|dc| roll.meets(dc)), ..LastCheck::default() };
    ctx.emit(Event::Checked { who, aptitude, roll: Box::new(roll.clone()), result });
    ctx.notify(|hooks| &hooks.checked, (who, Tested::Check(aptitude)))?;
    Ok(roll)
}

/// Whether the challenger wins. A tie leaves things as they were.
pub fn contest(
    ctx: &mut Ctx,
    challenger: (CreatureId, Aptitude),
    defender: (CreatureId, Aptitude),
) -> Flow<bool> {
    let attempt = check(ctx, challenger.0, challenger.1, None)?;
    let defence = check(ctx, defender.0, defender.1, None)?;
    Ok(attempt.meets(if defence.test.doomed.is_some() {
        i32::MIN
    } else {
        defence.merit().saturating_add(1)
    }))
}

/// A check that the GM calls for. It costs nothing, and need not be on the creature's turn.
pub fn called_check(who: Creature, called: &Check) -> Verdict {
    budget::must_be_alive(who)?;
    let (rules, mut test) = (who.field().rules(), test(who, Tested::Check(called.aptitude)));
    Refusal::unless(called.sway.is_none() || rules.has_action(rules.advantage), || {
        Refusal::SwitchedOff("advantage")
    })?;
    test.advantage_if(called.sway == Some(Sway::Advantage), GMS_WORD);
    test.disadvantage_if(called.sway == Some(Sway::Disadvantage), GMS_WORD);
    if let Some(helper) = called.helper.map(|helper| who.field().creature(helper)) {
        require(helper.id != who.id, helper, "cannot be its own helper")?;
        budget::bar(helper, None).map_or(Ok(()), Err)?;
        (Hooks::of(who.field()).checking.help)(&mut test, format!("help from {}", helper.name()).into());
    }
    let (who, Check { aptitude, dc, task, .. }) = (who.id, called.clone());
    then(move |ctx| {
        ctx.emit(Event::CheckCalled { who, task });
        roll_check(ctx, who, aptitude, dc.map(i32::from), test).map(drop)
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn a_check_adds_skill_and_is_not_decided_by_a_one_or_a_twenty() {
        Trial::new("").hero("Ana A1", "skills = ['animal handling']; abilities.wis = 14").foe("Snag E5", "base = 'goblin'").logs(
        "dice Ana check 1 20; check Ana animal-handling --dc 5; expect last success yes; check Ana wis --dc 23; expect last success no
         dice Snag check 3 9; check Snag stealth --helper Ana --task sneaking --dc 15; expect last success yes",
        &["DEX +2, expertise +4", "Snag tries: sneaking: Success"],
    );
    }
}
