//! `crafting`: days and gold by rarity. The figures are the SRD 5.2's.

use itertools::Itertools;

use crate::{
    battle::{Battlefield, Creature, Item, LastCheck, Lookup},
    command::{Activity, CreatureId},
    content::{RuleSet, Seconds, Skill},
    names::{Name, fold},
    rules::{Refusal, Verdict, base::downtime, hooks::Rulebook, require, then},
};

const DAYS_AND_GOLD: [(u32, u32); 5] = [(5, 50), (10, 200), (50, 2000), (125, 20_000), (250, 100_000)];

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.crafting {
        book.hooks.activities.push(|field, activity| match activity {
            Activity::Craft { item, crew, part } => Some(craft(field, item, crew, *part)),
            _ => None,
        });
    }
}

fn is_qualified(who: Creature) -> bool {
    let is_a_kit = |item: Item| ["tools", "supplies"].iter().any(|word| item.name().folded().ends_with(word));
    who.mind().skills.contains(Skill::Arcana) || who.items().any(is_a_kit)
}

fn craft(field: Battlefield, item: &Name, crew: &[CreatureId], part: u32) -> Verdict {
    let crew = crew.iter().unique().map(|&who| field.creature(who)).collect_vec();
    for &who in &crew {
        downtime::must_be_able(who)?;
        require(is_qualified(who), who, "has neither artisan's tools nor Arcana")?;
    }
    let (name, kind) = downtime::ware(field, item)?;
    let rarity = kind
        .rarity
        .ok_or_else(|| Refusal::Because(name.clone(), "has no rarity, so is no magic item to craft"))?;
    let (whole_days, whole_gold) = DAYS_AND_GOLD[rarity as usize];
    let (share, half) = if kind.consumable { (2, " ÷ 2 for a consumable") } else { (1, "") };
    let (days, gold) =
        ((whole_days / share / crew.len().max(1) as u32).max(1), (whole_gold / share).saturating_add(part));
    downtime::must_afford(field, gold)?;

    let workings = vec![
        format!("{whole_days} days ({}){half} ÷ {} at work = {days}", fold(rarity.into()), crew.len()),
        format!(
            "{whole_gold} gp{half}{} = {gold}",
            if part > 0 { format!(" + {part} for the creature's part") } else { String::new() }
        ),
    ];
    let first = crew.first().ok_or(Refusal::Rule("crafting needs a worker"))?.id;
    then(move |ctx| {
        let result =
            LastCheck { success: Some(true), days: Some(days), gp: Some(gold), ..LastCheck::default() };
        downtime::reckon(ctx, format!("Crafting the {name}"), format!("{days} days"), workings, result);
        downtime::pay(ctx, gold);
        downtime::produce(ctx, first, name, kind);
        downtime::spend_time(ctx, Seconds::DAY * days.into())
    })
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    #[test]
    fn it_takes_tools_a_rarity_and_whatever_money_is_kept() {
        Trial::new("crafting = true").item("cloak", "rarity = 'uncommon'").hero("Ana A1", "carrying = [\"smith's tools\"]").logs(
            "refuse craft mace Ana; gold 249; refuse craft cloak Ana --part 50; gold 300; craft cloak Ana Ana --part 50
             expect last days 10; expect last gp 250; expect gold 50; drop Ana cloak; gold none; craft cloak Ana",
            &["The party has 50 gp"],
        );
    }
}
