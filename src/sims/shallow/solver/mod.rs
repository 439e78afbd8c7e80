//! The water's state on the GPU, and everything that changes it.

pub(crate) mod averages;
pub(crate) mod boat;
mod buffers;
pub(crate) mod dispersion;
pub(crate) mod domain;
pub(crate) mod initial;
pub(crate) mod ledger;
pub(crate) mod method;
pub(crate) mod passes;
pub(crate) mod reference;
mod sources;
mod traffic;
pub(crate) mod uniforms;
pub(crate) mod waves;
mod zones;

use wgpu::BufferUsages as Usage;

use self::averages::{Averages, Averaging};
use self::boat::{Boat, Sailing};
use self::buffers::Buffers;
use self::dispersion::{DispersionBuffers, Pressures, starting_pressures};
use self::domain::{Domain, WATER_VALUES, Water};
use self::initial::{Basin, BedOutline, Outline};
use self::ledger::{POURERS, Tally, Totals};
use self::method::{Method, Side};
use self::passes::Passes;
use self::sources::Springs;
use self::uniforms::{Flow, Step, Touch};
use self::waves::Zone;
use self::zones::ZoneBuffers;
use crate::Result;
use crate::gpu::{Bindings, Commands, Dispatch, Gpu, Source};
use crate::primitives::{GpuClock, Reduce};
use crate::sims::{Part, Readout, Slice};

const FORMAT_1_STEP_BYTES: u64 = 80;

/// A flow counts as blown up when it is this many times faster than a fall from its highest point could make it.
const BLOWN_UP: f32 = 20.0;
/// In a [`Touch`], this means the scene's own roughness, or that the cell is not filled with water.
pub(crate) const UNSET: f32 = -1.0;
/// In a [`Touch`], this value in place of a roughness means that the cell is not part of the model.
pub(crate) const OUTSIDE: f32 = -2.0;
/// A list of this many touches fits in a binding on any adapter.
const TOUCHES_AT_ONCE: usize = 1 << 20;

/// The most cells that fit on this adapter. The whole state is one binding.
pub(crate) fn largest_grid(gpu: &Gpu) -> u64 {
    (gpu.largest_binding() / size_of::<Water>() as u64).min(gpu.most_in_memory(48, 48))
}

pub(crate) struct Solver {
    gpu: Gpu,
    pub(crate) domain: Domain,
    outline: Outline,
    pub(crate) method: Method,
    pub(crate) clock: GpuClock,
    buffers: Buffers,
    /// The water is in `buffers.states[current]`.
    current: usize,
    begin: Dispatch,
    springs: Option<Springs>,
    /// Removes the water that enters cells outside the model, if there are any. There is one dispatch for each parity.
    spill: Option<[Dispatch; 2]>,
    /// Lets water soak away, if the ground takes any. There is one dispatch for each parity.
    soak: Option<[Dispatch; 2]>,
    /// The area of the model, in cells of the size `domain.cell`.
    area: f64,
    passes: Passes,
    /// The zones that make and absorb waves at the west, east, south and north sides.
    pub(crate) zones: [Option<Zone>; 4],
    sailing: Option<Sailing>,
    averaging: Option<Averaging>,
    /// The fraction of the cells that were wet at the start.
    wet_share: f32,
    sums: Reduce,
}

