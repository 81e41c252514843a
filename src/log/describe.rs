//! A power's data, put into a line that a player can read.

use itertools::Itertools;

use crate::{
    content::{Boundary, Effect, Lasts, Power, Takes, Trait},
    grid::Feet,
    names::fold,
};

/// "Bonus action · recharge 5 · cone 15 · DEX save DC 12 for half: 3d6 fire"
pub fn describe(power: &Power) -> String {
    let takes = match power.takes() {
        Takes::Bonus => Some("bonus action".into()),
        Takes::Action | Takes::Free => None,
        _ => power.takes.as_ref().map(ToString::to_string),
    };
    let cue = (!power.on.is_empty())
        .then(|| format!("on {}", power.on.iter().map(|&cue| fold(cue.into())).join(" or ")));
    let range = power.range.map(|range| {
        if range.normal == range.long {
            format!("range {}", range.long)
        } else {
            format!("range {}/{}", range.normal.0, range.long)
        }
    });
    let lasts = power.lasts.as_ref().map(|lasts| {
        format!("{}{}", if power.concentration { "concentration, " } else { "" }, duration(**lasts))
    });
    let hit = power.to_hit.as_ref().map(|bonus| {
        format!("attack {}{bonus}", if bonus.to_string().starts_with(char::is_numeric) { "+" } else { "" })
    });
    let heading = [
        takes,
        cue,
        power.when.as_ref().map(|when| plainly(format!("if {when}"))),
        power.uses.as_ref().map(ToString::to_string),
        power.reach.map(|reach| format!("reach {reach}")),
        range,
        power.area.as_ref().filter(|area| area.size > Feet::ZERO).map(|area| (**area).to_string()),
        power.targets.as_ref().map(|count| format!("{count} targets")),
        power.only.as_ref().map(|only| plainly(format!("only if {only}"))),
        power.hp_pool.as_ref().map(|pool| format!("affects {pool} HP")),
        lasts,
        hit,
        (!power.damage.is_empty()).then(|| power.damage.iter().join(" and ")),
    ];
    let zone = power
        .zone
        .iter()
        .map(|zone| describe_trait(zone))
        .filter(|zone| !zone.is_empty())
        .map(|zone| format!("in the area: {zone}"));
    let granted = power.grants.iter().map(|action| format!("grants {}", action.name));
    heading
        .into_iter()
        .flatten()
        .chain(power.effects.iter().map(describe_effect))
        .chain(zone)
        .chain(granted)
        .join(" · ")
}

fn duration(lasts: Lasts) -> String {
    match lasts {
        Lasts::Time(time) => return format!("for {}", time.roughly()),
        Lasts::Rounds(count) => return format!("for {count} rounds"),
        Lasts::Until(Boundary::ThisTurn) => "for this turn",
        Lasts::Until(Boundary::MyTurnStart) => "until the user's next turn",
        Lasts::Until(Boundary::MyTurnEnd) => "until the user's next turn ends",
        Lasts::Until(Boundary::ItsTurnStart) => "until its next turn",
        Lasts::Until(Boundary::ItsTurnEnd) => "until its next turn ends",
        Lasts::Until(Boundary::Dispelled) => "until dispelled",
    }
    .into()
}

/// A quality or proviso, with its shorthand smoothed out.
pub(super) fn plainly(written: impl ToString) -> String {
    const SMOOTHED: [(&str, &str); 7] = [
        ("disadvantage on attackers", "attackers have disadvantage"),
        ("advantage on attackers", "attackers have advantage"),
        (" if with ", " against "),
        (" if against ", " against being "),
        (" not has ", " without "),
        (" is ", " "),
        (" self ", " itself "),
    ];
    let text = SMOOTHED.iter().fold(written.to_string(), |text, (terse, plain)| text.replace(terse, plain));
    text.split(' ').map(|word| if word == "ac" { "AC" } else { word }).join(" ")
}

pub fn describe_trait(feature: &Trait) -> String {
    feature.give.iter().map(plainly).chain(feature.actions.iter().map(|action| describe(action))).join("; ")
}

pub fn describe_effect(this: &Effect) -> String {
    let dc = this.dc.iter().map(|dc| format!(" DC {dc}")).join("");
    let gate = [
        this.when.as_ref().map(|when| plainly(format!("if {when}"))),
        this.on_self.then(|| "itself".into()),
        this.save.map(|ability| {
            format!("{} save{dc}{}", ability.label(), if this.half { " for half" } else { "" })
        }),
        this.contest.map(|aptitude| format!("{} contest", aptitude.label())),
    ];
    let feet = |verb: &str, feet: Feet| (feet > Feet::ZERO).then(|| format!("{verb} {feet}"));
    let single = [
        this.heal.as_ref().map(|amount| format!("heals {amount}")),
        this.temp_hp.as_ref().map(|amount| format!("{amount} temporary HP")),
        this.drain.as_ref().map(|amount| format!("maximum HP less {amount}")),
        feet("pushed", this.push),
        feet("pulled", this.pull),
        this.grapple.map(|dc| format!("grappled (escape DC {dc})")),
        this.movement.map(|share| format!("moves {share} Speed")),
        (!this.cure.is_empty()).then(|| format!("cures {}", this.cure.iter().join(", "))),
    ];
    let actions = this.actions.iter().map(|action| {
        if action.on.is_empty() {
            format!("grants {}", action.name)
        } else {
            format!("({})", describe(action))
        }
    });
    let ending = [
        this.lasts.as_deref().copied().map(duration),
        (!this.ends.is_empty())
            .then(|| format!("ends on {}", this.ends.iter().map(|&ending| fold(ending.into())).join(" or "))),
        this.escape.map(|aptitude| format!("escape with {}", aptitude.label())),
    ];
    let sequels = [("then", &this.then), ("on a save", &this.saved), ("on a second failure", &this.worsens)];
    let sequels = sequels.into_iter().flat_map(|(when, effects)| {
        effects.iter().map(move |sequel| format!("{when} {}", describe_effect(sequel)))
    });
    let outcome = itertools::chain!(
        this.damage.iter().map(ToString::to_string),
        single.into_iter().flatten(),
        this.give.iter().map(plainly),
        actions,
        this.does.iter().map(|&deed| fold(deed.into())),
        ending.into_iter().flatten(),
        sequels,
    );
    [gate.into_iter().flatten().join(", "), outcome.format(", ").to_string()]
        .into_iter()
        .filter(|part| !part.is_empty())
        .join(": ")
}

#[cfg(test)]
mod tests {
    use crate::content::Library;

    #[test]
    fn a_spell_reads_as_its_figures() {
        let spell = |name| super::describe(&Library::default().spell(name).unwrap());
        assert_eq!(spell("fireball"), "range 150 ft · 20 ft sphere · DEX save for half: 8d6 + 1d6/slot fire");
        assert!(
            spell("hold person").ends_with("concentration, for 1 min · WIS save: paralyzed, ends on save")
        );
    }
}
