//! A fight's summary, as charts.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align, Align2, Context, Key, Sense, Ui, pos2, vec2},
};
use egui_plot::{Bar, BarChart, GridMark, Line, Plot};
use itertools::Itertools;

use crate::{
    app::{
        Layer, Screen,
        keys::tapped,
        layout::{Layout, Surface},
        stage::Stage,
        theme::*,
        widgets::*,
    },
    battle::Lookup,
    record::Timeline,
    summary::Summary,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SummaryCard>();
    app.add_systems(OnEnter(Screen::Replay), |mut card: ResMut<SummaryCard>| card.0 = None);
    app.add_systems(EguiPrimaryContextPass, show.in_set(Layer::Panels).run_if(in_state(Screen::Replay)));
}

#[derive(Resource, Default)]
pub(super) struct SummaryCard(Option<Summary>);

impl SummaryCard {
    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }

    pub fn toggle(&mut self, timeline: &Timeline) {
        self.0 = self.0.is_none().then(|| Summary::of(timeline));
    }
}

fn show(surface: Res<Surface>, layout: Res<Layout>, stage: Res<Stage>, mut card: ResMut<SummaryCard>) {
    card.0.take_if(|_| !stage.is_for_the_gm() || tapped(surface.ctx(), Key::Escape));
    if let Some(summary) = &card.0 {
        charts(surface.ctx(), layout.map, &stage.opening().name, summary);
    }
}

pub(in crate::app) fn charts(ctx: &Context, rect: egui::Rect, title: &str, summary: &Summary) {
    ctx.move_to_top(egui::LayerId::new(egui::Order::Middle, "summary".into()));
    panel(ctx, "summary", rect, egui::Layout::top_down(Align::Min), |ui| {
        let (world, fight) = (summary.world(), summary.world().fight());
        let winner = fight
            .winner()
            .map(|side| format!("Victory: {}, in round {}", world.side_name(side), fight.round));
        row(ui, strong(title, 20.0), strong(winner.unwrap_or_default(), 15.0).color(GOLD));
        ui.spacing_mut().item_spacing.x = 28.0;
        ui.columns_const(|[left, right]| {
            damage(left, summary);
            hit_points(right, summary);
            luck(right, summary);
        });
    });
}

fn damage(ui: &mut Ui, summary: &Summary) {
    ui.spacing_mut().item_spacing = vec2(8.0, 2.0);
    ui.horizontal(|ui| {
        ui.label(strong("Damage", 15.0));
        ui.label(muted("dealt, in colour, and taken, in grey"));
    });
    let rows = summary.ranking().collect_vec();
    let most = rows.iter().map(|(_, score)| score.dealt.max(score.taken)).max().unwrap_or(0).max(1);
    let height = (ui.available_height() / rows.len() as f32 - 2.0).clamp(26.0, 46.0);
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, height, rows.len(), |ui, shown| {
        for &(who, score) in &rows[shown] {
            let (who, (rect, response)) = (
                summary.world().creature(who),
                ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover()),
            );
            let painter = ui.painter();
            portrait(painter, rect.left_center() + vec2(12.0, 0.0), 12.0, who);
            fitted(
                painter,
                rect.left_center() + vec2(32.0, 0.0),
                Align2::LEFT_CENTER,
                who.name().as_str(),
                bold(13.0),
                TEXT,
                100.0,
            );
            for (points, down, colour) in
                [(score.dealt, -6.0, side_tint(who.world, who.side())), (score.taken, 6.0, FAINT)]
            {
                let start = pos2(rect.left() + 140.0, rect.center().y + down);
                let end = start + vec2((rect.width() - 190.0) * points as f32 / most as f32, 0.0);
                painter.rect_filled(
                    egui::Rect::from_two_pos(start, end).expand2(vec2(0.0, 5.0)),
                    0,
                    if points > 0 { colour } else { PANEL },
                );
                painter.text(end + vec2(5.0, 0.0), Align2::LEFT_CENTER, points, regular(11.5), MUTED);
            }
            response.on_hover_text(format!(
                "{} hits of {} attacks, {} critical",
                score.hits, score.attacks, score.criticals
            ));
        }
    });
}