impl Solver {
    /// Water has arrived in a cell once it is `arrival_depth` deeper than at the start.
    pub(crate) fn new(gpu: &Gpu, basin: &Basin, method: Method, arrival_depth: f32) -> Result<Self> {
        let (domain, outline) = (basin.domain(method.gravity), basin.outline());
        let depths = basin.depth.iter().map(|&depth| depth as f32);
        let peaks: Vec<f32> = depths.clone().chain(depths.map(|depth| -(depth + arrival_depth))).collect();
        let label = format!("a grid of {} x {}", basin.size.x, basin.size.y);
        let exchanged = 2 * (domain.cells + domain.size.element_sum());
        let buffers = Buffers {
            domain: gpu.uniform("the grid's shape", &domain)?,
            flow: gpu.uniform("the flow's settings", &Flow::default())?,
            datum: gpu.uniform("the lowest bed", &outline.bed.lowest)?,
            step: gpu.buffer(
                "the step",
                size_of::<Step>() as u64,
                Usage::UNIFORM | Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST,
            )?,
            fastest: gpu.storage::<u32>("the fastest signals", 2)?,
            ledger: gpu.storage::<Tally>("the water budget", ledger::tallies(&domain))?,
            soaked: gpu.storage::<Tally>("the water that soaked away", ledger::soakers(&domain))?,
            ground: gpu.storage_from(&label, &basin.bed)?,
            states: [gpu.storage_from(&label, &basin.state())?, gpu.storage::<Water>(&label, domain.cells)?],
            peaks: gpu.storage_from(&label, &peaks)?,
            exchange: gpu.storage::<[f32; 2]>(&label, method.coupling.map_or(0, |_| exchanged))?,
            zones: ZoneBuffers::new(gpu)?,
            boat: gpu.storage::<Boat>("the boat", 1)?,
            dispersion: method.is_dispersive.then(|| DispersionBuffers::new(gpu, &domain)).transpose()?,
            averages: None,
            nothing: gpu.storage::<Averages>("an empty field", 1)?,
        };
        if let Some(dispersion) = buffers.dispersion.as_ref().filter(|_| outline.fastest > 0.0) {
            gpu.upload(&dispersion.pressures[0], &starting_pressures(basin, method.gravity))?;
        }
        let clock = GpuClock::new(gpu)?;
        let wet_share = basin.depth.iter().filter(|&&depth| depth > 0.0).count() as f32 / domain.cells as f32;
        let mut solver = Self {
            gpu: gpu.clone(),
            begin: buffers.begin(gpu, &method, &clock)?,
            passes: Passes::new(gpu, &domain, &method, &buffers, wet_share)?,
            wet_share,
            sums: Reduce::new(gpu, "sims/shallow/measure.wgsl", domain.cells.max(ledger::tallies(&domain)))?,
            domain,
            outline,
            method,
            clock,
            buffers,
            current: 0,
            springs: None,
            spill: None,
            soak: None,
            area: domain.area(),
            zones: Default::default(),
            sailing: None,
            averaging: None,
        };
        solver.prime()?;
        Ok(solver)
    }

    /// Switches to another method without restarting. After a failure the solver continues as it was.
    pub(crate) fn reconfigure(&mut self, method: Method) -> Result<()> {
        if method == self.method {
            return Ok(());
        }
        let serves = Passes::serve(&self.method, &method);
        let same_series = method.sides.iter().zip(&self.method.sides).all(|(new, old)| new.parts() == old.parts());
        if !serves || !same_series || method.rain != self.method.rain {
            let begin = self.buffers.begin(&self.gpu, &method, &self.clock)?;
            if !serves {
                let kept = self.buffers.dispersion.clone();
                let dispersion = || kept.map_or_else(|| DispersionBuffers::new(&self.gpu, &self.domain), Ok);
                let dispersion = method.is_dispersive.then(dispersion).transpose()?;
                let buffers = Buffers { dispersion, ..self.buffers.clone() };
                self.passes = Passes::new(&self.gpu, &self.domain, &method, &buffers, self.wet_share)?;
                self.buffers = buffers;
            }
            self.begin = begin;
        }
        self.method = method;
        self.prime()
    }

    /// Sets the still-water level at each side, on which incoming waves ride. Use it if the water there does not start
    /// at rest.
    pub(crate) fn rest_at(&mut self, still_levels: [f64; 4]) -> Result<()> {
        self.outline.still_level = still_levels;
        self.prime()
    }

