//! Slow work, done off the main thread. A job ends in a command for the world, and wakes the window.

use std::sync::{Mutex, mpsc};

use bevy::{
    ecs::{system::SystemParam, world::CommandQueue},
    prelude::*,
    tasks::block_on,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};

use super::{Step, redraw::Awake};

pub(super) fn plugin(app: &mut App) {
    let (sender, receiver) = mpsc::channel();
    app.insert_resource(Mailbox { sender, receiver: Mutex::new(receiver) });
    app.add_systems(Update, deliver.before(Step::Resolve));
}

#[derive(Resource)]
struct Mailbox {
    sender: mpsc::Sender<CommandQueue>,
    receiver: Mutex<mpsc::Receiver<CommandQueue>>,
}

#[derive(SystemParam)]
pub(super) struct Jobs<'w> {
    mailbox: Res<'w, Mailbox>,
    event_loop: Res<'w, EventLoopProxyWrapper>,
}

impl Jobs<'_> {
    /// For a job to have a frame drawn. It fails only once the window has closed.
    pub fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        let event_loop = (**self.event_loop).clone();
        move || _ = event_loop.send_event(WinitUserEvent::WakeUp)
    }

    pub fn spawn<C: Command<Out = ()>>(&self, job: impl Future<Output = C> + Send + 'static) {
        let (sender, wake) = (self.mailbox.sender.clone(), self.waker());
        let task = async move {
            let mut result = CommandQueue::default();
            result.push(job.await);
            sender.send(result).ok();
            wake();
        };
        // A thread each, since the pool may have only one and a film would hold it for seconds.
        std::thread::spawn(|| block_on(task));
    }
}

fn deliver(mut mailbox: ResMut<Mailbox>, mut commands: Commands, mut awake: ResMut<Awake>) {
    for mut result in mailbox.receiver.get_mut().into_iter().flat_map(|receiver| receiver.try_iter()) {
        commands.append(&mut result);
        awake.stay();
    }
}
