//! The mouse and keys on the map: looking about, choosing a token, and acting with it.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, CursorIcon, Key, PointerButton, Pos2, Sense},
};
use itertools::Itertools;

use super::{
    canvas::block,
    fixtures::{HANDLE_RADIUS, handle},
    plan::{Planner, Wish},
    token_menu::TokenMenu,
    view::View,
};
use crate::{
    app::{
        AtTheMap, Layer, Screen, Step,
        keys::tapped,
        notice::Notice,
        session::{Intent, Session},
        stage::{Beat, Cut, Stage},
    },
    battle::{Creature, Event, Lookup},
    command::{Act, Command, CreatureId},
    grid::{Direction, Square},
    names::Name,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Aim>().init_resource::<Planner>().init_resource::<Pointer>();
    app.add_systems(Update, forget_stale_aim.in_set(Step::Animate).run_if(in_state(AtTheMap)));
    let in_play = in_state(Screen::Play).and_then(resource_exists::<Session>);
    app.add_systems(
        EguiPrimaryContextPass,
        (sense, cycle_tokens, (plan, act).chain().run_if(in_play), select).chain().in_set(Layer::Pointer),
    );
}

/// What a person has chosen but not yet done.
#[derive(Resource, Default)]
pub(in crate::app) struct Aim {
    /// Whose sheet is shown. Out of combat, it is also who acts.
    pub selected: Option<CreatureId>,
    /// With none chosen, an attack uses the first that will do.
    pub weapon: Option<Name>,
    pub(super) waypoints: Vec<Square>,
}

impl Aim {
    pub fn actor<'w>(&self, world: &'w World) -> Option<Creature<'w>> {
        world.acting().or_else(|| self.selected.map(|who| world.creature(who)).filter(|who| who.is_present()))
    }
}

/// The pointer this frame.
#[derive(Resource, Default)]
pub(super) struct Pointer {
    /// In squares, while it is over the map.
    pub spot: Option<Pos2>,
    pub over: Option<CreatureId>,
    /// A left click, or the end of a token's drag, that nothing has used yet.
    clicked: bool,
    dragging: Option<CreatureId>,
}

fn forget_stale_aim(
    mut cuts: MessageReader<Cut>,
    mut beats: MessageReader<Beat>,
    mut aim: ResMut<Aim>,
    mut planner: ResMut<Planner>,
) {
    if cuts.read().filter(|&&cut| cut == Cut::NewBattle).count() > 0 {
        (*aim, *planner) = default();
    }
    if beats.read().filter(|beat| matches!(beat.event, Event::TurnBegan { .. })).count() > 0 {
        *aim = default();
    }
}

fn creature_at(stage: &Stage, spot: Pos2) -> Option<CreatureId> {
    let here = stage
        .world()
        .creatures()
        .filter(|who| who.position().map == stage.map() && block(who.space().footprint()).contains(spot));
    here.max_by_key(|who| (who.is_alive(), who.position().away.is_none())).map(|who| who.id)
}

fn sense(
    mut contexts: EguiContexts,
    stage: Res<Stage>,
    mut view: ResMut<View>,
    mut pointer: ResMut<Pointer>,
    mut aim: ResMut<Aim>,
    mut menu: ResMut<TokenMenu>,
) -> Result {
    let ctx = contexts.ctx_mut()?;
    let area = egui::Area::new("map".into())
        .order(egui::Order::Background)
        .fixed_pos(view.frame.min)
        .constrain(false);
    let response = area.show(ctx, |ui| ui.allocate_rect(view.frame, Sense::CLICK | Sense::DRAG)).inner;
    if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
        view.pan(response.drag_delta());
        ctx.set_cursor_icon(CursorIcon::Grabbing);
    }
    let on_screen =
        response.hover_pos().or(response.interact_pointer_pos()).filter(|&at| view.frame.contains(at));
    let zoom = ctx.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp());
    if let Some(at) = on_screen.filter(|_| zoom != 1.0) {
        view.zoom(zoom, at);
    }

    let to_map = view.to_screen().inverse();
    pointer.spot = on_screen.map(|at| to_map * at);
    pointer.over = pointer.spot.and_then(|spot| creature_at(&stage, spot));
    if response.drag_started_by(PointerButton::Primary) {
        pointer.dragging =
            ctx.input(|input| input.pointer.press_origin()).and_then(|at| creature_at(&stage, to_map * at));
        aim.selected = pointer.dragging.or(aim.selected);
    }
    let dropped = response.drag_stopped_by(PointerButton::Primary)
        && pointer
            .dragging
            .take()
            .is_some_and(|dragged| aim.actor(stage.world()).is_some_and(|actor| actor.id == dragged));
    pointer.clicked = (response.clicked() || dropped) && !stage.click_skipped && !menu.was_open();
    if response.secondary_clicked() {
        menu.open(pointer.over.zip(on_screen));
    }
    Ok(())
}

