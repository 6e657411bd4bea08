# shellcheck shell=bash
# Puts what scripts/setup installed in reach. Every script here sources it; so may you, in bash, to run a tool yourself.
#
#   WEAVE_PACKAGES   conda or system: where dependencies come from (default: conda if a client is found)
#   WEAVE_DEPS       where they are kept (default: .deps)
#   WEAVE_BUILD      the build folder (default: build)
#   WEAVE_RUST_GPU   where the rust-gpu compiler is kept (default: in the cache folder, for all checkouts)

WEAVE_ROOT=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
WEAVE_CONDA=$(type -P micromamba || type -P mamba || type -P conda || echo "${MAMBA_EXE:-${CONDA_EXE:-}}")

if [[ -z ${WEAVE_PACKAGES:-} ]]; then
  if [[ -n $WEAVE_CONDA ]]; then WEAVE_PACKAGES=conda; else WEAVE_PACKAGES=system; fi
fi
if [[ -z ${WEAVE_DEPS:-} ]]; then
  WEAVE_DEPS=$WEAVE_ROOT/.deps
  # conda's compiler does not work from a path with a space in it.
  if [[ $WEAVE_DEPS == *' '* ]]; then WEAVE_DEPS=${XDG_CACHE_HOME:-$HOME/.cache}/spirv-weave/deps; fi
fi
WEAVE_BUILD=${WEAVE_BUILD:-$WEAVE_ROOT/build}
[[ $WEAVE_DEPS == /* ]] || WEAVE_DEPS=$PWD/$WEAVE_DEPS
[[ $WEAVE_BUILD == /* ]] || WEAVE_BUILD=$PWD/$WEAVE_BUILD
WEAVE_RUST_GPU=${WEAVE_RUST_GPU:-${XDG_CACHE_HOME:-$HOME/.cache}/spirv-weave/rust-gpu}
export WEAVE_PACKAGES WEAVE_DEPS WEAVE_BUILD WEAVE_RUST_GPU

# A Python environment, with links to the chosen tools and no others: conda's gcc must not become cargo's linker.
WEAVE_TOOLS=$WEAVE_DEPS/$WEAVE_PACKAGES/tools
if [[ $PATH != "$WEAVE_TOOLS/bin:"* ]]; then
  export PATH=$WEAVE_TOOLS/bin:$PATH PYTHONPATH=$WEAVE_ROOT/test${PYTHONPATH:+:$PYTHONPATH}
fi
if [[ -d $WEAVE_TOOLS/vulkan && ${VK_ICD_FILENAMES:-} != "$WEAVE_TOOLS/vulkan/lavapipe.json" ]]; then
  export VK_ICD_FILENAMES=$WEAVE_TOOLS/vulkan/lavapipe.json
  export LD_LIBRARY_PATH=$WEAVE_TOOLS/vulkan${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
fi
