// The survey's heights for OpenGL, where a kernel cannot write texels of two channels.

@group(0) @binding(10) var new_heights: texture_storage_2d<rgba32float, write>;
