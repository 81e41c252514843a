//! Reading a Multiattack into routines.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::prose::{Speaker, meant, regex, sentences};
use crate::{content::Power, dice::Dice};

/// How many, and of which actions.
type Part = (u8, Vec<String>);

#[derive(Clone, Default)]
pub struct Routines {
    all: Vec<Vec<Part>>,
    /// What it may add to any of them.
    extras: Vec<Part>,
    spread: bool,
    pub unread: String,
}

/// As a hydra has heads.
const MANY: u8 = 5;

/// Words that say nothing that the counts and names do not.
const FILLER: &str = "@ it then can make makes attack attacks with its a to and either use uses also if has drawn in form \
    humanoid hybrid bear like alternatively the weapon those other of once";

impl Routines {
    /// `other_forms` are the actions that a shapechanger has only in another shape.
    pub fn read(text: &str, speaker: &Speaker, actions: &[Power], other_forms: &[String]) -> Self {
        let names = actions
            .iter()
            .map(Power::family)
            .chain(other_forms.iter().map(String::as_str))
            .unique()
            .collect_vec();
        let mut routines = Self::default();
        for sentence in sentences(text) {
            let marked = mark(&speaker.plain(sentence), &names);
            let before = routines.all.len();
            if !routines.amend(&marked) && !routines.add(&marked, actions) {
                // A guess at the first sentence is better than no routine, but no later one is trusted.
                routines.all.truncate(if before > 0 { before } else { usize::MAX });
                routines.extras.extend(
                    marked
                        .split_once("can make 1 ")
                        .and_then(|(_, rest)| name_in(rest.split(' ').next()?))
                        .map(|name| (1, vec![name])),
                );
                routines.unread = [routines.unread.as_str(), sentence].join(" ").trim().to_owned();
            }
        }
        let is_its_own = |name: &String| actions.iter().any(|action| action.family() == name);
        routines.all.iter_mut().flatten().for_each(|(_, names)| names.retain(is_its_own));
        routines.all.retain(|parts| !parts.is_empty() && parts.iter().all(|(_, names)| !names.is_empty()));
        routines
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.all.iter().flatten().chain(&self.extras).flat_map(|(_, names)| names)
    }

    pub fn written(&self) -> impl Iterator<Item = String> {
        let part = |(count, names): &Part| {
            format!("{}{}", if *count > 1 { format!("{count} ") } else { String::new() }, names.join(" or "))
        };
        let ending = if self.spread { ", at different targets" } else { "" };
        self.all.iter().map(move |parts| self.extras.iter().chain(parts).map(part).join(" + ") + ending)
    }

