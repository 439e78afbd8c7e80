// A model answer to exercise 4: the scattered grid search.

fn search_cells(index: u32) {
    let me = boids[index];
    let home = cell_of(me.position);
    let low = max(home - 1, vec3(0));
    let high = min(home + 1, grid.cells - 1);
    for (var z = low.z; z <= high.z; z++) {
        for (var y = low.y; y <= high.y; y++) {
            for (var x = low.x; x <= high.x; x++) {
                let key = key_of(vec3(x, y, z));
                let end = min(cell_end[key], flock.count);
                for (var slot = cell_start[key]; slot < end; slot++) {
                    if order[slot] != index {
                        consider(me, boids[order[slot]]);
                    }
                }
            }
        }
    }
}
