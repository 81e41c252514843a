//! A line split into words, read one meaning at a time.

use std::{fmt::Display, iter::Peekable, str::FromStr, vec};

use super::{Command, CreatureId, Part, SideId};
use crate::{
    grid::{BadSquare, MapId, Place},
    names::{Name, UnknownName, fold, look_up},
};

/// Room for one edit of every creature in a full scene, joined with `&`.
const LONGEST_LINE_KILOBYTES: usize = 256;

/// Who can be named.
pub trait Cast {
    fn names(&self) -> impl Iterator<Item = (&Name, CreatureId)>;
    fn side_names(&self) -> impl Iterator<Item = (&Name, SideId)>;
    fn map_names(&self) -> impl Iterator<Item = (&Name, MapId)>;
    fn name_of(&self, who: CreatureId) -> &Name;

    /// "melee party"
    fn part_name(&self, part: Part) -> String {
        self.side_names()
            .filter(|&(_, side)| side == part.side)
            .map(|(side, _)| format!("{} {side}", part.phase))
            .collect()
    }

    /// "B2" on the first map, and "cavern:B2" on another.
    fn place_name(&self, Place { map, square }: Place) -> String {
        self.further_map(map).map_or_else(|| square.to_string(), |name| format!("{name}:{square}"))
    }

    /// The name of any map but the first, which goes without saying.
    fn further_map(&self, map: MapId) -> Option<&Name> {
        self.map_names().skip(1).find(|&(_, id)| id == map).map(|(name, _)| name)
    }
}

pub fn read_place<'a>(
    text: &str,
    maps: impl Iterator<Item = (&'a Name, MapId)>,
) -> Result<Place, SyntaxError> {
    let (map, square) = match text.rsplit_once(':') {
        Some((name, square)) => (look_up("map", name, maps)?, square),
        None => (MapId::default(), text),
    };
    Ok(Place { map, square: square.parse().map_err(|error: BadSquare| SyntaxError(error.to_string()))? })
}

/// A line that means nothing, as against one that the rules refuse.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SyntaxError(pub String);

impl From<UnknownName> for SyntaxError {
    fn from(unknown: UnknownName) -> Self {
        Self(unknown.to_string())
    }
}

/// A kind of name that only the rules can look up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Noun {
    #[strum(to_string = "an item")]
    Item,
    #[strum(to_string = "a new item")]
    Equipment,
    #[strum(to_string = "a weapon")]
    Weapon,
    #[strum(to_string = "a spell")]
    Spell,
    #[strum(to_string = "an action")]
    Action,
    #[strum(to_string = "a spell or effect")]
    Effect,
    #[strum(to_string = "a monster")]
    Monster,
    #[strum(to_string = "a creature or square")]
    Target,
    #[strum(to_string = "a door's square, or a thing")]
    Thing,
}

/// What would have come next, where a line ends.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub what: String,
    pub options: Vec<String>,
    pub noun: Option<Noun>,
    /// The first creature that the line names.
    pub subject: Option<CreatureId>,
}

pub struct Words<'a, C> {
    rest: Peekable<vec::IntoIter<String>>,
    pub cast: &'a C,
    /// The line is still being typed, so reading goes on into whatever is optional.
    is_open: bool,
    pub wanted: Wanted,
}

impl<'a, C: Cast> Words<'a, C> {
    /// Splits as a shell does, so `#` starts a comment and quotes keep a name together.
    pub fn split(line: &str, cast: &'a C) -> Result<Self, SyntaxError> {
        if line.len() > LONGEST_LINE_KILOBYTES << 10 {
            return Err(SyntaxError(format!("a line is at most {LONGEST_LINE_KILOBYTES} KB long")));
        }
        let words = shlex::split(&line.replace(char::is_whitespace, " "))
            .ok_or_else(|| SyntaxError("a quotation mark is never closed".into()))?;
        Ok(Self { rest: words.into_iter().peekable(), cast, is_open: false, wanted: Wanted::default() })
    }

    pub fn still_being_typed(self) -> Self {
        Self { is_open: true, ..self }
    }

    /// Whether this command has no more.
    pub fn is_empty(&mut self) -> bool {
        self.rest.peek().map_or(!self.is_open, |next| next == Command::AND)
    }

