//! `grappling`: taking hold by the SRD's contest, or by an unarmed hit.

use crate::{
    battle::{Creature, Event, Grappled, Lookup},
    command::Act,
    content::{Ability, Condition, Grappling, RuleSet},
    grid::Feet,
    rules::{
        Aiming, Blow, Choice, Ctx, Flow, Offer, Refusal, Verdict, Weapon,
        base::{
            attack::{self, Strike},
            blow, budget, conditions, hands,
            holds::{self, ATHLETICS},
            multiattack, rolls,
        },
        hooks::Rulebook,
        require, then,
    },
};

pub(super) fn install(book: &mut Rulebook, _: &RuleSet) {
    book.hooks.acts.push(|who, act| {
        if let Act::Grapple(target) = *act { Some(grapple(who, who.field().creature(target))) } else { None }
    });
    book.hooks.offers.push(offer);
}

fn offer(who: Creature, offers: &mut Vec<Offer>) {
    offers.push(Offer::open(who, "Grapple", Choice::Aim(Aiming::Grapple), may_grapple(who)));
}

fn may_grapple(who: Creature) -> Result<(), Refusal> {
    attack::may_wield(who, Weapon::Unarmed)?;
    hands::free_hand(who).map(drop)
}

/// The unarmed strike that would take hold, under the rule that has one.
pub fn aim(who: Creature, target: Creature) -> Option<Blow> {
    let blow = blow::aim(who, target, Weapon::Unarmed)
        .ok()
        .filter(|_| who.field().rules().grappling == Grappling::UnarmedHit)?;
    Some(Blow { instead_of_damage: Some("A hit grapples, and does no damage"), ..blow })
}

fn grapple(who: Creature, target: Creature) -> Verdict {
    may_grapple(who)?;
    conditions::may_harm(who, target)?;
    budget::must_reach(who, target, Feet::SQUARE)?;
    require(target.stats().size.above(who.stats().size) <= 1, target, "is too large to grapple")?;
    require(!target.stats().shrugs_off(Condition::Grappled.into()), target, "cannot be grappled")?;
    require(target.get::<Grappled>().is_none(), target, "is already held")?;
    let (blow, budget, helpless) = (
        aim(who, target),
        multiattack::after_attack(who, Weapon::Unarmed, Some(target.id))?,
        conditions::is_incapacitated(target),
    );
    let (who, defender) = (who.id, holds::wriggling(target));
    then(move |ctx| {
        ctx.account(Event::BudgetSet { who, budget });
        if let Some(blow) = blow {
            return attack::strike_with(ctx, blow, Some("to grapple"), hold_by_the_hit);
        }
        ctx.begin(who, format!("grabs at {}", ctx.name(defender.0)));
        if helpless || rolls::contest(ctx, (who, ATHLETICS), defender)? {
            holds::seize(ctx, defender.0, Grappled { by: who, escape_dc: None, reach: Feet::SQUARE });
        }
        Ok(())
    })
}

fn hold_by_the_hit(ctx: &mut Ctx, Strike { blow, .. }: &Strike) -> Flow {
    let grappler = ctx.creature(blow.who);
    let (strength, proficiency) = (grappler.modifier(Ability::Str), i32::from(grappler.mind().proficiency));
    let dc = 8 + strength + proficiency;
    ctx.note(format!("Grappling: escape DC {dc}, from 8, STR {strength:+} and proficiency {proficiency:+}"));
    holds::seize(ctx, blow.target, Grappled { by: blow.who, escape_dc: Some(dc), reach: Feet::SQUARE });
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    const HOLD: &str = "start; dice Ana attack 15; grapple Ana Orc";

    fn wrestle(orc: &str) -> Trial {
        Trial::new("grappling = 'unarmed-hit'")
            .hero("Ana D5", "attacks = 2; holding = ['quarterstaff']")
            .foe("Orc E5", orc)
    }

    #[test]
    fn the_held_follow_into_the_square_left_at_twice_the_cost() {
        wrestle("").run(&format!("{HOLD}; move Ana B5; expect Orc at C5; expect Ana movement 10; expect Orc reaction yes; expect Orc grappled"));
        wrestle("size = 'tiny'")
            .run(&format!("{HOLD}; move Ana B5; expect Orc at C5; expect Ana movement 20"));
        wrestle("size = 'large'").run(&format!("{HOLD}; move Ana B5; expect Orc at C5; expect Orc grappled"));
    }

    #[test]
    fn the_hand_stays_occupied() {
        wrestle("hp = 50")
            .foe("Imp D6", "")
            .logs(&format!("{HOLD}; refuse grapple Ana Imp; dice Ana attack 15; attack Ana Orc"), &["1d6 ["]);
    }

    #[test]
    fn distance_incapacity_or_letting_go_ends_the_hold() {
        for ending in
            ["push Orc east 5", "place Ana A1", "give Ana stunned", "release Ana Orc", "clear Orc grappled"]
        {
            wrestle("").run(&format!(
                "{HOLD}; expect Orc speed 0; {ending}; expect Orc not grappled; end; refuse escape Orc"
            ));
        }
    }

    #[test]
    fn escape_uses_the_better_skill() {
        wrestle("skills = ['acrobatics']").logs(
        &format!("{HOLD}; end; refuse move Orc F5; dice Orc check 8; escape Orc; expect Orc not grappled; expect Orc action no"),
        &["Acrobatics DC 10"],
    );
    }

    #[test]
    fn the_srd_settles_it_by_contest_and_a_tie_changes_nothing() {
        Trial::new("").hero("Ana D5", "").foe("Orc E5", "").run(
        "dice Ana check 10 11 10 10; dice Orc check 10 10 10 11; grapple Ana Orc; expect Orc not grappled; grapple Ana Orc
         escape Orc; expect Orc grappled; escape Orc; expect Orc not grappled",
    );
    }
}
