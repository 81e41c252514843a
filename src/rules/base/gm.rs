//! What the GM can do to a creature at any time.

use super::{budget, conditions, damage, dying, flying, forced, hands, objects, rolls, routes, turns};
use crate::{
    battle::{
        Battlefield, Creature, Displacement, Event, Life, Lookup, Position, Slots, Snapshot, Until,
        Whereabouts,
    },
    command::{Ailment, Brush, Command, CreatureId, Edit},
    content::{Base, Condition},
    grid::{Light, MapId, Place},
    rules::{
        Ctx, Flow, Refusal, Verdict,
        base::downtime,
        judge,
        powers::{facts::Facts, statuses, tally, upkeep},
        then,
    },
};

pub fn edit(who: Creature, edit: &Edit) -> Verdict {
    check(who, edit)?;
    let (id, change) = (who.id, edit.clone());
    logged(who, edit, move |ctx| resolve(ctx, id, change))
}

/// Makes a change under a heading that says the GM made it.
pub fn logged(who: Creature, edit: &Edit, change: impl FnOnce(&mut Ctx) -> Flow + 'static) -> Verdict {
    let line = Command::Edit(who.id, edit.clone()).print(who.world);
    then(move |ctx| {
        ctx.emit(Event::Edited { line });
        change(ctx)
    })
}

fn check(who: Creature, edit: &Edit) -> Result<(), Refusal> {
    budget::must_be_present(who)?;
    let (name, life) = (who.name().clone(), who.health().life);
    match *edit {
        Edit::Place(_) | Edit::Push(..) | Edit::Send(_) | Edit::Lift(_)
            if who.position().inside.is_some() =>
        {
            Err(Refusal::Because(name, "is cut off from the map; end what holds it first"))
        }
        Edit::Revive => Refusal::unless(life != Life::Up, || Refusal::NotDead(name)),
        Edit::Place(place) => routes::must_have_room(who, who.on_foot().moved_to(place)),
        Edit::Give(Ailment::Injury) | Edit::Clear(Ailment::Injury) => {
            Err(Refusal::SwitchedOff("lingering-injuries"))
        }
        Edit::Hp(hp) => {
            Refusal::unless(life == Life::Up, || {
                Refusal::Because(name.clone(), "is down; heal or revive it")
            })?;
            let most = conditions::maximum_hp(who);
            Refusal::unless((1..=most).contains(&hp), || Refusal::HitPointsBetween(name, most))
        }
        Edit::Initiative(_) => {
            Refusal::unless(who.field().fight().is_on(), || Refusal::NoFight)?;
            Refusal::unless(who.field().fight().order.contains(&who.id), || Refusal::NotInOrder(name))
        }
        Edit::Grant(ref item) => {
            Refusal::unless(who.field().items().count() < Snapshot::MOST_ITEMS, || Refusal::SceneFull)?;
            downtime::ware(who.field(), item).map(drop)
        }
        Edit::Strip(ref item) => hands::find(who, item).map(drop),
        Edit::Sway(_) => Err(Refusal::SwitchedOff("advantage")),
        Edit::Resist(_) if who.field().rules().base != Base::OldSchool => {
            Err(Refusal::SwitchedOff("base = \"old-school\""))
        }
        Edit::Trigger => Err(Refusal::Because(name, "has nothing readied")),
        Edit::Push(..) | Edit::Send(_) | Edit::Remove | Edit::Level(_) => Ok(()),
        Edit::Clear(Ailment::Condition(Condition::Unconscious)) => {
            Refusal::unless(life == Life::Up, || Refusal::NoHitPoints(name))
        }
        Edit::Clear(Ailment::Condition(Condition::Prone)) if who.is(Condition::Unconscious) => {
            Err(Refusal::Is(name, Condition::Unconscious))
        }
        Edit::Lift(height) => flying::must_be_a_height(height),
        Edit::Dispel(ref effect) => {
            let is_there = who.statuses().iter().any(|status| status.gives.name == *effect)
                || upkeep::made_by(who).any(|origin| origin.name == *effect);
            Refusal::unless(is_there, || Refusal::Lacks(name, effect.clone()))
        }
        Edit::Damage(..)
        | Edit::Heal(_)
        | Edit::Give(_)
        | Edit::GiveFor(..)
        | Edit::Clear(_)
        | Edit::Temp(_)
        | Edit::Save(..)
        | Edit::Resist(_)
        | Edit::Refresh => budget::must_be_alive(who),
    }
}

