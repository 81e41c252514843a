//! `travel`: miles from hours, at the slowest member's Speed.

use itertools::Itertools;

use crate::{
    battle::{Battlefield, LastCheck},
    command::{Activity, Gait, Journey},
    content::{RuleSet, Seconds},
    grid::Feet,
    rules::{
        Refusal, Verdict,
        base::{budget, downtime},
        hooks::Rulebook,
        then,
    },
};

const USUAL_DAY: Seconds = Seconds(8 * Seconds::HOUR.0);

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.travel {
        book.hooks.activities.push(|field, activity| {
            if let Activity::Travel(journey) = *activity { Some(travel(field, journey)) } else { None }
        });
    }
}

fn travel(field: Battlefield, Journey { time, pace, percent }: Journey) -> Verdict {
    downtime::must_be_a_lull(field)?;
    Refusal::unless((1..=100).contains(&percent), || {
        Refusal::Rule("terrain allows 1 to 100 percent of the usual pace")
    })?;
    let on_foot = downtime::party(field).filter(|who| who.steed().is_none());
    let slowest =
        on_foot.min_by_key(|&who| budget::speed(who)).ok_or(Refusal::Rule("there is nobody to travel"))?;
    let speed = budget::speed(slowest);
    Refusal::unless(speed > Feet::ZERO, || Refusal::Immobile(slowest.name().clone()))?;

    let (thirds, effect) = match pace {
        Gait::Slow => (2, Some("A slow pace allows stealth")),
        Gait::Normal => (3, None),
        Gait::Fast => (4, Some("A fast pace costs 5 passive Perception")),
    };
    let mph = f64::from(speed.0) * f64::from(thirds) * f64::from(percent) / 3000.0;
    let hours = time.0 as f64 / Seconds::HOUR.0 as f64;
    let factors = [
        (thirds != 3).then(|| format!(" × {thirds}/3")),
        (percent < 100).then(|| format!(" × {percent}% for the ground")),
    ];
    let workings = [
        format!("The slowest is {}, at {speed}", slowest.name()),
        format!(
            "{} ÷ 10{} = {} mph, for {} h",
            speed.0,
            factors.iter().flatten().join(""),
            decimal(mph),
            decimal(hours)
        ),
    ];
    let remarks =
        effect.into_iter().chain((time > USUAL_DAY).then_some("That is longer than a usual day of 8 hours"));
    let (miles, workings) = (mph * hours, workings.into_iter().chain(remarks.map(str::to_owned)).collect());
    then(move |ctx| {
        let result = LastCheck { miles: Some((miles * 1e6).round() / 1e6), ..LastCheck::default() };
        downtime::reckon(ctx, "The party travels", format!("{} miles", decimal(miles)), workings, result);
        downtime::spend_time(ctx, time)
    })
}

fn decimal(figure: f64) -> f64 {
    (figure * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn trial() -> Trial {
        Trial::new("travel = true, mounts = true")
            .hero("Ana A1", "speed = 25")
            .foe("Horse B1", "base = 'riding horse'; side = 'party'")
            .foe("Snail T1", "speed = 5")
    }

    #[test]
    fn the_slowest_of_the_party_sets_an_unrounded_pace_and_a_rider_has_its_mounts() {
        trial().logs(
            "travel 1 --pace slow; expect last miles 1.67; expect last not miles 2; mount Ana Horse
             travel 1.5 --terrain 75; expect last miles 6.75",
            &["25 ÷ 10 × 2/3 = 1.67 mph"],
        );
    }

    #[test]
    fn it_moves_the_clock_and_needs_everyone_to_be_able_to_move() {
        trial().run("give Ana poisoned --for 2h; travel 2; expect Ana not poisoned; give Ana restrained; refuse travel 1");
        Trial::new("").hero("Ana A1", "").run("refuse travel 1");
    }
}
