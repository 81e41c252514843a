//! `lingering-injuries`: what a hero keeps from being struck down, or brought back.

use crate::{
    battle::{Battlefield, Creature, Event, Injuries, Life, Lookup},
    command::{Ailment, Command, CreatureId, Edit, Purpose},
    content::{Ability, Injury, RuleSet},
    dice::{D20Test, Dice},
    rules::{
        Ctx, Flow, Verdict,
        base::{
            budget,
            damage::{self, Wound},
            gm,
            rolls::{self, Tested},
        },
        hooks::Rulebook,
        require,
    },
};

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.lingering_injuries {
        book.hooks.wounded.push(struck_down);
        book.hooks
            .raised
            .push(|ctx, who| if ctx.creature(who).identity().hero { injure(ctx, who) } else { Ok(()) });
        book.hooks.slowing.push(|who| injuries(who).iter().map(|injury| injury.slowed).sum());
        book.hooks.testing.push(hinder);
        book.hooks.commands.push(judge_edit);
    }
}

fn injuries(who: Creature<'_>) -> &[Injury] {
    who.get::<Injuries>().map_or(&[], |injuries| injuries)
}

fn struck_down(ctx: &mut Ctx, wound: Wound) -> Flow {
    let knocked_out = wound.life_before == Life::Up && ctx.creature(wound.who).health().life == Life::Dying;
    if knocked_out && !rolls::save(ctx, wound.who, Ability::Con, damage::shock(wound), "a lingering injury")?
    {
        injure(ctx, wound.who)?;
    }
    Ok(())
}

fn injure(ctx: &mut Ctx, who: CreatureId) -> Flow {
    let die = ctx.roll(who, Purpose::Injury, Dice::new(1, 20))?;
    let injury = Box::new(ctx.field().rules().injuries.get(die[0]).clone());
    ctx.emit(Event::InjuryGained { who, die, injury });
    Ok(())
}

fn hinder(who: Creature, tested: Tested, test: &mut D20Test) {
    for injury in injuries(who) {
        let hindered = match tested {
            Tested::Attack(_) => {
                test.modifiers.add(injury.name.to_string(), -i32::from(injury.weakened));
                continue;
            }
            Tested::Check(_) | Tested::Initiative => injury.checks,
            Tested::Save(_) | Tested::DeathSave => injury.saves,
        };
        if tested.ability().is_some_and(|ability| hindered.contains(ability)) {
            test.disadvantage.push(injury.name.to_string().into());
        }
    }
}

fn judge_edit(field: Battlefield, command: &Command) -> Option<Verdict> {
    let Command::Edit(who, edit @ (Edit::Give(Ailment::Injury) | Edit::Clear(Ailment::Injury))) = command
    else {
        return None;
    };
    Some(by_the_gm(field.creature(*who), edit))
}

fn by_the_gm(who: Creature, edit: &Edit) -> Verdict {
    budget::must_be_present(who)?;
    let id = who.id;
    if matches!(edit, Edit::Give(_)) {
        return gm::logged(who, edit, move |ctx| injure(ctx, id));
    }
    let mut injuries = injuries(who).to_vec();
    require(injuries.pop().is_some(), who, "has no injury")?;
    gm::logged(who, edit, move |ctx| {
        ctx.emit(Event::InjuriesSet { who: id, injuries });
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn party(switches: &str) -> Trial {
        Trial::new(&format!("lingering-injuries = true{switches}")).hero("Ana A1", "").foe("Orc B1", "")
    }

    #[test]
    fn an_injury_applies_until_the_gm_clears_it() {
        party("").logs(
        "dice Ana save 9; dice Ana injury 1; damage Ana 12; heal Ana 5; expect Ana speed 15
         dice Ana check 19 2; check Ana stealth --dc 10; expect last success no; clear Ana injury; expect Ana speed 30",
        &["Lingering injury, d20 [1]: Ana has shattered knee (Speed −15 ft, disadvantage on DEX checks)"],
    );
    }

    #[test]
    fn only_damage_that_drops_a_hero_without_killing_asks_for_the_save() {
        let log = party("").run(
        "give Ana unconscious; damage Orc 10; revive Orc; expect Orc injuries 0; damage Ana 20; expect Ana injuries 0; revive Ana; expect Ana injuries 1",
    );
        assert!(!log.contains("against a lingering injury"), "{log}");
        party("").run("dice Ana save 10; damage Ana 10; damage Ana 1; revive Ana; expect Ana injuries 0");
    }

    #[test]
    fn a_table_can_bring_its_own() {
        party(", injuries = [{ up_to = 20, name = 'stiff arm', weakened = 5 }]")
            .logs("give Ana injury; dice Ana attack 12; attack Ana Orc; expect Orc hp 10", &["stiff arm −5"]);
    }
}
