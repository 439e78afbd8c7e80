//! The window's camera: how the user moves it, and how it follows what is being inspected.

use glam::Vec2;

use crate::playback::Playback;
use crate::render::Camera;
use crate::sims::Inspection;

/// How quickly the camera glides to a new distance, as a rate per second.
const GLIDE_RATE: f32 = 6.0;

/// A drag and the size of the picture are in the same units.
#[derive(Clone, Copy)]
pub(crate) enum CameraMove {
    Orbit {
        drag: Vec2,
        picture: Vec2,
    },
    Pan {
        drag: Vec2,
        picture: Vec2,
    },
    /// Comes this many times closer.
    Zoom(f32),
    /// Goes back to where the scene puts the camera.
    Recentre,
}

impl CameraMove {
    pub(crate) fn applied_to(self, mut camera: Camera, run: &Playback) -> Camera {
        match self {
            Self::Orbit { drag, picture } if run.simulation().is_globe() => camera.pan(drag, picture),
            Self::Orbit { drag, picture } => camera.orbit(drag, picture),
            Self::Pan { drag, picture } => camera.pan(drag, picture),
            Self::Zoom(factor) => camera.zoom(factor, &run.simulation().bounds()),
            Self::Recentre => camera = run.opening_camera(),
        }
        camera
    }
}

pub(crate) struct CameraControl {
    pub(crate) current: Camera,
    /// What the camera is following, such as one boid.
    pub(crate) inspection: Option<Inspection>,
    /// The camera to go back to after the inspection.
    overview: Option<Camera>,
    /// The distance that the camera is gliding towards.
    glide: Option<f32>,
}

impl CameraControl {
    pub(super) fn new(camera: Camera) -> Self {
        Self { current: camera, inspection: None, overview: None, glide: None }
    }

    /// The camera as the user left it, whatever is being inspected.
    pub(super) fn overview(&self) -> Camera {
        self.overview.unwrap_or(self.current)
    }

    pub(super) fn is_gliding(&self) -> bool {
        self.glide.is_some()
    }

    pub(super) fn make_move(&mut self, movement: CameraMove, run: &Playback) {
        self.current = movement.applied_to(self.current, run);
        if let CameraMove::Zoom(_) | CameraMove::Recentre = movement {
            self.glide = None;
        }
        if let CameraMove::Recentre = movement {
            self.overview = None;
        }
    }

    /// Keeps the camera on what is being inspected, and takes it back afterwards.
    pub(super) fn follow(&mut self, inspection: Option<Inspection>, elapsed: f64) {
        let earlier = std::mem::replace(&mut self.inspection, inspection);
        let camera = &mut self.current;
        if let Some(inspection) = &self.inspection {
            self.overview.get_or_insert(*camera);
            camera.centre = inspection.centre;
            if earlier.is_none() {
                self.glide = Some(Camera::distance_to_fit(inspection.radius));
            }
        } else if let Some(overview) = self.overview.take() {
            *camera = Camera { distance: camera.distance, ..overview };
            self.glide = Some(overview.distance);
        }
        if let Some(goal) = self.glide {
            camera.distance *= (goal / camera.distance).powf(1.0 - (-GLIDE_RATE * elapsed as f32).exp());
            if (camera.distance / goal - 1.0).abs() < 0.01 {
                camera.distance = goal;
                self.glide = None;
            }
        }
    }
}