    /// Changes some cells. No cell may be listed twice. `bed` describes the whole bed afterwards.
    pub(crate) fn touch(&mut self, touches: &[Touch], bed: BedOutline) -> Result<()> {
        if self.domain.painted == 0 && touches.iter().any(|touch| touch.manning != UNSET) {
            self.add_roughness_plane()?;
        }
        let gpu = &self.gpu;
        let kernel = gpu.kernel(&Source::new("sims/shallow/touch.wgsl"), "touch")?;
        let mut commands = Commands::new(gpu);
        for some in touches.chunks(TOUCHES_AT_ONCE) {
            let (list, listed) = (gpu.storage_from("an edit", some)?, gpu.uniform("its size", &(some.len() as u32))?);
            let bindings = self.bindings().with("touches", &list).with("listed", &listed);
            if self.method.is_dispersive {
                let forget = Source::new("sims/shallow/waves/forget.wgsl");
                commands.launch((&forget, "forget"), "edit", &bindings, some.len() as u32)?;
            }
            commands.run(&kernel.bind(gpu, "edit", &bindings)?.threads(POURERS));
        }
        commands.submit();
        drop(commands);
        let tops = touches.iter().map(|touch| touch.bed + touch.fill.max(touch.added).max(0.0));
        self.outline.bed = bed;
        self.outline.highest = tops.fold(self.outline.highest, f32::max);
        self.prime()
    }

    /// Adds a plane for each cell's roughness. Most runs have a single roughness, so they are spared the plane's memory
    /// and the time to read it.
    fn add_roughness_plane(&mut self) -> Result<()> {
        let (gpu, domain) = (&self.gpu, Domain { painted: 1, ..self.domain });
        let ground = gpu.storage_from("painted roughness", &vec![UNSET; 2 * domain.cells as usize])?;
        let mut commands = Commands::new(gpu);
        commands.encoder().copy_buffer_to_buffer(&self.buffers.ground, 0, &ground, 0, 4 * u64::from(domain.cells));
        commands.submit();
        let buffers = Buffers { ground, ..self.buffers.clone() };
        self.passes = Passes::new(gpu, &domain, &self.method, &buffers, self.wet_share)?;
        self.domain = domain;
        self.buffers = buffers;
        gpu.write(&self.buffers.domain, &self.domain);
        Ok(())
    }

    /// Writes the settings to the GPU, and finds the signal speeds that decide the next step's length.
    fn prime(&mut self) -> Result<()> {
        self.zones = waves::zones(&self.method, &self.domain, self.outline.depth_at_side);
        self.buffers.zones.write(&self.gpu, &self.zones, self.outline.still_level, &self.domain);
        self.write_helm();
        self.write_averaging_time();
        let (gpu, method, outline) = (&self.gpu, &self.method, &self.outline);
        self.domain.gravity = method.gravity;
        let datum = std::array::from_fn(|side| method.datum(side));
        let mut flow = Flow {
            datum,
            still_level: std::array::from_fn(|side| (outline.still_level[side] - f64::from(datum[side])) as f32),
            lowest_bed: std::array::from_fn(|side| outline.bed.lowest_at_side[side] - datum[side]),
            steepest: outline.bed.steepest,
            courant: method.courant,
            manning: method.manning,
            rain: method.heaviest_rain(),
            pouring: self.springs.as_ref().map_or(0.0, |springs| springs.strongest),
            time_scale: method.coupling.map_or(1.0, |coupling| coupling.time_scale),
            filling: self.springs.as_ref().map_or(0.0, |springs| springs.total / self.domain.cells as f32),
            ..Flow::default()
        };
        let (mut rows, mut highest) = (0, outline.highest);
        let mut fastest = outline.fastest.max((method.gravity * flow.pouring * self.domain.cell.max_element()).cbrt());
        for (index, side) in method.sides.iter().enumerate() {
            let (kind, series) = side.parts();
            flow.sides[index] = kind;
            flow.first_row[index] = rows;
            flow.last_row[index] = rows + series.len() as u32 - 1;
            rows += series.len() as u32;
            let most = series.iter().map(|&[_, value]| value as f32).fold(f32::NEG_INFINITY, f32::max);
            match side {
                Side::Level(_) | Side::Wave(_) | Side::Tide(_) => highest = highest.max(most),
                Side::Discharge(_) => {
                    fastest = fastest.max((method.gravity * most.abs()).cbrt());
                    flow.filling += most.max(0.0) / (self.domain.size.as_vec2() * self.domain.cell)[index / 2];
                }
                Side::Wall | Side::Open | Side::Periodic | Side::Uniform | Side::Absorb | Side::Waves(_) => {}
            }
        }
        (flow.first_rain_row, flow.last_rain_row) = (rows, rows + method.rain.len() as u32 - 1);
        flow.speed_limit = BLOWN_UP * (fastest + (method.gravity * (highest - outline.bed.lowest + 1.0)).sqrt());
        gpu.write(&self.buffers.domain, &self.domain);
        gpu.write(&self.buffers.flow, &flow);

        let mut commands = Commands::new(gpu);
        self.passes.wake(&mut commands);
        commands.encoder().clear_buffer(&self.buffers.fastest, 0, None);
        commands.launch(
            (&Source::new("sims/shallow/survey.wgsl"), "survey"),
            "survey",
            &self.bindings(),
            self.domain.cells,
        )?;
        commands.submit();
        Ok(())
    }

