//! Dice and sums, written out.

use itertools::Itertools;

use crate::{
    battle::{Armor, DamagePart, DamageRoll, Discharge},
    dice::{D20Roll, D20Test, Dice, Edge, Faces},
};

/// " + 3", " − 1", or nothing for 0.
fn plus(value: i32) -> String {
    match value {
        0 => String::new(),
        1.. => format!(" + {value}"),
        _ => format!(" − {}", value.unsigned_abs()),
    }
}

/// "d20 [8] + 5 = 13"
pub fn d20(roll: &D20Roll) -> String {
    if let Some(cause) = &roll.test.doomed {
        return format!("fails outright ({cause})");
    }
    format!(
        "d{} {}{} = {}",
        roll.test.dice().sides,
        roll.faces,
        plus(roll.test.modifiers.total()),
        roll.total()
    )
}

/// Where a roll's modifiers and its second die came from.
pub fn reasons(test: &D20Test) -> Vec<String> {
    if test.doomed.is_some() {
        return Vec::new();
    }
    let list = |title: &str, sources: &[_]| {
        (!sources.is_empty()).then(|| format!("{title}: {}", sources.iter().join(", ")))
    };
    let modifiers = (!test.modifiers.is_empty()).then(|| test.modifiers.to_string());
    let cancelled =
        (test.edge() == Edge::Even && !test.advantage.is_empty()).then(|| "The two cancel out".to_owned());
    [modifiers, list("Advantage", &test.advantage), list("Disadvantage", &test.disadvantage), cancelled]
        .into_iter()
        .flatten()
        .collect()
}

/// "Ana: d20 [8] + 2 = 10 (DEX +2)"
pub fn rolled(heading: String, roll: &D20Roll) -> String {
    let reasons = reasons(&roll.test);
    let reasons = if reasons.is_empty() { String::new() } else { format!(" ({})", reasons.join("; ")) };
    format!("{heading}: {}{reasons}", d20(roll))
}

/// "AC 13, flanked −2"
pub fn armor_class(armor: &Armor) -> String {
    let modifiers = (!armor.modifiers.is_empty()).then(|| armor.modifiers.to_string());
    [format!("AC {}", armor.base)].into_iter().chain(modifiers).join(", ")
}

/// "1d8 + 3 slashing", before the roll.
pub fn damage_formula(part: &DamagePart) -> String {
    let bonus = part.modifiers.total().saturating_add(part.dice.bonus.into());
    match part.dice.count {
        0 => format!("{}{}", bonus.max(0), nature(part)),
        count => format!("{}{}{}", Dice::new(count, part.dice.sides), plus(bonus), nature(part)),
    }
}

/// " fire", or " piercing (sneak attack)".
fn nature(part: &DamagePart) -> String {
    part.kind
        .iter()
        .map(|kind| format!(" {kind}"))
        .chain(part.source.iter().map(|source| format!(" ({source})")))
        .collect()
}

/// "1d8 [5] + 3 STR = 8 slashing"
pub fn damage(roll: &DamageRoll) -> String {
    let (DamagePart { dice, modifiers, .. }, kind) = (&roll.part, nature(&roll.part));
    let rolled = match dice.count {
        0 => dice.bonus.to_string(),
        count => format!("{} {}{}", Dice::new(count, dice.sides), roll.faces, plus(dice.bonus.into())),
    };
    let modifiers = modifiers.iter().map(|each| format!("{} {}", plus(each.value), each.source)).join("");
    if dice.count == 0 && modifiers.is_empty() {
        return format!("{rolled}{kind}");
    }
    format!("{rolled}{modifiers} = {}{kind}", roll.total())
}

/// "d12 [8 × 6] + 5² = 73"
pub fn product<'a>(
    die: &str,
    faces: impl ExactSizeIterator<Item = &'a Faces>,
    scale: &str,
    result: u32,
) -> String {
    let raised = |digit: u8| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0'));
    let power: String = faces.len().to_string().bytes().filter_map(raised).collect();
    let equals = if result == Discharge::CAP { "is capped at" } else { "=" };
    format!("{die} [{}]{scale} + 5{power} {equals} {result}", faces.map(Faces::unbracketed).join(" × "))
}