    /// Says what the next word could be.
    pub fn offer(&mut self, options: impl IntoIterator<Item: Display>) {
        if self.rest.peek().is_none() {
            self.wanted.options.extend(options.into_iter().map(|option| option.to_string()));
        }
    }

    /// Passes over the next word if it is this one.
    pub fn skip(&mut self, word: &str) -> bool {
        self.rest.next_if(|next| fold(next) == fold(word)).is_some()
    }

    pub fn word(&mut self, what: &str) -> Result<String, SyntaxError> {
        self.rest.next().ok_or_else(|| {
            what.clone_into(&mut self.wanted.what);
            SyntaxError(format!("the line ends where {what} should be"))
        })
    }

    pub fn keyword<T: FromStr<Err: Display> + Display + strum::VariantArray>(
        &mut self,
        what: &str,
    ) -> Result<T, SyntaxError> {
        self.offer(T::VARIANTS);
        self.parse(what)
    }

    pub fn name(&mut self, noun: Noun) -> Result<Name, SyntaxError> {
        self.wanted.noun = self.rest.peek().is_none().then_some(noun);
        self.parse(&noun.to_string())
    }

    /// The next word as a type that explains its own errors.
    pub fn parse<T: FromStr<Err: Display>>(&mut self, what: &str) -> Result<T, SyntaxError> {
        self.word(what)?.parse().map_err(|error: T::Err| SyntaxError(error.to_string()))
    }

    pub fn number<T: FromStr>(&mut self, what: &str) -> Result<T, SyntaxError> {
        let word = self.word(what)?;
        word.parse().map_err(|_| SyntaxError(format!("\"{word}\" is not {what}")))
    }

    pub fn one_of<N: Display, T>(
        &mut self,
        what: &'static str,
        known: impl IntoIterator<Item = (N, T)>,
    ) -> Result<T, SyntaxError> {
        let mut known = known.into_iter();
        self.offer(known.by_ref().map(|(name, _)| name));
        Ok(look_up(what, &self.word(&format!("the {what}"))?, known)?)
    }

    pub fn creature(&mut self) -> Result<CreatureId, SyntaxError> {
        self.one_of("creature", self.cast.names()).inspect(|&who| _ = self.wanted.subject.get_or_insert(who))
    }

    pub fn side(&mut self) -> Result<SideId, SyntaxError> {
        self.one_of("side", self.cast.side_names())
    }

    pub fn part(&mut self) -> Result<Part, SyntaxError> {
        Ok(Part { phase: self.keyword("a phase")?, side: self.side()? })
    }

    pub fn map(&mut self) -> Result<MapId, SyntaxError> {
        self.one_of("map", self.cast.map_names())
    }

    pub fn among<'w>(
        &mut self,
        what: &'static str,
        words: impl IntoIterator<Item = &'w str>,
    ) -> Result<&'w str, SyntaxError> {
        self.one_of(what, words.into_iter().map(|word| (word, word)))
    }

    pub fn place(&mut self) -> Result<Place, SyntaxError> {
        read_place(&self.word("a square")?, self.cast.map_names())
    }

    pub fn optional<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<Option<T>, SyntaxError> {
        if self.is_empty() { Ok(None) } else { read(self).map(Some) }
    }

    /// One or more, to the end of the line.
    pub fn several<T>(
        &mut self,
        read: impl Fn(&mut Self) -> Result<T, SyntaxError>,
    ) -> Result<Vec<T>, SyntaxError> {
        let mut all = vec![read(self)?];
        while !self.is_empty() {
            all.push(read(self)?);
        }
        Ok(all)
    }

    /// The rest of the line as one name, so that the last name needs no quotes.
    pub fn last_name(&mut self, noun: Noun) -> Result<Name, SyntaxError> {
        let mut text = self.name(noun)?.to_string();
        while let Some(word) = self.rest.next_if(|next| next != Command::AND) {
            text.extend([" ", &word]);
        }
        text.parse().map_err(|cause: &str| SyntaxError(cause.into()))
    }

    pub fn finish<T>(mut self, meaning: T) -> Result<T, SyntaxError> {
        match self.rest.next() {
            Some(extra) => Err(SyntaxError(format!("\"{extra}\" is one word too many"))),
            None => Ok(meaning),
        }
    }
}
