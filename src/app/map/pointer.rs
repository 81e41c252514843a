//! The mouse and keys on the map: looking about, choosing a token, and acting with it.

use bevy::prelude::*;
use bevy_egui::{
    EguiPrimaryContextPass,
    egui::{self, CursorIcon, Key, PointerButton, Pos2},
};
use itertools::Itertools;

use super::{
    Aim,
    canvas::block,
    plan::{Plan, Planner},
    token_menu::TokenMenu,
    tokens::{radius, resting_place},
    toolbox::Toolbox,
    viewport::Viewport,
    wish::{Wish, wish},
};
use crate::{
    app::{
        Layer, Screen,
        keys::tapped,
        layout::Surface,
        notice::Notice,
        session::{Intent, Session, in_play},
        settings::Settings,
        stage::Stage,
    },
    battle::Lookup,
    command::{Act, Command, CreatureId},
    grid::Direction,
    rules::Aiming,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pointer>();
    app.add_systems(
        EguiPrimaryContextPass,
        (
            sense,
            cycle_tokens,
            (
                plan,
                act.run_if(|session: Option<Res<Session>>| {
                    session.is_some_and(|session| session.risky.is_none())
                }),
            )
                .chain()
                .run_if(in_play),
            select,
        )
            .chain()
            .in_set(Layer::Pointer),
    );
}

/// The pointer this frame.
#[derive(Resource, Default)]
pub(super) struct Pointer {
    /// In squares, while it is over the map.
    pub spot: Option<Pos2>,
    pub over: Option<CreatureId>,
    /// A left click, or the end of a token's drag, that nothing has used yet.
    pub clicked: bool,
    pub dragging: Option<CreatureId>,
    /// The button went down while a menu was open, so the click only closes it.
    dismissing: bool,
}

pub(super) fn creature_at(stage: &Stage, spot: Pos2) -> Option<CreatureId> {
    let here = stage
        .world()
        .creatures()
        .filter(|who| who.position().map == stage.map() && block(who.space().footprint()).contains(spot));
    let here = here.filter(|&who| {
        who.steed().is_none() && who.position().inside.is_none()
            || resting_place(who).distance(spot) <= radius(who)
    });
    here.max_by_key(|who| {
        (
            who.is_alive(),
            who.position().away.is_none(),
            who.steed().is_some() || who.position().inside.is_some(),
        )
    })
    .map(|who| who.id)
}

pub(super) fn sense(
    surface: Res<Surface>,
    stage: Res<Stage>,
    mut view: ResMut<Viewport>,
    mut pointer: ResMut<Pointer>,
    mut aim: ResMut<Aim>,
    mut menu: ResMut<TokenMenu>,
    (toolbox, screen): (Res<Toolbox>, Res<State<Screen>>),
) {
    let ctx = surface.ctx();
    let (response, on_screen) =
        view.obey_pointer(ctx, &stage, &[PointerButton::Secondary, PointerButton::Middle]);
    if ctx.input(|input| input.pointer.primary_pressed()) {
        pointer.dismissing = egui::Popup::is_any_open(ctx);
    }
    let to_map = view.to_screen().inverse();
    pointer.spot = on_screen.map(|at| to_map * at);
    pointer.over = pointer.spot.and_then(|spot| creature_at(&stage, spot));
    pointer.spot.take_if(|_| menu.was_open() || egui::Popup::is_any_open(ctx));
    if response.drag_started_by(PointerButton::Primary) && toolbox.tool().is_none() {
        pointer.dragging =
            ctx.input(|input| input.pointer.press_origin()).and_then(|at| creature_at(&stage, to_map * at));
        let is_the_actor =
            |&dragged: &CreatureId| aim.actor(stage.world()).is_some_and(|actor| actor.is_with(dragged));
        aim.selected = pointer.dragging.filter(|dragged| !is_the_actor(dragged)).or(aim.selected);
    }
    let dropped = response.drag_stopped_by(PointerButton::Primary)
        && pointer
            .dragging
            .take()
            .is_some_and(|dragged| aim.actor(stage.world()).is_some_and(|actor| actor.is_with(dragged)));
    pointer.clicked =
        (response.clicked() || dropped) && !stage.click_skipped && !pointer.dismissing && !menu.was_open();
    if response.secondary_clicked() && *screen == Screen::Play {
        menu.open(pointer.over.zip(on_screen));
    }
}

