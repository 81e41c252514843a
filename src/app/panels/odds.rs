//! The Odds tab, and the bar that stands for it under the other tabs.

use bevy::ecs::world::World;
use bevy_egui::egui::{self, Align2, Sense, Ui, vec2};
use egui_plot::{Bar, BarChart};

use super::charts::still_plot;
use crate::{
    app::{odds::Odds, stage::Stage, theme::*, widgets::*},
    battle::{Creature, Lookup},
    command::Cast,
    odds::{self, Chance, Estimate, Tally},
    rules,
};

fn percent(chance: Chance) -> String {
    match (100.0 * chance.share()).round() {
        0.0 if chance.times > 0 => "<1%".into(),
        100.0 if chance.times < chance.out_of => ">99%".into(),
        percent => format!("{percent}%"),
    }
}

/// Dims what follows if it is out of date. With no estimate, it says why.
fn estimate<'o>(ui: &mut Ui, stage: &Stage, odds: &'o Odds) -> Option<&'o Estimate> {
    let excuse = match &odds.estimate {
        _ if !stage.is_for_the_gm() => "Only the GM sees the odds.",
        _ if !odds::is_contested(stage.world()) => "There are odds once two sides are on the map.",
        None => "Working out the odds…",
        Some(estimate) => {
            ui.multiply_opacity(if odds.is_stale { 0.45 } else { 1.0 });
            return Some(estimate);
        }
    };
    ui.label(muted(excuse));
    None
}

/// Returns whether it was clicked.
pub(super) fn show_brief(ui: &mut Ui, stage: &Stage, odds: &Odds) -> bool {
    let size = vec2(ui.available_width(), 40.0);
    let shown = ui.allocate_ui_with_layout(size, egui::Layout::top_down(egui::Align::Min), |ui| {
        ui.set_min_size(size);
        ui.add_space(4.0);
        let (world, Some(Estimate { tally, .. })) = (stage.world(), estimate(ui, stage, odds)) else {
            return;
        };
        let side = rules::party(world).chain(world.living()).map(Creature::side).next().unwrap_or_default();
        let wins = tally.wins(side);
        row(
            ui,
            strong(format!("Won by {}: {}", world.side_name(side), percent(wins)), 13.0),
            muted(format!("± {:.0}", (100.0 * wins.margin()).ceil())),
        );
        shares(ui, world, tally, 8.0);
    });
    ui.interact(shown.response.rect, ui.id().with("odds"), Sense::CLICK)
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
}

pub(super) fn show_whole(ui: &mut Ui, stage: &Stage, odds: &Odds) {
    let (world, Some(Estimate { tally, is_final })) = (stage.world(), estimate(ui, stage, odds)) else {
        return;
    };
    shares(ui, world, tally, 14.0);
    for (name, side) in world.side_names() {
        let label = strong(format!("Won by {name}"), 13.0).color(side_tint(world, side));
        row(ui, label, strong(tally.wins(side).to_string(), 13.0));
    }
    if tally.draws().times > 0 {
        row(ui, muted("Drawn"), muted(tally.draws().to_string()));
    }
    let so_far = if *is_final { "" } else { " so far" };
    ui.label(muted(format!("{} fights from here{so_far}, all played by the computer.", tally.fights)))
        .on_hover_text(
            "It does not hide, grapple, warg or use artifacts. Players who do will beat the odds.",
        );

    ui.separator();
    ui.horizontal(|ui| {
        ui.label(strong("The chance that each", 13.0));
        ui.label(strong("drops", 13.0).color(GOLD));
        ui.label(strong("dies", 13.0).color(RED));
    });
    rules::party(world).for_each(|who| fate(ui, who, tally));

    ui.separator();
    row(ui, strong("The round it ends in", 13.0), muted(format!("{:.1} on average", tally.mean_rounds())));
    rounds(ui, tally);
    ui.label(muted("Squares on the map show where each side falls: the larger, the more often."));
}

/// One bar, divided among the winners. What is left over was drawn.
fn shares(ui: &mut Ui, world: &World, tally: &Tally, height: f32) {
    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
    ui.painter().rect_filled(bar, 4, FAINT);
    let mut left = bar.left();
    for (_, side) in world.side_names() {
        let right = left + bar.width() * tally.wins(side).share() as f32;
        let part = bar.with_min_x(std::mem::replace(&mut left, right)).with_max_x(right);
        ui.painter_at(part).rect_filled(bar, 4, side_tint(world, side));
    }
}

fn fate(ui: &mut Ui, who: Creature, tally: &Tally) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 26.0), Sense::hover());
    let (painter, left) = (ui.painter(), rect.left_center());
    portrait(painter, left + vec2(11.0, 0.0), 11.0, who);
    fitted(painter, left + vec2(28.0, 0.0), Align2::LEFT_CENTER, who.name().as_str(), bold(12.5), TEXT, 84.0);
    for (chance, down, colour) in [(tally.drops(who.id), -6.5, GOLD), (tally.dies(who.id), 6.5, RED)] {
        let bar = egui::Rect::from_min_size(left + vec2(118.0, down - 3.5), vec2(rect.width() - 160.0, 7.0));
        meter(painter, bar, chance.share() as f32, colour);
        painter.text(
            rect.right_center() + vec2(0.0, down),
            Align2::RIGHT_CENTER,
            percent(chance),
            regular(11.0),
            MUTED,
        );
    }
    response.on_hover_ui(|ui| {
        ui.set_width(220.0);
        row(ui, strong(who.name().as_str(), 13.0), muted("on average"));
        row(ui, muted("Loses HP"), muted(format!("{:.1}", tally.mean_hp_lost(who.id))));
        for (resource, mean) in tally.mean_spent(who.id) {
            row(ui, muted(format!("Uses {resource}")), muted(format!("{mean:.2}")));
        }
    });
}

fn rounds(ui: &mut Ui, tally: &Tally) {
    // A few long fights would squeeze all the rest into a corner.
    let is_usual = |&(_, &count): &(&u32, &u64)| count * 500 >= tally.fights;
    let bars = tally.rounds.iter().filter(is_usual).map(|(&round, &count)| {
        Bar::new(round.into(), 100.0 * count as f64 / tally.fights as f64).width(0.8).fill(BLUE)
    });
    let plot = still_plot("rounds", 120.0)
        .show_grid([false, true])
        .x_axis_formatter(|mark, _| mark.value.to_string());
    plot.x_grid_spacer(round_marks)
        .y_grid_spacer(round_marks)
        .y_axis_formatter(|mark, _| format!("{}%", mark.value))
        .show(ui, |plot| plot.bar_chart(BarChart::new("", bars.collect())));
}

/// At most six, on round numbers.
fn round_marks(input: egui_plot::GridInput) -> Vec<egui_plot::GridMark> {
    let (least, most) = input.bounds;
    let step =
        [1.0, 2.0, 5.0, 10.0, 25.0].into_iter().find(|step| (most - least) / step < 6.0).unwrap_or(50.0);
    let values = (0..).map(|count| ((least / step).ceil().max(0.0) + f64::from(count)) * step);
    values
        .take_while(|&value| value <= most)
        .map(|value| egui_plot::GridMark { value, step_size: 1e9 })
        .collect()
}