fn resolve(ctx: &mut Ctx, who: CreatureId, edit: Edit) -> Flow {
    const CAUSE: &str = "by the GM";
    let position = ctx.creature(who).position();
    match edit {
        Edit::Damage(points, kind) => drop(damage::hurt(ctx, who, &[(kind, points)], &Default::default())?),
        Edit::Heal(points) => dying::treat(ctx, who, points, "healed")?,
        Edit::Hp(hp) => ctx.emit(Event::HitPointsSet { who, hp, cause: CAUSE.into() }),
        Edit::Initiative(count) => turns::set_initiative(ctx, who, count.into()),
        Edit::Grant(name) => {
            let (name, kind) = downtime::ware(ctx.field(), &name).expect("it has been checked");
            downtime::produce(ctx, who, name, kind);
        }
        Edit::Strip(name) => {
            let item = hands::find(ctx.creature(who), &name).expect("it has been checked").id;
            hands::put(ctx, item, Whereabouts::Gone);
        }
        Edit::Revive => dying::revive(ctx, who)?,
        Edit::Give(Ailment::Condition(condition)) => conditions::give(ctx, who, condition, Until::Cleared),
        Edit::Give(Ailment::Exhaustion) => conditions::exhaust(ctx, who, CAUSE),
        Edit::Clear(Ailment::Condition(condition)) => conditions::clear(ctx, who, condition),
        Edit::Clear(Ailment::Exhaustion) => conditions::refresh(ctx, who, CAUSE),
        Edit::Place(place) => forced::transport(ctx, who, position.over(place), Displacement::Placed)?,
        Edit::Push(direction, feet) => forced::push(ctx, who, direction.into(), feet)?,
        Edit::Send(feet) => forced::transport(ctx, who, position.away_by(feet), Displacement::Placed)?,
        Edit::Lift(height) => {
            forced::transport(ctx, who, Position { height, ..position }, Displacement::Placed)?
        }
        Edit::GiveFor(condition, time) => conditions::give_for(ctx, who, condition, time),
        Edit::Temp(temp_hp) => ctx.emit(Event::TempHpSet { who, temp_hp }),
        Edit::Save(ability, dc) => drop(rolls::save(ctx, who, ability, dc.into(), "the GM's call")?),
        Edit::Resist(peril) => {
            let threat = Facts { peril: Some(peril), ..Facts::default() };
            let throw = rolls::saving_throw(ctx.creature(who), peril.ability(), 0, &threat, |_| {});
            rolls::roll_save(ctx, who, "the GM's call", throw)?;
        }
        Edit::Dispel(name) => {
            statuses::end_where(ctx, who, CAUSE, |status| status.gives.name == name)?;
            let made = upkeep::made_by(ctx.creature(who)).filter(|origin| origin.name == name);
            upkeep::end_castings(ctx, made.map(|origin| origin.casting).collect(), CAUSE)?;
        }
        Edit::Refresh => {
            tally::regain(ctx, who, |_| true);
            ctx.emit(Event::SlotsSet { who, slots: Slots(ctx.creature(who).stats().slots.clone()) });
        }
        Edit::Give(Ailment::Injury)
        | Edit::Clear(Ailment::Injury)
        | Edit::Trigger
        | Edit::Sway(_)
        | Edit::Level(_) => {}
        Edit::Remove => {
            hands::drop_all(ctx, who, |_| false)?;
            forced::remove(ctx, who)?;
        }
    }
    Ok(())
}

pub fn set_light(field: Battlefield, map: MapId, light: Light) -> Verdict {
    decree(Command::Light(map, light).print(field.world), Event::LightSet { map, light })
}

pub fn work_door(field: Battlefield, place: Place) -> Verdict {
    decree(Command::Door(place).print(field.world), objects::swing(field, None, place)?)
}

