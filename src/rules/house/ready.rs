//! `ready`: an action held for a trigger, and released with the reaction. `"action-or-move"` takes
//! one trigger and allows a move; `"action-only"` takes several, and a move must be a Dash.

use bevy_ecs::prelude::*;
use itertools::Itertools;

use crate::{
    battle::{
        Battlefield, Budget, Census, Cost, Creature, Deadline, Event, Focus, Identity, Lookup, Readied,
        Stance,
    },
    command::{Act, Command, CreatureId, Edit, Topic, Trigger},
    content::{Base, ReadyForm, RuleSet, Takes},
    rules::{
        Ctx, Flow, Form, Offer, Refusal, Verdict,
        base::{budget, concentration, gm, weapons},
        hooks::{Rank, Rulebook},
        judge_act,
        powers::{known::Working, perform, price},
        require, then,
    },
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.base == Base::OldSchool {
        return;
    }
    let hooks = &mut book.hooks;
    hooks.acts.push(|who, act| {
        if let Act::Ready { triggers, act } = act { Some(ready(who, triggers, act)) } else { None }
    });
    hooks.commands.push(fired_by_the_gm);
    hooks.offers.push(|who, offers| offers.push(Offer::form(who, "Ready", Form::Ready)));
    book.stand(Rank::Ready, watch, resolve).only_if(Census::has::<Readied>);
}

fn ready(who: Creature, triggers: &[Trigger], act: &Act) -> Verdict {
    let action_only = who.field().rules().ready == ReadyForm::ActionOnly;
    match act {
        Act::Ready { .. } | Act::Delay(_) | Act::Offhand(_) => {
            return Err(Refusal::Rule("that cannot be readied"));
        }
        Act::Move(_) | Act::Fly(_) | Act::Stand | Act::Mount(_) | Act::Dismount(_) if action_only => {
            return Err(Refusal::Rule("only an action can be readied under these rules; Dash counts"));
        }
        _ => Refusal::unless(action_only || triggers.len() == 1, || {
            Refusal::Rule("these rules allow one trigger")
        })?,
    }
    require(!triggers.contains(&Trigger::Near(who.id)), who, "is always near itself")?;
    let (cost, field) = (budget::afford(who, Cost::Action)?, who.field());
    let spell = held_spell(who, act)?;
    let line = Command::Act(who.id, act.clone()).print(field.world);
    let explanation = format!(
        "Ready: \"{line}\", on: {}",
        triggers.iter().map(|trigger| trigger.print(field.world)).join(", or ")
    );
    let readied = Readied {
        near: in_reach(who, triggers),
        triggers: triggers.to_vec(),
        line,
        spell: spell.as_ref().map(|working| Box::new(working.origin.clone())),
        until: Deadline::after(field, field.rules().round()),
    };
    let who = who.id;
    then(move |ctx| {
        ctx.begin(who, "stands ready");
        ctx.note(explanation);
        match spell {
            Some(working) if !hold(ctx, &working)? => return Ok(()),
            Some(_) => {}
            None => ctx.spend(who, cost),
        }
        ctx.emit(Event::ReadiedChanged { who, readied: Some(Box::new(readied)) });
        Ok(())
    })
}

/// A readied spell is cast now and released later, so it must be one that takes an action.
fn held_spell(who: Creature, act: &Act) -> Result<Option<Working>, Refusal> {
    let (Act::Cast(call) | Act::Use(call)) = act else { return Ok(None) };
    let (working, _) = perform::prepare(who, call, matches!(act, Act::Cast(_)))?;
    Refusal::unless(working.power.takes() == Takes::Action, || {
        Refusal::Rule("only what takes an action can be readied")
    })?;
    Ok(Some(working).filter(|working| working.power.level.is_some()))
}

/// False if it is countered.
fn hold(ctx: &mut Ctx, working: &Working) -> Flow<bool> {
    ctx.note(format!("Ready: {} is cast now, and held with concentration", working.origin.name));
    price::pay(ctx, working)?;
    perform::cast(ctx, working, |ctx| {
        concentration::begin(ctx, working.user, Focus::Unfinished);
        Ok(true)
    })
}

/// Those named in triggers whom it could strike now.
fn in_reach(who: Creature, triggers: &[Trigger]) -> Vec<CreatureId> {
    let named = triggers
        .iter()
        .filter_map(|trigger| if let Trigger::Near(other) = *trigger { Some(other) } else { None });
    named
        .filter(|&other| budget::must_reach(who, who.field().creature(other), weapons::longest(who)).is_ok())
        .collect()
}

enum Due {
    Lapse,
    /// Who is within reach now.
    Near(Vec<CreatureId>),
}

fn watch(field: Battlefield, waiting: Query<(&Identity, &Readied)>) -> Option<(CreatureId, Due)> {
    let due = waiting.iter().filter_map(|(identity, readied)| {
        let who = field.creature(identity.id);
        let has_slipped = readied.spell.is_some() && !concentration::is_on(who, Focus::Unfinished);
        if !who.is_alive() || has_slipped || readied.until.has_come(field) {
            return Some((who.id, Due::Lapse));
        }
        Some(in_reach(who, &readied.triggers))
            .filter(|near| *near != readied.near)
            .map(|near| (who.id, Due::Near(near)))
    });
    due.min_by_key(|&(who, _)| who)
}

