weave_layer(wgsl weave_host)
