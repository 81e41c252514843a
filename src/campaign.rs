//! A party between scenes: its members with all that lasts on them, their items, money and clock.

use std::{collections::HashMap, fmt::Display, path::Path};

use bevy_ecs::world::World;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    battle::{
        Battle, Budget, Clock, Creature, CreatureState, Focus, Formations, Identity, ItemId, ItemState,
        Lookup, Purse, Rules, Serial, Snapshot, Space, Status, Wares, WorldState,
    },
    command::{CreatureId, SideId},
    content::Condition,
    files::{Fault, Scene, Source, Stamp, replace_file},
    grid::{MapId, Place, Square},
    names::Name,
    rules,
    rules::Refusal,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Campaign {
    wargrid: Stamp,
    format: u32,
    pub name: String,
    /// The file name of the record of its latest scene.
    pub record: Option<String>,
    /// Those of its latest scene, which it makes camp under.
    pub rules: Rules,
    pub clock: Clock,
    pub purse: Purse,
    serial: Serial,
    wares: Wares,
    pub party: Party,
}

/// All that holds ids, which count from 0 here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Party {
    pub creatures: Vec<CreatureState>,
    items: Vec<ItemState>,
    formations: Formations,
}

impl Campaign {
    pub const EXTENSION: &str = "campaign";

    pub fn is_one(source: &Source) -> bool {
        Stamp::Campaign.is_on(source)
    }

    /// The first hero's side as it stands, but for dead hirelings and animals.
    pub fn of(name: String, world: &World, state: Snapshot) -> Self {
        let side = world.creatures().find(|who| who.identity().hero).map(Creature::side);
        let goes_on = |who: Creature| {
            Some(who.side()) == side && who.is_present() && (who.is_alive() || who.identity().hero)
        };
        let is_member = |id| goes_on(world.creature(id));
        let members = state.creatures.into_iter().filter(|each| is_member(each.identity.id));
        let mut items = state.items;
        items.retain_mut(|item| {
            item.attuned.take_if(|attuned| !is_member(attuned.to));
            item.whereabouts.owner().is_some_and(is_member)
        });
        let WorldState { rules, clock, purse, serial, wares, mut formations, .. } = state.world;
        formations
            .0
            .iter_mut()
            .for_each(|formation| formation.marchers.retain(|marcher| is_member(marcher.who)));
        let party = Party {
            creatures: members.map(|each| off_the_map(each, is_member)).collect(),
            items,
            formations,
        };
        let party = party.renumbered(0, 0, SideId::default()).expect("it is plain data");
        Self {
            wargrid: Stamp::Campaign,
            format: Stamp::Campaign.format(),
            name,
            record: None,
            rules,
            clock,
            purse,
            serial,
            wares,
            party,
        }
    }

    pub fn read(source: &Source) -> Result<Self, Fault> {
        if !Self::is_one(source) {
            return Err(Fault::new(&source.path, "this is not a Wargrid campaign"));
        }
        Stamp::Campaign.check_format(source)?;
        let damaged = |error: serde_json::Error| {
            Fault::on_line(&source.path, error.line().max(1), format!("this campaign is damaged: {error}"))
        };
        let campaign: Self = serde_json::from_str(&source.text).map_err(damaged)?;
        let Party { creatures, items, .. } = &campaign.party;
        let in_order = creatures.iter().map(|each| each.identity.id.index()).eq(0..creatures.len())
            && items.iter().map(|each| each.make.id.index()).eq(0..items.len());
        (in_order.then_some(()).ok_or("its lists are out of order"))
            .and_then(|()| creatures.iter().try_for_each(|each| each.stats.check_names()))
            .map_err(|cause| Fault::new(&source.path, format!("this campaign is damaged: {cause}")))?;
        Ok(Self { party: campaign.party.renumbered(0, 0, SideId::default()).map_err(damaged)?, ..campaign })
    }

    /// It replaces a campaign, and never any other file.
    pub fn save(&self, path: &Path) -> Result<(), Fault> {
        Stamp::Campaign.may_replace(path)?;
        replace_file(path, serde_json::to_string_pretty(self).expect("it is plain data").as_bytes())
    }