fn resolve(ctx: &mut Ctx, (who, due): (CreatureId, Due)) -> Flow {
    let (Due::Near(near), Some(readied)) = (due, ctx.creature(who).get::<Readied>().cloned()) else {
        if let Some(spell) = ctx.creature(who).get::<Readied>().and_then(|readied| readied.spell.clone()) {
            ctx.note(format!("Ready: {}'s {} is lost, and its slot with it", ctx.name(who), spell.name));
            concentration::finish(ctx, who, Focus::Unfinished);
        }
        ctx.emit(Event::ReadiedChanged { who, readied: None });
        return Ok(());
    };
    let someone_came = near.iter().any(|other| !readied.near.contains(other));
    ctx.emit(Event::ReadiedChanged { who, readied: Some(Box::new(Readied { near, ..readied })) });
    if someone_came { fire(ctx, who) } else { Ok(()) }
}

fn fired_by_the_gm(field: Battlefield, command: &Command) -> Option<Verdict> {
    let &Command::Edit(who, Edit::Trigger) = command else { return None };
    field.creature(who).get::<Readied>()?;
    Some(gm::logged(field.creature(who), &Edit::Trigger, move |ctx| fire(ctx, who)))
}

/// The act is played on a budget of its own: one action, or one Speed's worth of movement.
fn fire(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let readier = ctx.creature(who);
    let Some(Ok(Command::Act(_, act))) =
        readier.get::<Readied>().map(|readied| Command::parse(&readied.line, ctx.field().world))
    else {
        return Ok(());
    };
    if !budget::can_react(readier) {
        ctx.note(format!("Ready: {} cannot react", ctx.name(who)));
        return Ok(());
    }
    let act = if let Act::Dash(Some(to)) = act { Act::Move(vec![to]) } else { act };
    let own = readier.budget();
    ctx.account(Event::BudgetSet { who, budget: Budget { lap: own.lap, ..Budget::default() } });
    let released = match judge_act(ctx.creature(who), &act) {
        Ok(resolve) if ctx.agrees(who, Topic::Readied)? => Some(resolve),
        Ok(_) => None,
        Err(refusal) => {
            ctx.note(format!("Ready: the trigger passes, since {refusal}"));
            None
        }
    };
    let Some(resolve) = released else {
        ctx.account(Event::BudgetSet { who, budget: own });
        return Ok(());
    };
    ctx.begin(who, "releases the readied action");
    ctx.emit(Event::ReadiedChanged { who, readied: None });
    ctx.spend(who, Cost::Reaction);
    resolve(ctx)?;
    let stances = own.stances | (ctx.creature(who).budget().stances & Stance::Dodging);
    ctx.account(Event::BudgetSet {
        who,
        budget: Budget { spent: own.spent | Cost::Reaction, stances, ..own },
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    const STRIKE: &str = r#"start; ready Ana --when "near Orc" --do "attack Ana Orc"; end"#;

    fn standoff(form: &str) -> Trial {
        Trial::new(&format!("ready = '{form}'"))
            .hero("Ana A1", "holding = ['mace']")
            .foe("Orc E1", "")
            .foe("Imp E5", "")
    }

    #[test]
    fn it_interrupts_the_move_at_the_step_that_comes_near() {
        standoff("action-or-move").run(&format!("{STRIKE}; dice Ana attack 15; dice Ana damage 6; damage Orc 4; move Orc B1 B4; expect Orc life dead; expect Orc at B1"));
    }

    #[test]
    fn a_trigger_can_be_let_pass_and_the_action_lapses_with_the_next_turn() {
        standoff("action-only").run(&format!(
        "{STRIKE}; choose Ana readied no; disengage Orc; move Orc B1; expect Ana reaction yes; dice Ana attack 1; move Orc C1 B1; expect Ana reaction no"
    ));
        standoff("action-only").run(&format!(
            "{STRIKE}; until round 2; end; move Orc B1; expect Ana reaction yes; refuse trigger Ana"
        ));
    }

    #[test]
    fn the_gm_fires_a_free_text_trigger_and_a_move_has_a_speed_of_its_own() {
        standoff("action-or-move").logs(
        r#"start; move Ana A7; ready Ana --when "the bell rings" --do "move Ana A13"; end; trigger Ana; expect Ana at A13; expect Ana reaction no; expect turn Orc"#,
        &["Ana releases the readied action"],
    );
    }

    #[test]
    fn each_form_has_its_limits() {
        let (two, walk) = (
            r#"ready Ana --when "near Orc" --when "near Imp" --do "dash Ana A7""#,
            r#"ready Ana --when noise --do "move Ana A2""#,
        );
        standoff("action-or-move").run(&format!("start; refuse {two}; {walk}"));
        standoff("action-only").run(&format!("start; refuse {walk}; {two}; until turn Imp; choose Imp opportunity-attack no; move Imp B2; expect Ana at A7"));
        standoff("action-only").logs(
            r#"start; ready Ana --when noise --do "dash Ana A8"; end; trigger Ana; expect Ana at A1"#,
            &["the trigger passes"],
        );
    }
}