    /// A sentence that changes what has been said already.
    fn amend(&mut self, sentence: &str) -> bool {
        static EXTRA: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"^@ (?:can use its|uses) <([^>]+)>(?: if it can)?$|^if .* can also (?:use its|make a) <([^>]+)>(?: once| attack)$",
            )
        });
        static INSTEAD: LazyLock<Regex> = LazyLock::new(|| {
            regex(
                r"^(?:when its <[^>]+> is available )?it can (?:(?:use|make 1) (?:its |the )?<([^>]+)>(?: attack)? (?:in place|instead) of (.*)|replace (1 of those attacks) with a <([^>]+)> attack)$",
            )
        });
        if let Some(found) = EXTRA.captures(sentence) {
            self.extras
                .extend(found.get(1).or(found.get(2)).map(|name| (1, vec![name.as_str().replace('_', " ")])));
        } else if let Some(found) = INSTEAD.captures(sentence) {
            let [new, old] =
                [[1, 4], [2, 3]].map(|[a, b]| found.get(a).or(found.get(b)).map_or("", |text| text.as_str()));
            self.allow_instead(&new.replace('_', " "), old);
        } else if sentence == "it can't make both attacks against the same target" {
            self.spread = true;
        } else {
            return false;
        }
        true
    }

    /// `old` is such as "1 <longsword> attack", "its 2 <claw> attacks" or "any melee attack".
    fn allow_instead(&mut self, new: &str, old: &str) {
        let named = old.split(' ').filter_map(name_in).collect_vec();
        for (parts, place) in
            self.all.clone().iter().flat_map(|parts| (0..parts.len()).map(move |place| (parts, place)))
        {
            let (count, names) = &parts[place];
            if !named.is_empty() && !names.iter().any(|name| named.contains(name)) {
                continue;
            }
            let mut amended = parts.clone();
            if old.starts_with("any") {
                self.all
                    .iter_mut()
                    .flatten()
                    .filter(|(_, names)| !names.iter().contains(&new.to_owned()))
                    .for_each(|(_, names)| names.push(new.into()));
                return;
            }
            amended[place].0 = if old.starts_with("its 2") { 0 } else { count - 1 };
            amended.push((1, vec![new.into()]));
            amended.retain(|&(count, _)| count > 0);
            self.all.push(amended);
        }
    }

    /// Each name takes the last number before it. After "or", one with a number of its own begins
    /// another routine, and one without is another way to fill the same place.
    fn add(&mut self, sentence: &str, actions: &[Power]) -> bool {
        let weapons = |wanted: fn(&Power) -> bool| {
            actions
                .iter()
                .filter(|action| action.is_weapon() && wanted(action))
                .map(|action| action.family().to_owned())
                .unique()
                .collect_vec()
        };
        let (head, limit) = sentence
            .split_once(" only 1 of which can be ")
            .map_or((sentence, None), |(head, rest)| (head, rest.split(' ').find_map(name_in)));
        let (head, all_different) =
            head.strip_suffix(" each 1 with a different weapon").map_or((head, false), |head| (head, true));
        let head = head.replace("each of which it can replace with 1 use of", "or").replace("> twice", ">*");
        let is_named = head.contains('<');
        let (mut routines, mut count, mut after_or, mut is_understood) =
            (vec![Vec::<Part>::new()], None, false, true);
        for word in head.split(' ') {
            // A number that is rolled, or that changes, is given as its most and left to the GM.
            let most = word
                .parse::<Dice>()
                .ok()
                .filter(|dice| dice.count > 0)
                .map(|dice| dice.highest_faces().min(8) as u8)
                .or((word == "many").then_some(MANY));
            is_understood &= most.is_none();
            let names = match (word, most.map_or(word.parse::<u8>(), Ok)) {
                (_, Ok(number)) => {
                    count = Some(number);
                    continue;
                }
                ("or", _) => {
                    after_or = true;
                    continue;
                }
                ("melee", _) if !is_named => {
                    weapons(|action| action.reach.is_some() || action.range.is_none())
                }
                ("ranged", _) if !is_named => weapons(|action| action.range.is_some()),
                ("attacks", _) if !is_named && count.is_some() => weapons(|_| true),
                _ => Vec::from_iter(name_in(word)),
            };
            count = if word.ends_with('*') { Some(2) } else { count };
            match (
                names.is_empty(),
                std::mem::take(&mut after_or),
                routines.last_mut().and_then(|parts| parts.last_mut()),
            ) {
                (true, was_after_or, _) => {
                    after_or = was_after_or;
                    is_understood &= FILLER.split(' ').chain(["melee", "ranged"]).contains(&word);
                }
                (false, true, Some((_, last))) if count.is_none() => last.extend(names),
                (false, true, Some(_)) => routines.push(vec![(count.take().unwrap_or(1), names)]),
                (false, ..) => routines
                    .last_mut()
                    .into_iter()
                    .for_each(|parts| parts.push((count.take().unwrap_or(1), names.clone()))),
            }
        }
        for parts in routines {
            self.all.extend(match (&parts[..], &limit) {
                ([(count, names)], Some(limited)) => {
                    vec![vec![
                        (
                            count.saturating_sub(1),
                            names.iter().filter(|&name| name != limited).cloned().collect(),
                        ),
                        (1, names.clone()),
                    ]]
                }
                ([(count, names)], _) if all_different && names.len() <= 6 => names
                    .iter()
                    .map(|name| (1, vec![name.clone()]))
                    .combinations(usize::from(*count))
                    .collect(),
                _ => vec![parts],
            });
        }
        is_understood
    }
}

/// With no punctuation, and each action as one word in angle brackets.
fn mark(sentence: &str, names: &[&str]) -> String {
    let bare = sentence.replace([',', ':', '(', ')'], " ");
    let (words, mut marked, mut at) = (bare.split_whitespace().collect_vec(), Vec::new(), 0);
    while at < words.len() {
        let longest = (1..=3.min(words.len() - at)).rev().find_map(|length| {
            let phrase = words[at..at + length].join(" ");
            Some((
                length,
                meant(&phrase, names.iter().copied())
                    .filter(|_| !matches!(phrase.as_str(), "attack" | "attacks" | "form"))?,
            ))
        });
        marked.push(
            longest.map_or_else(|| words[at].to_owned(), |(_, name)| format!("<{}>", name.replace(' ', "_"))),
        );
        at += longest.map_or(1, |(length, _)| length);
    }
    marked.join(" ")
}

fn name_in(word: &str) -> Option<String> {
    Some(word.trim_end_matches('*').strip_prefix('<')?.strip_suffix('>')?.replace('_', " "))
}
