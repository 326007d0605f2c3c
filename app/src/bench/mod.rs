//! The benchmarks. `docs/performance.md` describes them.

mod aims;
pub mod drawing;
mod editing;
pub mod gpu;
pub mod kit;
mod loading;
mod memory;
mod scaling;
mod scenes;

pub use aims::{AimResult, aims};

use kit::frame::{self, CubeFrame};
use kit::sample::{Failure, Run, Sample, interleave};
use kit::{collapse, yardstick};
use scaling::Job;
use topple_sim::Scene;
use topple_sim::design::Scenario;

/// Cases that are asked for together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Group {
    Stress,
    Frame,
    House,
    Office,
    District,
    Idle,
    Spawn,
    Reset,
    Bake,
    Replay,
    Scrub,
    Scaling,
    /// Piles of cosmetic debris on the graphics adapter, beside rapier. It runs only if it is named
    Gpu,
    /// The frames of three collapses, with their debris on the graphics adapter. It runs only if it is named
    Draw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Yardstick,
    Stress { frame: CubeFrame, is_cut: bool },
    Frame,
    House,
    Office { is_voronoi: bool },
    FiveCollapses,
    Idle { districts: u32 },
    Load,
    Spawn,
    SpawnEveryChunk,
    Reset,
    Bake,
    BakeAgain,
    Replay,
    Scrub { is_whole: bool },
    Scaling { job: Job, is_large: bool },
}

impl Group {
    fn cases(self) -> Vec<Case> {
        let both = [false, true];
        match self {
            Self::Stress => [CubeFrame::SMALL, CubeFrame::LARGE]
                .map(|frame| both.map(|is_cut| Case::Stress { frame, is_cut }))
                .concat(),
            Self::Frame => vec![Case::Frame],
            Self::House => vec![Case::House],
            Self::Office => both.map(|is_voronoi| Case::Office { is_voronoi }).into(),
            Self::District => vec![Case::FiveCollapses],
            Self::Idle => vec![Case::Idle { districts: 1 }, Case::Idle { districts: 10 }],
            Self::Spawn => vec![Case::Load, Case::Spawn, Case::SpawnEveryChunk],
            Self::Reset => vec![Case::Reset],
            Self::Bake => vec![Case::Bake, Case::BakeAgain],
            Self::Replay => vec![Case::Replay],
            Self::Scrub => both.map(|is_whole| Case::Scrub { is_whole }).into(),
            Self::Scaling => {
                [Job::Bake, Job::Voxels, Job::Import, Job::Shells, Job::Stress, Job::Parts, Job::Houses, Job::Scales]
                    .map(|job| both.map(|is_large| Case::Scaling { job, is_large }))
                    .concat()
            }
            Self::Gpu | Self::Draw => Vec::new(),
        }
    }
}

impl Case {
    pub fn name(self) -> String {
        let choose = |is_so: bool, yes, no| if is_so { yes } else { no };
        match self {
            Self::Yardstick => "yardstick".into(),
            Self::Stress { frame, is_cut } => {
                let chunks = choose(frame == CubeFrame::SMALL, "2,620", "10,945");
                format!("stress, {chunks} chunks, {}", choose(is_cut, "two columns cut", "cold"))
            }
            Self::Frame => "frame collapse".into(),
            Self::Office { is_voronoi } => choose(is_voronoi, "office collapse, Voronoi", "office collapse").into(),
            Self::House => "house collapse".into(),
            Self::FiveCollapses => "five collapses".into(),
            Self::Idle { districts } => format!("idle, {} buildings", districts * 300),
            Self::Load => "load the office and spawn it once".into(),
            Self::Spawn => format!("spawn {} offices", loading::OFFICES),
            Self::SpawnEveryChunk => "insert every chunk's collider".into(),
            Self::Reset => "reset the voxel block".into(),
            Self::Bake => "bake the office".into(),
            Self::BakeAgain => "bake it after one change".into(),
            Self::Replay => "replay the house".into(),
            Self::Scrub { is_whole } => choose(is_whole, "catch up with a scrub", "scrub the office").into(),
            Self::Scaling { job, is_large } => {
                format!("{job:?}, {}", choose(is_large, "large", "small")).to_lowercase()
            }
        }
    }

    /// Does the set-up, which is not timed, and returns the work that is.
    fn prepare(self) -> Result<Run<'static>, Failure> {
        fn with<T: 'static>(input: T, run: impl Fn(&T) -> Result<Sample, Failure> + 'static) -> Run<'static> {
            Box::new(move |_| run(&input))
        }
        let playing = |(scene, scenario): (Scene, Scenario)| -> Run {
            Box::new(move |is_first| collapse::run(&scene, &scenario, is_first))
        };
        let baked = |sample| scenes::bake(&scenes::open(sample)?);
        let office = || Ok::<_, Failure>(baked("office")?.buildings.pop_first().ok_or("no office")?.1.archetype);
        Ok(match self {
            Self::Yardstick => Box::new(|_| yardstick::run()),
            Self::Stress { frame, is_cut } => {
                with(frame.bake()?, if is_cut { frame::solve_cut } else { frame::solve_cold })
            }
            Self::Frame => playing(collapse::of_frame(CubeFrame::SMALL.bake()?)),
            Self::House => playing(scenes::house()?),
            Self::Office { is_voronoi } => playing(scenes::office(is_voronoi)?),
            Self::FiveCollapses => {
                let district = baked("district")?;
                let scenario = scenes::five_collapses(&district)?;
                playing((district, scenario))
            }
            Self::Idle { districts } => playing((scenes::repeated(&baked("district")?, districts), scenes::stroll())),
            Self::Load => with(office()?.to_bytes(), |bytes| loading::load(bytes)),
            Self::Spawn => {
                let office = office()?;
                loading::spawn(&office)?;
                with(office, loading::spawn)
            }
            Self::SpawnEveryChunk => with(office()?, |office| loading::spawn_every_chunk(office)),
            Self::Reset => {
                with(baked("town-block")?, |block| loading::reset(block, &scenes::scenario(block, "blasts")?))
            }
            Self::Bake => with(scenes::open("office")?, editing::bake),
            Self::BakeAgain => with(scenes::open("office")?, editing::bake_again),
            Self::Replay => with(scenes::open("house")?, editing::replay),
            Self::Scrub { is_whole } => with(baked("office")?, move |office| editing::scrub(office, is_whole)),
            Self::Scaling { job, is_large } => scaling::prepare(job, is_large)?,
        })
    }
}

/// Runs `run`, and measures its peak memory in the first round.
fn with_peak_memory(mut run: Run) -> Run {
    Box::new(move |is_first| {
        if !is_first {
            return run(false);
        }
        let (sample, peak_bytes) = memory::peak_during(|| run(true));
        Ok(Sample { peak_bytes, ..sample? })
    })
}

/// Measures the yardstick and then the groups' cases. `starting` is called before each run.
pub fn measure(groups: &[Group], rounds: u32, starting: impl Fn(Case)) -> Result<Vec<(Case, Sample)>, Failure> {
    let cases: Vec<Case> = [Case::Yardstick].into_iter().chain(groups.iter().flat_map(|group| group.cases())).collect();
    let mut runs = cases.iter().map(|case| case.prepare().map(with_peak_memory)).collect::<Result<Vec<_>, _>>()?;
    let samples = interleave(&mut runs, rounds, |place| starting(cases[place]))?;
    Ok(cases.into_iter().zip(samples).collect())
}
