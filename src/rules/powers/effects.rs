//! Applying an effect: the save, the damage, and then the rest.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{
    deeds,
    facts::Facts,
    influence::{self, Vessel},
    known::Working,
    statuses, zones,
};
use crate::{
    battle::{Creature, DamagePart, Footing, Grappled, Lookup, Space, Status},
    command::{CreatureId, Purpose},
    content::{Ability, Amount, Damage, Effect, Ending, Figures, Knack, Mark, Written},
    dice::{D20Test, Dice},
    grid::{Cover, Feet, Heading},
    rules::{
        Ctx, Flow,
        base::{
            cover,
            damage::{self, Dealt},
            dying, forced, holds,
            rolls::{
                SavingThrow, {self},
            },
        },
    },
};

/// A target, and how things have gone for it so far.
#[derive(Clone)]
pub struct Subject {
    pub who: CreatureId,
    pub facts: Facts,
    /// What any status given to it now depends on.
    pub rests_on: Option<Footing>,
}

/// Whether what set the power off is prevented.
pub fn apply_all(ctx: &mut Ctx, working: &Working, effects: &[Effect], subjects: &[Subject]) -> Flow<bool> {
    effects
        .iter()
        .try_fold(false, |prevented, effect| Ok(apply(ctx, working, effect, subjects)? || prevented))
}

fn apply(ctx: &mut Ctx, working: &Working, effect: &Effect, subjects: &[Subject]) -> Flow<bool> {
    let (mut taken, mut saved) = (Vec::new(), Vec::new());
    for mut subject in eligible(ctx, working, effect, subjects) {
        if resists(ctx, working, effect, &mut subject)? { saved.push(subject) } else { taken.push(subject) }
    }
    wound(ctx, working, effect, &mut taken, &mut saved)?;
    mend(ctx, working, effect, &taken)?;
    let (mut prevented, mut affected) = (false, Vec::new());
    for mut subject in taken {
        if afflict(ctx, working, effect, &mut subject)? {
            prevented |= deeds::carry_out(ctx, working, effect, &subject)?;
            affected.push(subject);
        }
    }
    for subject in saved.iter().filter(|_| working.power.inures) {
        statuses::inure(ctx, subject.who, &working.origin);
    }
    for (sequels, subjects) in [(&effect.then, affected), (&effect.saved, saved)] {
        prevented |= !subjects.is_empty() && apply_all(ctx, working, sequels, &subjects)?;
    }
    Ok(prevented)
}

pub fn concerns(working: &Working, effect: &Effect, target: Creature, facts: &Facts) -> bool {
    working.situation(target, facts).allows(&effect.when)
}

fn eligible(ctx: &Ctx, working: &Working, effect: &Effect, subjects: &[Subject]) -> Vec<Subject> {
    let alone = [Subject { who: working.user, facts: Facts::of(&working.origin), rests_on: None }];
    let subjects = if effect.on_self && subjects.is_empty() { &alone } else { subjects };
    let mut met = subjects
        .iter()
        .filter(|subject| concerns(working, effect, ctx.creature(subject.who), &subject.facts))
        .cloned();
    match effect.on_self {
        true => {
            Vec::from_iter(met.next().map(|first| Subject { who: working.user, rests_on: None, ..first }))
        }
        false => met.collect(),
    }
}

fn figures(working: &Working, effect: &Effect, facts: &Facts) -> Figures {
    Figures { damage: facts.damage(effect.counting), ..working.origin.figures }
}

pub fn dc(working: &Working, effect: &Effect, facts: &Facts) -> i32 {
    effect.dc.as_ref().map_or(working.origin.dc, |dc| dc.count(figures(working, effect, facts)))
}

/// What a save is made against: the effect and all that would follow from failing it.
fn threat(effect: &Effect, facts: &Facts) -> Facts {
    Facts {
        against: effect.and_sequels().flat_map(Effect::conditions).collect(),
        kinds: effect.damage.iter().filter_map(|damage| damage.kind).collect(),
        marks: facts.marks - (Mark::Weapon | Mark::Critical),
        ..facts.clone()
    }
}

/// The roll that a target would make. Previews and bots start from this too.
pub fn saving_throw(
    working: &Working,
    effect: &Effect,
    target: Creature,
    facts: &Facts,
) -> Option<SavingThrow> {
    let (ability, dc) = (effect.save?, dc(working, effect, facts));
    Some(rolls::saving_throw(target, ability, dc, &threat(effect, facts), |test| {
        circumstances(working, effect, target, facts, test)
    }))
}

