weave_layer(wgsl weave_ir)
