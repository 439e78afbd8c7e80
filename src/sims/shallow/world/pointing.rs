//! What the pointer finds in a world, and what it does there.

use glam::{DVec2, Vec2, Vec3};

use super::World;
use crate::Result;
use crate::error::bad_input;
use crate::gpu::Bindings;
use crate::render::{Camera, Mark, Ray};
use crate::scene::Edit;
use crate::sims::shallow::edits::{BUILDING, Building, ROCK, SHAPE, Shape};
use crate::sims::shallow::instruments::{PointerReader, is_instrument};
use crate::sims::shallow::tools::{suits_a_challenge, templates};
use crate::sims::{Drag, Editing, Fact, Figure, NewValues, PointValues, Tool};

impl World {
    pub(crate) fn under(&self, ray: &Ray) -> Option<[Vec3; 2]> {
        let context = self.tool_context();
        let (place, _) = context.under(ray, &self.edited.bed)?;
        Some([context.drawn(&self.edited.bed, place), place.as_vec2().extend(0.0)])
    }

    /// Does the work of `Drawing::line_between`. The view may have changed since the ends were placed.
    pub(crate) fn line_between(&self, ends: [[Vec3; 2]; 2]) -> Vec<Option<Vec3>> {
        let (context, places) = (self.tool_context(), ends.map(|[_, place]| place.truncate().as_dvec2()));
        match &context.globe {
            Some(globe) => globe.great_circle(places),
            None => places.map(|place| Some(context.drawn(&self.edited.bed, place))).into(),
        }
    }

    /// Does the work of `Drawing::locate`.
    pub(crate) fn locate(&self, cells: &[u32]) -> Vec<Vec3> {
        let (context, grid) = (self.tool_context(), &self.edited.grid);
        let cells = cells.iter().map(|&cell| cell as usize).filter(|&cell| cell < grid.cells());
        cells.map(|cell| context.drawn(&self.edited.bed, grid.middle(cell))).collect()
    }

    /// Does the work of `Drawing::values_under`. `shore` binds what the shore's shader reads.
    pub(crate) fn values_under(&mut self, ray: &Ray, shore: Bindings<'_>) -> Result<Option<PointValues>> {
        self.collect_surface()?;
        let (context, grid) = (self.tool_context(), &self.edited.grid);
        // A ray that misses the terrain is given a place on its edge.
        let is_inside = |place: &DVec2| place.cmpgt(DVec2::ZERO).all() && place.cmplt(grid.extent()).all();
        let place = context.under(ray, &self.edited.bed).map(|(place, _)| place).filter(is_inside);
        let Some(place) = place.filter(|&place| !self.edited.is_outside(grid.index(place))) else { return Ok(None) };
        let (point, resolution) = (context.drawn(&self.edited.bed, place), context.resolution());
        let reader = self.pointer_reader.take().map_or_else(|| PointerReader::new(&self.gpu, self.shore), Ok)?;
        let reader = self.pointer_reader.insert(reader);
        reader.ask(&self.gpu, self.solver.bindings().and(shore), grid.index(place), &self.edited.bed, point)?;
        Ok(reader.values(resolution))
    }

    /// Does the work of [`Editing::edit_facts`].
    pub(crate) fn facts_about(&self, edit: &Edit) -> Vec<Fact> {
        let is_shape = [SHAPE.name, ROCK.name].contains(&edit.kind);
        if is_shape { self.tool_context().earthwork_facts(&Shape::read(&edit.settings)) } else { Vec::new() }
    }

    fn collect_surface(&mut self) -> Result<()> {
        self.surface_reader.as_mut().map_or(Ok(()), |reader| reader.collect())
    }

    /// Does the work of [`Editing::use_tool`]. Returns whether any cell was given the bed of [`Self::edited`] again.
    pub(crate) fn apply_tool(&mut self, tool: Option<(&str, Ray)>, edits: &mut Vec<Edit>) -> Result<bool> {
        if tool.is_some_and(|(id, _)| !self.allows_tool(id)) {
            return Err(bad_input!(
                "this tool cannot be used in a challenge. Build walls, move earth, or place gauges"
            ));
        }
        self.collect_surface()?;
        let mut tool_state = std::mem::take(&mut self.tool_state);
        let context = self.tool_context();
        let (splash, pouring) = (tool_state.act(tool, &context, &self.brush, edits)?, tool_state.pouring(&context));
        self.tool_state = tool_state;
        let goal = self.tool_state.boat_goal().map(|goal| goal.as_vec2());
        if let Some(goal) = goal.filter(|_| self.solver.boat().is_none()) {
            let to_middle = 0.5 * self.edited.grid.extent().as_vec2() - goal;
            self.solver.launch(Some([goal, to_middle.normalize_or(Vec2::X)]))?;
        }
        self.solver.steer(goal);
        if !splash.is_empty() {
            self.solver.touch(&splash, self.solver.bed())?;
        }
        if pouring != self.pouring {
            self.solver.set_inflows(&self.edited.inflows(pouring.as_ref()))?;
            self.pouring = pouring;
        }
        Ok(!splash.is_empty())
    }
}

impl Editing for World {
    fn use_tool(&mut self, tool: Option<(&str, Ray)>, edits: &mut Vec<Edit>) -> Result<()> {
        self.apply_tool(tool, edits).map(drop)
    }

    fn templates(&self) -> Result<Vec<(&'static str, Edit)>> {
        let mut templates = templates::common(&self.tool_context())?;
        // None of the shapes is a line of earth, so in a challenge each would break the rules.
        templates.retain(|(_, edit)| self.referee.is_none() || is_instrument(edit));
        Ok(templates)
    }

    fn edit_title(&self, edit: &Edit) -> Option<&'static str> {
        (edit.kind == SHAPE.name).then(|| Shape::read(&edit.settings).title())
    }

    fn edit_facts(&self, edit: &Edit) -> Vec<Fact> {
        self.facts_about(edit)
    }

    fn allows_tool(&self, id: &str) -> bool {
        self.referee.is_none() || suits_a_challenge(id)
    }

    fn tool_has_option(&self, id: &str, key: &str) -> bool {
        self.brush.affects(id, key, self.referee.as_ref().map(|referee| referee.site))
    }

    fn tool_outline(&self, tool: &Tool, ray: &Ray) -> Option<Mark> {
        self.tool_state.outline(tool, ray, &self.tool_context(), &self.brush)
    }

    fn figure(&self, edit: &Edit, _: &Camera) -> Option<Figure> {
        let is_fixed = self.referee.as_ref().is_some_and(|referee| referee.has_fixed(edit));
        if is_fixed { None } else { self.tool_context().figure(edit) }
    }

    fn presets(&self) -> &[Edit] {
        if self.referee.is_some() { &[] } else { &self.presets }
    }

    fn dragged(&self, edit: &Edit, drag: &Drag) -> NewValues {
        self.tool_context().dragged(edit, drag).unwrap_or_default()
    }

    fn edit_marks(&self, edit: &Edit) -> Vec<Mark> {
        if edit.kind == BUILDING.name {
            return vec![self.tool_context().building_pin(&Building::read(&edit.settings))];
        }
        let is_shape = [SHAPE.name, ROCK.name].contains(&edit.kind);
        if is_shape { self.tool_context().outline(&Shape::read(&edit.settings)) } else { Vec::new() }
    }
}
