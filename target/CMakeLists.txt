weave_layer(target weave_ir)
