//! What the panel says about the followed boid.

use super::arrows::RULES;
use super::inspector::{CANDIDATE, CELL, NEIGHBOUR, Report};
use crate::sims::boids::params::{Params, Search};
use crate::sims::{Fact, Inspection};
use crate::words::grouped;

fn fact(label: &'static str, value: String, colour: Option<[u8; 3]>, help: &'static str) -> Fact {
    Fact { label, value, help, colour }
}

/// `search` is the search that the report counted.
pub(super) fn describe(params: &Params, search: Search, report: &Report) -> Inspection {
    let steering = report.focus.steering().into_iter().zip(RULES).map(|(change, (name, colour))| {
        let help = "The size of the change that this rule makes to its velocity in the next step. The arrow of this colour shows the direction.";
        fact(name, format!("{:.4}", change.length()), Some(colour), help)
    });
    let radius = params.sight() * (1.3 + 1.3 * params.cell_width.min(4.0));
    Inspection {
        title: format!("Boid {}", grouped(report.focus.id)),
        centre: report.focus.position,
        radius: radius.max(4.0 * params.body_size),
        facts: steering.chain(search_facts(params, search, report)).chain(ring_facts(params, report)).collect(),
        overrules: if params.rides { &[] } else { &["view.colour", "view.most_neighbours"] },
    }
}

fn search_facts(params: &Params, search: Search, Report { focus, counts }: &Report) -> Vec<Fact> {
    let by_nearest = params.nearest().is_some();
    let examines_all = search == Search::Naive || (by_nearest && focus.is_left_to_team != 0);
    let mut facts = Vec::new();
    if params.is_paired() {
        facts.push(fact(
            "Searches in a pair",
            if focus.has_partner == 0 { "No" } else { "Yes" }.to_owned(),
            None,
            "The paired kernel searches once for two boids that lie side by side, so each examines the other's candidates too.",
        ));
    }
    if by_nearest && search != Search::Naive {
        let radius = params.first_radius * 2f32.powi(focus.round as i32);
        facts.push(fact(
            "Search radius",
            if examines_all { "Whole flock".to_owned() } else { format!("{radius:.1}") },
            None,
            "The search doubles its radius until it has enough neighbours. If that takes too long, it examines the whole flock.",
        ));
    }
    if !examines_all {
        // Where the search wraps across a face, the cells of several periodic images add up.
        facts.push(fact(
            "Cells visited",
            format!("{} of {}", counts.cells, counts.cells_in_block.max(counts.cells)),
            Some(CELL),
            "The cells that overlap its search sphere, out of the block of cells round the sphere.",
        ));
        if params.cell_slices > 1 {
            facts.push(fact(
                "Slices visited",
                grouped(counts.slices),
                None,
                "The slices of those cells that overlap the sphere; only these are searched.",
            ));
        }
    }
    facts.push(fact(
        "Candidates examined",
        grouped(if examines_all { params.count } else { counts.candidates }.saturating_sub(1)),
        Some(CANDIDATE),
        "The boids whose distance it measures, its neighbours among them.",
    ));
    let help = if by_nearest {
        "The nearest boids that it sees, however far away they are."
    } else {
        "The candidates that it sees within its largest radius."
    };
    facts.push(fact("True neighbours", grouped(focus.neighbours), Some(NEIGHBOUR), help));
    if !by_nearest {
        let runs = match search {
            Search::Naive => 1,
            Search::Scattered => counts.jumps,
            Search::Coherent => counts.rows.iter().map(|word| word.count_ones()).sum(),
        };
        facts.push(fact(
            "Runs of memory read",
            grouped(runs),
            None,
            "Separate stretches of memory that hold its candidates: each costs a jump.",
        ));
    }
    facts
}

fn ring_facts(params: &Params, Report { focus, .. }: &Report) -> Vec<Fact> {
    let ring = |label, radius: f32, rule: usize| {
        fact(
            label,
            format!("{radius:.1}"),
            Some(RULES[rule].1),
            "The ring of this colour shows how far the rule reaches.",
        )
    };
    let separation = ring("Separation radius", params.separation_radius, 1);
    if params.nearest().is_none() {
        let cohesion = ring("Cohesion radius", params.cohesion_radius, 0);
        return vec![cohesion, separation, ring("Alignment radius", params.alignment_radius, 2)];
    }
    let [.., squared_distance] = focus.nearest[0];
    let farthest = fact(
        "Farthest neighbour",
        if focus.neighbours == 0 { "None".to_owned() } else { format!("{:.1}", squared_distance.sqrt()) },
        Some(NEIGHBOUR),
        "The distance to the farthest of its neighbours. The ring of this colour grows and shrinks with it.",
    );
    vec![farthest, separation]
}
