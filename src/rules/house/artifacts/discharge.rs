//! A discharge: the dice, the damage, and then the flights.

use std::cmp::Reverse;

use itertools::Itertools;

use super::chains::Chain;
use crate::{
    battle::{ArtifactRoll, Battlefield, DamagePart, Discharge, Event, ItemId, Lookup, Space},
    command::{Answer, CreatureId, Purpose, Roller, Topic},
    content::DamageType,
    dice::{Dice, Face},
    grid::{Direction, Feet, FlightEnd, Heading, Point},
    rules::{
        Ctx, Flow,
        base::{damage, forced},
    },
};

pub fn discharge(ctx: &mut Ctx, chain: Chain) -> Flow {
    let artifacts: Vec<_> = chain.artifacts.iter().map(|&artifact| roll_for(ctx, artifact)).try_collect()?;
    let damage = strength(artifacts.iter().map(|roll| roll.blast[0]), 1);
    let distance = Feet(strength(artifacts.iter().map(|roll| roll.throw[0]), Feet::SQUARE.0));

    let field = ctx.field();
    let radius = field.rules().blast_radius;
    let spaces = chain.artifacts.iter().filter_map(|&artifact| field.item(artifact).space()).collect_vec();
    let exposed = |victim: Space| spaces.iter().any(|&space| field.reaches(radius, space, victim));
    let victims =
        field.living().filter(|victim| exposed(victim.space())).map(|victim| victim.id).collect_vec();
    let flights = outward(field, artifacts.iter().filter_map(|roll| roll.holder), &spaces);

    ctx.emit(Event::Discharged(Box::new(Discharge {
        artifacts,
        links: chain.links,
        radius,
        damage,
        distance,
    })));
    damage::hurt_together(
        ctx,
        victims.into_iter().map(|victim| (victim, [(Some(DamageType::Force), damage)])),
        &Default::default(),
    )?;
    flights.into_iter().try_for_each(|(holder, heading)| hurl(ctx, holder, heading, distance))
}

/// The GM rolls for an artifact that nobody holds.
fn roll_for(ctx: &mut Ctx, artifact: ItemId) -> Flow<ArtifactRoll> {
    let holder = ctx.field().item(artifact).whereabouts().owner();
    let roller = holder.map_or(Roller::Gm, Roller::Creature);
    let blast = ctx.roll(roller, Purpose::Blast, Dice::new(1, 12))?;
    let throw = ctx.roll(roller, Purpose::Throw, Dice::new(1, 4))?;
    Ok(ArtifactRoll { artifact, holder, blast, throw })
}

/// The product of n faces, times `scale`, plus 5ⁿ.
fn strength(faces: impl ExactSizeIterator<Item = Face>, scale: u32) -> u32 {
    let power = 5u32.saturating_pow(faces.len() as u32);
    faces
        .fold(scale, |product, face| product.saturating_mul(face.into()))
        .saturating_add(power)
        .min(Discharge::CAP)
}

/// Each holder with its heading away from the artifacts' centre. The outermost fly first, so
/// that nobody's landing is spoiled by someone who has yet to leave.
fn outward(
    field: Battlefield,
    holders: impl Iterator<Item = CreatureId>,
    artifacts: &[Space],
) -> Vec<(CreatureId, Option<Heading>)> {
    let offset = |holder: CreatureId| {
        let here = Point::centre_of(field.creature(holder).space().footprint());
        let centres = artifacts.iter().map(|space| Point::centre_of(space.footprint()));
        centres
            .fold((0, 0), |(dx, dy), from| (dx + i64::from(here.0 - from.0), dy + i64::from(here.1 - from.1)))
    };
    let offsets = holders.unique().map(|holder| (holder, offset(holder)));
    let outermost_first = offsets.sorted_by_key(|&(_, (dx, dy))| Reverse(dx * dx + dy * dy));
    outermost_first.map(|(holder, (dx, dy))| (holder, Heading::new(dx, dy))).collect()
}

fn hurl(ctx: &mut Ctx, holder: CreatureId, heading: Option<Heading>, distance: Feet) -> Flow {
    let heading = match heading {
        Some(heading) => heading,
        None => match ctx.ask(
            holder,
            Topic::Direction,
            Direction::ALL.iter().copied().map(Answer::Direction).collect(),
        )? {
            Answer::Direction(direction) => direction.into(),
            _ => Direction::North.into(),
        },
    };
    if let FlightEnd::Wall { left } = forced::throw(ctx, holder, heading, distance)?
        && ctx.field().rules().impact_damage
        && ctx.creature(holder).is_alive()
        && left >= Feet(10)
    {
        let dice = Dice::new((left.0 / 10).min(20) as u16, 6);
        let impact = DamagePart::plain(dice, Some(DamageType::Bludgeoning));
        let dealt = damage::roll(
            ctx,
            Roller::Gm,
            [impact],
            Some("Impact damage: 1d6 for each 10 ft of flight left".into()),
        )?;
        damage::hurt(ctx, holder, &dealt, &Default::default())?;
    }
    Ok(())
}
