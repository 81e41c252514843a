//! `dragonglass`: it shatters the vulnerable, and a critical hit sends the shards flying.

use itertools::Itertools;

use crate::{
    battle::{Battlefield, Event, Lookup, Outcome},
    content::{Ability, ItemKind, Property, RuleSet},
    grid::Feet,
    rules::{
        Blow, Ctx, Flow,
        base::{attack::Strike, damage, dying, hands, rolls},
        hooks::Rulebook,
        powers::facts::Facts,
    },
};

pub const VULNERABLE: &str = "dragonglass vulnerable";
const SHARDS_FLY: Feet = Feet(15);

pub(super) fn install(book: &mut Rulebook, rules: &RuleSet) {
    if rules.dragonglass {
        book.hooks.instead_of_damage.push(shatter);
        book.hooks.aiming.push(|field, blow| {
            blow.instead_of_damage = shatters(field, blow).then_some("Dragonglass shatters it")
        });
    }
}

fn shatters(field: Battlefield, blow: &Blow) -> bool {
    blow.item.is_some_and(|item| field.item(item).kind().has(Property::Dragonglass))
        && field.creature(blow.target).stats().has_trait(VULNERABLE)
}

fn shatter(ctx: &mut Ctx, Strike { blow, outcome, .. }: &Strike) -> Flow<bool> {
    if !shatters(ctx.field(), blow) {
        return Ok(false);
    }
    let shards = (*outcome == Outcome::Critical).then_some(SHARDS_FLY);
    ctx.emit(Event::Shattered { who: blow.target, shards });
    dying::die(ctx, blow.target, "shattered");
    // As with Disintegrate, only what is magical is left.
    hands::drop_all(ctx, blow.target, ItemKind::is_magical)?;
    if shards.is_some() {
        spray(ctx, blow)?;
    }
    Ok(true)
}

fn spray(ctx: &mut Ctx, blow: &Blow) -> Flow {
    let (field, centre) = (ctx.field(), ctx.creature(blow.target).space());
    let near = field.living().filter(|who| field.reaches(SHARDS_FLY, centre, who.space()));
    let near = near.map(|who| who.id).collect_vec();
    if near.is_empty() {
        return Ok(());
    }
    let dealt = damage::roll(ctx, blow.who, blow.damage.clone(), None)?;
    let mut victims = Vec::new();
    for who in near {
        let saved = rolls::save(ctx, who, Ability::Dex, 10 + blow.attack_bonus, "the shards")?;
        let share = if saved { damage::halved(&dealt) } else { dealt.clone() };
        victims.push((who, share));
    }
    damage::hurt_together(ctx, victims, &Facts::default()).map(drop)
}

#[cfg(test)]
mod tests {
    use crate::trial::Trial;

    const WIGHT: &str = "hp = 200; traits = ['dragonglass-vulnerable']";

    fn hunt(switches: &str) -> Trial {
        Trial::new(switches)
            .hero("Ana A1", "hp = 30; holding = ['dragonglass dagger', 'mace']")
            .foe("Wight B1", WIGHT)
    }

    #[test]
    fn only_dragonglass_shatters_and_only_the_vulnerable() {
        hunt("dragonglass = true").foe("Orc A2", "hp = 50").logs(
        "dice Ana attack 15 15 15; dice Ana damage 1 1; attack Ana Orc; expect Orc hp 49; attack Ana Wight mace; expect Wight hp 199
         attack Ana Wight; expect Wight life dead; expect Ana hp 30",
        &["Dragonglass: Wight shatters, with no damage roll"],
    );
        hunt("").run("dice Ana attack 15; attack Ana Wight; expect Wight life up");
    }

    #[test]
    fn shards_hurt_like_one_ordinary_hit_and_shatter_nobody() {
        let trial =
            hunt("dragonglass = true, critical-hits = 'plus-maximum'").rows(".....#. ###.### .......");
        trial.foe("Other E1", WIGHT).foe("Sheltered B3", "").run(
            "dice Ana attack 20; dice Ana damage 3; dice Ana save 12; dice Other save 11; attack Ana Wight
         expect Ana hp 29; expect Other hp 197; expect Sheltered hp 10",
        );
    }
}
