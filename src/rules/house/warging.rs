//! `warging`: a mind in a beast's body, and the backlash when that body falls.

use bevy_ecs::prelude::*;

use crate::{
    battle::{
        Battlefield, Census, Cost, Creature, Deadline, Event, Focus, Identity, Lookup, Slots, Until,
        WargLink, Warged,
    },
    command::{Act, CreatureId, Purpose},
    content::{Ability, Condition, DamageType, RuleSet, Seconds, Takes},
    dice::Dice,
    grid::Feet,
    rules::{
        Aiming, Choice, Ctx, Flow, Offer, Refusal, Verdict,
        base::{
            budget, concentration, conditions,
            damage::{self, Wound},
            rolls,
        },
        hooks::{Hooks, Rank, Rulebook},
        powers::casting,
        require, then,
    },
};

pub const GIFT: &str = "warg";
const CASTING_RANGE: Feet = Feet(100);
/// Ten miles.
const TETHER: Feet = Feet(52_800);
const DURATION: Seconds = Seconds(8 * Seconds::HOUR.0);
const BACKLASH_DC: i32 = 15;
/// Beast Sense, and Speak with Animals.
const SPELL_LEVELS: [usize; 2] = [2, 1];
const BOTH_LEVELS: u8 = (SPELL_LEVELS[0] + SPELL_LEVELS[1]) as u8;
const SENSES_GONE: [Condition; 2] = [Condition::Blinded, Condition::Deafened];

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.warging {
        let hooks = &mut book.hooks;
        hooks.acts.push(judge);
        hooks.bars.push(|who, act| {
            require(
                who.get::<WargLink>().is_none() || act == Some(&Act::Unwarg),
                who,
                "is warging, and its body is idle",
            )
            .err()
        });
        hooks.offers.push(offer);
        hooks.leaders.push(|beast| beast.get::<Warged>().map(|warged| warged.by));
        hooks.deadlines.push(|field| {
            field.creatures().filter_map(Creature::get::<WargLink>).map(|link| link.until.at).collect()
        });
        hooks.wounded.push(feel_the_blow);
        book.stand(Rank::Warging, watch, resolve).only_if(Census::has::<WargLink>);
    }
}

fn judge(who: Creature, act: &Act) -> Option<Verdict> {
    match *act {
        Act::Warg(beast) => Some(warg(who, who.field().creature(beast))),
        Act::Unwarg => Some(unwarg(who)),
        _ => None,
    }
}

fn offer(who: Creature, offers: &mut Vec<Offer>) {
    if who.get::<WargLink>().is_some() {
        offers.insert(0, Offer::act(who, "Return to the body", Act::Unwarg));
    } else if who.stats().has_trait(GIFT) {
        offers.push(Offer::open(who, "Warg", Choice::Aim(Aiming::Warg), may_warg(who).map(drop)));
    }
}

/// The slots that would be left. Each spell takes the lowest that will serve.
fn may_warg(who: Creature) -> Result<Slots, Refusal> {
    require(who.stats().has_trait(GIFT), who, "does not have the gift")?;
    require(who.get::<Warged>().is_none(), who, "is not its own master")?;
    budget::afford(who, Cost::Action)?;
    (Hooks::of(who.field()).casting.limit)(who, BOTH_LEVELS, Takes::Action)?;
    let mut slots = who.get::<Slots>().cloned().unwrap_or(Slots(Vec::new()));
    for level in SPELL_LEVELS {
        let lowest = slots.0.iter_mut().skip(level - 1).find(|left| **left > 0);
        *lowest.ok_or_else(|| {
            Refusal::Because(who.name().clone(), "needs a slot of level 2 and one of level 1")
        })? -= 1;
    }
    Ok(slots)
}

