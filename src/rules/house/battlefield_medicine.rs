//! `battlefield-medicine`: ten minutes and a healing kit give another 1 HP.

use crate::{
    battle::{Care, Creature, Event, Life, Lookup, Whereabouts},
    command::Act,
    content::{RuleSet, Seconds},
    names::Name,
    rules::{
        Offer, Refusal, Verdict,
        base::{budget, damage::Wound, dying, hands, time},
        hooks::Rulebook,
        require, then,
    },
};

const TAKES: Seconds = Seconds(600);

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.battlefield_medicine {
        book.hooks.acts.push(|who, act| {
            if let Act::Treat(patient) = *act {
                Some(treat(who, who.field().creature(patient)))
            } else {
                None
            }
        });
        book.hooks.offers.push(offer);
        book.hooks.wounded.push(|ctx, Wound { who, .. }| {
            let care = ctx.creature(who).care();
            if !care.has_fresh_wounds && ctx.creature(who).is_alive() {
                ctx.emit(Event::CareChanged { who, care: Care { has_fresh_wounds: true, ..care } });
            }
            Ok(())
        });
    }
}

fn offer(who: Creature, offers: &mut Vec<Offer>) {
    let is_patient =
        |other: &Creature| other.side() == who.side() && other.id != who.id && dying::is_wounded(*other);
    let patients = who.field().living().filter(|_| !who.field().fight().is_on()).filter(is_patient);
    offers.extend(
        patients.map(|patient| Offer::act(who, format!("Treat {}", patient.name()), Act::Treat(patient.id))),
    );
}

fn treat(who: Creature, patient: Creature) -> Verdict {
    let (field, care) = (who.field(), patient.care());
    Refusal::unless(!field.fight().is_on(), || {
        Refusal::Rule("treatment takes ten minutes, and cannot be given in a fight")
    })?;
    require(who.id != patient.id, who, "needs someone else to treat it")?;
    budget::must_be_alive(patient)?;
    require(who.space().shares_map(patient.space()), patient, "is elsewhere")?;
    require(patient.health().life != Life::Dying, patient, "is dying, and needs binding or magic")?;
    require(patient.health().hp > 0, patient, "is stable, but its first hit point takes time or magic")?;
    require(
        who.is_forced || care.has_fresh_wounds && dying::is_wounded(patient),
        patient,
        "has no fresh wounds to treat",
    )?;
    let is_new_day = care.treated.is_none_or(|then| field.now() >= then + Seconds::DAY);
    require(who.is_forced || is_new_day, patient, "has been treated in the past day")?;
    let (kit, who, patient) = (hands::find(who, &Name::new("healing kit"))?.id, who.id, patient.id);
    then(move |ctx| {
        ctx.begin(who, format!("treats {}", ctx.name(patient)));
        ctx.note(format!("Battlefield medicine: {} and a healing kit", TAKES.roughly()));
        hands::put(ctx, kit, Whereabouts::Used);
        let care = Care { has_fresh_wounds: false, treated: Some(ctx.field().now()), ..care };
        ctx.emit(Event::CareChanged { who: patient, care });
        dying::mend(ctx, patient, 1, "treated");
        time::let_pass(ctx, TAKES)
    })
}

#[cfg(test)]
mod tests {
    use crate::{
        command::{Act, Command, CreatureId},
        rules::check,
        trial::Trial,
    };

    #[test]
    fn it_needs_a_kit_a_lull_and_a_new_day() {
        Trial::new("battlefield-medicine = true").hero("Ben A1", "carrying = ['healing kit', 'healing kit']").hero("Ana B1", "").foe("Orc T1", "").run(
            "damage Ana 5; start; refuse treat Ben Ana; stop; treat Ben Ana; damage Ana 1; wait 23h; refuse treat Ben Ana
             wait 50m; treat Ben Ana; expect Ana hp 6; damage Ana 1; wait 1d; refuse treat Ben Ana",
        );
    }

    #[test]
    fn at_no_hit_points_it_says_what_would_help() {
        let trial = Trial::new("extends = 'roll-under'").hero("Ben A1", "").hero("Ana B1", "");
        for (aid, reason) in [("", "needs binding"), ("bind Ben Ana", "takes time or magic")] {
            let table = trial.table(&format!("dice Ana save 20; damage Ana 10; {aid}"));
            let treat = Command::Act(CreatureId::new(0), Act::Treat(CreatureId::new(1)));
            assert!(check(table.world(), &treat).unwrap_err().to_string().contains(reason));
        }
    }
}
