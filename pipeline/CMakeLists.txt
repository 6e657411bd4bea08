weave_layer(pipeline weave_passes weave_wgsl weave_report SPIRV-Tools-opt)
