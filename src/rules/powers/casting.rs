//! What makes a spell more than any other power: who may cast it, who notices, and countering it.

use super::{
    facts::Facts,
    influence::{self, Vessel},
    known::{Known, Working},
    triggers,
};
use crate::{
    battle::{Budget, Creature, Event, Focus, Lookup, Origin, Readied, Serial},
    command::CreatureId,
    content::{Ability, Cue, Knack, Power, Property, Takes},
    rules::{
        Ctx, Flow, Hooks, Refusal,
        base::{concentration, rolls, sight, turns},
        policies::CastingPolicy,
        require,
    },
};

/// The SRD's rules.
impl Default for CastingPolicy {
    fn default() -> Self {
        Self {
            limit: one_spell_with_a_bonus_action,
            notices: |onlooker, caster| {
                !influence::has(caster, Knack::Subtle) && sight::sees(onlooker, caster)
            },
            betrays: |caster, spell| !spell.silent && !influence::has(caster, Knack::Subtle),
            may_read: on_its_own_list,
            reading_tests_skill: true,
        }
    }
}

fn one_spell_with_a_bonus_action(who: Creature, level: u8, takes: Takes) -> Result<(), Refusal> {
    let budget = who.budget();
    let clashes = budget.cast_quickly && (level, takes) != (0, Takes::Action)
        || takes == Takes::Bonus && budget.cast_at_length;
    Refusal::unless(!(clashes && turns::has_the_turn(who)), || {
        Refusal::Rule("a spell cast as a bonus action leaves room for only a cantrip in that turn")
    })
}

fn on_its_own_list(known: Known) -> Result<(), Refusal> {
    let stats = known.owner.stats();
    let is_listed = stats.class.as_ref().is_some_and(|class| known.power.classes.contains(class))
        || stats.spells.iter().any(|spell| spell.name == *known.name);
    require(is_listed, known.owner, "cannot read a scroll of a spell that is not on its class's list")
}

pub fn may_cast(known: Known, level: u8) -> Result<(), Refusal> {
    let (who, policy) = (known.owner, &Hooks::of(known.owner.field()).casting);
    let needs_a_voice = !known.power.silent && !influence::has(who, Knack::Subtle);
    require(!(needs_a_voice && influence::has(who, Knack::Silence)), who, "cannot speak the spell's words")?;
    require(!influence::has(who, Knack::NoSpells), who, "cannot cast spells now")?;
    if known.is_scroll() {
        (policy.may_read)(known)?;
    }
    (policy.limit)(who, level, known.power.takes())
}

/// Enters a spell in the round's accounts.
pub fn count(ctx: &mut Ctx, who: CreatureId, level: u8, takes: Takes) -> Flow {
    ctx.notify(|hooks| &hooks.casting_began, (who, level, takes))?;
    let before = ctx.creature(who).budget();
    let budget = Budget {
        cast_quickly: before.cast_quickly || takes == Takes::Bonus,
        cast_at_length: before.cast_at_length
            || takes != Takes::Bonus && (level, takes) != (0, Takes::Action),
        ..before
    };
    ctx.account(Event::BudgetSet { who, budget });
    Ok(())
}

pub fn betrays(caster: Creature, spell: &Power) -> bool {
    (Hooks::of(caster.field()).casting.betrays)(caster, spell)
}

/// False if it is countered, or is a scroll's and beyond its reader.
pub fn goes_off(ctx: &mut Ctx, working: &Working) -> Flow<bool> {
    let (caster, level) = (working.user, working.origin.slot.unwrap_or_default());
    let (notices, facts) = (Hooks::of(ctx.field()).casting.notices, Facts::of(&working.origin));
    let onlookers =
        |onlooker: Creature| onlooker.id != caster && notices(onlooker, onlooker.field().creature(caster));
    let failure = match () {
        _ if is_beyond_its_reader(ctx, working, level)? => "is lost in the reading",
        _ if triggers::witness(ctx, caster, Cue::NearCasting, &facts, onlookers)? => "is countered",
        _ => return Ok(ctx.creature(caster).is_alive()),
    };
    ctx.emit(Event::Deflected {
        who: caster,
        why: format!("{}'s {} {failure}", ctx.name(caster), working.origin.name).into(),
    });
    Ok(false)
}

/// In the SRD, a scroll above its reader's slots takes a check at DC 10 + its level.
fn is_beyond_its_reader(ctx: &mut Ctx, working: &Working, level: u8) -> Flow<bool> {
    let (field, stats) = (ctx.field(), ctx.creature(working.user).stats());
    let is_scroll =
        matches!(working.vessel, Vessel::Item(item) if field.item(item).kind().has(Property::Scroll));
    if !(is_scroll && Hooks::of(field).casting.reading_tests_skill && usize::from(level) > stats.slots.len())
    {
        return Ok(false);
    }
    let (ability, dc) = (ability(ctx.creature(working.user)), 10 + i32::from(level));
    Ok(!rolls::check(ctx, working.user, ability.into(), Some(dc))?.meets(dc))
}

/// The one that its stat block names, or else its best of INT, WIS and CHA.
pub fn ability(who: Creature) -> Ability {
    let best =
        || [Ability::Cha, Ability::Wis, Ability::Int].into_iter().max_by_key(|&ability| who.score(ability));
    who.stats().spell_ability.or_else(best).unwrap_or(Ability::Int)
}

/// The spell that its owner has readied and paid for, if this is it.
pub fn held(known: Known) -> Option<Working> {
    let origin = known.owner.get::<Readied>()?.spell.as_ref().filter(|origin| origin.name == *known.name)?;
    let is_held = concentration::is_on(known.owner, Focus::Unfinished);
    is_held.then(|| Working {
        origin: Origin { casting: Serial::next(known.owner.world), ..(**origin).clone() },
        ..known.begin(None)
    })
}