fn cycle_tokens(
    mut contexts: EguiContexts,
    stage: Res<Stage>,
    mut aim: ResMut<Aim>,
    mut view: ResMut<View>,
) -> Result {
    let ctx = contexts.ctx_mut()?;
    if tapped(ctx, Key::Tab) {
        ctx.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        let next = stage.world().living().find_or_first(|who| Some(who.id) > aim.selected);
        aim.selected = next.map(|who| who.id);
        next.into_iter().for_each(|who| view.bring_into_view(block(who.space().footprint()), &stage));
    }
    Ok(())
}

fn plan(
    stage: Res<Stage>,
    session: Res<Session>,
    aim: Res<Aim>,
    pointer: Res<Pointer>,
    mut planner: ResMut<Planner>,
) {
    match aim.actor(stage.world()).filter(|_| stage.is_still() && session.awaits_command()) {
        Some(actor) => {
            planner.update(actor, stage.revision, || stage.snapshot(), wish(actor, &aim, &pointer))
        }
        None => *planner = default(),
    }
}

fn wish(actor: Creature, aim: &Aim, pointer: &Pointer) -> Option<Wish> {
    let (world, board, spot) = (actor.world, actor.board(), pointer.spot?);
    let square_at = |spot: Pos2| Square::new(spot.x.floor() as i32, spot.y.floor() as i32);
    let on_door = board.doors().find(|&(id, door)| {
        let open = board.is_open(id);
        handle(door, open).distance(spot) <= HANDLE_RADIUS * 1.3
            || !open && door.fills == Some(square_at(spot))
    });
    if let Some((door, _)) = on_door {
        return Some(Wish::Work(door));
    }
    if let Some(other) =
        pointer.over.map(|who| world.creature(who)).filter(|other| other.is_alive() && other.id != actor.id)
    {
        let hostile = aim.weapon.is_some() || world.fight().is_on() && other.side() != actor.side();
        let body = block(other.space().footprint());
        let lean = (spot - body.center()) / body.width();
        let from = (lean.length() > 0.22)
            .then(|| square_at(body.center() + lean.normalized() * (body.width() * 0.55 + 0.55)));
        return hostile.then(|| Wish::Strike { target: other.id, weapon: aim.weapon.clone(), from });
    }
    let to = square_at(spot - egui::Vec2::splat((actor.space().side - 1) as f32 / 2.0));
    let elsewhere = actor.position().at(to) != actor.position() || !aim.waypoints.is_empty();
    let through = aim.waypoints.iter().copied().chain([to]).dedup().collect();
    (elsewhere && board.map().contains(to)).then_some(Wish::Go { through })
}

fn act(
    mut contexts: EguiContexts,
    stage: Res<Stage>,
    planner: Res<Planner>,
    mut pointer: ResMut<Pointer>,
    mut aim: ResMut<Aim>,
    mut intents: MessageWriter<Intent>,
    mut notice: ResMut<Notice>,
) -> Result {
    let ctx = contexts.ctx_mut()?;
    if ctx.input(|input| input.key_pressed(Key::Escape)) {
        (aim.weapon, aim.waypoints) = (None, Vec::new());
    }
    if let Some(actor) = planner.actor().map(|who| stage.world().creature(who)) {
        let arrows = [
            (Key::ArrowUp, Direction::North),
            (Key::ArrowRight, Direction::East),
            (Key::ArrowDown, Direction::South),
            (Key::ArrowLeft, Direction::West),
        ];
        for (_, direction) in arrows.into_iter().filter(|&(key, _)| tapped(ctx, key)) {
            intents
                .write(Command::Act(actor.id, Act::Move(vec![actor.position().square + direction])).into());
        }
    }
    let Some(plan) = &planner.plan else { return Ok(()) };
    ctx.set_cursor_icon(match plan {
        Ok(plan) if plan.blow.is_some() => CursorIcon::Crosshair,
        Ok(_) => CursorIcon::PointingHand,
        Err(_) => CursorIcon::NotAllowed,
    });
    if let (Some(Wish::Go { through }), Ok(_)) = (&planner.wish, plan)
        && tapped(ctx, Key::Space)
    {
        aim.waypoints.clone_from(through);
    }
    if std::mem::take(&mut pointer.clicked) {
        match plan {
            Ok(plan) => {
                intents.write(Intent::Play(plan.commands.clone()));
                aim.waypoints.clear();
            }
            Err(refusal) => notice.refuse(refusal),
        }
    }
    Ok(())
}

/// A click that did nothing else picks a token, or lets go of one.
fn select(pointer: Res<Pointer>, mut aim: ResMut<Aim>) {
    if pointer.clicked {
        aim.selected = pointer.over;
    }
}
