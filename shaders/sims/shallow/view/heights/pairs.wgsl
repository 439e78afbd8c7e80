// The survey's heights, with no channel to spare.

@group(0) @binding(10) var new_heights: texture_storage_2d<rg32float, write>;
