/* The ACL runtime, as C. docs/host-api.md describes each call. */
#pragma once

#include "acl/acl_base.h"
#include "acl/acl_rt.h"