fn circumstances(working: &Working, effect: &Effect, target: Creature, facts: &Facts, test: &mut D20Test) {
    let (power, field) = (&working.power, target.field());
    let (situation, name) = (working.situation(target, facts), || working.origin.name.to_string().into());
    test.advantage.extend(situation.calls_for(&effect.advantage).then(name));
    test.disadvantage.extend(situation.calls_for(&effect.disadvantage).then(name));
    if effect.save == Some(Ability::Dex)
        && !power.around_corners
        && power.on.is_empty()
        && power.to_hit.is_none()
    {
        let cover = match (&power.area, working.point.filter(|_| power.furthest().is_some())) {
            (Some(_), Some(point)) => {
                cover::of_walls(field, Space { position: point, side: 1 }, target.space())
            }
            (Some(_), None) => cover::of_walls(field, field.creature(working.user).space(), target.space()),
            (None, _) if power.from_zone => Cover::None,
            (None, _) => cover::between(field.creature(working.user), target),
        };
        test.modifiers.add(cover.label(), cover.bonus());
    }
}

fn resists(ctx: &mut Ctx, working: &Working, effect: &Effect, subject: &mut Subject) -> Flow<bool> {
    let target = ctx.creature(subject.who);
    if !target.is_alive() {
        return Ok(effect.save.is_some() || effect.contest.is_some());
    }
    let is_its_own = |status: &Status| {
        status.origin.by == working.origin.by
            && status.gives.name == *effect.called.as_ref().unwrap_or(&working.origin.name)
    };
    if effect.stacks && target.statuses().iter().any(is_its_own) {
        return Ok(false);
    }
    if let Some(aptitude) = effect.contest {
        return rolls::contest(ctx, (working.user, aptitude), (subject.who, aptitude)).map(|won| !won);
    }
    let Some(throw) = saving_throw(working, effect, target, &subject.facts) else { return Ok(false) };
    let dc = throw.need.number;
    let (saved, total) = rolls::roll_save(ctx, subject.who, working.origin.name.to_string(), throw)?;
    subject.facts.roll = Some((total, dc));
    statuses::end_where(ctx, subject.who, "it saved", |status| {
        saved && working.vessel == Vessel::Status(status.id) && status.ends.contains(Ending::OwnSave)
    })?;
    Ok(saved)
}

pub fn parts(damage: &[Written<Damage>], figures: Figures) -> impl Iterator<Item = DamagePart> {
    damage.iter().map(move |damage| DamagePart::plain(damage.amount.dice(figures), damage.kind))
}

/// How many halves of the damage are taken, Evasion counted.
pub fn halves(effect: &Effect, target: Creature, saved: bool) -> u32 {
    let evades = effect.half && effect.save == Some(Ability::Dex) && influence::has(target, Knack::Evasion);
    match (saved, effect.half) {
        (true, false) => 0,
        _ => 2 - u32::from(saved) - u32::from(evades),
    }
}

fn wound(
    ctx: &mut Ctx,
    working: &Working,
    effect: &Effect,
    taken: &mut [Subject],
    saved: &mut [Subject],
) -> Flow {
    if effect.damage.is_empty() {
        return Ok(());
    }
    let mut victims = Vec::new();
    for (subject, has_saved) in
        taken.iter_mut().map(|each| (each, false)).chain(saved.iter_mut().map(|each| (each, true)))
    {
        let (target, usual) = (ctx.creature(subject.who), if has_saved { u32::from(effect.half) } else { 2 });
        let (share, is_alive) = (halves(effect, target, has_saved), target.is_alive());
        if share < usual {
            ctx.note(format!(
                "Evasion: {} takes {}",
                ctx.name(subject.who),
                ["nothing", "half"][share as usize]
            ));
        }
        // Darts strike together, so those after the fatal one are still rolled.
        match share > 0 && (is_alive || working.power.repeats) {
            true => victims.push((subject, share)),
            false => subject.facts.taken.clear(),
        }
    }
    let Some((first, _)) = victims.first() else { return Ok(()) };
    let cause = threat(effect, &first.facts);
    let dealt = damage::roll(
        ctx,
        working.origin.by,
        parts(&effect.damage, figures(working, effect, &first.facts)),
        None,
    )?;
    let shares = victims.iter().map(|(subject, share)| {
        (subject.who, if *share == 1 { damage::halved(&dealt) } else { dealt.clone() })
    });
    let wounds: Vec<SmallVec<Dealt, 2>> = damage::hurt_together(ctx, shares.collect_vec(), &cause)?;
    for ((subject, _), wound) in victims.into_iter().zip(wounds) {
        subject.facts.kinds =
            wound.iter().filter(|(_, taken)| *taken > 0).filter_map(|(kind, _)| *kind).collect();
        subject.facts.taken = wound;
    }
    Ok(())
}

