//! Who can see whom, by light and by every other sense.

use std::cell::OnceCell;

use super::{conditions, light};
use crate::{
    battle::{Battlefield, Creature, Lookup, Space},
    content::{Condition, Knack, Rating},
    grid::{Feet, Footprint, Lamp, Light, Segment, Square},
    rules::powers::{influence, zones},
};

pub const UNAWARE: &str = "unaware";

pub fn sees(who: Creature, other: Creature) -> bool {
    unseen_because(who, other).is_none()
}

/// Why one creature cannot see another, if it cannot.
pub fn unseen_because(who: Creature, other: Creature) -> Option<&'static str> {
    let is_hidden = other.is(Condition::Hidden) && who.side() != other.side();
    look(who, other, || light_enough(who, other.space())).err().or(is_hidden.then_some("hidden"))
}

/// How well lit the other looks to it, if it is not for hiding that it is unseen.
pub fn view(who: Creature, other: Creature) -> Result<Light, &'static str> {
    look(who, other, || light::light_on(who.field(), other.space()))
}

fn look(who: Creature, other: Creature, light: impl FnOnce() -> Light) -> Result<Light, &'static str> {
    if who.id == other.id {
        return Ok(Light::Bright);
    }
    let is_invisible = other.is(Condition::Invisible) && !influence::has(other, Knack::Outlined);
    look_into(who, other.space(), is_invisible, light)
}

/// For asking only whether it sees. Darkvision does in any light, which spares finding the lamps.
fn light_enough(who: Creature, space: Space) -> Light {
    let is_dark = who.field().region(space.position.map).light == Light::Dark;
    if is_dark && senses(who, Rating::Darkvision, space) {
        Light::Bright
    } else {
        light::light_on(who.field(), space)
    }
}

pub fn sees_into(who: Creature, space: Space) -> bool {
    look_into(who, space, false, || light_enough(who, space)).is_ok()
}

/// For asking of many squares whether one creature can make them out, walls left aside.
pub struct Eyes<'w> {
    who: Creature<'w>,
    lamps: OnceCell<Vec<Lamp>>,
}

impl<'w> Eyes<'w> {
    pub fn of(who: Creature<'w>) -> Self {
        Self { who, lamps: OnceCell::new() }
    }

    /// Whether nothing but walls limits it.
    pub fn are_unhindered(&self) -> bool {
        let (who, field) = (self.who, self.who.field());
        let map = who.position().map;
        field.region(map).light > Light::Dark
            && who.conditions().is_disjoint(conditions::UNAWARE | Condition::Blinded)
            && !influence::has(who, Knack::Eyeless)
            && [Knack::Fog, Knack::Darkness]
                .into_iter()
                .all(|veil| zones::with(field, map, veil).next().is_none())
    }

    pub fn make_out(&self, square: Square) -> bool {
        let (field, place) = (self.who.field(), self.who.position().place().at(square));
        let light = || {
            if senses(self.who, Rating::Darkvision, place.into()) {
                return Light::Bright;
            }
            light::light_among(field, place.into(), || {
                self.lamps.get_or_init(|| light::lamps(field, place.map))
            })
        };
        self.who.conditions().is_disjoint(conditions::UNAWARE)
            && discern(self.who, place.into(), false, light).is_ok()
    }
}

fn look_into(
    who: Creature,
    space: Space,
    at_the_invisible: bool,
    light: impl FnOnce() -> Light,
) -> Result<Light, &'static str> {
    match () {
        _ if !who.conditions().is_disjoint(conditions::UNAWARE) => Err(UNAWARE),
        _ if !who.field().in_sight(who.space(), space) => Err("out of sight"),
        _ => discern(who, space, at_the_invisible, light),
    }
}

fn discern(
    who: Creature,
    space: Space,
    at_the_invisible: bool,
    light: impl FnOnce() -> Light,
) -> Result<Light, &'static str> {
    let (field, own, from) = (who.field(), who.conditions(), who.space());
    let has = |sense| senses(who, sense, space);
    let is_veiled = |veil| who.repertoire().knacks.contains(veil) && is_behind(field, veil, from, space);
    match () {
        _ if has(Rating::Blindsight) || has(Rating::Tremorsense) && space.position.height == Feet::ZERO => {
            return Ok(Light::Bright);
        }
        _ if own.contains(Condition::Blinded) || influence::has(who, Knack::Eyeless) => {
            return Err("blinded");
        }
        _ if is_veiled(Knack::Fog) => return Err("fog"),
        _ if has(Rating::Truesight) => return Ok(Light::Bright),
        _ if at_the_invisible && !influence::has(who, Knack::SeeInvisible) => return Err("invisible"),
        _ if is_veiled(Knack::Darkness)
            && !(has(Rating::Darkvision) && influence::has(who, Knack::DevilsSight)) =>
        {
            return Err("magical darkness");
        }
        _ => {}
    }
    match light() {
        Light::Bright => Ok(Light::Bright),
        Light::Dim if has(Rating::Darkvision) => Ok(Light::Bright),
        Light::Dark if !has(Rating::Darkvision) => Err("darkness"),
        Light::Dim | Light::Dark => Ok(Light::Dim),
    }
}

