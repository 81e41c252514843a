//! A fight as a Markdown page.

use itertools::Itertools;

use super::{Score, Summary};
use crate::{
    battle::{Life, Lookup, Progress},
    log::{Card, Tone, worth_telling},
    record::Timeline,
    view::{Audience, Reel, View},
};

/// The figures give away hit points and dice, so only the GM's report has them.
pub fn report(timeline: &Timeline, audience: Audience) -> String {
    let view = View::new(audience, &Reel::whole(timeline));
    let (world, round) = (view.world(), view.world().fight().round);
    let result = match world.fight().progress {
        Progress::NotBegun => "No fight began".into(),
        Progress::On => format!("The fight is in round {round}"),
        Progress::Over { winner: None } => format!("The fight ended in round {round}"),
        Progress::Over { winner: Some(side) } => {
            format!("Victory for {} in round {round}", text(world.side_name(side)))
        }
    };
    let heading = format!(
        "# {}\n\n{result}, under the {} rules.",
        text(&timeline.opening.name),
        text(&world.rules().name)
    );
    let figures = (audience == Audience::Gm).then(|| figures(&Summary::of(timeline)));
    let log = format!("## Log\n{}", worth_telling(view.cards()).map(card).join("\n"));
    [heading].into_iter().chain(figures).chain([log]).join("\n\n") + "\n"
}

fn figures(summary: &Summary) -> String {
    let world = summary.world();
    let mut damage = summary.ranking().map(|(who, Score { dealt, taken, attacks, hits, criticals })| {
        let who = world.creature(who);
        let end = match who.health().life {
            _ if !who.is_present() => "gone".into(),
            Life::Up => format!("{} HP", who.health().hp),
            life => life.to_string(),
        };
        let (name, side) = (text(who.name()), text(world.side_name(who.side())));
        format!("| {name} | {side} | {dealt} | {taken} | {hits} of {attacks} | {criticals} | {end} |")
    });
    let mut sides = summary.by_side().map(|(side, fortunes)| {
        let at =
            |command| fortunes.hit_points.iter().rfind(|point| point.0 <= command).map_or(0, |point| point.1);
        let course =
            summary.rounds.iter().map(|&(_, command)| at(command)).chain([at(usize::MAX)]).join(" → ");
        format!("| {} | {course} | {} |", text(world.side_name(side)), fortunes.luck.in_words())
    });
    format!(
        "## Damage\n\n| Creature | Side | Dealt | Taken | Hits | Criticals | At the end |\n|---|---|--:|--:|--:|--:|---|\n{}\n\n\
         ## Sides\n\n| Side | Hit points as each round began, and at the end | Dice |\n|---|---|---|\n{}",
        damage.join("\n"),
        sides.join("\n")
    )
}

fn card(card: &Card) -> String {
    let (title, lines) =
        (text(&card.title), card.lines.iter().map(|line| format!("\n  - {}", text(line))).join(""));
    match (card.tone, card.verdict.as_str()) {
        (Tone::Heading, _) => format!("\n### {title}\n"),
        (Tone::Turn | Tone::Phase, _) => format!("\n**{title}**\n"),
        (_, "") => format!("- {title}{lines}"),
        (_, verdict) => format!("- {title}: **{}**{lines}", text(verdict)),
    }
}

/// Whatever it holds, it is shown as written, on one line.
fn text(words: impl ToString) -> String {
    let mut escaped = String::new();
    for letter in words.to_string().replace(char::is_control, " ").split_whitespace().join(" ").chars() {
        let opens_a_list = "+-.)".contains(letter) && escaped.chars().all(|earlier| earlier.is_ascii_digit());
        let makes_a_link =
            letter == '/' && escaped.ends_with(':') || letter == '.' && escaped.ends_with("www");
        if opens_a_list || makes_a_link || r"\`*_[]<>|#&~$@".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trial::Trial;

    #[test]
    fn names_stay_text() {
        assert_eq!(text("<b>|*x*|</b>\n# [a](http://b)"), r"\<b\>\|\*x\*\|\</b\> \# \[a\](http:\//b)");
        assert_eq!(["1. one", "- two", "Orc 2."].map(text), [r"1\. one", r"\- two", "Orc 2."]);
    }

    #[test]
    fn the_gms_report_has_the_figures_and_the_players_has_only_what_they_saw() {
        let trial = Trial::new("")
            .hero("Ana A1", "")
            .foe("O|rc B1", "hp = 77")
            .foe("Imp E5", "conditions = ['hidden']");
        let table = trial.table("start; dice Ana attack 19; attack Ana 'O|rc'");
        let [whole, seen] = [Audience::Gm, Audience::party(table.world())]
            .map(|audience| report(table.record().timeline(), audience));
        assert!(
            whole.contains(r"| O\|rc | foes | 0 | 1 | 0 of 0 | 0 | 76 HP |")
                && whole.contains("| foes | 87 → 86 |"),
            "{whole}"
        );
        assert!(
            seen.contains(r"- Ana attacks O\|rc: **Hit, 1**")
                && !seen.contains("76")
                && !seen.contains("Imp"),
            "{seen}"
        );
    }
}
