//! A shape that sets the bed, the water, the roughness or an inflow. A painted stroke is one too.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::Result;
use crate::error::bad_input;
use crate::scene::{Choices, EditKind, Param, Settings, choices, params};
use crate::sims::shallow::terrain::grid::Grid;
use crate::sims::shallow::terrain::params::HEIGHTS;

choices! {
    pub(crate) enum Form {
        Box = ("box", "Box"),
        Ramp = ("ramp", "Ramp"),
        Circle = ("circle", "Circle"),
        Polygon = ("polygon", "Polygon"),
        Line = ("line", "Line"),
    }
}

choices! {
    pub(crate) enum Axis {
        X = ("x", "West to east"),
        Y = ("y", "South to north"),
    }
}

pub(crate) const COORDINATES: std::ops::RangeInclusive<f64> = -1e9..=1e9;
const LENGTHS: std::ops::RangeInclusive<f64> = 1e-6..=1e8;

fn has_corners(settings: &Settings) -> bool {
    matches!(Shape::read(settings).form, Form::Box | Form::Ramp)
}

fn is(form: Form, settings: &Settings) -> bool {
    Shape::read(settings).form == form
}

params! {
    pub(crate) struct Shape {
        // The window has no control for the form, because each form needs other keys.
        form: Form = Param::choice("form", Form::Box).shown(|_| false)
            .help("A box or a ramp needs from and to, a circle centre and radius, a polygon points, and a line points and width."),
        from: Option<[f64; 2]> = Param::pair("from", COORDINATES).label("From corner").shown(has_corners)
            .help("One corner of a box or a ramp, as x and y in the terrain's coordinates."),
        to: Option<[f64; 2]> = Param::pair("to", COORDINATES).label("To corner").shown(has_corners)
            .help("The opposite corner."),
        along: Axis = Param::choice("along", Axis::X).label("Slopes").shown(|settings| is(Form::Ramp, settings))
            .help("The axis that a ramp slopes along."),
        centre: Option<[f64; 2]> = Param::pair("centre", COORDINATES).label("Centre").shown(|settings| is(Form::Circle, settings))
            .help("The middle of a circle, as x and y in the terrain's coordinates."),
        radius: Option<f64> = Param::number("radius", None, LENGTHS).unit("m").label("Radius").shown(|settings| is(Form::Circle, settings))
            .help("The radius of a circle."),
        points: Option<Vec<[f64; 2]>> = Param::points("points", COORDINATES).label("Points")
            .shown(|settings| is(Form::Polygon, settings) || is(Form::Line, settings))
            .help("The corners of a polygon or a line, in order, in the terrain's coordinates."),
        width: Option<f64> = Param::number("width", None, LENGTHS).unit("m").label("Width").shown(|settings| is(Form::Line, settings))
            .help("The width of a line."),
        soft: bool = Param::switch("soft", false).label("Soft edge").shown(|settings| is(Form::Circle, settings) || is(Form::Line, settings))
            .help("What a circle or a line does to the bed, and its inflow, fade out towards its edge."),

        bed: Option<f32> = Param::number("bed", None, HEIGHTS).unit("m").label("Bed")
            .help("Sets the bed to this height; on a ramp, at its from end."),
        bed_to: Option<f32> = Param::number("bed_to", None, HEIGHTS).unit("m").label("Bed at far end").shown(|settings| is(Form::Ramp, settings))
            .help("The bed's height at a ramp's to end."),
        raise: Option<f32> = Param::number("raise", None, HEIGHTS).unit("m").label("Raise by")
            .help("Adds this to the bed's height; a negative number digs."),
        height: Option<f32> = Param::number("height", None, 0.0..=1e5).unit("m").label("Height above ground")
            .shown(|settings| Shape::read(settings).height.is_some())
            .help("Builds a wall whose top is this far above the ground; where two such walls cross, they do not add up."),
        crest: Option<f32> = Param::number("crest", None, HEIGHTS).unit("m").label("Level of its top").shown(|settings| Shape::read(settings).crest.is_some())
            .help("Builds lower ground up to this height, as a wall or a dam does."),
        cut: Option<f32> = Param::number("cut", None, HEIGHTS).unit("m").label("Cut down to").shown(|settings| Shape::read(settings).cut.is_some())
            .help("Cuts higher ground down to this height, as a breach does."),
        level: Option<f64> = Param::number("level", None, HEIGHTS).unit("m").label("Water level")
            .help("Fills it with still water to this height, at the start or when it is placed."),
        manning: Option<f32> = Param::number("manning", None, 0.0..=10.0).unit("s/m^(1/3)").label("Roughness")
            .help("Manning's n here, in place of the scene's."),
        inflow: Option<f64> = Param::number("inflow", None, -1e9..=1e9).unit("m3/s").label("Inflow")
            .help("Water that wells up over the whole shape; a negative inflow drains for as long as there is water."),
        period: Option<f64> = Param::number("period", None, 1e-6..=1e9).unit("s").label("Period").shown(|settings| Shape::read(settings).inflow.is_some())
            .help("Makes waves: the inflow swings between its value and minus its value with this period."),
    }
}

