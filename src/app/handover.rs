//! When opposing players share a screen, it shows what the one who must decide can see, and a
//! curtain falls as it changes hands.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, Align2, Context, Key, vec2},
};
use itertools::Itertools;

use super::{
    Layer, Screen, Step, icons,
    keys::tapped,
    layout::{Layout, Surface},
    players_window::PlayersWindow,
    session::{Session, in_play},
    settings::Settings,
    stage::Stage,
    theme::*,
    widgets::*,
};
use crate::{battle::Lookup, seats::Seat, table::Table, view::Audience};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Handover>();
    app.add_systems(Update, hand_over.after(Step::Resolve).before(Step::Stage).run_if(in_play));
    app.add_systems(OnExit(Screen::Play), |mut handover: ResMut<Handover>| *handover = default());
    app.add_systems(EguiPrimaryContextPass, ask.in_set(Layer::Dialogs));
}

#[derive(Resource, Default)]
pub(super) struct Handover {
    /// Who has the shared screen, while there is one.
    pub holder: Option<Audience>,
    /// Whom the curtain is down for.
    pub curtain: Option<String>,
    /// The shared screen is the players' window, and not this one.
    is_elsewhere: bool,
    /// The screen changes hands as soon as the last holder has seen the end of its move.
    pub is_due: bool,
}

impl Handover {
    pub fn covers_this_window(&self) -> bool {
        self.curtain.is_some() && !self.is_elsewhere
    }
}

/// Whether different players are on different sides.
pub(super) fn has_rivals(table: &Table) -> bool {
    let seats = table.world().creatures().map(|who| (who.side(), table.seats().of(who)));
    let players = seats.filter(|(_, seat)| matches!(seat, Seat::Player(_))).dedup().collect_vec();
    !players.iter().map(|player| player.0).all_equal() && !players.iter().map(|player| player.1).all_equal()
}

/// Who should have the shared screen, and whose name that is. The computer needs none.
fn claimant(table: &Table, gm_has_another: bool) -> Option<(Audience, String)> {
    let who = table.world().creature(table.deciding()?);
    match table.seats().of(who) {
        Seat::Player(name) => Some((Audience::Side(who.side()), name.to_string())),
        Seat::Gm if !gm_has_another => Some((Audience::Gm, "the GM".into())),
        _ => None,
    }
}

fn hand_over(
    session: Res<Session>,
    settings: Res<Settings>,
    players_window: Option<Res<PlayersWindow>>,
    mut handover: ResMut<Handover>,
    mut stage: ResMut<Stage>,
) {
    let is_elsewhere = players_window.is_some();
    if !(settings.curtain && has_rivals(&session.table)) || is_elsewhere != handover.is_elsewhere {
        *handover = Handover { is_elsewhere, ..default() };
    }
    let next = (settings.curtain && has_rivals(&session.table))
        .then(|| claimant(&session.table, is_elsewhere))
        .flatten();
    let next = next.filter(|(audience, _)| handover.holder != Some(*audience));
    handover.is_due = next.is_some() && !is_elsewhere;
    // With no holder yet, the stage is still showing everything.
    if let Some((audience, name)) = next.filter(|_| stage.is_still() || handover.holder.is_none()) {
        *handover = Handover { holder: Some(audience), curtain: Some(name), is_elsewhere, is_due: false };
    }
    stage.show_to(handover.holder.filter(|_| !is_elsewhere).unwrap_or(Audience::Gm));
}

fn ask(surface: Res<Surface>, layout: Res<Layout>, mut handover: ResMut<Handover>) {
    let (ctx, Some(name)) = (surface.ctx(), &handover.curtain) else { return };
    let mut is_lifted = false;
    if handover.is_elsewhere {
        dialog(ctx, "curtain", Align2::CENTER_TOP, layout.map.center_top() + vec2(0.0, 14.0), GOLD, |ui| {
            is_lifted = main_button(ui, &format!("Lift the players' curtain for {name}"), 36.0).clicked();
        });
    } else {
        is_lifted = curtain(ctx, layout.screen, name);
    }
    handover.curtain.take_if(|_| is_lifted);
}

/// Whether it has been lifted.
pub(super) fn curtain(ctx: &Context, screen: egui::Rect, name: &str) -> bool {
    let painter = ctx.layer_painter(egui::LayerId::background());
    painter.rect_filled(screen, 0, BACKDROP);
    let at = |down: f32| screen.center() + vec2(0.0, down);
    painter.text(at(-130.0), Align2::CENTER_CENTER, icons::EYE_CLOSED, outline_icon(72.0), GOLD);
    fitted(
        &painter,
        at(-45.0),
        Align2::CENTER_CENTER,
        &format!("Over to {name}"),
        bold(40.0),
        TEXT,
        screen.width() - 80.0,
    );
    painter.text(at(5.0), Align2::CENTER_CENTER, "Everyone else, look away.", regular(18.0), MUTED);
    let area = egui::Area::new("curtain".into()).pivot(Align2::CENTER_TOP).fixed_pos(at(50.0)).fade_in(false);
    area.show(ctx, |ui| main_button(ui, "I have the screen (Enter)", 52.0).clicked()).inner
        || tapped(ctx, Key::Enter)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        command::{Command, SideId},
        names::Name,
        trial::Trial,
    };

    #[test]
    fn the_screen_goes_to_whoever_has_the_turn_or_the_question_but_only_between_rivals() {
        let mut table = Trial::new("").hero("Ana C1", "").hero("Ben D1", "side = 'rivals'").table("start");
        table.seat_everyone(Seat::players());
        assert!(!has_rivals(&table));
        table
            .change_seats(|seats| {
                seats.manner_mut(SideId::new(1)).seat = Some(Seat::Player(Name::new("Red")))
            })
            .unwrap();
        assert!(has_rivals(&table));
        assert_eq!(claimant(&table, false), Some((Audience::Side(SideId::new(0)), "Players".into())));
        table.submit(Command::parse("move Ana A1", table.world()).unwrap()).unwrap();
        assert_eq!(claimant(&table, false), Some((Audience::Side(SideId::new(1)), "Red".into())));
    }
}
