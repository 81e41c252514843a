//! A punch knocks out instead of killing.

use crate::{
    battle::{Countdown, Event, Life, Lookup},
    content::Seconds,
    rules::{
        base::{countdown, weapons::Weapon},
        hooks::Rulebook,
    },
};

const OUT_FOR: Seconds = Seconds(600);

pub(super) fn install(book: &mut Rulebook) {
    book.hooks.instead_of_dying.push(|ctx, who, cause| {
        let is_punch = cause.with.as_ref().is_some_and(|name| Weapon::Unarmed.answers_to(name));
        if is_punch && ctx.creature(who).health().life == Life::Up {
            ctx.emit(Event::LifeChanged { who, life: Life::Stable, cause: "knocked out by a punch".into() });
            countdown::begin(ctx, who, Countdown { ends: ctx.field().now() + OUT_FOR, rallies: true });
        }
        is_punch
    });
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn a_punch_knocks_out_for_ten_minutes_and_a_blade_still_kills() {
        let trial = Trial::new("extends = 'roll-under'")
            .hero("Ana A1", "holding = ['dagger']")
            .foe("Orc B1", "hp = 3");
        let punch = "dice Ana attack 15; dice Ana damage 3; attack Ana Orc unarmed; expect Orc life stable";
        trial.run(&format!(
            "{punch}; wait 9m; expect Orc unconscious; wait 1m; expect Orc not unconscious; expect Orc hp 1"
        ));
        trial.run(&format!("{punch}; dice Ana attack 15; attack Ana Orc dagger; expect Orc life dead"));
    }

    #[test]
    fn wrestling_names_no_skill() {
        let trial = Trial::new("extends = 'phased'").hero("Ana A1", "").foe("Orc B1", "abilities.dex = 16");
        trial.logs("grapple Ana Orc", &["Ana, STR", "Orc, DEX"]);
    }
}