/// Whether every line between them crosses a zone of this kind.
fn is_behind(field: Battlefield, veil: Knack, from: Space, to: Space) -> bool {
    let (map, board) = (from.position.map, field.board(from.position.map));
    let levels = from.levels().start.min(to.levels().start)..from.levels().end.max(to.levels().end);
    let is_thick = |square: Square| {
        zones::with(field, map, veil).any(|(_, template)| template.covers(board, square, levels.clone()))
    };
    let mut lines = itertools::iproduct!(from.footprint().squares(), to.footprint().squares());
    lines.all(|(a, b)| {
        Segment::between(a, b)
            .squares()
            .any(|square| Footprint::from(square).screens(a, b) && is_thick(square))
    })
}

pub fn can_hear(who: Creature) -> bool {
    who.conditions().is_disjoint(Condition::Deafened | Condition::Petrified)
        && !influence::has(who, Knack::Silence)
}

pub fn sees_through_illusions(who: Creature, other: Creature) -> bool {
    [Rating::Blindsight, Rating::Truesight].into_iter().any(|sense| senses(who, sense, other.space()))
}

/// Whether it has a sense, and this is within its range.
pub fn senses(who: Creature, sense: Rating, space: Space) -> bool {
    let range = influence::rating(who, sense);
    range > Feet::ZERO && who.is_within(range, space)
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    fn dark(ana: &str, orc: &str) -> Trial {
        let mut trial = Trial::new("").hero("Ana A1", ana).foe("Orc J1", orc);
        trial.map += "\nmap.light = 'dark'";
        trial
    }

    #[test]
    fn darkvision_reaches_only_so_far_and_the_unseen_attack_with_advantage() {
        dark("holding = ['shortbow']", "darkvision = 60; holding = ['shortbow']").logs(
            "expect Ana not sees Orc; dice Ana attack 20 1; attack Ana Orc; dice Orc attack 1 1; attack Orc Ana; place Orc N1; expect Orc not sees Ana",
            &["Disadvantage: cannot see it (darkness)", "Advantage: unseen by it (darkness)"],
        );
    }

    #[test]
    fn a_torch_is_bright_then_dim_and_burns_on_where_it_is_dropped() {
        dark("holding = ['torch']", "").run(
            "expect Orc light dark; expect Orc sees Ana; place Orc I1; expect Orc light dim; expect Ana sees Orc; place Orc E1; expect Orc light bright
             drop Ana torch; move Ana T20; expect Orc light bright; expect Ana light dark",
        );
        dark("carrying = ['torch']", "").run("expect Ana light dark");
    }

    #[test]
    fn a_wall_stops_a_lamp() {
        let mut trial = Trial::new("").rows("..+.. ..#..").hero("Ana B1", "").foe("Orc D1", "");
        trial.map += "\nmap.light = 'dark'\nmap.lights = [{ at = 'A1' }]";
        trial.run("expect Ana light bright; expect Orc light dark; interact Ana C1; expect Orc light bright; light dim; place Orc D2; expect Orc not light dark");
    }

    #[test]
    fn an_active_artifact_lights_the_dark() {
        let mut trial =
            Trial::new("artifacts = true").hero("Ana A1", "holding = ['tear of life']").foe("Orc I1", "");
        trial.map += "\nmap.light = 'dark'";
        trial.run(
            "expect Orc light dark; activate Ana tear of life; expect Orc light dim; expect Ana light bright",
        );
    }

    #[test]
    fn blindsight_and_truesight_find_the_invisible_and_only_blindsight_works_blind() {
        for (sense, blind) in [("blindsight", "sees"), ("truesight", "not sees")] {
            dark(&format!("{sense} = 60"), "").run(&format!(
                "give Orc invisible; expect Ana sees Orc; give Ana blinded; expect Ana {blind} Orc"
            ));
        }
    }

    #[test]
    fn magical_darkness_yields_to_devils_sight_and_fog_to_nothing_with_eyes() {
        let trial = Trial::new("")
            .hero("Ana A1", "darkvision = 60; spells = ['darkness', 'fog cloud']; slots = [1, 1]")
            .foe("Imp L1", "base = 'imp'");
        trial.run("cast Ana darkness F1; expect Ana not sees Imp; expect Imp sees Ana; cast Ana 'fog cloud' F1; expect Imp not sees Ana");
    }

    #[test]
    fn nobody_gets_an_opportunity_attack_on_what_it_cannot_see() {
        assert!(!dark("", "").run("place Orc B1; start; move Ana A5").contains("opportunity"));
    }
}