pub(super) fn cycle_tokens(
    surface: Res<Surface>,
    stage: Res<Stage>,
    mut aim: ResMut<Aim>,
    mut view: ResMut<Viewport>,
) {
    let ctx = surface.ctx();
    if tapped(ctx, Key::Tab) {
        ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        let next = stage.world().living().find_or_first(|who| Some(who.id) > aim.selected);
        aim.selected = next.map(|who| who.id);
        next.into_iter().for_each(|who| view.bring_into_view(block(who.space().footprint()), &stage));
    }
}

fn plan(
    stage: Res<Stage>,
    session: Res<Session>,
    aim: Res<Aim>,
    pointer: Res<Pointer>,
    settings: Res<Settings>,
    mut planner: ResMut<Planner>,
) {
    match aim.actor(stage.world()).filter(|_| stage.is_still() && session.awaits_command()) {
        Some(actor) => planner.update(
            actor,
            &stage,
            wish(actor, stage.map(), &aim, &pointer).map(|wish| wish.with_company(actor, &settings)),
        ),
        // The path and the zones stay in view while the warning about them is up.
        None if session.risky.is_some() => {}
        None => *planner = default(),
    }
}

fn act(
    surface: Res<Surface>,
    stage: Res<Stage>,
    planner: Res<Planner>,
    mut pointer: ResMut<Pointer>,
    mut aim: ResMut<Aim>,
    mut intents: MessageWriter<Intent>,
    mut notice: ResMut<Notice>,
) {
    let ctx = surface.ctx();
    if ctx.input(|input| input.key_pressed(Key::Escape)) {
        *aim = Aim {
            selected: aim
                .selected
                .filter(|_| aim.aiming.is_some() || aim.form.is_some() || !aim.waypoints.is_empty()),
            interloper: aim.interloper.filter(|_| aim.aiming.is_some() || aim.form.is_some()),
            ..default()
        };
    }
    if let Some(actor) = planner.actor().map(|who| Planner::mover(stage.world().creature(who))) {
        let arrows = [
            (Key::ArrowUp, Direction::North),
            (Key::ArrowRight, Direction::East),
            (Key::ArrowDown, Direction::South),
            (Key::ArrowLeft, Direction::West),
        ];
        for (_, direction) in arrows.into_iter().filter(|&(key, _)| tapped(ctx, key)) {
            let here = actor.position().place();
            intents.write(Command::Act(actor.id, Act::Move(vec![here.at(here.square + direction)])).into());
        }
    }
    let Some(plan) = &planner.plan else { return };
    ctx.set_cursor_icon(match plan {
        Ok(plan) if plan.blow.is_some() => CursorIcon::Crosshair,
        Ok(_) => CursorIcon::PointingHand,
        Err(_) => CursorIcon::NotAllowed,
    });
    if let (Some(Wish::Go { through } | Wish::Lead { through, .. }), Ok(_)) = (&planner.wish, plan)
        && tapped(ctx, Key::Space)
    {
        aim.waypoints.clone_from(through);
    }
    if std::mem::take(&mut pointer.clicked) {
        match plan {
            Ok(plan) if let Some((walk, more)) = wants_more_targets(plan) => {
                intents.write_batch(walk.iter().cloned().map(Intent::from));
                aim.aiming = Some(more);
            }
            Ok(plan) => {
                intents.write(Intent::Play(plan.commands.clone()));
                aim.waypoints.clear();
                aim.aiming.take_if(|aiming| !matches!(aiming, Aiming::Attack(_)));
            }
            Err(refusal) => {
                let forced = planner
                    .wish
                    .as_ref()
                    .zip(planner.actor().filter(|_| stage.is_for_the_gm()))
                    .and_then(|(wish, who)| wish.forced(stage.world().creature(who)));
                notice.refuse_unless_overruled(refusal, forced);
            }
        }
    }
}

/// If the spell can take other targets still: the walk into range, and the aim with one more in it.
fn wants_more_targets(plan: &Plan) -> Option<(&[Command], Aiming)> {
    let [walk @ .., Command::Act(_, act)] = &plan.commands[..] else { return None };
    let (call, is_spell) = act.as_call()?;
    let has_room = (1..plan.forecast.as_ref()?.working.most_picked()).contains(&call.targets.len());
    has_room.then(|| (walk, Aiming::Power { call: call.clone(), is_spell }))
}

/// A click that did nothing else picks a token, or lets go of one.
fn select(pointer: Res<Pointer>, mut aim: ResMut<Aim>) {
    if pointer.clicked
        && aim.form.is_none()
        && aim.placing.is_none()
        && !matches!(aim.aiming, Some(Aiming::Power { .. }))
    {
        aim.selected = pointer.over;
    }
}
