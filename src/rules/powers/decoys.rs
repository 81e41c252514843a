//! Illusory doubles, by Mirror Image's figures.

use super::{influence, statuses, tally};
use crate::{
    battle::{Regained, Status},
    command::Purpose,
    content::{Ability, Rating},
    dice::Dice,
    rules::{Blow, Ctx, Flow, base::sight},
};

/// The d20 that turns an attack to one of one, two, or three doubles.
const NEEDED: [u16; 3] = [11, 8, 6];

/// Whether an attack that came to `total` was made on a double instead.
pub fn draw(ctx: &mut Ctx, blow: &Blow, total: i32) -> Flow<bool> {
    let (attacker, target) = (ctx.creature(blow.who), ctx.creature(blow.target));
    let doubles = |status: &Status| influence::rating_in(&status.gives.give, Rating::Decoys).0;
    let Some(status) = target.statuses().iter().find(|status| doubles(status) > 0) else { return Ok(false) };
    if sight::sees_through_illusions(attacker, target) || !sight::sees(attacker, target) {
        return Ok(false);
    }
    let (id, casting, name, ac) =
        (status.id, status.origin.casting, status.gives.name.clone(), 10 + target.modifier(Ability::Dex));
    let left = doubles(status).saturating_sub(tally::spent(target, name.folded())).max(1);
    let (die, needed) =
        (ctx.roll(blow.target, Purpose::Bonus, Dice::new(1, 20))?, NEEDED[left.min(3) as usize - 1]);
    let outcome = match (die[0] >= needed, total >= ac) {
        (false, _) => "the attack finds the real one".into(),
        (true, false) => format!("the attack misses a double, of AC {ac}"),
        (true, true) => format!("the attack destroys a double, leaving {}", left - 1),
    };
    ctx.note(format!("{}: d20 {die} against {needed}, so {outcome}", name.title()));
    if die[0] >= needed && total >= ac {
        tally::spend(ctx, blow.target, name, 1, Some(Regained::With(casting)));
        if left == 1 {
            statuses::end(ctx, blow.target, id, "no doubles are left")?;
        }
    }
    Ok(die[0] >= needed)
}
