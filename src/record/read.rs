//! Reading a record back, as far as it is whole.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

use super::{FORMAT, Header, Opening, Record};
use crate::{
    battle::{ItemId, Snapshot},
    command::{CreatureId, SideId},
    files::{Fault, Source},
    grid::MapId,
};

pub fn is_record(source: &Source) -> bool {
    source
        .text
        .trim_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with("\"wargrid\""))
}

impl Record {
    /// Every entry up to the first damaged line, and what is wrong with that line.
    pub fn read(source: &Source) -> Result<(Self, Option<Fault>), Fault> {
        let mut lines = (1..).zip(source.text.lines()).filter(|(_, line)| !line.trim().is_empty());
        let (first, header) = lines
            .next()
            .filter(|_| is_record(source))
            .ok_or_else(|| Fault::new(&source.path, "this is not a Wargrid record"))?;
        let mut record =
            Self::new(read_opening(header).map_err(|cause| Fault::on_line(&source.path, first, cause))?);
        for (number, line) in lines {
            let entry = read_checked(line, &record.opening.state);
            if let Err(cause) = entry.and_then(|entry| record.push(entry).map_err(|error| error.to_string()))
            {
                return Ok((
                    record,
                    Some(Fault::on_line(&source.path, number, format!("this line is damaged: {cause}"))),
                ));
            }
        }
        Ok((record, None))
    }
}

fn read_opening(line: &str) -> Result<Opening, String> {
    let damaged = |error| format!("the record's opening is damaged: {error}");
    let Header::<IgnoredAny> { format, .. } = parse(line).map_err(damaged)?;
    if format != FORMAT {
        return Err(format!("record format {format} needs a newer Wargrid; this one reads format {FORMAT}"));
    }
    let Header::<Opening> { opening, .. } = parse(line).map_err(damaged)?;
    let state = &opening.state;
    read_checked::<IgnoredAny>(line, state).map_err(damaged)?;
    let in_order =
        state.creatures.iter().enumerate().all(|(index, creature)| creature.identity.id.index() == index)
            && state.items.iter().enumerate().all(|(index, item)| item.make.id.index() == index);
    if !in_order || state.world.boards.is_empty() {
        return Err(damaged("its lists do not fit together".into()));
    }
    Ok(opening)
}

fn parse<T: DeserializeOwned>(line: &str) -> Result<T, String> {
    // The position that serde adds counts from this line alone, and would mislead.
    serde_json::from_str(line).map_err(|error| error.to_string().replace(" at line 1 column", " at column"))
}

fn read_checked<T: DeserializeOwned>(line: &str, state: &Snapshot) -> Result<T, String> {
    let counts = [
        (CreatureId::KIND, state.creatures.len()),
        (ItemId::KIND, state.items.len()),
        (SideId::KIND, state.world.sides.len()),
        (MapId::KIND, state.world.boards.len()),
    ];
    let value = parse(line)?;
    check_ids(&value, &counts)?;
    T::deserialize(value).map_err(|error| error.to_string())
}

/// Playback trusts its ids, so each must name something that the battle has.
fn check_ids(value: &Value, counts: &[(&str, usize)]) -> Result<(), String> {
    match value {
        Value::Array(values) => values.iter().try_for_each(|value| check_ids(value, counts)),
        Value::Object(fields) => fields.iter().try_for_each(|(key, value)| {
            match (value.as_u64(), counts.iter().find(|(kind, _)| kind == key)) {
                (Some(index), Some(&(kind, count))) if index >= count as u64 => {
                    Err(format!("there is no {kind} {index}"))
                }
                _ => check_ids(value, counts),
            }
        }),
        _ => Ok(()),
    }
}
