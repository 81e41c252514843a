//! What could come next in a line that is being typed. The parser itself says what it wants.

use bevy_ecs::world::World;
use itertools::Itertools;

use super::Line;
use crate::{
    battle::{Creature, Lookup, Wares},
    command::{Cast, Noun, Wanted, Words},
    content::{bestiary, equipment, old_school_monsters},
    names::{Name, fold},
    rules,
};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completion {
    /// Such as "a square". Empty when the line takes no more, or is wrong already.
    pub what: String,
    /// Each word that would do, and the line with that word in it.
    pub options: Vec<(String, String)>,
}

pub fn complete(line: &str, world: &World) -> Completion {
    let (done, begun) = split_last_word(line);
    let Ok(mut words) = Words::split(done, world).map(Words::still_being_typed) else {
        return Completion::default();
    };
    // It stops where the words run out, having noted what it wanted there.
    Line::read(&mut words).ok();
    let Wanted { what, mut options, noun, subject } = words.wanted;
    options
        .extend(noun.into_iter().flat_map(|noun| named(noun, world, subject.map(|who| world.creature(who)))));

    let is_gone = |option: &String| {
        world.names().any(|(name, who)| name.as_str() == option && !world.creature(who).is_present())
    };
    let is_acting = |option: &String| {
        world.acting().is_some_and(|who| subject.is_none() && who.name().as_str() == option)
    };
    let typed = fold(begun.trim_matches(['"', '\'']));
    let ranked = options.into_iter().unique().filter(|option| !is_gone(option)).filter_map(|option| {
        let folded = fold(&option);
        let is_later_word = !folded.starts_with(&typed);
        (!is_later_word || folded.contains(&format!(" {typed}"))).then_some((
            folded != typed,
            is_later_word,
            !is_acting(&option),
            folded,
            option,
        ))
    });
    let options = ranked
        .sorted()
        .filter_map(|(.., option)| Some((format!("{done}{} ", shlex::try_quote(&option).ok()?), option)));
    Completion { what, options: options.map(|(line, option)| (option, line)).collect() }
}

/// The last word may be empty, or in a quotation that is not yet closed.
fn split_last_word(line: &str) -> (&str, &str) {
    let starts = line.rmatch_indices(' ').map(|(space, _)| space + 1);
    line.split_at(starts.into_iter().find(|&start| shlex::split(&line[..start]).is_some()).unwrap_or(0))
}

fn named(noun: Noun, world: &World, subject: Option<Creature>) -> Vec<String> {
    let names: Vec<&Name> = match (noun, subject) {
        (Noun::Monster, _) => {
            let entries = old_school_monsters().entries().chain(bestiary().entries());
            return entries.map(|entry| entry.name.to_owned()).collect();
        }
        (Noun::Equipment, _) => {
            return world
                .items()
                .map(|item| item.name().to_string())
                .chain(world.resource::<Wares>().iter().map(|(name, _)| name.to_string()))
                .chain(equipment().keys().cloned())
                .collect();
        }
        (Noun::Target, _) => world.living().map(Creature::name).collect(),
        (_, None) => Vec::new(),
        (Noun::Item | Noun::Thing, Some(who)) => who.items().map(|item| item.name()).collect(),
        (Noun::Weapon, Some(who)) => {
            return rules::weapons(who).map(|weapon| weapon.name().to_string()).collect();
        }
        (Noun::Spell | Noun::Action, Some(who)) => {
            let known =
                rules::callable(who).filter(|known| known.power.level.is_some() == (noun == Noun::Spell));
            known.map(|known| known.name).collect()
        }
        (Noun::Effect, Some(who)) => who
            .statuses()
            .iter()
            .map(|status| &status.gives.name)
            .chain(rules::made_by(who).map(|origin| &origin.name))
            .collect(),
    };
    names.into_iter().map(Name::to_string).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trial::Trial;

    #[test]
    fn each_place_in_a_line_offers_what_can_stand_there() {
        let ana = "holding = ['mace']; spells = ['magic missile', 'mage armor']; slots = [2]";
        let trial = Trial::new("").hero("Zed A1", ana).foe("Orc B1", "").foe("Ogre E5", "").foe("Owl J9", "");
        let table = trial.table("add goblin H1 --count 2; remove Owl; start");
        let offered =
            |line| complete(line, table.world()).options.into_iter().map(|(word, _)| word).join(", ");
        assert_eq!(offered("DIS"), "disengage, dismiss, dismount, dispel");
        assert_eq!(offered("attack "), "Zed, Goblin 1, Goblin 2, Ogre, Orc");
        assert_eq!(offered("attack Zed o"), "Ogre, Orc");
        assert_eq!(offered("attack Zed Orc m"), "mace");
        assert_eq!(offered("cast Zed mis"), "magic missile");
        assert_eq!(offered("cast Zed 'mage armor' 'Goblin "), "Goblin 1, Goblin 2");
        assert_eq!(offered("secret damage Orc 3 & damage Ogre 3 f"), "fire, force");
        assert_eq!(offered("check Zed perc"), "perception");
        assert_eq!(offered("add hobg"), "hobgoblin");
        assert_eq!(offered("attack Nobody O"), "");
        assert_eq!(complete("cast Zed magi", table.world()).options[0].1, "cast Zed 'magic missile' ");
        assert_eq!(complete("move Zed ", table.world()).what, "a square");
    }
}