pub(crate) const SHAPE: EditKind = EditKind { name: "shape", params: Shape::declared };
/// A shape that waves cannot wear away. Rock is built after every other shape.
pub(crate) const ROCK: EditKind = EditKind { name: "rock", params: Shape::declared };

/// The cells that a shape covers, in order, each with a weight up to 1.
pub(crate) type Cover = Vec<(u32, f32)>;

/// What a shape has done to the bed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Earthwork {
    /// The cubic metres that were heaped up or dug out.
    pub(crate) volume: f64,
    /// The most that any cell was raised, in metres.
    pub(crate) height: f32,
}

impl Shape {
    pub(crate) fn is_wall(&self) -> bool {
        self.height.is_some() || self.crest.is_some()
    }

    /// A title for the list of edits, such as "Box" or "Wall".
    pub(crate) fn title(&self) -> &'static str {
        match *self {
            _ if self.is_wall() => "Wall",
            Self { cut: Some(_), .. } => "Breach",
            Self { inflow: Some(_), period: Some(_), .. } => "Wave maker",
            Self { inflow: Some(..0.0), .. } => "Drain",
            Self { inflow: Some(_), .. } => "Spring",
            Self { form: Form::Line, raise: Some(..0.0), .. } => "Trench",
            Self { form: Form::Line, raise: Some(_), .. } => "Mound",
            Self { form: Form::Line, manning: Some(_), .. } => "Rough ground",
            _ => Form::CHOICES[self.form as usize].label,
        }
    }

    /// Its corners, or the points of its middle line, in metres.
    pub(crate) fn path(&self, grid: &Grid) -> Result<Vec<DVec2>> {
        let needs = |keys: &str| bad_input!("a {} needs {keys}", self.form.name());
        let points = match (self.form, self) {
            (Form::Box | Form::Ramp, &Self { from: Some(from), to: Some(to), .. }) => vec![from, to],
            (Form::Box | Form::Ramp, _) => return Err(needs("two corners, as from = [x, y] and to = [x, y]")),
            (Form::Circle, &Self { centre: Some(centre), radius: Some(_), .. }) => vec![centre],
            (Form::Circle, _) => return Err(needs("centre = [x, y] and a radius")),
            (Form::Polygon, Self { points: Some(points), .. }) if points.len() >= 3 => points.clone(),
            (Form::Polygon, _) => return Err(needs("three or more points, as points = [[x, y], [x, y], [x, y]]")),
            (Form::Line, Self { points: Some(points), width: Some(_), .. }) => points.clone(),
            (Form::Line, _) => return Err(needs("points = [[x, y], [x, y]] and a width")),
        };
        Ok(grid.path_in_metres(&points))
    }

    /// Refuses a key that would be ignored, since whoever wrote it expects it to have an effect.
    fn check(&self) -> Result<()> {
        let unused = match self.form {
            Form::Box | Form::Ramp => {
                [self.centre.is_some(), self.radius.is_some(), self.points.is_some(), self.width.is_some()]
            }
            Form::Circle => [self.from.is_some(), self.to.is_some(), self.points.is_some(), self.width.is_some()],
            Form::Polygon => {
                [self.from.or(self.to).is_some(), self.centre.is_some(), self.radius.is_some(), self.width.is_some()]
            }
            Form::Line => [self.from.is_some(), self.to.is_some(), self.centre.is_some(), self.radius.is_some()],
        };
        if unused.contains(&true) {
            Err(bad_input!(
                "it has a key that a {} does not use. Set form to box, ramp, circle, polygon or line, and give only that form's keys",
                self.form.name()
            ))
        } else if (self.form == Form::Ramp) != self.bed_to.is_some() || (self.bed_to.is_some() && self.bed.is_none()) {
            Err(bad_input!("a slope needs form = \"ramp\", with both bed and bed_to"))
        } else if self.soft && !matches!(self.form, Form::Circle | Form::Line) {
            Err(bad_input!("only a circle or a line can be soft. Leave soft out"))
        } else if self.period.is_some() && self.inflow.is_none() {
            Err(bad_input!("period makes an inflow swing. Give an inflow too, or no period"))
        } else {
            Ok(())
        }
    }

    /// The cells whose centres the shape covers. Every form but a polygon is made at least a cell thick, so thin walls
    /// hold water.
    pub(super) fn cover(&self, grid: &Grid) -> Result<Cover> {
        self.check()?;
        let path = self.path(grid)?;
        let (low, high) =
            path.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), &point| (low.min(point), high.max(point)));
        let whole = |inside: &dyn Fn(DVec2) -> bool| {
            let cells = grid.within(low - grid.cell, high + grid.cell);
            cells.filter(|&(_, middle)| inside(middle)).map(|(index, _)| (index as u32, 1.0)).collect()
        };
        Ok(match self.form {
            Form::Box | Form::Ramp => {
                // The small offset keeps rounding from deciding about cells whose centres lie on an edge.
                let (centre, half) = (low.midpoint(high) + 1e-6 * grid.cell, 0.5 * (high - low).max(grid.cell));
                whole(&|middle| (middle - centre).abs().cmplt(half).all())
            }
            Form::Polygon => whole(&|middle| is_inside(&path, middle)),
            Form::Circle => near_path(grid, &path, self.radius.unwrap_or_default(), self.soft),
            Form::Line => near_path(grid, &path, 0.5 * self.width.unwrap_or_default(), self.soft),
        })
    }

    /// `feet` has the height of the ground under each cell that is part of a wall with a `height`.
    pub(super) fn reshape(
        &self,
        grid: &Grid,
        cover: &Cover,
        bed: &mut [f32],
        feet: &mut BTreeMap<u32, f32>,
    ) -> Earthwork {
        let mut earthwork = Earthwork::default();
        let (axis, ends) =
            (self.along as usize, self.path(grid).ok().and_then(|path| <[DVec2; 2]>::try_from(path).ok()));
        for &(cell, weight) in cover {
            let old = bed[cell as usize];
            let mut new = self.bed.unwrap_or(old);
            if let Some((far, [from, to])) = self.bed_to.zip(ends).filter(|(_, [from, to])| from[axis] != to[axis]) {
                let share = (grid.middle(cell as usize)[axis] - from[axis]) / (to[axis] - from[axis]);
                new += (far - new) * share.clamp(0.0, 1.0) as f32;
            }
            new =
                (new + self.raise.unwrap_or(0.0)).max(self.crest.unwrap_or(f32::MIN)).min(self.cut.unwrap_or(f32::MAX));
            if new != old {
                feet.remove(&cell);
            }
            if let Some(height) = self.height {
                new = new.max(*feet.entry(cell).or_insert(new) + height);
            }
            // The bed is exactly level where the weight is 1, which is how the landscape recognises a block.
            bed[cell as usize] = if weight == 1.0 { new } else { old + weight * (new - old) };
            let rise = bed[cell as usize] - old;
            earthwork.volume += grid.area_of(cell as usize) * f64::from(rise.abs());
            earthwork.height = earthwork.height.max(rise);
        }
        earthwork
    }
}

