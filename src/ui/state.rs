//! What the panels remember from one frame to the next, and what each panel is given.

use super::charts::Drawer;
use super::class::ClassPanel;
use super::dialog::Dialog;
use super::explainer::Explainer;
use super::gallery::Gallery;
use super::handling::Handling;
use super::lab::Lab;
use super::links::Links;
use super::measuring::{Ruler, Stopwatch};
use super::pen::{Nib, Pen};
use super::preview::Map;
use super::side_panel::SidePanel;
use super::workshop::WorkshopPanel;
use crate::Result;
use crate::formats::png::Picture;
use crate::platform::dialogs::Desktop;
use crate::render::{Camera, Ray};
use crate::session::{Event, Pointer, Request, Session};
use crate::sims::{Thing, Tool};

/// A panel can read the session, but can change it only by making requests.
pub(super) struct PanelContext<'a> {
    pub(super) session: &'a Session,
    pub(super) state: &'a mut UiState,
    pub(super) requests: &'a mut Vec<Request>,
    /// The pictures of the controlled run and of the compared run.
    pub(super) pictures: [egui::TextureId; 2],
}

impl PanelContext<'_> {
    /// The camera that this frame will be drawn with, once the moves that have been requested are made.
    pub(super) fn camera(&self) -> Camera {
        self.requests.iter().fold(self.session.open.camera.current, |camera, request| match request {
            Request::MoveCamera(movement) => movement.applied_to(camera, self.session.playback()),
            _ => camera,
        })
    }
}

pub(crate) struct UiState {
    pub(super) gallery: Gallery,
    pub(super) explainer: Explainer,
    pub(super) lab: Lab,
    pub(super) workshop: WorkshopPanel,
    pub(super) side_panel: SidePanel,
    pub(super) class: ClassPanel,
    pub(super) drawer: Drawer,
    pub(super) dialog: Option<Dialog>,
    /// The map in the preview of a terrain.
    pub(super) map: Map,
    pub(super) links: Links,
    pub(super) shows_keys: bool,
    /// With no tool, the pointer moves the camera and inspects.
    pub(super) tool: Option<&'static Tool>,
    pub(super) pen: Pen,
    pub(super) ruler: Ruler,
    pub(super) stopwatch: Stopwatch,
    /// The thing whose parameters are shown in the side panel.
    selected: Option<Thing>,
    pub(super) handling: Handling,
    /// Where the pointer rests on a picture in this frame.
    pub(super) pointer: Option<Pointer>,
    /// The ray that the tool in hand would act along in this frame.
    pub(super) tool_ray: Option<Ray>,
    /// Until the user has used the pointer on the picture, a hint there says how to.
    pub(super) has_used_the_picture: bool,
    /// The size in pixels that the layout has left for the picture of a run.
    pub(super) picture_size: [u32; 2],
    /// A screenshot that goes to the clipboard in the next frame.
    pub(super) copied: Option<Picture>,
    pub(super) desktop: Desktop,
    /// The full names of the adapters that the window could use.
    pub(crate) adapters: Vec<String>,
    /// Whether the picture fills the screen.
    pub(crate) is_presenting: bool,
    pub(crate) vsync: bool,
}

impl UiState {
    pub(crate) fn new(desktop: Desktop) -> Result<Self> {
        Ok(Self {
            gallery: Gallery::new()?,
            explainer: Explainer::default(),
            lab: Lab::new()?,
            workshop: WorkshopPanel::default(),
            side_panel: SidePanel::default(),
            class: ClassPanel::default(),
            drawer: Drawer::default(),
            dialog: None,
            map: Map::default(),
            links: Links::default(),
            shows_keys: false,
            tool: None,
            pen: Pen::default(),
            ruler: Ruler::default(),
            stopwatch: Stopwatch::default(),
            selected: None,
            handling: Handling::default(),
            pointer: None,
            tool_ray: None,
            has_used_the_picture: false,
            picture_size: [1, 1],
            copied: None,
            desktop,
            adapters: Vec::new(),
            is_presenting: false,
            vsync: true,
        })
    }

    pub(super) fn follow(&mut self, event: Event, session: &Session) {
        match event {
            Event::SceneReplaced => {
                self.tool = None;
                self.pen.start_again();
                self.ruler = Ruler::default();
                self.stopwatch = Stopwatch::default();
                self.deselect();
                self.explainer.listing = None;
                self.side_panel.start_again();
                self.drawer.start_again();
            }
            Event::Restarted => self.stopwatch = Stopwatch::default(),
            Event::RunsSwapped => self.deselect(),
            Event::FileWanted(question) => {
                self.dialog.get_or_insert_with(|| Dialog::new(question, &self.desktop, &session.workspace));
            }
            Event::LinkCopied(link) => self.links.copied = Some(link),
            Event::PictureCopied(picture) => self.copied = Some(picture),
        }
    }

    pub(super) fn selected(&self) -> Option<Thing> {
        self.selected
    }

    pub(super) fn select(&mut self, thing: Option<Thing>) {
        self.selected = thing;
    }

    /// Selects nothing, and gives up any drag.
    pub(super) fn deselect(&mut self) {
        self.select(None);
        self.handling.let_go();
    }

    pub(super) fn choose_tool(&mut self, tool: Option<&'static Tool>) {
        self.tool = tool;
        self.pen.nib = None;
        self.ruler.is_in_hand = false;
    }

    pub(super) fn take_or_leave_ruler(&mut self) {
        self.ruler = Ruler { is_in_hand: !self.ruler.is_in_hand, ..Ruler::default() };
        self.tool = None;
        self.pen.nib = None;
    }

    pub(super) fn take_or_leave_pen(&mut self, nib: Nib) {
        let nib = Some(nib).filter(|_| self.pen.nib != Some(nib));
        self.choose_tool(None);
        self.pen.nib = nib;
        self.has_used_the_picture = true;
    }

    /// Has every texture of the panels made again, for a renderer that has not seen them.
    pub(super) fn forget_textures(&mut self) {
        self.lab.forget_chart();
        self.map = Map::default();
        self.gallery.cards.iter_mut().for_each(|card| card.texture = None);
    }
}
