//! A second window, for the TV, which shows only what the party sees.

use std::sync::Arc;

use bevy::{
    camera::RenderTarget,
    ecs::schedule::ScheduleLabel,
    prelude::*,
    window::{Monitor, MonitorSelection, OnMonitor, PrimaryMonitor, PrimaryWindow, WindowMode, WindowRef},
};
use bevy_egui::{
    EguiContext, EguiSchedule,
    egui::{self, Align2, Key},
};

use super::{
    AtTheMap, Screen, Step, handover,
    handover::Handover,
    in_play_or_replay,
    layout::{self, DESIGNED_FOR_WATCHING, Layout},
    map::{Grounds, Ping, Sketches, Viewport},
    panels::marquee::Caption,
    projector::Projector,
    redraw::Awake,
    session::Session,
    settings::Settings,
    stage::Stage,
    theme::{self, GOLD, solid_icon},
};
use crate::{
    battle::Lookup,
    command::{Command, Roll, Roller, Topic},
    seats::Seat,
    view::Audience,
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Television>();
    app.add_systems(
        Update,
        (obey, (feed.run_if(in_play_or_replay), tidy_up).chain().run_if(resource_exists::<PlayersWindow>))
            .chain()
            .after(Step::Animate),
    );
    let blank = |window: Option<ResMut<PlayersWindow>>| {
        window.into_iter().for_each(|mut window| window.projector = None)
    };
    app.add_systems(OnExit(AtTheMap), blank).add_systems(OnEnter(Screen::Edit), blank);
    app.add_systems(PlayersPass, draw.run_if(resource_exists::<PlayersWindow>));
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct PlayersPass;

#[derive(Message, Clone, Copy, PartialEq, Eq)]
pub(super) enum Television {
    OpenOrClose,
    FullScreenOrNot,
}

/// It exists while the window does.
#[derive(Resource)]
pub(super) struct PlayersWindow {
    window: Entity,
    camera: Entity,
    projector: Option<Projector>,
    /// Whose it is, if not the party's.
    pub audience: Option<Audience>,
    is_dressed: bool,
}

impl PlayersWindow {
    pub fn audience(&mut self) -> Option<Audience> {
        self.projector.as_mut().map(|projector| projector.stage().audience())
    }
}

fn obey(
    mut requests: MessageReader<Television>,
    open: Option<Res<PlayersWindow>>,
    mut windows: Query<&mut Window>,
    gm_screen: Option<Single<&OnMonitor, With<PrimaryWindow>>>,
    monitors: Query<(Entity, Has<PrimaryMonitor>), With<Monitor>>,
    mut commands: Commands,
    mut awake: ResMut<Awake>,
) {
    let Some(&request) = requests.read().last() else { return };
    awake.stay();
    match (request, open) {
        (Television::OpenOrClose, Some(open)) => commands.entity(open.window).despawn(),
        (Television::FullScreenOrNot, open) => {
            if let Some(mut window) = open.and_then(|open| windows.get_mut(open.window).ok()) {
                window.mode = match window.mode {
                    WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
                    _ => WindowMode::Windowed,
                };
            }
        }
        (Television::OpenOrClose, None) => {
            // With one screen only, a full one would cover the GM's.
            let is_spare = |&(monitor, is_primary): &(Entity, bool)| {
                gm_screen.as_ref().map_or(!is_primary, |own| own.0 != monitor)
            };
            let spare = monitors.iter().find(is_spare).filter(|_| monitors.iter().len() > 1);
            let mode = spare.map_or(WindowMode::Windowed, |(monitor, _)| {
                WindowMode::BorderlessFullscreen(MonitorSelection::Entity(monitor))
            });
            let window = commands
                .spawn(Window { title: "Players".into(), resolution: (1280, 720).into(), mode, ..default() })
                .id();
            let target = RenderTarget::Window(WindowRef::Entity(window));
            let camera = commands.spawn((Camera2d, Msaa::Off, target, EguiSchedule::new(PlayersPass))).id();
            commands.insert_resource(PlayersWindow {
                window,
                camera,
                projector: None,
                audience: None,
                is_dressed: false,
            });
        }
    }
}

/// However the window was closed, the fight goes on.
fn tidy_up(
    open: Res<PlayersWindow>,
    windows: Query<(), With<Window>>,
    mut commands: Commands,
    mut awake: ResMut<Awake>,
) {
    if !windows.contains(open.window) {
        commands.entity(open.camera).despawn();
        commands.remove_resource::<PlayersWindow>();
        awake.stay();
    }
}

/// Everything that crosses over to the players does so here.
fn feed(
    (stage, session, handover): (Res<Stage>, Option<Res<Session>>, Res<Handover>),
    (mut grounds, sketches, mut pings): (ResMut<Grounds>, Res<Sketches>, MessageReader<Ping>),
    time: Res<Time>,
    mut open: ResMut<PlayersWindow>,
    mut awake: ResMut<Awake>,
) {
    if open
        .projector
        .as_mut()
        .is_some_and(|projector| !Arc::ptr_eq(projector.stage().opening(), stage.opening()))
    {
        (open.projector, open.audience) = (None, None);
    }
    let holder = handover.holder.filter(|&holder| holder != Audience::Gm);
    let audience = holder.or(open.audience).unwrap_or_else(|| Audience::party(stage.world()));
    let projector =
        open.projector.get_or_insert_with(|| Projector::new(Stage::new(audience, stage.reel().clone())));
    projector.stage().follow(&stage);
    projector.stage().show_to(audience);

    grounds.want(projector.stage().board().map());
    let is_live =
        |session: &&Session| session.table.record().deeds().len() == stage.reel().length && stage.is_still();
    let caption = session.as_deref().filter(is_live).and_then(|session| caption(session, audience));
    projector.insert_resource(grounds.clone());
    projector.insert_resource(sketches.clone());
    projector.insert_resource(Caption(caption));
    projector.write_message_batch(pings.read().copied());
    if projector.advance(time.delta()) {
        awake.stay();
    }
}

/// What the table is waiting for, if that is one of this side's to give.
fn caption(session: &Session, audience: Audience) -> Option<String> {
    let (table, world) = (&session.table, session.table.world());
    let is_theirs = |who| Audience::Side(world.creature(who).side()) == audience;
    let name = |who| match table.seats().of(world.creature(who)) {
        seat @ Seat::Player(player) if *seat != Seat::players() => {
            format!("{} ({player})", world.creature(who).name())
        }
        _ => world.creature(who).name().to_string(),
    };
    let roll = |roll: &Roll| match roll.roller {
        Roller::Creature(who) if is_theirs(who) => {
            Some(format!("{}: roll {} for {}", name(who), roll.dice, table.purpose_of(roll)))
        }
        Roller::Side(side) if Audience::Side(side) == audience => {
            Some(format!("Roll {} for {}", roll.dice, table.purpose_of(roll)))
        }
        _ => None,
    };
    match (table.unfinished(), table.question()) {
        (Some(Command::Secret(_)), _) => None,
        (Some(_), None) => {
            table.dice_wanted().iter().filter_map(roll).reduce(|all, next| format!("{all}\n{next}"))
        }
        (Some(_), Some(question)) if question.topic == Topic::Direction => None,
        (Some(_), Some(question)) => is_theirs(question.who).then(|| {
            let heading = format!("{}: {}", name(question.who), question.heading());
            question.stakes().into_iter().fold(heading, |heading, stakes| format!("{heading}\n{stakes}"))
        }),
        (None, _) if let Some(part) = world.fight().part => {
            (Audience::Side(part.side) == audience).then(|| format!("{}: your side", part.phase.label()))
        }
        (None, _) => {
            world.fight().acting.filter(|&who| is_theirs(who)).map(|who| format!("{}: your turn", name(who)))
        }
    }
}

fn draw(
    open: ResMut<PlayersWindow>,
    mut contexts: Query<&mut EguiContext>,
    windows: Query<(&Window, Option<&OnMonitor>)>,
    monitors: Query<&Monitor>,
    (settings, mut handover): (Res<Settings>, ResMut<Handover>),
    (mut requests, mut awake): (MessageWriter<Television>, ResMut<Awake>),
) {
    let open = open.into_inner();
    let (Ok(mut context), Ok((window, on))) = (contexts.get_mut(open.camera), windows.get(open.window))
    else {
        return;
    };
    let ctx = context.get_mut();
    // New fonts are there from the next frame on.
    if !std::mem::replace(&mut open.is_dressed, true) {
        return theme::dress(ctx);
    }
    let layout = Layout::for_watching(layout::fill(ctx, window, DESIGNED_FOR_WATCHING), settings.players_log);
    let toggled = ctx.input(|input| {
        input.key_pressed(Key::F11) || input.pointer.button_double_clicked(egui::PointerButton::Primary)
    });
    requests.write_batch(toggled.then_some(Television::FullScreenOrNot));
    if toggled {
        awake.stay();
    }

    match (&mut open.projector, &handover.curtain) {
        (_, Some(name)) => {
            if handover::curtain(ctx, layout.screen, name) {
                handover.curtain = None;
                awake.stay();
            }
        }
        (Some(projector), None) => {
            let monitor = on.and_then(|on| monitors.get(on.0).ok()).or(monitors.iter().next());
            let pixels = monitor.map_or(window.physical_size(), Monitor::physical_size).as_vec2().length();
            let inches = settings
                .screen_inches
                .clamp(*Settings::SCREEN_INCHES.start(), *Settings::SCREEN_INCHES.end());
            let inch = pixels / f32::from(inches) / ctx.pixels_per_point();
            projector.resource_mut::<Viewport>().fix_scale(settings.inch_squares.then_some(inch));
            projector.draw(ctx, layout);
        }
        (None, None) => {
            let painter = ctx.layer_painter(egui::LayerId::background());
            painter.text(
                layout.screen.center(),
                Align2::CENTER_CENTER,
                super::icons::SWORD,
                solid_icon(96.0),
                GOLD,
            );
        }
    }
}