    /// The party takes the places of the scene's own heroes.
    pub fn enter(&self, scene: &mut Scene) -> Result<(), Fault> {
        let Snapshot { creatures, items, mut world } = scene.opening.clone();
        let side = creatures
            .iter()
            .find(|each| each.identity.hero)
            .map(|hero| hero.identity.side)
            .unwrap_or_else(|| {
                let place =
                    world.sides.iter().position(|side| side.folded() == "party").unwrap_or(world.sides.len());
                world.sides.0.extend((place == world.sides.len()).then(|| Name::new("party")));
                SideId::new(place)
            });
        let is_ours = |name: &Name| self.party.creatures.iter().any(|member| member.identity.name == *name);
        let (stand_ins, mut others): (Vec<_>, Vec<_>) = creatures.into_iter().partition(|each| {
            each.identity.side == side && (each.identity.hero || is_ours(&each.identity.name))
        });
        let mut taken =
            self.party.creatures.iter().chain(&others).map(|each| each.identity.name.clone()).collect_vec();
        for Identity { name, .. } in
            others.iter_mut().map(|each| &mut each.identity).filter(|each| is_ours(&each.name))
        {
            *name = (2..)
                .map(|number| Name::new(&format!("{name} {number}")))
                .find(|name| !taken.contains(name))
                .unwrap_or_default();
            taken.push(name.clone());
        }
        let stays = |item: &ItemState| {
            item.whereabouts.owner().is_none_or(|owner| others.iter().any(|each| each.identity.id == owner))
        };
        let rest = Party {
            items: items.into_iter().filter(stays).collect(),
            creatures: others,
            formations: Formations::default(),
        };

        let fault = |cause: &dyn Display| {
            Fault::new(&scene.source.path, format!("{} cannot enter: {cause}", self.name))
        };
        let mut party = self.party.renumbered(0, 0, side).map_err(|error| fault(&error))?;
        let rest =
            rest.renumbered(party.creatures.len(), party.items.len(), None).map_err(|error| fault(&error))?;
        if party.creatures.len() + rest.creatures.len() > Snapshot::MOST_CREATURES
            || party.items.len() + rest.items.len() > Snapshot::MOST_ITEMS
        {
            return Err(fault(&Refusal::SceneFull));
        }
        seat(&mut party.creatures, &stand_ins, &rest.creatures, &world).map_err(|refusal| fault(&refusal))?;

        let own_wares = world.wares.0.iter().chain(self.wares.iter()).unique_by(|(name, _)| name.folded());
        let wares = Wares(own_wares.cloned().collect());
        scene.opening = Snapshot {
            creatures: [party.creatures, rest.creatures].concat(),
            items: [party.items, rest.items].concat(),
            world: WorldState {
                clock: self.clock,
                purse: self.purse,
                serial: self.serial,
                formations: party.formations,
                wares,
                ..world
            },
        };
        Ok(())
    }
}

/// Without what belongs to one map or one fight, or ties it to anyone who stays behind.
fn off_the_map(mut state: CreatureState, is_member: impl Fn(CreatureId) -> bool) -> CreatureState {
    let id = state.identity.id;
    state.mount.take_if(|mount| !is_member(mount.steed));
    state.ridden.take_if(|ridden| !is_member(ridden.by));
    state.warg_link.take_if(|link| !is_member(link.beast));
    state.warged.take_if(|warged| !is_member(warged.by));
    state.concentrating.take_if(|on| matches!(on.0, Focus::Portal | Focus::Unfinished));
    state.conditions.0.retain(|(condition, _)| {
        !matches!(
            condition,
            Condition::Grappled | Condition::Hidden | Condition::Surprised | Condition::Fleeing
        )
    });
    for Status { origin, .. } in state
        .statuses
        .iter_mut()
        .flat_map(|statuses| &mut statuses.0)
        .filter(|status| !is_member(status.origin.by))
    {
        origin.by = id;
    }
    let nowhere = Place { map: MapId::default(), square: Square::default() };
    CreatureState {
        position: nowhere.into(),
        budget: Budget::default(),
        initiative: None,
        flanked: None,
        grappled: None,
        portal: None,
        readied: None,
        helped: None,
        chanting: None,
        incantation: None,
        stealth: None,
        squeezed: None,
        ..state
    }
}

/// Each as near as can be to its namesake's square, or else to a stand-in's.
fn seat(
    members: &mut [CreatureState],
    stand_ins: &[CreatureState],
    others: &[CreatureState],
    world: &WorldState,
) -> Result<(), Refusal> {
    let empty = Battle::new(&Snapshot { creatures: Vec::new(), items: Vec::new(), world: world.clone() });
    let board = &world.boards[0].board;
    let first_free = board.map().squares().find(|&square| board.fits(square.into())).unwrap_or_default();
    let space = |state: &CreatureState| Space { position: state.position, side: state.stats.size.squares() };
    let mut taken = others.iter().map(space).collect_vec();
    for (index, member) in members.iter_mut().enumerate() {
        let namesake = stand_ins.iter().find(|other| other.identity.name == member.identity.name);
        let near = namesake.or(stand_ins.get(index)).or(stand_ins.last()).map(|other| other.position.place());
        let near = near.unwrap_or(Place { map: MapId::default(), square: first_free });
        member.position =
            rules::free_posts(empty.world(), &taken, near, member.stats.size.squares(), 1)?[0].position;
        taken.push(space(member));
    }
    Ok(())
}

