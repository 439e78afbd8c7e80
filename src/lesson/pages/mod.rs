//! A lesson on paper: the handout that a teacher prints, and the report that a student hands in.

mod html;

use self::html::Html;
pub(crate) use self::html::Illustration;
use super::{Finding, Lesson, Step, letter};
use crate::playback::Playback;
use crate::words::rounded;

/// The size in pixels of the picture of one run. On half of a page's width, that is about 200 dots per inch.
pub(crate) const PICTURE_SIZE: [u32; 2] = [672, 378];

/// What a step's runs looked like at one time, and what was measured then.
#[derive(Clone, Debug, Default)]
pub(crate) struct Observation {
    /// Such as "at 20.0 s".
    when: String,
    /// For each of two runs, what sets it apart.
    sides: Vec<String>,
    /// From left to right.
    pub(crate) pictures: Vec<Illustration>,
    pub(crate) findings: Vec<Finding>,
}

impl Observation {
    /// Describes a step's runs as they are now. It has no pictures yet.
    pub(crate) fn of(step: &Step, runs: &[&Playback], findings: Vec<Finding>) -> Self {
        let when = match (runs[0].steps(), runs[0].entry.units[1]) {
            (0, _) => "at the start".to_owned(),
            (_, "") => format!("at time {}", rounded(runs[0].time())),
            (_, unit) => format!("at {} {unit}", rounded(runs[0].time())),
        };
        let side = |side: usize| {
            let differences = runs[side].differences(runs[1 - side], step.sides.as_ref().map(|names| &*names[side]));
            let name = ["Left", "Right"][side];
            if differences.is_empty() { name.to_owned() } else { format!("{name} ({})", differences.join("; ")) }
        };
        let sides = if runs.len() == 2 { vec![side(0), side(1)] } else { Vec::new() };
        Self { when, sides, pictures: Vec::new(), findings }
    }

    fn is_as_expected(&self) -> bool {
        self.findings.iter().all(|finding| finding.is_as_expected)
    }
}

/// What a student, or a class, has answered in one step.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Answers {
    /// The index of the choice that was predicted.
    pub(crate) choice: Option<usize>,
    pub(crate) prediction: String,
    pub(crate) notes: String,
    /// The number of hands that went up for each choice.
    pub(crate) hands: [u32; super::MOST_CHOICES],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Handout {
    /// It shows each step at its start, and has room for answers.
    Questions,
    /// It shows each step at its end, with the answers.
    AnswerKey,
}

/// The HTML of a handout. There is an observation for each step.
pub(crate) fn handout(lesson: &Lesson, kind: Handout, observations: &[Observation]) -> String {
    let mut html = begin(lesson, if kind == Handout::AnswerKey { "Answer key" } else { "" });
    if kind == Handout::Questions {
        html.markup("<p class=\"blanks\">Name <span></span> Class <span></span> Date <span></span></p>\n");
    }
    html.markup("</header>\n");
    for (index, (step, seen)) in lesson.steps.iter().zip(observations).enumerate() {
        begin_step(&mut html, index, step);
        pictures(&mut html, seen);
        match kind {
            Handout::Questions => {
                question(&mut html, step, &Answers::default());
                room_for_answers(&mut html, step);
            }
            Handout::AnswerKey => {
                question(&mut html, step, &Answers { choice: step.correct, ..Answers::default() });
                answer(&mut html, step, seen);
            }
        }
        html.markup("</section>\n");
    }
    html.finish()
}

/// A student's work on one step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Entry {
    pub(crate) answers: Answers,
    pub(crate) seen: Option<Observation>,
    /// Whether it was seen at the end of the step. Until then the report keeps the lesson's answer to itself.
    pub(crate) is_finished: bool,
}

