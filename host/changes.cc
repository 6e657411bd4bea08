#include "host/changes.h"
