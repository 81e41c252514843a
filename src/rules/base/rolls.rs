//! Ability checks and saving throws.

use super::{budget, stances};
use crate::{
    battle::{Creature, Event, LastCheck, Lookup},
    command::{Check, CreatureId, Purpose},
    content::{Ability, Aptitude, Cue, Ending, Skill, Stat},
    dice::{D20Roll, D20Test, Label, Modifiers},
    rules::{
        Ctx, Flow, Hooks, Verdict,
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

/// What a creature adds to a check or save by its own figures.
pub fn bonus(who: Creature, tested: Tested) -> Modifiers {
    let (mut modifiers, mind) = (Modifiers::default(), who.mind());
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
    test_against(who, tested, &Facts::default())
}

pub fn test_against(who: Creature, tested: Tested, threat: &Facts) -> D20Test {
    let mut test = D20Test { modifiers: bonus(who, tested), ..D20Test::default() };
    test.advantage_if(tested == Tested::Save(Ability::Dex) && stances::is_dodging(who), "dodging");
    adjust(who, tested, &mut test);
    let aptitude = if let Tested::Check(aptitude) = tested {
        Some(aptitude)
    } else {
        tested.ability().map(Aptitude::from)
    };
    let (stat, by) = (
        if tested.is_check() { Stat::Checks } else { Stat::Saves },
        threat.by.map(|by| who.world.creature(by)),
    );
    influence::affect(who, stat, by, &Facts { aptitude, ..threat.clone() }, &mut test);
    test
}

pub fn adjust(who: Creature, tested: Tested, test: &mut D20Test) {
    for hook in &Hooks::of(who.world).testing {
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
    roll_save(ctx, who, ability, dc, against, test(ctx.creature(who), Tested::Save(ability)))
        .map(|(success, _)| success)
}

/// Whether it succeeds in the end, and what the roll came to.
pub fn roll_save(
    ctx: &mut Ctx,
    who: CreatureId,
    ability: Ability,
    dc: i32,
    against: impl Into<Label>,
    test: D20Test,
) -> Flow<(bool, i32)> {
    let roll = ctx.roll_d20(who, Purpose::Save, test)?;
    let (success, total) = (roll.meets(dc), roll.total());
    ctx.emit(Event::Saved { who, ability, against: against.into(), dc, roll: Box::new(roll), success });
    statuses::befall(ctx, who, Ending::Saves)?;
    let is_overruled = !success && triggers::fire(ctx, who, Cue::FailedSave, None, &Facts::default())?;
    if is_overruled {
        ctx.note(format!("{} succeeds instead", ctx.name(who)));
    }
    Ok((success || is_overruled, total))
}

pub fn check(
    ctx: &mut Ctx,
    who: CreatureId,
    aptitude: Aptitude,
    dc: Option<i32>,
    advantage: Vec<Label>,
) -> Flow<D20Roll> {
    let mut test = test(ctx.creature(who), Tested::Check(aptitude));
    test.advantage.extend(advantage);
    roll_check(ctx, who, aptitude, dc, test)
}

pub fn roll_check(
    ctx: &mut Ctx,
    who: CreatureId,
    aptitude: Aptitude,
    dc: Option<i32>,
    test: D20Test,
) -> Flow<D20Roll> {
    let roll = ctx.roll_d20(who, Purpose::Check, test)?;
    let result = LastCheck { dc, success: dc.map(|dc| roll.meets(dc)) };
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
    let attempt = check(ctx, challenger.0, challenger.1, None, Vec::new())?;
    let defence = check(ctx, defender.0, defender.1, None, Vec::new())?;
    Ok(attempt.meets(if defence.test.doomed.is_some() {
        i32::MIN
    } else {
        defence.total().saturating_add(1)
    }))
}

/// A check that the GM calls for. It costs nothing, and need not be on the creature's turn.
pub fn called_check(who: Creature, called: &Check) -> Verdict {
    budget::must_be_alive(who)?;
    let mut advantage = Vec::from_iter(called.advantage.then_some("the GM's word".into()));
    if let Some(helper) = called.helper.map(|helper| who.world.creature(helper)) {
        require(helper.id != who.id, helper, "cannot be its own helper")?;
        budget::bar(helper, None).map_or(Ok(()), Err)?;
        advantage.push(format!("help from {}", helper.name()).into());
    }
    let (who, Check { aptitude, dc, task, .. }) = (who.id, called.clone());
    then(move |ctx| {
        ctx.emit(Event::CheckCalled { who, task });
        check(ctx, who, aptitude, dc.map(i32::from), advantage).map(drop)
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
