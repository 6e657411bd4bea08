weave_layer(report weave_wgsl weave_headers)
