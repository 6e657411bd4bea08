weave_layer(pipeline weave_passes weave_wgsl SPIRV-Tools-opt)