fn warg(who: Creature, beast: Creature) -> Verdict {
    let (field, slots) = (who.field(), may_warg(who)?);
    Refusal::unless(who.id != beast.id, || Refusal::SelfTarget(who.name().clone()))?;
    budget::must_be_alive(beast)?;
    require(beast.stats().kind.folded() == "beast", beast, "is not a beast")?;
    require(beast.side() == who.side() && beast.health().hp > 0, beast, "is not willing")?;
    require(
        beast.get::<Warged>().is_none() && beast.get::<WargLink>().is_none(),
        beast,
        "is already part of a link",
    )?;
    Refusal::unless(field.within(CASTING_RANGE, who.space(), beast.space()), || {
        Refusal::Beyond(beast.name().clone(), CASTING_RANGE)
    })?;
    let (who, link) = (who.id, WargLink { beast: beast.id, until: Deadline::after(field, DURATION) });
    then(move |ctx| {
        ctx.spend(who, Cost::Action);
        ctx.emit(Event::SlotsSet { who, slots });
        ctx.emit(Event::Linked { who, link });
        ctx.note(format!("Warging: Beast Sense and Speak with Animals; concentration, up to {DURATION}"));
        concentration::begin(ctx, who, Focus::Warging);
        casting::count(ctx, who, BOTH_LEVELS, Takes::Action)?;
        SENSES_GONE.into_iter().for_each(|condition| conditions::give(ctx, who, condition, Until::Lifted));
        Ok(())
    })
}

fn unwarg(who: Creature) -> Verdict {
    let &WargLink { beast, .. } =
        who.get().ok_or_else(|| Refusal::Because(who.name().clone(), "is not warging"))?;
    let (cost, who) = (budget::afford(who, Cost::Action)?, who.id);
    then(move |ctx| {
        ctx.spend(who, cost);
        ctx.begin(who, "returns to the body");
        unlink(ctx, who, beast, "cancelled");
        Ok(())
    })
}

fn unlink(ctx: &mut Ctx, who: CreatureId, beast: CreatureId, cause: &'static str) {
    ctx.emit(Event::Unlinked { who, beast, cause: cause.into() });
    concentration::finish(ctx, who, Focus::Warging);
    SENSES_GONE.into_iter().for_each(|condition| conditions::lift(ctx, who, condition));
}