    pub(crate) fn step(&mut self, commands: &mut Commands<'_>) -> Slice {
        self.begin_step(commands);
        self.finish_step(commands)
    }

    /// Finds the step's length. A coupled model supplies its forces between this and [`Self::finish_step`].
    pub(crate) fn begin_step(&self, commands: &mut Commands<'_>) {
        commands.run(&self.begin);
    }

    pub(crate) fn finish_step(&mut self, commands: &mut Commands<'_>) -> Slice {
        let stages = &self.passes.stages[self.current];
        if let Some(springs) = &self.springs {
            commands.run(&springs.pour[self.current]);
        }
        self.sailing.iter().flat_map(|sailing| sailing.passes(self.current)).for_each(|pass| commands.run(pass));
        commands.run_all(stages);
        self.current ^= usize::from(self.passes.swaps);
        [&self.spill, &self.soak].into_iter().flatten().for_each(|taking| commands.run(&taking[self.current]));
        if let Some(averaging) = &self.averaging {
            commands.run(&averaging.update[self.current]);
        }
        Slice { work: self.passes.operations_per_cell * u64::from(self.domain.cells), is_last: true }
    }

    /// Binds `domain`, `step`, `ground`, `state` and `peaks`, among others.
    pub(crate) fn bindings(&self) -> Bindings<'_> {
        self.buffers.bind(self.current)
    }

    /// A dispatch for each of the two buffers that the water may be in. [`Self::parity`] says which it is.
    pub(crate) fn for_each_parity(&self, bind: impl Fn(Bindings<'_>) -> Result<Dispatch>) -> Result<[Dispatch; 2]> {
        Ok([bind(self.buffers.bind(0))?, bind(self.buffers.bind(1))?])
    }

    /// The buffers that a snapshot holds. Call [`Self::rest_at`] just before they are restored, which wakes every dry
    /// strip.
    pub(crate) fn parts(&self) -> Vec<Part<'_>> {
        let buffers = &self.buffers;
        let named = [
            ("peaks", &buffers.peaks),
            ("water budget", &buffers.ledger),
            ("exchange", &buffers.exchange),
            ("fastest signals", &buffers.fastest),
            ("clock", &self.clock.buffer),
        ];
        let plane = 4 * u64::from(self.domain.cells);
        // A snapshot of format 1 has no plane of depth remainders.
        let water = Part::whole("water", self.state()).stored_as_planes(WATER_VALUES).or_zero_after(3 * plane);
        // Its `Step` also ends before the field `pace`, which every step works out afresh.
        let step = Part::whole("step", &buffers.step).or_zero_after(FORMAT_1_STEP_BYTES);
        let bed = Part::whole("bed", &buffers.ground).first(plane);
        let mut parts: Vec<Part<'_>> = named.into_iter().map(|(name, buffer)| Part::whole(name, buffer)).collect();
        parts.extend([step, water, bed, Part::optional("soaked away", &buffers.soaked)]);
        parts.extend(buffers.dispersion.iter().flat_map(|dispersion| dispersion.parts(self.current)));
        parts.extend(
            self.zones.iter().any(Option::is_some).then(|| Part::whole("wave periods", &buffers.zones.periods)),
        );
        parts.extend(self.sailing.as_ref().map(|_| Part::whole("boat", &buffers.boat).first(boat::STATE_BYTES as u64)));
        parts.extend(buffers.averages.as_ref().map(|averages| Part::optional("averages", averages)));
        parts
    }

    /// The mean depth of the water at the start. If there was none, it is the width of a cell.
    fn usual_depth(&self) -> f64 {
        if self.outline.mean_depth > 0.0 { self.outline.mean_depth } else { self.domain.cell.x.into() }
    }

    pub(crate) fn workgroups(&self) -> u32 {
        self.passes.workgroups
    }

    pub(crate) fn parity(&self) -> usize {
        self.current
    }

    pub(crate) fn bed(&self) -> BedOutline {
        self.outline.bed
    }

    /// The still-water level at each side, on which incoming waves ride.
    pub(crate) fn still_levels(&self) -> [f64; 4] {
        self.outline.still_level
    }

    fn state(&self) -> &wgpu::Buffer {
        &self.buffers.states[self.current]
    }

    /// Leaves the readings of [`Totals`] in [`Self::sums`].
    pub(crate) fn measure(&self, commands: &mut Commands<'_>) -> Result<()> {
        self.sums.run(commands, "measure", &self.bindings())
    }

    pub(crate) fn sums(&self) -> [Readout<'_>; 2] {
        [(&self.sums.total, 0..self.sums.total.size()), (&self.buffers.ledger, 0..size_of::<Tally>() as u64)]
    }

    /// Makes sense of the numbers in [`Self::sums`]. `cell_area` is that of `domain.cell`, at full precision.
    pub(crate) fn totals(&self, readings: &[f32], cell_area: f64) -> Totals {
        Totals::new(readings, self.area, cell_area)
    }

    /// Waits for the planes of the bed, of the water, and of the greatest depth and arrival time.
    pub(crate) fn read(&self) -> Result<[Vec<f32>; 3]> {
        let planes = |buffer, count: u32| self.gpu.read::<f32>(buffer, count * self.domain.cells);
        let cells = self.gpu.read::<Water>(self.state(), self.domain.cells)?;
        let water = (0..WATER_VALUES).flat_map(|plane| cells.iter().map(move |water| water[plane])).collect();
        Ok([planes(&self.buffers.ground, 1)?, water, planes(&self.buffers.peaks, 2)?])
    }

    /// Waits for the pressures and the breaking marks. Water that is not dispersive has none.
    pub(crate) fn read_pressures(&self) -> Result<(Vec<Pressures>, Vec<f32>)> {
        let Some(DispersionBuffers { pressures, marks, .. }) = &self.buffers.dispersion else {
            return Ok(Default::default());
        };
        let cells = self.domain.cells;
        Ok((self.gpu.read(&pressures[self.current], cells)?, self.gpu.read(&marks[self.current], cells)?))
    }
}

/// Each cell's depth in the planes that [`Solver::read`] gives for the water, at their full precision.
pub(crate) fn exact_depths(water: &[f32]) -> impl Iterator<Item = f64> {
    let remainders = &water[water.len() - water.len() / WATER_VALUES..];
    water.iter().zip(remainders).map(|(&depth, &remainder)| f64::from(depth) + f64::from(remainder))
}