/// Whether a place is inside a polygon, by the even-odd rule.
fn is_inside(corners: &[DVec2], place: DVec2) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let crosses = |(a, b): &(&DVec2, &DVec2)| {
        (a.y > place.y) != (b.y > place.y) && place.x < a.x + (place.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges.filter(crosses).count() % 2 == 1
}

/// The cells within `reach` of a path, which may be one point.
pub(crate) fn near_path(grid: &Grid, path: &[DVec2], reach: f64, soft: bool) -> Cover {
    let reach = reach.max(0.51 * grid.cell.length());
    let mut cover = Cover::new();
    let keep_the_heaviest = |cover: &mut Cover| {
        cover.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        cover.dedup_by_key(|(cell, _)| *cell);
    };
    for (&start, &end) in path.iter().zip(&path[usize::from(path.len() > 1)..]) {
        for (index, middle) in grid.within(start.min(end) - grid.reach(reach), start.max(end) + grid.reach(reach)) {
            let along = (middle - start).dot(end - start) / start.distance_squared(end).max(f64::MIN_POSITIVE);
            let share = (grid.distance(middle, start.lerp(end, along.clamp(0.0, 1.0))) / reach) as f32;
            if share < 1.0 {
                cover.push((index as u32, if soft { (1.0 - share * share).powi(2) } else { 1.0 }));
            }
        }
        // A wide line covers the same cells from many of its segments.
        if cover.len() > 2 * grid.cells() {
            keep_the_heaviest(&mut cover);
        }
    }
    keep_the_heaviest(&mut cover);
    cover
}
