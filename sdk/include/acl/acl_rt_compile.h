// Host programs include this, and another compiler may build them, so the driver cannot be the one to say so.
#pragma once

#error "cubelab does not support run-time compilation (aclrtc); docs/kernel-api.md lists what it does"
