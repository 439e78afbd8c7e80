//! Draws the parts of a chart as SVG, or with egui.

use egui::{Align, Align2, Color32, FontId, Mesh, Painter, Pos2, Shape, Vec2, pos2};

use super::layout::Part;
use crate::render::scripts::ordered;
use crate::render::svg::fit_for_xml;

/// The lengths of a dash and of the gap after it, in widths of their line.
const DASH: [f32; 2] = [3.0, 2.0];

pub(super) fn paint(painter: &Painter, parts: Vec<Part>) {
    for part in parts {
        match part {
            Part::Block(place, colour) => _ = painter.rect_filled(place, 0.0, colour),
            Part::Line { points, width, colour, is_dashed: true } => {
                painter.extend(Shape::dashed_line(&points, (width, colour), DASH[0] * width, DASH[1] * width));
            }
            Part::Line { points, width, colour, .. } => _ = painter.add(Shape::line(points, (width, colour))),
            Part::Area { points, floor, colour } => {
                let mut mesh = Mesh::default();
                let corners = points.iter().flat_map(|point| [*point, pos2(point.x, floor)]);
                corners.for_each(|corner| mesh.colored_vertex(corner, colour));
                (2..mesh.vertices.len() as u32).for_each(|last| mesh.add_triangle(last - 2, last - 1, last));
                painter.add(mesh);
            }
            Part::Dot { centre, radius, colour } => _ = painter.circle_filled(centre, radius, colour),
            Part::Text { text, at, align, size, colour } => {
                painter.text(at, Align2([align, Align::Center]), ordered(&text), FontId::proportional(size), colour);
            }
        }
    }
}

pub(super) fn svg(Vec2 { x: width, y: height }: Vec2, parts: &[Part]) -> String {
    let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
    let elements: String = parts.iter().map(|part| element(part) + "\n").collect();
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size} font-family=\"sans-serif\">\n{elements}</svg>\n")
}

fn element(part: &Part) -> String {
    match part {
        Part::Block(place, colour) => {
            let corners = [place.left_top(), place.right_top(), place.right_bottom(), place.left_bottom()];
            format!("<polygon {} {}/>", listed(&corners), painted("fill", *colour))
        }
        Part::Line { points, width, colour, is_dashed } => {
            let [dash, gap] = DASH.map(|length| length * width);
            let dashes = if *is_dashed { format!(r#" stroke-dasharray="{dash:.1} {gap:.1}""#) } else { String::new() };
            let style = format!(r#"fill="none" stroke-linejoin="round" stroke-width="{width:.1}"{dashes}"#);
            format!("<polyline {} {} {style}/>", listed(points), painted("stroke", *colour))
        }
        Part::Area { points, floor, colour } => {
            let feet = points.last().into_iter().chain(points.first()).map(|end| pos2(end.x, *floor));
            let outline: Vec<Pos2> = points.iter().copied().chain(feet).collect();
            format!("<polygon {} {}/>", listed(&outline), painted("fill", *colour))
        }
        Part::Dot { centre: Pos2 { x, y }, radius, colour } => {
            format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" {}/>"#, painted("fill", *colour))
        }
        Part::Text { text, at, align, size, colour } => {
            let anchor = match align {
                Align::Min => "start",
                Align::Center => "middle",
                Align::Max => "end",
            };
            let place = format!(r#"x="{:.1}" y="{:.1}" text-anchor="{anchor}""#, at.x, at.y + 0.35 * size);
            let text = fit_for_xml(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
            format!(
                r#"<text {place} font-size="{size}" xml:space="preserve" {}>{text}</text>"#,
                painted("fill", *colour)
            )
        }
    }
}

fn listed(points: &[Pos2]) -> String {
    let pairs: Vec<String> = points.iter().map(|Pos2 { x, y }| format!("{x:.1},{y:.1}")).collect();
    format!(r#"points="{}""#, pairs.join(" "))
}

/// The attributes that give a `fill` or a `stroke` this colour.
fn painted(property: &str, colour: Color32) -> String {
    let [red, green, blue, alpha] = colour.to_srgba_unmultiplied();
    let opacity = f32::from(alpha) / 255.0;
    format!(r##"{property}="#{red:02x}{green:02x}{blue:02x}" {property}-opacity="{opacity:.2}""##)
}
