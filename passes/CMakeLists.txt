weave_layer(passes weave_ir)