/// Rolls what is neither a d20 nor damage, and shows its arithmetic.
pub fn roll(ctx: &mut Ctx, working: &Working, dice: Dice, purpose: Purpose, what: &str) -> Flow<u32> {
    let faces = ctx.roll(working.origin.by, purpose, dice)?;
    let total = dice.total(&faces).max(0) as u32;
    if dice.count > 0 {
        ctx.note(format!("{what}: {dice} {faces} = {total}"));
    }
    Ok(total)
}

/// One roll serves for all who are healed.
fn mend(ctx: &mut Ctx, working: &Working, effect: &Effect, patients: &[Subject]) -> Flow {
    let Some(first) = patients.first() else { return Ok(()) };
    let dice = |amount: &Written<Amount>| amount.dice(figures(working, effect, &first.facts));
    if let Some(dice) = effect.temp_hp.as_ref().map(dice) {
        let points = roll(ctx, working, dice, Purpose::Healing, "Temporary hit points")?;
        patients.iter().for_each(|patient| damage::shield(ctx, patient.who, points));
    }
    // A raised maximum must come first, so that is left to the sequels of whatever raises it.
    if let Some(dice) = effect.heal.as_ref().map(dice) {
        let rolled = roll(ctx, working, dice, Purpose::Healing, "Healing")?;
        for &Subject { who, .. } in
            patients.iter().filter(|patient| ctx.creature(patient.who).is_alive()).collect_vec()
        {
            let best = (dice.highest_faces() + i32::from(dice.bonus)).max(0) as u32;
            let points = if influence::has(ctx.creature(who), Knack::BestHealing) { best } else { rolled };
            dying::treat(ctx, who, points, working.origin.name.to_string())?;
        }
    }
    Ok(())
}

/// False when the target is immune to it, so that nothing follows.
fn afflict(ctx: &mut Ctx, working: &Working, effect: &Effect, subject: &mut Subject) -> Flow<bool> {
    let who = subject.who;
    if let Some(drain) = effect.drain.as_ref().filter(|_| ctx.creature(who).is_alive()) {
        let points = roll(
            ctx,
            working,
            drain.dice(figures(working, effect, &subject.facts)),
            Purpose::Damage,
            "Drain",
        )?;
        statuses::drain(ctx, who, &working.origin, points);
    }
    effect.cure.iter().try_for_each(|cure| statuses::cure(ctx, who, cure.change))?;
    shift(ctx, working, effect, who)?;
    if !ctx.creature(who).is_alive() {
        return Ok(true);
    }
    if let Some(dc) = effect.grapple {
        let reach = working.power.furthest().unwrap_or_default().max(Feet::SQUARE);
        if !holds::seize(ctx, who, Grappled { by: working.user, escape_dc: Some(dc.into()), reach }) {
            return Ok(false);
        }
        subject.rests_on = Some(Footing::Hold);
    }
    statuses::give(ctx, working, effect, subject)
}

/// Straight away from the user, or towards it.
fn shift(ctx: &mut Ctx, working: &Working, effect: &Effect, who: CreatureId) -> Flow {
    let [from, to] = [working.user, who].map(|each| ctx.creature(each).space());
    let source = zones::of(ctx.field(), working.origin.casting)
        .map_or(from.footprint(), |zone| zone.template.source());
    let away = forced::away_from(source, ctx.creature(who)).filter(|_| from.shares_map(to));
    for (feet, heading) in [(effect.push, away), (effect.pull, away.map(Heading::reversed))] {
        if let Some(heading) = heading.filter(|_| feet > Feet::ZERO) {
            forced::push(ctx, who, heading, feet)?;
        }
    }
    Ok(())
}
