weave_layer(passes weave_host)
