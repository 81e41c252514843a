//! Climbing and diving, and falling. Walls have no top, and nobody stops right above another.

use bevy_ecs::prelude::*;

use super::{
    budget, conditions, damage, forced, movement,
    routes::{self, Leg},
};
use crate::{
    battle::{
        Battlefield, Creature, DamagePart, Displacement, Event, Grappled, Identity, Lookup, Position, Until,
    },
    command::{CreatureId, Roller},
    content::{Condition, Cue, DamageType, Knack, Rating},
    dice::Dice,
    grid::Feet,
    rules::{
        Ctx, Flow, Refusal, Verdict,
        hooks::{Rank, Rulebook},
        powers::{facts::Facts, influence, triggers},
        require,
    },
};

pub const CEILING: Feet = Feet(1000);
const MOST_DICE: u32 = 20;

pub(super) fn install(book: &mut Rulebook) {
    book.stand(Rank::Falling, unsupported, fall).only_if(|census| census.flight);
}

pub fn can_fly(who: Creature) -> bool {
    influence::rating(who, Rating::Fly) > Feet::ZERO
}

pub fn must_be_a_height(height: Feet) -> Result<(), Refusal> {
    Refusal::unless(height <= CEILING && height.0.is_multiple_of(Feet::SQUARE.0), || {
        Refusal::Rule("a height is a multiple of 5 ft, up to 1,000")
    })
}

pub fn fly(who: Creature, height: Feet) -> Verdict {
    let here = who.position();
    require(can_fly(who) && here.is_on_map(), who, "cannot fly")?;
    Refusal::unless(!who.is(Condition::Prone), || Refusal::Is(who.name().clone(), Condition::Prone))?;
    must_be_a_height(height)?;
    let (from, to) = (here.height.squares(), height.squares());
    let leg = |step: i32| Leg {
        to: Position { height: Feet::SQUARE * (from + step * (to - from).signum()) as u32, ..here },
        cost: Feet::SQUARE * routes::gait(who),
        stride: who.budget().stride,
    };
    movement::travel(who, (1..=(to - from).abs()).map(leg).collect(), budget::movement_left(who))
}

fn stays_aloft(who: Creature) -> bool {
    let is_carried = who.steed().is_some()
        || who.position().inside.is_some()
        || who
            .get::<Grappled>()
            .is_some_and(|hold| who.field().creature(hold.by).position().height > Feet::ZERO);
    let is_winging = || {
        !who.is(Condition::Prone)
            && budget::speed(who) > Feet::ZERO
            && who.conditions().is_disjoint(conditions::IMMOBILE)
    };
    is_carried || who.is_alive() && can_fly(who) && (influence::has(who, Knack::Hover) || is_winging())
}

fn unsupported(field: Battlefield, creatures: Query<(&Identity, &Position)>) -> Option<CreatureId> {
    let aloft = creatures
        .iter()
        .filter(|(_, position)| position.height > Feet::ZERO)
        .map(|(identity, _)| field.creature(identity.id));
    aloft.filter(|&who| who.is_present() && !stays_aloft(who)).map(|who| who.id).min()
}

/// 1d6 for each 10 ft, and prone if that hurts.
fn fall(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let from = ctx.creature(who).position();
    let dice = Dice::new((from.height.0 / 10).min(MOST_DICE) as u16, 6);
    ctx.begin(who, format!("falls {}", from.height));
    let is_hurt = dice.count > 0
        && ctx.creature(who).is_alive()
        && !triggers::witness(ctx, who, Cue::NearFall, &Facts::default(), |_| true)?;
    ctx.emit(Event::Displaced { who, to: from.grounded(), how: Displacement::Fell });
    forced::make_room(ctx, who);
    if is_hurt {
        let impact = DamagePart::plain(dice, Some(DamageType::Bludgeoning));
        let dealt = damage::roll(ctx, Roller::Gm, [impact], Some("Falling: 1d6 for each 10 ft".into()))?;
        if damage::hurt(ctx, who, &dealt, &Facts::default())?.iter().any(|&(_, taken)| taken > 0) {
            conditions::give(ctx, who, Condition::Prone, Until::Cleared);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial(keys: &str) -> Trial {
        Trial::new("").foe("Bird B1", &format!("hp = 50; speed = 10; fly = 60; {keys}")).hero(
            "Ana A1",
            "holding = ['mace']; carrying = ['glaive']; spells = ['feather fall']; slots = [1]",
        )
    }

    #[test]
    fn climbing_costs_movement_leaves_reach_and_passes_over_foes() {
        trial("").hero("Ben C1", "").logs(
            "start; choose Ben opportunity-attack no; dice Ana attack 1; fly Bird 10; expect Bird movement 50; refuse move Bird C1; move Bird D1; expect Bird movement 40
             expect Bird height 10; move Bird B1; end; refuse attack Ana Bird; refuse fly Ana 5",
            &["opportunity attack", "Bird flies to B1, 10 ft up"],
        );
    }

    #[test]
    fn a_flyer_that_is_knocked_prone_or_stunned_falls_unless_it_hovers() {
        for condition in ["prone", "stunned", "restrained"] {
            trial("height = 35").run(&format!("dice gm damage 1 2 3; give Bird {condition}; expect Bird hp 44; expect Bird height 0; expect Bird prone"));
            trial("height = 35; traits = [{ name = 'hover', give = 'hover' }]")
                .run(&format!("give Bird {condition}; expect Bird height 35"));
        }
    }

    #[test]
    fn a_fall_is_at_most_twenty_dice_and_feather_fall_makes_it_none() {
        trial("").logs("lift Ana 500", &["20d6"]);
        trial("").run("choose Ana 'feather fall' yes; lift Ana 500; expect Ana hp 10; expect Ana not prone");
    }
}
