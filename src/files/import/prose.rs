//! Rules text, cut into sentences and spelled in one way, so that few phrases cover many monsters.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the tests compile every pattern")
}

/// As they were written.
pub fn sentences(text: &str) -> Vec<&str> {
    static END: LazyLock<Regex> = LazyLock::new(|| regex(r"\.\s+[A-Z]|\n"));
    let cuts = END.find_iter(text).map(|end| end.start() + 1);
    let pieces = [0]
        .into_iter()
        .chain(cuts)
        .chain([text.len()])
        .tuple_windows()
        .map(|(from, to)| text[from..to].trim());
    pieces.filter(|piece| piece.contains(char::is_alphanumeric)).collect()
}

/// Whose stat block a text is from.
pub struct Speaker {
    /// The words of its name and its type.
    words: Vec<String>,
}

impl Speaker {
    pub fn new(name: &str, kind: &str) -> Self {
        let words = [name, kind].into_iter().flat_map(|text| text.split([' ', ',', '/', '(', ')']));
        Self { words: words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect() }
    }

    /// "Sphinx" is an androsphinx's name too.
    fn answers_to(&self, word: &str) -> bool {
        word.len() > 2
            && self
                .words
                .iter()
                .any(|own| word.len() > 4 && own.ends_with(word) || own.split('-').contains(&word))
    }

    /// In lower case, with `@` for the creature itself, digits for numbers, and dice for averages.
    pub fn plain(&self, sentence: &str) -> String {
        static RESPELLINGS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
            let table = [
                ("’", "'"),
                ("[−–]", "-"),
                ("--|—", ": "),
                (r"\s+", " "),
                (r"\d+ \((\d+d\d+) ?(?:([+-]) ?(\d+))?\)", "$1$2$3"),
                (r"[ -](?:feet|foot|ft)\b\.?", " ft"),
                ("ft-", "ft "),
                (r"(\d+) minutes?", "${1}m"),
                (r"(\d+) hours?", "${1}h"),
                (r"(\d+) days?", "${1}d"),
                (
                    r"\b(str)ength|\b(dex)terity|\b(con)stitution|\b(int)elligence|\b(wis)dom|\b(cha)risma",
                    "$1$2$3$4$5$6",
                ),
                ("saving throw", "save"),
                (r"\bmagically ", ""),
                (r"\b(?:she|he)\b", "it"),
                (r"\bone\b", "1"),
                (r"\btwo\b", "2"),
                (r"\bthree\b", "3"),
                (r"\bfour\b", "4"),
                (r"\bfive\b", "5"),
                (r"\bsix\b", "6"),
                (r"\bseven\b", "7"),
                (r"\beight\b", "8"),
                (r"\bten\b", "10"),
            ];
            table.into_iter().map(|(pattern, respelled)| (regex(pattern), respelled)).collect()
        });
        let text = RESPELLINGS.iter().fold(sentence.to_lowercase(), |text, (pattern, respelled)| {
            pattern.replace_all(&text, *respelled).into_owned()
        });
        let mut words: Vec<String> = Vec::new();
        for word in text.trim_matches(['.', ' ']).split(' ') {
            let stem = word.trim_end_matches([',', '.', ';', ':', ')']).trim_end_matches("'s");
            match words.last_mut() {
                Some(last) if matches!(last.as_str(), "the" | "this" | "@") && self.answers_to(stem) => {
                    *last = format!("@{}", &word[stem.len()..])
                }
                _ => words.push(word.to_owned()),
            }
        }
        words.join(" ")
    }
}

/// Which of some actions a word or two means: "claws" may be "claw", and "sting" "tail stinger".
pub fn meant<'a>(word: &str, actions: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    let singular = |name: &'a str| name.trim_end_matches('s');
    let word = word.trim_end_matches('s');
    actions
        .clone()
        .find(|&name| singular(name) == word)
        .or_else(|| actions.into_iter().find(|&name| singular(name).ends_with(&format!(" {word}"))))
}
