//! The effects that are a single word, each of which hands over to a rule of the base game.

use itertools::Itertools;

use super::{casting, effects::Subject, influence::Vessel, known::Working, statuses, triggers, zones};
use crate::{
    battle::{Budget, Cost, Displacement, Event, Life, Lookup, Origin, Space, Stance},
    command::CreatureId,
    content::{Cue, Deed, Effect, Property, Share},
    grid::Feet,
    rules::{
        Ctx, Flow,
        base::{budget, dying, forced, hands, hiding, rolls, stances, turns},
        powers::facts::Facts,
    },
};

/// Whether what set the power off is prevented.
pub fn carry_out(ctx: &mut Ctx, working: &Working, effect: &Effect, subject: &Subject) -> Flow<bool> {
    if let Some(share) = effect.movement {
        grant_movement(
            ctx,
            subject.who,
            budget::top_speed(ctx.creature(subject.who)) / if share == Share::Half { 2 } else { 1 },
        );
    }
    effect
        .does
        .iter()
        .try_fold(false, |prevented, &deed| Ok(perform(ctx, working, deed, subject)? || prevented))
}

fn perform(
    ctx: &mut Ctx,
    working: &Working,
    deed: Deed,
    &Subject { who, ref facts, .. }: &Subject,
) -> Flow<bool> {
    let (life, budget, cause) =
        (ctx.creature(who).health().life, ctx.creature(who).budget(), working.origin.name.to_string());
    match deed {
        Deed::Prevent => return Ok(true),
        Deed::Counter => return facts.slot.map_or(Ok(false), |level| overpowers(ctx, working, level)),
        Deed::End => {
            if let Vessel::Status(id) = working.vessel {
                statuses::end(ctx, working.user, id, "it has run its course")?;
            }
        }
        Deed::Revive if life == Life::Dead => dying::revive(ctx, who)?,
        Deed::Destroy => {
            hands::drop_all(ctx, who, |kind| kind.is_magical())?;
            forced::remove(ctx, who)?;
        }
        _ if life == Life::Dead => {}
        Deed::Kill if triggers::fire(ctx, who, Cue::Slain, None, facts)? => {}
        Deed::Kill => {
            dying::die(ctx, who, cause);
            triggers::fire(ctx, who, Cue::Death, None, facts)?;
        }
        Deed::Fell if life == Life::Up => {
            ctx.emit(Event::HitPointsSet { who, hp: 0, cause: cause.into() });
            dying::drop_to_zero(ctx, who, 0, &Facts::default())?;
        }
        Deed::Stabilise if life == Life::Dying => {
            ctx.emit(Event::LifeChanged { who, life: Life::Stable, cause: cause.into() })
        }
        Deed::Disarm => {
            let held = ctx
                .creature(who)
                .hands()
                .into_iter()
                .flatten()
                .filter(|item| !item.kind().has(Property::Strapped));
            held.map(|item| item.id)
                .collect_vec()
                .into_iter()
                .try_for_each(|item| hands::let_fall(ctx, item))?;
        }
        Deed::LoseTempHp if ctx.creature(who).health().temp_hp > 0 => {
            ctx.emit(Event::TempHpSet { who, temp_hp: 0 })
        }
        Deed::Teleport => {
            working.point.map_or(Ok(()), |to| forced::transport(ctx, who, to, Displacement::Teleported))?
        }
        Deed::Dispel => dispel(ctx, working, ctx.creature(who).space(), Some(who))?,
        Deed::Dash => stances::adopt(ctx, who, Stance::Dashing),
        Deed::Disengage => stances::adopt(ctx, who, Stance::Disengaging),
        Deed::Dodge => stances::adopt(ctx, who, Stance::Dodging),
        Deed::Hide => hiding::try_to_hide(ctx, who)?,
        Deed::Search => hiding::look_about(ctx, who)?,
        Deed::ExtraAction => {
            let extra_actions =
                budget.extra_actions.saturating_add((!budget.spent.contains(Cost::Action)).into());
            ctx.account(Event::BudgetSet {
                who,
                budget: Budget { spent: budget.spent - Cost::Action, extra_actions, ..budget },
            });
            ctx.note(format!("{} has another action", ctx.name(who)));
        }
        Deed::ExtraAttack => {
            ctx.account(Event::BudgetSet {
                who,
                budget: Budget { extra_attacks: budget.extra_attacks.saturating_add(1), ..budget },
            });
            ctx.note(format!("{} has another attack", ctx.name(who)));
        }
        Deed::Revive | Deed::Fell | Deed::Stabilise | Deed::LoseTempHp => {}
    }
    Ok(false)
}

/// Outside its turn, this is all the movement that it has.
fn grant_movement(ctx: &mut Ctx, who: CreatureId, feet: Feet) {
    let (mover, own) = (ctx.creature(who), ctx.creature(who).budget());
    let budget = match turns::has_the_turn(mover) {
        true => Budget { extra_movement: own.extra_movement + feet, ..own },
        false => Budget {
            moved: budget::top_speed(mover),
            extra_movement: feet,
            dashes: 0,
            stances: (own.stances & Stance::Dodging) | Stance::Roaming,
            ..own
        },
    };
    ctx.account(Event::BudgetSet { who, budget });
    ctx.note(format!("{} may move {feet}", ctx.name(who)));
}

/// A spell above the slot takes a check of the spellcasting ability, at DC 10 + its level.
fn overpowers(ctx: &mut Ctx, working: &Working, level: u8) -> Flow<bool> {
    if working.origin.slot.is_none_or(|slot| level <= slot) {
        return Ok(true);
    }
    let (ability, dc) = (casting::ability(ctx.creature(working.user)), 10 + i32::from(level));
    Ok(rolls::check(ctx, working.user, ability.into(), Some(dc))?.meets(dc))
}

/// The spells that cover a space, and those on whoever is in it.
pub fn dispel(ctx: &mut Ctx, working: &Working, space: Space, who: Option<CreatureId>) -> Flow {
    let field = ctx.field();
    let zones = field.zones().iter().filter(|zone| zones::holds(zone, field, space)).map(|zone| &zone.origin);
    let origins = who
        .into_iter()
        .flat_map(|who| field.creature(who).statuses())
        .map(|status| &status.origin)
        .chain(zones);
    let spells = origins
        .filter_map(|&Origin { casting, slot, .. }| Some((casting, slot?)))
        .unique_by(|spell| spell.0.0)
        .collect_vec();
    for (casting, level) in spells {
        if overpowers(ctx, working, level)? {
            who.map_or(Ok(()), |who| {
                statuses::end_where(ctx, who, "dispelled", |status| status.origin.casting == casting)
            })?;
            zones::end(ctx, casting, "dispelled");
        }
    }
    Ok(())
}
