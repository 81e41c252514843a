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
    tokens::{radius, resting_place},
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
    battle::{Creature, Event, Lookup, Position, WargLink},
    command::{Act, Command, CreatureId},
    grid::{Direction, MapId, Place, Square},
    rules::{self, Aiming, Form},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Aim>().init_resource::<Planner>().init_resource::<Pointer>();
    app.add_systems(Update, forget_stale_aim.in_set(Step::Animate).run_if(in_state(AtTheMap)));
    let in_play = in_state(Screen::Play).and_then(resource_exists::<Session>);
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

/// What a person has chosen but not yet done.
#[derive(Resource, Default)]
pub(in crate::app) struct Aim {
    /// Whose sheet is shown. Out of combat, it is also who acts.
    pub selected: Option<CreatureId>,
    /// What the next click is for. With none, it moves, or attacks with the first weapon that will do.
    pub aiming: Option<Aiming>,
    pub form: Option<Form>,
    pub(super) waypoints: Vec<Place>,
}

impl Aim {
    pub fn on(who: CreatureId) -> Self {
        Self { selected: Some(who), ..default() }
    }

    /// In a shared turn it is the one selected, and a warger's beast until one is.
    pub fn actor<'w>(&self, world: &'w World) -> Option<Creature<'w>> {
        let selected = self.selected.map(|who| world.creature(who)).filter(|who| who.is_present());
        let Some(acting) = world.acting() else { return selected };
        let sharing = selected.filter(|&who| rules::leader(who).unwrap_or(who).id == acting.id);
        Some(sharing.or(acting.get::<WargLink>().map(|link| world.creature(link.beast))).unwrap_or(acting))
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
    /// The button went down while a menu was open, so the click only closes it.
    dismissing: bool,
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
    for beat in beats.read() {
        match beat.event {
            Event::TurnBegan { .. } => *aim = default(),
            Event::Linked { link, .. } => *aim = Aim::on(link.beast),
            _ => {}
        }
    }
}

fn creature_at(stage: &Stage, spot: Pos2) -> Option<CreatureId> {
    let here = stage
        .world()
        .creatures()
        .filter(|who| who.position().map == stage.map() && block(who.space().footprint()).contains(spot));
    let here = here.filter(|&who| who.steed().is_none() || resting_place(who).distance(spot) <= radius(who));
    here.max_by_key(|who| (who.is_alive(), who.position().away.is_none(), who.steed().is_some()))
        .map(|who| who.id)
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
        view.zoom(zoom, at, &stage);
    }

    if ctx.input(|input| input.pointer.primary_pressed()) {
        pointer.dismissing = egui::Popup::is_any_open(ctx);
    }
    if tapped(ctx, Key::F) {
        view.fit(&stage);
    }
    let to_map = view.to_screen().inverse();
    pointer.spot = on_screen.map(|at| to_map * at);
    pointer.over = pointer.spot.and_then(|spot| creature_at(&stage, spot));
    pointer.spot.take_if(|_| menu.was_open() || egui::Popup::is_any_open(ctx));
    if response.drag_started_by(PointerButton::Primary) {
        pointer.dragging =
            ctx.input(|input| input.pointer.press_origin()).and_then(|at| creature_at(&stage, to_map * at));
        aim.selected = pointer.dragging.or(aim.selected);
    }
    let dropped = response.drag_stopped_by(PointerButton::Primary)
        && pointer
            .dragging
            .take()
            .is_some_and(|dragged| aim.actor(stage.world()).is_some_and(|actor| actor.is_with(dragged)));
    pointer.clicked =
        (response.clicked() || dropped) && !stage.click_skipped && !pointer.dismissing && !menu.was_open();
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
        Some(actor) => planner.update(
            actor,
            stage.revision,
            || stage.snapshot(),
            wish(actor, stage.map(), &aim, &pointer),
        ),
        // The path and the zones stay in view while the warning about them is up.
        None if session.risky.is_some() => {}
        None => *planner = default(),
    }
}

fn square_at(spot: Pos2) -> Square {
    Square::new(spot.x.floor() as i32, spot.y.floor() as i32)
}

fn wish(actor: Creature, map: MapId, aim: &Aim, pointer: &Pointer) -> Option<Wish> {
    let (world, spot) = (actor.world, pointer.spot.filter(|_| aim.form.is_none())?);
    let place = Place { map, square: square_at(spot) };
    if let Some(act) = aim.aiming.as_ref().and_then(|aiming| aiming.at_place(place)) {
        return Some(Wish::At(place, act));
    }
    let other = pointer.over.map(|who| world.creature(who)).filter(|other| other.is_alive());
    let to = place.at(square_at(spot - egui::Vec2::splat((actor.space().side - 1) as f32 / 2.0)));
    let elsewhere = Position::from(to) != actor.position() || !aim.waypoints.is_empty();
    match (fixture(actor, place, spot), other) {
        (Some(wish), _)
            if other.is_none_or(|other| actor.is_with(other.id)) || matches!(wish, Wish::Work(_)) =>
        {
            Some(wish)
        }
        // A click on a rider's own mount, or a mount's own rider, picks it.
        (_, Some(other)) if other.id != actor.id && (!actor.is_with(other.id) || aim.aiming.is_some()) => {
            at_creature(actor, other, aim, spot)
        }
        (_, Some(other)) if other.id != actor.id && pointer.dragging.is_none() => None,
        _ => (elsewhere && world.board(map).map().contains(to.square))
            .then(|| Wish::Go { through: aim.waypoints.iter().copied().chain([to]).dedup().collect() }),
    }
}

/// A door or portal under the pointer.
fn fixture(actor: Creature, place: Place, spot: Pos2) -> Option<Wish> {
    let board = Some(actor.board()).filter(|_| place.map == actor.position().map)?;
    let on_door = board.doors().find(|&(id, door)| {
        let open = board.is_open(id);
        handle(door, open).distance(spot) <= HANDLE_RADIUS * 1.3 || !open && door.fills == Some(place.square)
    });
    let on_portal = || {
        rules::gates(actor.world).find(|&[entrance, _]| entrance == place).map(|[_, exit]| Wish::Cross(exit))
    };
    on_door.map(|(door, _)| Wish::Work(door)).or_else(on_portal)
}

fn at_creature(actor: Creature, other: Creature, aim: &Aim, spot: Pos2) -> Option<Wish> {
    let weapon = match &aim.aiming {
        Some(Aiming::Attack(weapon)) => Some(weapon.clone()),
        Some(aiming) => return aiming.at_creature(other.id).map(|act| Wish::Beside(other.id, act)),
        None if actor.world.fight().is_on() && other.side() != actor.side() => None,
        None => return None,
    };
    let body = block(other.space().footprint());
    let lean = (spot - body.center()) / body.width();
    let from = (lean.length() > 0.22)
        .then(|| square_at(body.center() + lean.normalized() * (body.width() * 0.55 + 0.55)));
    Some(Wish::Strike { target: other.id, weapon, from })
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
        *aim = Aim {
            selected: aim
                .selected
                .filter(|_| aim.aiming.is_some() || aim.form.is_some() || !aim.waypoints.is_empty()),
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
                aim.aiming.take_if(|aiming| !matches!(aiming, Aiming::Attack(_)));
            }
            Err(refusal) => notice.refuse(refusal),
        }
    }
    Ok(())
}

/// A click that did nothing else picks a token, or lets go of one.
fn select(pointer: Res<Pointer>, mut aim: ResMut<Aim>) {
    if pointer.clicked && aim.form.is_none() {
        aim.selected = pointer.over;
    }
}