enum Ending {
    Harmless(&'static str),
    /// The beast fell to something other than damage.
    Backlash,
}

fn watch(
    field: Battlefield,
    wargers: Query<(&Identity, &WargLink)>,
) -> Option<(CreatureId, CreatureId, Ending)> {
    let endings = wargers.iter().filter_map(|(identity, link)| {
        let (warger, beast) = (field.creature(identity.id), field.creature(link.beast));
        let endings = [
            (!concentration::is_on(warger, Focus::Warging), Ending::Harmless("concentration is lost")),
            (!beast.is_present(), Ending::Harmless("the beast is gone")),
            (beast.health().hp == 0, Ending::Backlash),
            (link.until.has_come(field), Ending::Harmless("its time is up")),
            (
                !field.within(TETHER, warger.space(), beast.space()),
                Ending::Harmless("they are over 10 miles apart"),
            ),
        ];
        endings.into_iter().find_map(|(due, ending)| due.then_some((warger.id, beast.id, ending)))
    });
    endings.min_by_key(|&(who, ..)| who)
}

fn resolve(ctx: &mut Ctx, (who, beast, ending): (CreatureId, CreatureId, Ending)) -> Flow {
    match ending {
        Ending::Harmless(cause) => unlink(ctx, who, beast, cause),
        Ending::Backlash => backlash(ctx, who, beast, 0)?,
    }
    Ok(())
}

fn feel_the_blow(ctx: &mut Ctx, Wound { who: beast, taken, .. }: Wound) -> Flow {
    match ctx.creature(beast).get::<Warged>() {
        Some(&Warged { by }) if ctx.creature(beast).health().hp == 0 => backlash(ctx, by, beast, taken),
        _ => Ok(()),
    }
}

fn backlash(ctx: &mut Ctx, who: CreatureId, beast: CreatureId, blow: u32) -> Flow {
    unlink(ctx, who, beast, "the beast has fallen");
    if !ctx.creature(who).is_alive() {
        return Ok(());
    }
    let saved = rolls::save(ctx, who, Ability::Wis, BACKLASH_DC, "the backlash")?;
    let (share, psychic) = if saved { ("half", blow / 2) } else { ("all", blow) };
    ctx.note(format!("Warging: {share} of the last blow's {blow} comes back as psychic damage"));
    damage::hurt(ctx, who, &[(Some(DamageType::Psychic), psychic)], &Default::default())?;
    if !ctx.creature(who).is_alive() {
        return Ok(());
    }
    let (condition, duration) = if saved {
        ctx.note("Warging: the shock lasts one round");
        (Condition::Stunned, ctx.field().rules().round())
    } else {
        let hours = ctx.roll(who, Purpose::Duration, Dice::new(1, 4))?;
        ctx.note(format!("Warging: out for d4 {hours} hours"));
        (Condition::Unconscious, Seconds(u64::from(hours[0]) * Seconds::HOUR.0))
    };
    conditions::give_for(ctx, who, condition, duration);
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    const WARG: &str = "hp = 40; traits = ['warg']; slots = [1, 1]; skills = ['survival']; proficiency = 4; abilities = { int = 14, wis = 18 }";

    fn pack(warg: &str) -> Trial {
        Trial::new("warging = true")
            .hero("Ana A1", warg)
            .foe("Orc B1", "")
            .foe("Wolf H1", "base = 'wolf'; side = 'party'")
    }

    #[test]
    fn it_takes_the_gift_both_slots_and_a_willing_beast() {
        pack("slots = [1, 1]").run("refuse warg Ana Wolf");
        pack("traits = ['warg']; slots = [2]").run("refuse warg Ana Wolf");
        pack("traits = ['warg']; slots = [0, 1, 1]").run("warg Ana Wolf");
        pack(WARG).foe("Wild H5", "base = 'wolf'").hero("Ben A5", "").run(
        "refuse warg Ana Wild; refuse warg Ana Ben; warg Ana Wolf; unwarg Ana; expect Ana not blinded; refuse warg Ana Wolf",
    );
    }

    #[test]
    fn the_beast_has_the_mind_and_the_turn_while_the_body_is_idle() {
        pack(WARG).logs(
        "start; warg Ana Wolf; expect Wolf int 14; expect Wolf str 12; expect Ana blinded; expect Ana deafened; refuse move Ana A2
         move Wolf H2; dice Wolf check 10; check Wolf survival --dc 18; expect last success yes
         end; move Orc D1; expect Ana reaction yes; end; expect round 2; unwarg Ana; refuse move Wolf H3; until turn Wolf; expect Wolf int 3",
        &["WIS +4, proficiency +4"],
    );
    }

    #[test]
    fn damage_to_the_body_tests_concentration_and_losing_it_is_harmless() {
        pack(WARG).run("warg Ana Wolf; dice Ana save 11 10; damage Ana 22; expect Ana warg Wolf; damage Ana 1; expect Ana warg Wolf; give Ana stunned; expect Ana warg none");
        pack(WARG).run("warg Ana Wolf; dice Ana save 10; damage Ana 22; expect Ana warg none; expect Ana hp 18; expect Wolf hp 11");
    }

    #[test]
    fn it_lasts_eight_hours() {
        pack(WARG).run("warg Ana Wolf; wait 479m; expect Ana warg Wolf; wait 1m; expect Ana warg none");
    }

    #[test]
    fn the_stun_lasts_until_the_same_turn_of_the_next_round() {
        pack(WARG).run(
        "start; warg Ana Wolf; end; dice Ana save 11; damage Wolf 31; expect Ana hp 25; end; expect turn Ana; expect Ana stunned; end; expect Ana not stunned",
    );
    }

    #[test]
    fn the_backlash_counts_the_blow_after_resistance() {
        let trial = Trial::new("warging = true")
            .hero("Ana A1", WARG)
            .foe("Wolf H1", "base = 'wolf'; side = 'party'; resist = ['fire']");
        trial.run("warg Ana Wolf; dice Ana save 1; damage Wolf 40 fire; expect Ana hp 20");
    }

    #[test]
    fn something_outside_wakes_the_warger() {
        for waking in ["damage Ana 1", "heal Ana 1", "wake Orc Ana"] {
            pack(WARG).run(&format!("warg Ana Wolf; dice Ana save 1; damage Wolf 11; expect Ana unconscious; {waking}; expect Ana not unconscious"));
        }
    }

    #[test]
    fn the_hours_running_out_do_not_wake_a_warger_at_no_hit_points() {
        pack(WARG).run("warg Ana Wolf; dice Ana save 1 10 10 10; damage Wolf 40; wait 5h; expect Ana life stable; expect Ana unconscious");
    }
}