/// The HTML of a student's report. There is an entry for each step.
pub(crate) fn report(lesson: &Lesson, student: &str, entries: &[Entry]) -> String {
    let mut html = begin(lesson, "Report");
    html.element("p", "student", student).markup("</header>\n");
    for (index, (step, Entry { answers, seen, is_finished })) in lesson.steps.iter().zip(entries).enumerate() {
        begin_step(&mut html, index, step);
        question(&mut html, step, answers);
        let choice = answers.choice.and_then(|index| Some(format!("{}. {}", letter(index), step.choices.get(index)?)));
        let prediction = format!("{}\n{}", choice.unwrap_or_default(), answers.prediction);
        written(&mut html, "My prediction", &prediction);
        match seen {
            Some(seen) if *is_finished => {
                pictures(&mut html, seen);
                answer(&mut html, step, seen);
            }
            Some(seen) => pictures(&mut html, seen),
            None if step.until.is_some() => _ = html.element("p", "facts", "This step was not run to its end."),
            None => {}
        }
        written(&mut html, "My notes", &answers.notes);
        html.markup("</section>\n");
    }
    html.finish()
}

/// Leaves the header open.
fn begin(lesson: &Lesson, kind: &str) -> Html {
    let title = &lesson.title;
    let mut html = Html::new(&if kind.is_empty() { title.clone() } else { format!("{kind}: {title}") });
    html.markup("<header>\n").element("p", "kind", kind).element("h1", "", title);
    html.element("p", "", &lesson.about).element("p", "facts", &lesson.facts());
    html
}

fn begin_step(html: &mut Html, index: usize, step: &Step) {
    html.markup("<section>\n").element("h2", "", &format!("Step {}", index + 1)).element("p", "", &step.say);
}

fn pictures(html: &mut Html, seen: &Observation) {
    html.markup(if seen.pictures.len() == 1 { "<div class=\"aside\">\n" } else { "<div class=\"pictures\">\n" });
    for (index, picture) in seen.pictures.iter().enumerate() {
        let caption = format!("{}, {}", seen.sides.get(index).map_or("The scene", String::as_str), seen.when);
        html.markup("<figure>\n").picture(picture, &caption).element("figcaption", "", &caption).markup("</figure>\n");
    }
    html.markup("</div>\n");
}

fn question(html: &mut Html, step: &Step, answers: &Answers) {
    html.element("p", "ask", step.ask.as_deref().unwrap_or_default());
    if step.choices.is_empty() {
        return;
    }
    html.markup("<ul class=\"choices\">\n");
    for (index, (choice, hands)) in step.choices.iter().zip(answers.hands).enumerate() {
        html.markup(if answers.choice == Some(index) { "<li class=\"chosen\">" } else { "<li>" });
        html.element("span", "letter", &letter(index).to_string()).element("span", "", choice);
        if answers.hands.iter().any(|&hands| hands > 0) {
            html.element("span", "hands", &format!("{hands} hand{}", if hands == 1 { "" } else { "s" }));
        }
        html.markup("</li>\n");
    }
    html.markup("</ul>\n");
}

fn room_for_answers(html: &mut Html, step: &Step) {
    let prompts: &[&str] = match (&step.ask, step.choices.is_empty()) {
        (None, _) => &["What I noticed"],
        (Some(_), true) => &["My prediction, and why", "What happened"],
        (Some(_), false) => &["Mark your prediction. Why do you think so?", "What happened"],
    };
    for prompt in prompts {
        html.element("h3", "", prompt).markup("<div><div class=\"line\"></div><div class=\"line\"></div></div>\n");
    }
}

fn written(html: &mut Html, heading: &str, text: &str) {
    if !text.trim().is_empty() {
        html.element("h3", "", heading).element("p", "", text);
    }
}

fn answer(html: &mut Html, step: &Step, seen: &Observation) {
    let heading = match (step.outcome.is_some() || step.correct.is_some(), !seen.findings.is_empty()) {
        (true, true) => "Answer and results",
        (true, false) => "Answer",
        (false, true) => "Results",
        (false, false) => return,
    };
    html.markup("<div class=\"answer\">\n").element("h3", "", heading);
    html.element("p", "finding", &step.correct_choice().unwrap_or_default());
    html.element("p", "", step.outcome.as_deref().unwrap_or_default());
    if !seen.is_as_expected() {
        html.element("p", "warning", "This run did not turn out as the lesson expects.");
    }
    for finding in &seen.findings {
        html.element("p", "finding", &finding.words);
    }
    html.markup("</div>\n");
}
