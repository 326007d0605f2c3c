//! Walk, drive, shoot, charge through a block and climb the rubble, in any exported scene.
//!
//! ```text
//! topple export hillside -o exported
//! cargo run --release --example game -- exported/scene.ron
//! ```
//!
//! It records `game.capture`, which the editor opens. For several players, start a server and then each of them:
//!
//! ```text
//! cargo run --release --example game -- exported/scene.ron --serve 127.0.0.1:5000
//! cargo run --release --example game -- exported/scene.ron --join 127.0.0.1:5000
//! ```

mod connection;
mod intent;
mod play;
mod screen;
mod server;
mod truck;

use connection::Connection;
use play::{Controls, Game};
use screen::Screen;
use std::collections::HashSet;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};
use topple_gpu::GpuDebris;
use topple_render::Quality;
use topple_sim::STEP_SECS;
use topple_sim::math::Vec2;
use topple_view::SceneRenderer;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::WindowId;

const HELP: &str =
    "WASD moves, right-drag or the arrows look, click shoots, Shift charges, Space jumps, E drives, Esc quits";
const USAGE: &str = "usage: game SCENE.ron [--serve ADDRESS [SCENARIO] | --join ADDRESS]";
/// A slow machine drops time beyond this many seconds a frame.
const LONGEST_FRAME: f32 = 0.2;

struct App {
    game: Game,
    connection: Option<Connection>,
    view: Option<(Screen, SceneRenderer)>,
    controls: Controls,
    held: HashSet<KeyCode>,
    is_dragging: bool,
    clock: Instant,
    unplayed_secs: f32,
    outcome: Result<(), Box<dyn Error>>,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result<(), Box<dyn Error>> {
        let screen = Screen::open(events)?;
        let mut scene_renderer = SceneRenderer::new(screen.gpu.clone())?;
        scene_renderer.renderer.quality = if screen.gpu.is_software() { Quality::Low } else { Quality::High };
        let budget = if screen.gpu.is_software() { 256 } else { self.game.destruction.settings().budgets.gpu_pieces };
        self.game.gpu_debris = GpuDebris::new(&screen.gpu.device, &screen.gpu.queue, budget).ok();
        screen.window.request_redraw();
        self.view = Some((screen, scene_renderer));
        Ok(())
    }

    fn frame(&mut self) -> Result<(), Box<dyn Error>> {
        let Some((screen, scene_renderer)) = &mut self.view else { return Ok(()) };
        let seconds = std::mem::replace(&mut self.clock, Instant::now()).elapsed().as_secs_f32().min(LONGEST_FRAME);
        let is_held = |key| self.held.contains(&key);
        let axis = |less, more| f32::from(is_held(more)) - f32::from(is_held(less));
        let controls = &mut self.controls;
        controls.walk = Vec2::new(axis(KeyCode::KeyA, KeyCode::KeyD), axis(KeyCode::KeyS, KeyCode::KeyW));
        controls.look +=
            Vec2::new(axis(KeyCode::ArrowRight, KeyCode::ArrowLeft), axis(KeyCode::ArrowDown, KeyCode::ArrowUp))
                * seconds
                * 1.5;
        controls.look.y = controls.look.y.clamp(-1.4, 1.4);
        controls.charges = is_held(KeyCode::ShiftLeft);
        controls.jumps = is_held(KeyCode::Space);

        self.unplayed_secs += seconds;
        while self.unplayed_secs >= STEP_SECS {
            match &mut self.connection {
                Some(connection) => connection.step(&mut self.game, *controls)?,
                None => self.game.step(*controls)?,
            }
            (controls.shoots, controls.boards) = (false, false);
            self.unplayed_secs -= STEP_SECS;
        }

        screen.show(&scene_renderer.draw(&self.game.draw_request(controls.look), screen.size())?);
        let [buildings, parts] = self.game.score;
        screen.window.set_title(&format!("{buildings} buildings and {parts} parts down. {HELP}"));
        screen.window.request_redraw();
        Ok(())
    }

    fn end_if(&mut self, result: Result<(), Box<dyn Error>>, events: &ActiveEventLoop) {
        if result.is_err() {
            self.outcome = result;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let opened = self.open(events);
        self.end_if(opened, events);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::KeyboardInput { event, .. } => match event.physical_key {
                PhysicalKey::Code(KeyCode::Escape) => events.exit(),
                PhysicalKey::Code(KeyCode::KeyE) => self.controls.boards |= event.state.is_pressed() && !event.repeat,
                PhysicalKey::Code(key) if event.state.is_pressed() => _ = self.held.insert(key),
                PhysicalKey::Code(key) => _ = self.held.remove(&key),
                PhysicalKey::Unidentified(_) => {}
            },
            WindowEvent::MouseInput { state, button: MouseButton::Left, .. } => {
                self.controls.shoots |= state.is_pressed()
            }
            WindowEvent::MouseInput { state, button: MouseButton::Right, .. } => self.is_dragging = state.is_pressed(),
            WindowEvent::RedrawRequested => {
                let drawn = self.frame();
                self.end_if(drawn, events);
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if self.is_dragging
            && let DeviceEvent::MouseMotion { delta: (right, down) } = event
        {
            self.controls.look -= Vec2::new(right as f32, down as f32) * 0.003;
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go before the display does.
        self.view = None;
    }
}

fn serve(mut host: server::Host) -> Result<(), Box<dyn Error>> {
    host.addresses().iter().for_each(|address| println!("Serving on {address}."));
    let mut due = Instant::now();
    loop {
        host.step()?;
        // A server that has fallen behind does not hurry to catch up.
        due = Instant::now().max(due + Duration::from_secs_f32(STEP_SECS));
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let scene_file = std::env::args_os().nth(1).ok_or(USAGE)?;
    let options: Vec<String> = std::env::args_os().skip(2).map(|word| word.to_string_lossy().into()).collect();
    let address = |text: &str| text.parse().map_err(|_| format!("`{text}` is no address such as 127.0.0.1:5000"));
    let server_address = match options.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => None,
        ["--join", server] => Some(address(server)?),
        ["--serve", own] => return serve(server::Host::new(scene_file.as_ref(), None, address(own)?)?),
        ["--serve", own, scenario] => {
            return serve(server::Host::new(scene_file.as_ref(), Some(scenario), address(own)?)?);
        }
        _ => return Err(USAGE.into()),
    };
    // Several players may run in one folder.
    let capture =
        if server_address.is_some() { format!("game-{}.capture", std::process::id()) } else { "game.capture".into() };
    let mut game = Game::new(Path::new(&scene_file), Path::new(&capture))?;
    let mut app = App {
        connection: server_address.map(|server| Connection::open(&mut game, server)).transpose()?,
        game,
        view: None,
        controls: Controls::default(),
        held: HashSet::new(),
        is_dragging: false,
        clock: Instant::now(),
        unplayed_secs: 0.0,
        outcome: Ok(()),
    };
    EventLoop::new()?.run_app(&mut app)?;
    app.game.finish()?;
    app.outcome
}

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("{error}")).map_or(ExitCode::from(2), |()| ExitCode::SUCCESS)
}
