weave_layer(host weave_target)
