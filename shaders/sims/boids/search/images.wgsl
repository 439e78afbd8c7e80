// The walk over every row of cells in reach. The kernel that includes this file provides `visit`, which is called for
// each span.

#include "sims/boids/search/spans.wgsl"

// Visits the rows of cells around each periodic image of the boid, starting with image `first_choice`. Image 0 is the
// boid itself.
fn visit_images(seen: ptr<function, Seen>, me: Observer, first_choice: u32) {
    let faces = select(0u, faces_in_reach(me.position, flock.half_width), SEES_ACROSS_FACES);
    for (var choice = first_choice; choice <= faces; choice++) {
        if (choice & faces) != choice {
            continue;
        }
        let shift = image_shift(me.position, choice);
        let centre = in_cells(me.position + 2.0 * flock.half_width * shift);
        for (var z = -grid.rows_out; z <= grid.rows_out; z++) {
            for (var y = -grid.rows_out; y <= grid.rows_out; y++) {
                visit(seen, from_image(me, shift), span_of(centre, vec2(y, z)));
            }
        }
    }
}
