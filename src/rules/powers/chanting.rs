//! Spells that take a minute or more. In a fight they take each turn's action, and concentration;
//! nothing is paid until they are finished.

use bevy_ecs::prelude::*;

use super::known::Working;
use crate::{
    battle::{Battlefield, Census, Chanting, Cost, Creature, Deadline, Event, Focus, Identity, Lookup},
    command::{Act, Command, CreatureId},
    content::Seconds,
    rules::{
        Ctx, Flow, Verdict,
        base::{budget, concentration, time, turns},
        hooks::{Rank, Rulebook},
        judge_act, require, then,
    },
};

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.deadlines.push(|field| {
        field.living().filter_map(Creature::get::<Chanting>).map(|chant| chant.done.at).collect()
    });
    book.stand(Rank::Chanting, watch, resolve).only_if(Census::has::<Chanting>);
}

pub fn is_done(who: Creature) -> bool {
    who.get::<Chanting>().is_some_and(|chant| chant.done.has_come(who.field()))
}

pub fn begin(who: Creature, act: Act, working: &Working, length: Seconds) -> Verdict {
    require(who.get::<Chanting>().is_none(), who, "is already casting")?;
    let chanting = Chanting {
        line: Command::Act(who.id, act).print(who.world),
        done: Deadline::after(who.field(), length),
    };
    let (who, deed) = (who.id, format!("begins {}, which takes {length}", working.origin.name));
    then(move |ctx| {
        ctx.spend(who, Cost::Action);
        ctx.begin(who, deed);
        concentration::begin(ctx, who, Focus::Unfinished);
        ctx.emit(Event::ChantingSet { who, chanting: Some(Box::new(chanting)) });
        if ctx.field().fight().is_on() { Ok(()) } else { time::let_pass(ctx, length) }
    })
}

enum Due {
    Broken,
    Finished(String),
    TakeTheAction(Seconds),
}

fn watch(field: Battlefield, casters: Query<(&Identity, &Chanting)>) -> Option<(CreatureId, Due)> {
    let due = casters.iter().filter_map(|(identity, chant)| {
        let who = field.creature(identity.id);
        let due = match () {
            _ if !concentration::is_on(who, Focus::Unfinished) => Due::Broken,
            _ if is_done(who) => Due::Finished(chant.line.clone()),
            _ if turns::has_the_turn(who) && budget::afford(who, Cost::Action).is_ok() => {
                Due::TakeTheAction(chant.done.left(field))
            }
            _ => return None,
        };
        Some((who.id, due))
    });
    due.min_by_key(|&(who, _)| who)
}

fn resolve(ctx: &mut Ctx, (who, due): (CreatureId, Due)) -> Flow {
    let verdict = match due {
        Due::TakeTheAction(left) => {
            ctx.spend(who, Cost::Action);
            ctx.begin(who, format!("goes on casting, with {} to go", left.roughly()));
            return Ok(());
        }
        Due::Broken => Err("concentration is lost".to_owned()),
        Due::Finished(line) => match Command::parse(&line, ctx.field().world) {
            Ok(Command::Act(_, act)) => {
                judge_act(ctx.creature(who), &act).map_err(|refusal| refusal.to_string())
            }
            _ => Err(format!("\"{line}\" cannot be read")),
        },
    };
    ctx.emit(Event::ChantingSet { who, chanting: None });
    concentration::finish(ctx, who, Focus::Unfinished);
    match verdict {
        Ok(resolve) => resolve(ctx),
        Err(cause) => {
            ctx.note(format!("{}'s casting comes to nothing, since {cause}", ctx.name(who)));
            Ok(())
        }
    }
}