pub fn brush(field: Battlefield, brush: &Brush) -> Verdict {
    let stray = brush.blocks.iter().flatten().find(|&&corner| !field.board(brush.map).map().contains(corner));
    stray.map_or(Ok(()), |&corner| Err(Refusal::OffTheMap(corner)))?;
    let line = match brush.blocks.len() {
        ..=3 => Command::Brush(brush.clone()).print(field.world),
        _ => format!("{} part of the map", if brush.reveals { "reveal" } else { "conceal" }),
    };
    decree(line, Event::Brushed(brush.clone()))
}

pub fn decree(line: String, event: Event) -> Verdict {
    then(move |ctx| {
        ctx.emit(Event::Edited { line });
        ctx.emit(event);
        Ok(())
    })
}

pub fn in_secret(field: Battlefield, command: &Command) -> Verdict {
    let resolve = judge(field, command)?;
    then(|ctx| {
        ctx.emit(Event::Hushed {});
        resolve(ctx)
    })
}

/// One that an earlier one has made impossible is passed over.
pub fn together(field: Battlefield, commands: &[Command]) -> Verdict {
    commands.iter().try_for_each(|command| judge(field, command).map(drop))?;
    let commands = commands.to_vec();
    then(move |ctx| {
        commands.iter().try_for_each(|command| {
            judge(ctx.field(), command).map_or(Ok(()), |resolve| resolve(ctx))?;
            ctx.settle()
        })
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial() -> Trial {
        Trial::new("")
            .rows("........#.")
            .foe("Orc A1", "hp = 50")
            .hero("Ana D1", "holding = ['mace']; spells = ['shocking grasp', 'magic missile']")
    }

    #[test]
    fn hit_points_are_set_with_no_side_effects() {
        trial().run(
            "hp Orc 7; expect Orc hp 7; refuse hp Orc 0; refuse hp Orc 51; damage Orc 7; refuse hp Orc 5",
        );
    }

    #[test]
    fn items_are_granted_and_stripped_and_their_ids_come_back_on_undo() {
        trial().item("charm", "weight = 1").hero("Ben F1", "carrying = ['charm']").logs(
            "refuse grant Orc gaive; grant Orc dagger; undo; grant Orc glaive; grant Ana charm; take Orc glaive; expect Orc holding glaive
             strip Orc glaive; expect Orc not holding glaive; refuse strip Orc glaive",
            &["Ana has a new charm"],
        );
    }

    #[test]
    fn the_gm_works_a_door_from_anywhere_unless_someone_is_in_it() {
        let trial = Trial::new("").rows("...+.").hero("Ana A1", "");
        trial.logs(
            "refuse door B1; door D1; move Ana D1; refuse door D1; move Ana E1; door D1; refuse move Ana A1",
            &["A door closes"],
        );
    }

    #[test]
    fn joined_edits_are_one_step_and_go_on_past_a_death() {
        trial().run("refuse damage Ana 1 & revive Orc; damage Orc 99 & give Orc prone & damage Ana 2; expect Ana hp 8; undo; expect Orc hp 50");
    }

    #[test]
    fn force_waives_the_turn_the_budget_and_the_distance() {
        trial().logs(
            "start; give Ana stunned; refuse attack Ana Orc; dice Ana attack 19 19 19; dice Ana damage 1 1 1 1 1 1
             force attack Ana Orc; force attack Ana Orc; force cast Ana 'shocking grasp' Orc
             force cast Ana 'magic missile' Orc; expect Orc hp 41; force move Ana H1 C1; expect Ana at C1; expect turn Orc",
            &["GM: force attack Ana Orc"],
        );
    }

    #[test]
    fn a_forced_move_still_ends_where_the_mover_is_felled() {
        let trial = Trial::new("").foe("Orc A1", "holding = ['mace']").hero("Ana B1", "hp = 1");
        trial.run("start; dice Orc attack 19; dice Orc damage 1; force move Ana F1; expect Ana life dying; expect Ana at B1");
    }

    #[test]
    fn force_does_not_pass_walls_or_raise_the_dead() {
        trial().run(
            "refuse force move Ana J1; refuse force move Ana A1; damage Orc 50; refuse force move Orc B1",
        );
    }
}