impl Party {
    /// With its creatures and items counted from these places, and perhaps all on one side. An id
    /// of anyone else, such as the foe in whose turn an effect began, becomes the first's.
    fn renumbered(
        &self,
        first_creature: usize,
        first_item: usize,
        side: impl Into<Option<SideId>>,
    ) -> serde_json::Result<Self> {
        let creatures: HashMap<_, _> =
            self.creatures.iter().map(|each| each.identity.id.index()).zip(first_creature..).collect();
        let items: HashMap<_, _> =
            self.items.iter().map(|each| each.make.id.index()).zip(first_item..).collect();
        let (mut value, side) = (serde_json::to_value(self)?, side.into());
        renumber(&mut value, &|kind, old| match kind {
            CreatureId::KIND => creatures.get(&old).copied().unwrap_or(first_creature),
            ItemId::KIND => items.get(&old).copied().unwrap_or(first_item),
            SideId::KIND => side.map_or(old, SideId::index),
            MapId::KIND if side.is_some() => 0,
            _ => old,
        });
        serde_json::from_value(value)
    }
}

fn renumber(value: &mut Value, new: &impl Fn(&str, usize) -> usize) {
    match value {
        Value::Array(values) => values.iter_mut().for_each(|value| renumber(value, new)),
        Value::Object(fields) => fields.iter_mut().for_each(|(key, value)| match value.as_u64() {
            Some(old) => *value = new(key, old as usize).into(),
            None => renumber(value, new),
        }),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        command::Cast,
        script::Script,
        table::Table,
        trial::{Trial, assert_survives_saving},
    };

    fn after_a_fight() -> Campaign {
        let table = Trial::new("extends = 'house'")
            .item("ring", "attunement = true; give = '+1 to ac'")
            .hero("Ana A1", "hp = 30; traits = ['warg']; slots = [2, 2]; holding = ['mace']; carrying = ['ring']; attuned = ['ring']")
            .hero("Ben A3", "base = 'cleric 5'")
            .foe("Ghoul B3", "base = 'ghoul'")
            .foe("Wolf A2", "base = 'wolf'; side = 'party'; training = 4")
            .foe("Mule C1", "base = 'mule'; side = 'party'")
            .table("gold 75; damage Ana 7; damage Mule 99; drop Ana mace; give Ben exhaustion; cast Ben aid Ben; warg Ana Wolf; wait 7h");
        Campaign::of("Ours".into(), table.world(), table.snapshot())
    }

    fn play(campaign: &Campaign, scene: &str, script: &str) -> Table {
        let text = format!("script = '''{}'''\nmap.size = [9, 9]\n{scene}", script.replace(';', "\n"));
        let mut scene = Scene::read(Source::new("next.toml", &text)).unwrap();
        campaign.enter(&mut scene).unwrap();
        let mut table = Table::set(&scene, Some(1));
        Script::parse(&scene, table.world()).unwrap().run(&mut table).unwrap();
        assert_survives_saving(&table);
        table
    }

    #[test]
    fn the_party_brings_its_wounds_items_money_and_running_effects() {
        let table = play(
            &after_a_fight(),
            "hero = [{ name = 'Pregen', at = 'E5', holding = ['club'] }, { name = 'Ben', at = 'H8' }]
             creature = [{ name = 'Wolf', base = 'wolf', at = 'A1', holding = ['spear'] }]",
            "expect Ana hp 23; expect Ana ac 11; expect Ana not holding mace; expect Ana slots 1 1; expect Ben exhaustion 1
             expect Ana at E5; expect Ben at H8; expect Wolf training 4; expect gold 75; expect 'Wolf 2' holding spear
             wait 59m; expect Ana warg Wolf; expect Ben has aid; wait 1m; expect Ana warg none; expect Ben not has aid",
        );
        assert_eq!(table.world().names().map(|(name, _)| name).join(", "), "Ana, Ben, Wolf, Wolf 2");
    }

    #[test]
    fn it_finds_room_in_a_scene_with_no_heroes_and_comes_out_as_it_went_in() {
        let campaign = after_a_fight();
        let table = play(&campaign, "creature = [{ name = 'Orc', at = 'A1' }]", "expect Ana not at A1");
        let rules = table.snapshot().world.rules;
        assert_eq!(
            Campaign::of("Ours".into(), table.world(), table.snapshot()),
            Campaign { rules, ..campaign }
        );
    }

    #[test]
    fn its_file_reads_back_and_a_damaged_newer_or_foreign_one_is_left_alone() {
        let (campaign, folder) = (after_a_fight(), tempfile::tempdir().unwrap());
        let path = folder.path().join("ours.campaign");
        campaign.save(&path).unwrap();
        let text = Source::read(&path).unwrap().text;
        let read = |text: &str| Campaign::read(&Source::new("c", text));
        assert_eq!(read(&text).unwrap(), campaign);
        assert!(read(&text[..900]).unwrap_err().cause.contains("damaged"));
        assert!(read(&text.replace("\"format\": 1", "\"format\": 2")).unwrap_err().cause.contains("newer"));
        std::fs::write(&path, "notes").unwrap();
        assert!(campaign.save(&path).is_err());
    }
}
