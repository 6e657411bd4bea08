# shellcheck shell=bash
# Puts what scripts/setup installed in reach. Every script here sources it; so may you, to run cmake or a judge yourself.
#
#   WEAVE_PACKAGES   conda or system: where dependencies come from (default: conda if a client is found)
#   WEAVE_DEPS       where they are kept (default: .deps)
#   WEAVE_BUILD      the build folder (default: build)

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
export WEAVE_PACKAGES WEAVE_DEPS WEAVE_BUILD

# Links to the chosen tools and nothing else, so that conda's gcc does not become cargo's linker.
WEAVE_TOOLS=$WEAVE_DEPS/$WEAVE_PACKAGES/tools
[[ :$PATH: == *":$WEAVE_TOOLS:"* ]] || export PATH=$WEAVE_TOOLS:$PATH

if [[ $WEAVE_PACKAGES == conda ]]; then
  for WEAVE_DRIVER in "$WEAVE_DEPS"/conda/build/share/vulkan/icd.d/lvp_icd.*.json; do
    if [[ -f $WEAVE_DRIVER ]]; then export VK_ICD_FILENAMES=$WEAVE_DRIVER; fi
  done
  unset WEAVE_DRIVER
fi