pub(super) fn still_plot<'a>(id: impl egui::AsId, height: f32) -> Plot<'a> {
    let plot = Plot::new(id).height(height).include_y(0.0).sense(Sense::hover()).grid_color(RAISED);
    plot.allow_zoom(false)
        .allow_scroll(false)
        .allow_drag(false)
        .allow_boxed_zoom(false)
        .show_x(false)
        .show_y(false)
}

fn hit_points(ui: &mut Ui, summary: &Summary) {
    ui.spacing_mut().item_spacing.x = 10.0;
    ui.horizontal(|ui| {
        ui.label(strong("Hit points by round", 15.0));
        summary.by_side().for_each(|(side, _)| {
            _ = ui.label(
                strong(summary.world().side_name(side).title(), 12.5).color(side_tint(summary.world(), side)),
            )
        });
    });
    let every = summary.rounds.len().div_ceil(14).max(1);
    let marks = |_| {
        summary
            .rounds
            .iter()
            .step_by(every)
            .map(|&(_, command)| GridMark { value: command as f64, step_size: 1e9 })
            .collect()
    };
    let round = |mark: GridMark, _: &_| {
        summary
            .rounds
            .iter()
            .filter(|round| round.1 as f64 == mark.value)
            .map(|round| round.0)
            .take(1)
            .join("")
    };
    let most =
        summary.sides.iter().flat_map(|side| &side.hit_points).map(|&(_, points)| points).max().unwrap_or(0);
    let levels =
        |_| [0, most / 2, most].map(|points| GridMark { value: points as f64, step_size: 1e9 }).into();
    still_plot("hit points", ui.available_height() * 0.48)
        .y_grid_spacer(levels)
        .y_axis_formatter(|mark, _| mark.value.to_string())
        .x_grid_spacer(marks)
        .x_axis_formatter(round)
        .show(ui, |plot| {
            for (side, fortunes) in summary.by_side() {
                let points =
                    fortunes.hit_points.iter().map(|&(command, points)| [command as f64, points as f64]);
                let stairs =
                    points.tuple_windows().flat_map(|(from, to)| [from, [to[0], from[1]], to]).collect_vec();
                plot.line(Line::new("", stairs).color(side_tint(summary.world(), side)).width(2.5));
            }
        });
}

fn luck(ui: &mut Ui, summary: &Summary) {
    ui.add_space(6.0);
    ui.label(strong("How the d20s fell", 15.0));
    let sides = summary.by_side().filter(|(_, fortunes)| fortunes.luck.percentile().is_some()).collect_vec();
    for &(side, fortunes) in &sides {
        row(
            ui,
            strong(summary.world().side_name(side).title(), 12.5).color(side_tint(summary.world(), side)),
            muted(fortunes.luck.in_words()),
        );
    }
    let faces = |_| [1, 5, 10, 15, 20].map(|face| GridMark { value: face.into(), step_size: 1e9 }).into();
    let whole = |mark: GridMark, _: &_| {
        if mark.value.fract() == 0.0 { mark.value.to_string() } else { String::new() }
    };
    let plot = still_plot("d20s", ui.available_height()).x_grid_spacer(faces).show_grid([false, true]);
    plot.x_axis_formatter(whole).y_axis_formatter(whole).show(ui, |plot| {
        let width = 0.8 / sides.len() as f64;
        for (place, &(side, fortunes)) in (0..).zip(&sides) {
            let bar = |(face, count): (u8, u32)| {
                Bar::new(f64::from(face) - 0.4 + width * (f64::from(place) + 0.5), count.into())
                    .width(width)
                    .fill(side_tint(summary.world(), side))
            };
            plot.bar_chart(BarChart::new("", (1..).zip(fortunes.luck.d20s).map(bar).collect()));
        }
    });
}
