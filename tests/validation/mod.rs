//! What the tests behind `docs/validation.md` share: their device, data, limits and plots.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use plotters::prelude::*;
use shoal::{Gpu, GpuOptions, Playback};

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::new(&GpuOptions::default()).unwrap());

pub fn data(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("SHOAL_DATA").expect("SHOAL_DATA must name the reference data")).join(name)
}

pub fn field(playback: &Playback, name: &str) -> Vec<f64> {
    playback.field(name).unwrap().values.into_iter().map(f64::from).collect()
}

pub fn assert_under(case: &str, figure: f64, limit: f64) {
    println!("{case}: {figure:.2e} (limit {limit:.1e})");
    assert!(figure < limit, "{case}: {figure} is not under {limit}");
}

#[derive(Clone, Copy)]
#[allow(dead_code, reason = "not every test that includes this file uses each")]
pub enum Style {
    Computed,
    Reference,
    Bed,
    /// Points that are not joined.
    Published,
}

pub type Curve<'a> = (&'a str, Style, Vec<(f64, f64)>);

/// Of Okabe and Ito.
const COLOURS: [RGBColor; 4] =
    [RGBColor(0, 114, 178), RGBColor(86, 180, 233), RGBColor(230, 159, 0), RGBColor(204, 121, 167)];

pub fn plot(name: &str, [x_label, y_label]: [&str; 2], curves: &[Curve<'_>]) {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("validation/{name}.svg"));
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    let range = |part: fn(&(f64, f64)) -> f64| {
        let values = || curves.iter().flat_map(|(.., points)| points).map(part);
        values().fold(f64::MAX, f64::min)..values().fold(f64::MIN, f64::max)
    };
    let (x, y) = (range(|point| point.0), range(|point| point.1));
    let margin = 0.05 * (y.end - y.start);
    let sheet = SVGBackend::new(&path, (560, 320)).into_drawing_area();
    sheet.fill(&WHITE).unwrap();
    let mut chart = ChartBuilder::on(&sheet);
    chart.caption(name.replace('_', " "), ("sans-serif", 20)).margin(10).x_label_area_size(40).y_label_area_size(62);
    let mut chart = chart.build_cartesian_2d(x, y.start - margin..y.end + 5.0 * margin).unwrap();
    chart
        .configure_mesh()
        .disable_mesh()
        .y_labels(6)
        .x_desc(x_label)
        .y_desc(y_label)
        .label_style(("sans-serif", 15))
        .draw()
        .unwrap();
    for (index, (label, style, points)) in curves.iter().enumerate() {
        let pen = match style {
            Style::Computed => COLOURS[index].stroke_width(3),
            Style::Reference => BLACK.stroke_width(1),
            Style::Bed => RGBColor(140, 100, 60).stroke_width(2),
            Style::Published => {
                let dots =
                    chart.draw_series(points.iter().map(|&point| Circle::new(point, 4, BLACK.filled()))).unwrap();
                if !label.is_empty() {
                    dots.label(*label).legend(|(x, y)| Circle::new((x + 9, y), 4, BLACK.filled()));
                }
                continue;
            }
        };
        let line = chart.draw_series(LineSeries::new(points.iter().copied(), pen)).unwrap();
        line.label(*label).legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], pen));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .label_font(("sans-serif", 15))
        .draw()
        .unwrap();
    sheet.present().unwrap();
}
